"""`jimakubox evaluate`: accuracy, delay and triage on a corpus's test part, as Markdown."""

import argparse
from pathlib import Path

from jimakubox.commands import options
from jimakubox.corpus.cache import recognised
from jimakubox.corpus.clips import load_clips, load_set
from jimakubox.corpus.lecture import Lecture, build_lecture, load_room
from jimakubox.errors import UserError
from jimakubox.evaluation.live import HEADINGS, PI_5_SLOWDOWN, run_lecture
from jimakubox.evaluation.markdown import table
from jimakubox.evaluation.text import text_report
from jimakubox.evaluation.triage import triage_report
from jimakubox.language import get_language
from jimakubox.recogniser.registry import prepare_engine
from jimakubox.training.rebuild import training_lectures

SECTIONS = ("speed", "triage", "ablation", "text")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "corpus", type=Path, help="a corpus folder, or one set with a manifest.jsonl, used whole"
    )
    parser.add_argument(
        "--only", nargs="+", choices=SECTIONS, help="default: all that the folder allows"
    )
    parser.add_argument("--in-order", action="store_true", help="do not shuffle the clips")
    parser.add_argument("--curve", type=Path, metavar="FILE.svg", help="draw errors against checks")
    options.add_threads(parser)
    options.add_language(parser)
    options.add_engine(parser)


def run(args: argparse.Namespace) -> None:
    allowed = _possible_sections(args.corpus)
    sections = args.only or allowed
    if impossible := [name for name in sections if name not in allowed]:
        raise UserError(f"{args.corpus} has no data for '{impossible[0]}'. See docs/speed.md.")
    if args.curve and not args.curve.parent.is_dir():
        raise UserError(f"There is no folder {args.curve.parent} for the curve. Make it first.")
    language = get_language(args.lang)
    lectures = _test_lectures(args) if sections != ["text"] else {}
    if "speed" in sections:
        print(_speed_report(lectures, args), end="\n\n", flush=True)
    if "triage" in sections or "ablation" in sections:
        tests = {name: recognised(each, args.engine, args.lang) for name, each in lectures.items()}
        training = []
        if "ablation" in sections:
            training = list(training_lectures(args.corpus, args.lang, args.engine))
        print(triage_report(language, args.engine, tests, training, args.curve), end="\n\n")
    if "text" in sections:
        print(text_report(args.corpus, language))


def _is_one_set(folder: Path) -> bool:
    return (folder / "manifest.jsonl").exists()


def _possible_sections(corpus: Path) -> list[str]:
    if not corpus.is_dir():
        raise UserError(f"There is no folder {corpus}. Give a corpus; see docs/speed.md.")
    lacking = {"ablation": _is_one_set(corpus), "text": not (corpus / "text").is_dir()}
    return [name for name in SECTIONS if not lacking.get(name)]


def _test_lectures(args: argparse.Namespace) -> dict[str, Lecture]:
    if _is_one_set(args.corpus):
        clips = load_set(args.corpus, args.lang)
    else:
        clips = load_clips(args.corpus, args.lang, "test")
    if not clips:
        raise UserError(f"{args.corpus} has no '{args.lang}' clips to test on. Check --lang.")
    lectures = {"Test lecture": build_lecture(clips, shuffle=not args.in_order)}
    if (args.corpus / "acoustics").is_dir():
        room = load_room(args.corpus)
        lectures["In a room"] = build_lecture(clips, room=room, shuffle=not args.in_order)
    return lectures


def _speed_report(lectures: dict[str, Lecture], args: argparse.Namespace) -> str:
    prepare_engine(args.engine, args.lang)
    rows = [
        [name, *run_lecture(lecture, args.engine, args.lang, threads=args.threads).row()]
        for name, lecture in lectures.items()
    ]
    on_a_pi = run_lecture(lectures["Test lecture"], args.engine, args.lang, PI_5_SLOWDOWN)
    rows.insert(1, ["Test lecture, Pi 5 profile (an estimate)", *on_a_pi.row()])
    return f"## Accuracy and delay\n\n{table(['', *HEADINGS], rows)}"
