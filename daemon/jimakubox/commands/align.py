"""`jimakubox align`: human captions and recognition, merged into one timed transcript."""

import argparse
import sys
from pathlib import Path

from jimakubox import transcript_formats
from jimakubox.align.captions import read_captions
from jimakubox.align.merge import merge
from jimakubox.align.sounds import get_ear
from jimakubox.align.transcript import new_words, phrases_of, spread_terms
from jimakubox.commands import options
from jimakubox.commands.reading import Reading
from jimakubox.commands.stored import stored
from jimakubox.course import library
from jimakubox.errors import UserError
from jimakubox.pipeline.captioner import Captioner
from jimakubox.pipeline.recording import SimulatedClock, recognise
from jimakubox.recogniser.registry import open_engine, prepare_engine


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("audio", type=Path, metavar="AUDIO", help="any ordinary recording")
    parser.add_argument("captions", type=Path, metavar="CAPTIONS", help="srt, vtt or plain text")
    parser.add_argument("--format", choices=transcript_formats.FORMATS, default="txt")
    parser.add_argument("--course", metavar="NAME", help="teach the new words to this course")
    options.add_threads(parser)
    options.add_language(parser)
    options.add_engine(parser)
    options.add_state_dir(parser)


def run(args: argparse.Namespace) -> None:
    cues, reading, ear = read_captions(args.captions), Reading(args.audio), get_ear(args.lang)
    if args.course:
        with stored(args.state_dir) as db:
            course = library.course_named(db, args.course)
    prepare_engine(args.engine, args.lang)
    engine = open_engine(args.engine, args.lang, args.threads)
    updates = list(recognise(reading, engine, SimulatedClock(), live=False))
    # Its memory makes room for the dictionary's.
    del engine
    recognised = [word for update in updates for word in update.words]
    merged = merge(ear, recognised, cues, reading.length)
    if not recognised:
        reading.raise_any_fault()
        raise UserError(f"No speech was heard in {args.audio.name}. Check the file, and --lang.")
    if not merged.matched:
        print(
            f"jimakubox: {args.captions.name} does not match what is said in {args.audio.name}, "
            "so this is the recognition alone. Check the two files, and --lang.",
            file=sys.stderr,
        )
    captioner = Captioner(ear.language, args.engine, keep_all=True)
    words = spread_terms(ear, merged.words, cues) if merged.matched else merged.words
    phrases = phrases_of(captioner, words, [update.gap for update in updates if update.gap])
    transcript_formats.write(phrases, args.format, sys.stdout)
    lessons = new_words(ear, recognised, phrases)
    for lesson in lessons:
        heard = f" (heard as {lesson.heard})" if lesson.heard else ""
        print(f"New word: {lesson.term}{heard}", file=sys.stderr)
    if args.course:
        with stored(args.state_dir) as db:
            library.teach(db, course.id, lessons)
    reading.raise_any_fault()
