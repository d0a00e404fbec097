"""`jimakubox transcribe`: the pipeline on a recording."""

import argparse
import sys
from itertools import chain, islice
from pathlib import Path

from jimakubox import transcript_formats
from jimakubox.commands import options
from jimakubox.commands.reading import Reading
from jimakubox.course.speller import speller_for
from jimakubox.errors import UserError
from jimakubox.language import get_language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.pipeline.recording import SimulatedClock, caption, recognise
from jimakubox.recogniser.registry import open_engine, prepare_engine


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
    # On a terminal that also shows the captions, they are the progress.
    reading = Reading(args.audio, show_progress=not sys.stdout.isatty())
    speller = speller_for(args.materials, args.lang)
    captioner = Captioner(
        get_language(args.lang), args.engine, respell=speller.respell, revise=speller.revise
    )
    prepare_engine(args.engine, args.lang)
    engine = open_engine(args.engine, args.lang, args.threads)
    if args.materials:
        speller.inform(engine.expect)
    clock = SimulatedClock(args.slowdown or 1.0)
    phrases = caption(recognise(reading, engine, clock, live=args.live), captioner, clock)
    heard = list(islice(phrases, 1))
    phrases = chain(heard, phrases)
    if args.live and args.format == "jsonl":
        for emitted, phrase in phrases:
            print(transcript_formats.json_line(phrase, emitted), flush=True)
    else:
        transcript_formats.write((phrase for _, phrase in phrases), args.format, sys.stdout)
    reading.raise_any_fault()
    if not heard:
        print(f"jimakubox: No speech was heard in {args.audio.name}.", file=sys.stderr)
