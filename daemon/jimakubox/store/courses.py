"""Courses: a name, a language, a room code, and how long transcripts are kept."""

import sqlite3
import unicodedata
from dataclasses import dataclass

from jimakubox.access.codes import new_room_code
from jimakubox.errors import UserError
from jimakubox.store.database import scrub

MAX_NAME_LENGTH = 80
MAX_KEEP_DAYS = 3650


@dataclass(frozen=True, slots=True)
class Course:
    id: int
    name: str
    language: str
    # 0 deletes a transcript when its lecture ends; None keeps it until someone deletes it.
    keep_days: int | None
    room_code: str
    keep_sound: bool = False


def list_courses(db: sqlite3.Connection) -> list[Course]:
    rows = db.execute(
        "SELECT id, name, language, keep_days, room_code, keep_sound FROM courses ORDER BY name"
    )
    return [Course(**{**row, "keep_sound": bool(row["keep_sound"])}) for row in rows]


def create_course(
    db: sqlite3.Connection, name: str, language: str, keep_days: int | None
) -> Course:
    values = (_checked_name(db, name), language, _checked_days(keep_days), new_room_code())
    (course_id,) = db.execute(
        "INSERT INTO courses (name, language, keep_days, room_code) VALUES (?, ?, ?, ?)"
        " RETURNING id",
        values,
    ).fetchone()
    return Course(course_id, *values)


def update_course(db: sqlite3.Connection, course: Course) -> None:
    db.execute(
        "UPDATE courses SET name = ?, language = ?, keep_days = ?, room_code = ?, keep_sound = ?"
        " WHERE id = ?",
        (
            _checked_name(db, course.name, course.id),
            course.language,
            _checked_days(course.keep_days),
            course.room_code,
            course.keep_sound,
            course.id,
        ),
    )
    # Its sound goes when it stops keeping sound.
    scrub(db)


def delete_course(db: sqlite3.Connection, course_id: int) -> None:
    """Its lectures go with it."""
    db.execute("DELETE FROM courses WHERE id = ?", (course_id,))
    scrub(db)


def _checked_name(db: sqlite3.Connection, name: str, own_id: int | None = None) -> str:
    name = " ".join(unicodedata.normalize("NFC", name).split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise UserError(
            f"Give the course a name of 1 to {MAX_NAME_LENGTH} printable characters.",
            f"科目名は、表示できる文字で1〜{MAX_NAME_LENGTH}文字にしてください。",
        )
    if db.execute(
        "SELECT 1 FROM courses WHERE name = ? AND id IS NOT ?", (name, own_id)
    ).fetchone():
        raise UserError(
            f'There is already a course called "{name}". Choose another name.',
            f"「{name}」という科目はすでにあります。別の名前にしてください。",
        )
    return name


def _checked_days(keep_days: int | None) -> int | None:
    if keep_days is not None and not 0 <= keep_days <= MAX_KEEP_DAYS:
        raise UserError(
            f"Transcripts can be kept for 0 to {MAX_KEEP_DAYS} days. Choose again.",
            f"保存期間は0〜{MAX_KEEP_DAYS}日にしてください。",
        )
    return keep_days
