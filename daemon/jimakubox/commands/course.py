"""`jimakubox course`."""

import argparse
import re
import sqlite3
import sys
import unicodedata
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from jimakubox.archive import grants
from jimakubox.archive.opening import opened
from jimakubox.archive.review import review
from jimakubox.archive.transcripts import correct, load_transcript
from jimakubox.commands.options import (
    add_engine,
    add_language,
    add_state_dir,
    between,
    lecture_number,
)
from jimakubox.commands.stored import stored
from jimakubox.course import library
from jimakubox.course.glossary import tidy
from jimakubox.course.materials import FORMATS, load_material, terms_of
from jimakubox.course.retrained import forget_retraining
from jimakubox.course.terms import Origin
from jimakubox.errors import UserError
from jimakubox.language import get_language
from jimakubox.state_lock import sole_use
from jimakubox.store import courses, lectures

Action = Callable[[sqlite3.Connection, argparse.Namespace], None]
_UNCHANGED = -1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def action(name: str, act: Action, summary: str, *operands: str) -> argparse.ArgumentParser:
        sub = actions.add_parser(name, help=summary, description=summary)
        sub.set_defaults(act=act)
        for operand in operands:
            kind = lecture_number if operand == "lecture" else str
            sub.add_argument(operand, type=kind, metavar=operand.upper())
        add_state_dir(sub)
        return sub

    action("list", _list, "list the courses")
    create = action("create", _create, "create a course", "course")
    change = action("change", _change, "change a course", "course")
    change.add_argument("--rename", metavar="NAME")
    for sub in (create, change):
        add_language(sub, "ja" if sub is create else None)
        sub.add_argument(
            "--keep-days",
            type=_days,
            required=sub is create,
            default=_UNCHANGED,
            metavar="N",
            help="how long transcripts are kept: days, 0 for not at all, or 'forever'",
        )
        sub.add_argument(
            "--keep-sound",
            action=argparse.BooleanOptionalAction,
            help="record lectures, with the lecturer's consent; turning it off deletes the sound",
        )
    delete = action("delete", _delete, "delete a course and all its lectures", "course")

    add = action("add", _add, f"add materials or glossaries ({FORMATS})", "course")
    add.add_argument("files", nargs="+", type=Path, metavar="FILE")
    action("materials", _materials, "list a course's files", "course")
    action("remove", _remove, "remove a file and its terms", "course", "name")
    terms = action("terms", _terms, "list terms: reading, origin, uses, mishearings", "course")
    terms.add_argument("--learned", action="store_true", help="only those from corrections")
    add_term = action("add-term", _add_term, "add a term, or set its reading", "course", "term")
    add_term.add_argument("reading", nargs="?", default="", metavar="READING")
    remove = action("remove-term", _remove_term, "remove a term", "course", "term")
    remove.add_argument("--heard", metavar="TEXT", help="forget only this mishearing of it")

    claim = action("claim", _claim, "put a lecture in a course", "course", "lecture")
    action("delete-lecture", _delete_lecture, "delete a lecture", "lecture")
    action("correct", _correct, "replace a «phrase»; search gives its PLACE", "place", "text")
    add_engine(action("retrain", _retrain, "retrain each course's triage now"))
    action("share", _share, "give a student a link to the transcripts", "course", "student")
    action("unshare", _unshare, "revoke a student's link", "course", "student")
    action("students", _students, "list who has a link", "course")
    for sub in (change, delete, claim):
        sub.add_argument("--yes", action="store_true", help="go on although it erases something")


def run(args: argparse.Namespace) -> None:
    with (opened if args.act is _create else stored)(args.state_dir) as db:
        args.act(db, args)


def _days(text: str) -> int | None:
    return None if text == "forever" else between(0, courses.MAX_KEEP_DAYS)(text)


def _course(db: sqlite3.Connection, args: argparse.Namespace) -> courses.Course:
    return library.course_named(db, args.course)


def _lectures_in(db: sqlite3.Connection, course: courses.Course) -> int:
    return sum(lecture.course_id == course.id for lecture in lectures.list_lectures(db))


def _confirm(args: argparse.Namespace, loss: str) -> None:
    if not args.yes:
        raise UserError(f"That would erase {loss}. Add --yes to go on.")


def _list(db: sqlite3.Connection, _: argparse.Namespace) -> None:
    for course in courses.list_courses(db):
        days = course.keep_days
        kept = {None: "kept for ever", 0: "not kept"}.get(days, f"kept {days} days")
        sound = "with sound" if course.keep_sound else "no sound"
        print(course.name, course.language, kept, sound, course.room_code, sep="\t")


