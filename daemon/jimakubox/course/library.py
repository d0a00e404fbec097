"""A course's materials, terms and lessons in the store."""

import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from jimakubox.course.glossary import MAX_TERM_CHARACTERS, tidy
from jimakubox.course.lessons import Lesson
from jimakubox.course.terms import Origin, Term, combine
from jimakubox.errors import UserError
from jimakubox.store.courses import Course, list_courses
from jimakubox.store.database import scrub

MAX_READING_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class StoredMaterial:
    id: int
    name: str
    terms: int


def course_named(db: sqlite3.Connection, name: str) -> Course:
    for course in sorted(list_courses(db), key=lambda course: course.name != name):
        if tidy(course.name) == tidy(name):
            return course
    raise UserError(f'There is no course called "{name}". See `jimakubox course list`.')


def save_material(db: sqlite3.Connection, course_id: int, name: str, terms: Iterable[Term]) -> None:
    """A file of the same name is replaced."""
    db.execute("DELETE FROM materials WHERE course_id = ? AND name = ?", (course_id, name))
    added = db.execute("INSERT INTO materials (course_id, name) VALUES (?, ?)", (course_id, name))
    db.executemany(
        "INSERT INTO material_terms VALUES (?, ?, ?, ?, ?)",
        ((added.lastrowid, term.text, term.reading, term.count, term.origin) for term in terms),
    )


def list_materials(db: sqlite3.Connection, course_id: int) -> list[StoredMaterial]:
    rows = db.execute(
        "SELECT id, name, (SELECT count(*) FROM material_terms WHERE material_id = id)"
        " FROM materials WHERE course_id = ? ORDER BY name",
        (course_id,),
    )
    return [StoredMaterial(*row) for row in rows]


def remove_material(db: sqlite3.Connection, course_id: int, name: str) -> None:
    query = "DELETE FROM materials WHERE course_id = ? AND name = ?"
    if not db.execute(query, (course_id, name)).rowcount:
        raise UserError(
            f"The course has no file called {name}. Check its list of materials.",
            f"この科目に {name} はありません。資料の一覧を確かめてください。",
        )
    scrub(db)


def load_terms(
    db: sqlite3.Connection, course_id: int | None, lecture_id: int | None = None
) -> list[Term]:
    """Weightiest first. A lecture with no course still learns from its own corrections."""
    found = db.execute(
        "SELECT text, reading, count, origin FROM material_terms"
        " JOIN materials ON materials.id = material_id WHERE course_id = :course"
        " UNION ALL SELECT text, '', sum(count), 'transcript' FROM transcript_terms"
        " JOIN lectures ON lectures.id = lecture_id WHERE course_id = :course GROUP BY text",
        {"course": course_id},
    )
    terms = [Term(text, reading, count, Origin(origin)) for text, reading, count, origin in found]
    for term, heard in db.execute(
        "SELECT term, heard FROM lessons WHERE course_id = ? OR lecture_id = ? ORDER BY rowid DESC",
        (course_id, lecture_id),
    ):
        terms.append(Lesson(term, heard).as_term())
    own = db.execute("SELECT * FROM own_terms WHERE course_id = ?", (course_id,)).fetchall()
    terms += [Term(row["text"], row["reading"], 1, Origin.TYPED) for row in own]
    removed = {row["text"] for row in own if row["removed"]}
    return combine(term for term in terms if term.text not in removed)


def checked_term(text: str, reading: str = "") -> Term:
    text, reading = tidy(text), tidy(reading)
    if not any(map(str.isalpha, text)) or len(text) > MAX_TERM_CHARACTERS or not text.isprintable():
        raise UserError(
            f"Give a term of 1 to {MAX_TERM_CHARACTERS} characters, with a letter.",
            f"用語は1〜{MAX_TERM_CHARACTERS}文字で、数字や記号以外の文字を含めてください。",
        )
    if len(reading) > MAX_READING_CHARACTERS or not reading.isprintable():
        raise UserError(
            f"Give a reading of at most {MAX_READING_CHARACTERS} characters.",
            f"読みは{MAX_READING_CHARACTERS}文字以内にしてください。",
        )
    return Term(text, reading, 1, Origin.TYPED)


def add_term(db: sqlite3.Connection, course_id: int, term: Term) -> None:
    db.execute("REPLACE INTO own_terms VALUES (?, ?, ?, 0)", (course_id, term.text, term.reading))


def remove_term(db: sqlite3.Connection, course_id: int, text: str) -> None:
    """It stays out even if a file that has it is added again, until someone types it."""
    db.execute("DELETE FROM lessons WHERE course_id = ? AND term = ?", (course_id, text))
    db.execute("DELETE FROM own_terms WHERE course_id = ? AND text = ?", (course_id, text))
    db.execute(
        "INSERT INTO own_terms SELECT :course, :text, '', 1 WHERE EXISTS ("
        " SELECT 1 FROM material_terms JOIN materials ON materials.id = material_id"
        " WHERE course_id = :course AND text = :text"
        " UNION ALL SELECT 1 FROM entries JOIN lectures ON lectures.id = lecture_id"
        " WHERE course_id = :course AND checked AND instr(text, :text))",
        {"course": course_id, "text": text},
    )
    scrub(db)


def forget_mishearing(db: sqlite3.Connection, course_id: int, term: str, heard: str) -> None:
    db.execute(
        "UPDATE lessons SET heard = '' WHERE course_id = ? AND term = ? AND heard = ?",
        (course_id, term, heard),
    )
    scrub(db)


def save_lessons(
    db: sqlite3.Connection, lecture_id: int, entry_id: int | None, lessons: Sequence[Lesson]
) -> None:
    """These take the place of what the same phrase taught before, so an undo unlearns."""
    db.execute("DELETE FROM lessons WHERE lecture_id = ? AND entry_id = ?", (lecture_id, entry_id))
    if row := db.execute("SELECT course_id FROM lectures WHERE id = ?", (lecture_id,)).fetchone():
        teach(db, row["course_id"], lessons, lecture_id, entry_id)


def teach(
    db: sqlite3.Connection,
    course_id: int | None,
    lessons: Sequence[Lesson],
    lecture_id: int | None = None,
    entry_id: int | None = None,
) -> None:
    for lesson in lessons:
        db.execute(
            "DELETE FROM own_terms WHERE course_id = ? AND text = ? AND removed",
            (course_id, lesson.term),
        )
        db.execute(
            "INSERT INTO lessons VALUES (?, ?, ?, ?, ?)",
            (course_id, lecture_id, entry_id, lesson.term, lesson.heard),
        )
