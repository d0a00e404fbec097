"""`jimakubox export`."""

import argparse
import sys

from jimakubox.archive.transcripts import FORMATS, export, load_transcript, title_of
from jimakubox.commands.options import add_state_dir, lecture_number
from jimakubox.commands.stored import stored
from jimakubox.course.library import course_named
from jimakubox.errors import UserError
from jimakubox.store.lectures import list_lectures, outline


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "lecture", nargs="?", type=lecture_number, help="its number (default: the latest)"
    )
    parser.add_argument("--list", action="store_true", help="list the lectures and their numbers")
    parser.add_argument(
        "--course", metavar="NAME", help="list, or take the latest, from this course"
    )
    parser.add_argument("--format", choices=FORMATS, default="txt", help="html is for printing")
    parser.add_argument(
        "--notice",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="say in txt, vtt and html that captions are no verbatim record",
    )
    add_state_dir(parser)


def run(args: argparse.Namespace) -> None:
    with stored(args.state_dir) as db:
        lectures = list_lectures(db)
        if args.course:
            course = course_named(db, args.course)
            lectures = [lecture for lecture in lectures if lecture.course_id == course.id]
        if args.list:
            for each in lectures:
                print(each.id, title_of(db, each), outline(db, each.id)["opening"], sep="\t")
            return
        if not lectures:
            raise UserError("No lecture is stored there. Check --course and --state-dir.")
        transcript = load_transcript(db, args.lecture or lectures[0].id)
    export(transcript, args.format, sys.stdout, notice=args.notice)
