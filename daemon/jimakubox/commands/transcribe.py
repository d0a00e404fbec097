"""`jimakubox transcribe`: the pipeline on a recording."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from tqdm import tqdm

from jimakubox import transcript_formats
from jimakubox.audio.files import read_audio
from jimakubox.commands import options
from jimakubox.course.speller import speller_for
from jimakubox.errors import UserError
from jimakubox.language import get_language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.pipeline.recording import SimulatedClock, caption, recognise
from jimakubox.recogniser.registry import open_engine, prepare_engine
from jimakubox.speech import Samples, to_seconds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("audio", type=Path, metavar="AUDIO", help="any ordinary recording")
    parser.add_argument(
        "--live", action="store_true", help="caption as if live, on a simulated clock"
    )
    parser.add_argument(
        "--slowdown",
        type=options.between(0.1, 100.0),
        metavar="X",
        help="with --live, count computing as X times slower",
    )
    parser.add_argument(
        "--materials",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="slides, handouts or glossaries whose terms are to be expected",
    )
    parser.add_argument("--format", choices=transcript_formats.FORMATS, default="txt")
    options.add_threads(parser)
    options.add_language(parser)
    options.add_engine(parser)


def run(args: argparse.Namespace) -> None:
    if args.slowdown and not args.live:
        raise UserError("--slowdown only slows the simulated clock. Add --live.")
    blocks = read_audio(args.audio)
    speller = speller_for(args.materials, args.lang)
    captioner = Captioner(
        get_language(args.lang), args.engine, respell=speller.respell, revise=speller.revise
    )
    prepare_engine(args.engine, args.lang)
    engine = open_engine(args.engine, args.lang, args.threads)
    if args.materials:
        speller.inform(engine.expect)
    clock = SimulatedClock(args.slowdown or 1.0)
    faults: list[UserError] = []
    updates = recognise(_with_progress(_until_fault(blocks, faults)), engine, clock, live=args.live)
    phrases = caption(updates, captioner, clock)
    if args.live and args.format == "jsonl":
        for emitted, phrase in phrases:
            print(transcript_formats.json_line(phrase, emitted), flush=True)
    else:
        transcript_formats.write((phrase for _, phrase in phrases), args.format, sys.stdout)
    if faults:
        raise faults[0]


def _until_fault(blocks: Iterable[Samples], faults: list[UserError]) -> Iterator[Samples]:
    """A file that breaks off just ends, so that its last words are written before the error."""
    try:
        yield from blocks
    except UserError as error:
        faults.append(error)


def _with_progress(blocks: Iterable[Samples]) -> Iterator[Samples]:
    # On a terminal that also shows the captions, they are the progress.
    hidden = sys.stdout.isatty() or not sys.stderr.isatty()
    with tqdm(bar_format="Heard {n:.0f} s in {elapsed}", disable=hidden) as bar:
        for block in blocks:
            bar.update(to_seconds(len(block)))
            yield block