def _create(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    course = courses.create_course(db, args.course, args.lang, args.keep_days)
    courses.update_course(db, replace(course, keep_sound=bool(args.keep_sound)))
    print(f"Created {course.name}. Its room code is {course.room_code}.", file=sys.stderr)


def _change(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    asked = {"name": args.rename, "language": args.lang, "keep_sound": args.keep_sound}
    changes = {key: value for key, value in asked.items() if value is not None}
    if args.keep_days != _UNCHANGED:
        changes["keep_days"] = args.keep_days
    old = _course(db, args)
    new = replace(old, **changes)
    if _lectures_in(db, old):
        if new.keep_days is not None and (old.keep_days is None or new.keep_days < old.keep_days):
            _confirm(args, f"any lecture of {old.name} that is over {new.keep_days} days old")
        if old.keep_sound and not new.keep_sound:
            _confirm(args, f"the sound of {old.name}")
    courses.update_course(db, new)


def _delete(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    course = _course(db, args)
    count, terms = _lectures_in(db, course), len(library.load_terms(db, course.id))
    if count or terms:
        _confirm(args, f"the lectures ({count}) and terms ({terms}) of {course.name}")
    courses.delete_course(db, course.id)
    forget_retraining(args.state_dir)


def _add(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    course = _course(db, args)
    # While a file is open, Office keeps a lock beside it, which `*.pptx` matches too.
    files = [path for path in args.files if not path.name.startswith("~$")] or args.files
    names = [path.name for path in files]
    if len(set(names)) < len(names):
        raise UserError(
            "Two of those files have one name, so one would replace the other. Rename it."
        )
    # All are read before any is written, so the database is never locked for long.
    try:
        found = [terms_of(get_language(course.language), load_material(path)) for path in files]
    except UserError as error:
        raise UserError(f"{error} Nothing was added.") from error
    for name, terms in zip(names, found, strict=True):
        library.save_material(db, course.id, name, terms)
        print(f"{name}: {len(terms)} terms", file=sys.stderr)


def _materials(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    for material in library.list_materials(db, _course(db, args).id):
        print(material.name, f"{material.terms} terms", sep="\t")


def _remove(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    library.remove_material(db, _course(db, args).id, args.name)


def _terms(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    course = _course(db, args)
    language = get_language(course.language)
    for term in library.load_terms(db, course.id):
        if term.origin is Origin.LEARNED or not args.learned:
            reading = term.reading or language.reading(term.text)
            print(term.text, reading, term.origin, term.count, *term.heard_as, sep="\t")


def _add_term(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    library.add_term(db, _course(db, args).id, library.checked_term(args.term, args.reading))


def _remove_term(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    course, text = _course(db, args), tidy(args.term)
    term = next((term for term in library.load_terms(db, course.id) if term.text == text), None)
    if term is None or args.heard not in (None, *term.heard_as):
        raise UserError(f"{course.name} has no such entry. See `jimakubox course terms`.")
    if args.heard:
        library.forget_mishearing(db, course.id, text, args.heard)
    else:
        library.remove_term(db, course.id, text)


def _stored_lecture(db: sqlite3.Connection, lecture_id: int, state_dir: Path) -> int:
    """The daemon holds the running lecture in memory, and would write over any change to it."""
    if not load_transcript(db, lecture_id).lecture.ended:
        try:
            with sole_use(state_dir):
                pass
        except UserError as error:
            raise UserError(f"Lecture {lecture_id} is running. End it first.") from error
    return lecture_id


def _claim(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    # Imported here, since it loads FFmpeg.
    from jimakubox.archive.sound import has_sound

    lecture_id = _stored_lecture(db, args.lecture, args.state_dir)
    course = _course(db, args)
    if course.keep_days == 0:
        _confirm(args, f"lecture {lecture_id}, since {course.name} keeps no transcripts")
    if not course.keep_sound and has_sound(db, lecture_id):
        _confirm(args, f"the sound of lecture {lecture_id}, since {course.name} keeps none")
    lectures.claim_lecture(db, lecture_id, course.id)


def _delete_lecture(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    lectures.delete_lecture(db, _stored_lecture(db, args.lecture, args.state_dir))
    forget_retraining(args.state_dir)


def _correct(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    place = re.fullmatch(r"([0-9]{1,15}):([0-9]{1,15})", unicodedata.normalize("NFKC", args.place))
    if place is None:
        raise UserError("Give the place as LECTURE:PHRASE, as `jimakubox search` prints it.")
    lecture_id, entry_id = _stored_lecture(db, int(place[1]), args.state_dir), int(place[2])
    with closing(lectures.read_entries(db, lecture_id, entry_id)) as entries:
        before = next((entry.text for entry in entries), "")
    entry = correct(db, lecture_id, entry_id, args.text)
    # The whole phrase goes, which may be more than the word that was searched for.
    after = "" if entry.dropped else entry.text
    print(f"Replaced «{before.strip()}» with «{after.strip()}».", file=sys.stderr)


def _retrain(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    every = [None, *(course.id for course in courses.list_courses(db))]
    print("\n".join(review(args.state_dir, args.engine, every)) or "No edited lecture is stored.")


def _share(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    print(grants.give(db, _course(db, args).id, args.student))
    print("Put the box's address before this. It cannot be shown again.", file=sys.stderr)


def _unshare(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    grants.revoke(db, _course(db, args).id, args.student)


def _students(db: sqlite3.Connection, args: argparse.Namespace) -> None:
    for grant in grants.list_grants(db, _course(db, args).id):
        print(grant.name)
