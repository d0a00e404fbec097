"""Lectures and their entries."""

import json
import sqlite3
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass

from jimakubox.board.entry import Entry, Kind
from jimakubox.speech import Heard, Label, Rival, to_seconds
from jimakubox.store.database import scrub


@dataclass(frozen=True, slots=True)
class Lecture:
    id: int
    course_id: int | None
    language: str
    # Unix seconds by the box's clock, which may be wrong. Ids give the order.
    started_at: float
    ended: bool = False


def list_lectures(db: sqlite3.Connection) -> list[Lecture]:
    """Newest first."""
    return [_lecture(row) for row in db.execute("SELECT * FROM lectures ORDER BY id DESC")]


def get_lecture(db: sqlite3.Connection, lecture_id: int) -> Lecture | None:
    row = db.execute("SELECT * FROM lectures WHERE id = ?", (lecture_id,)).fetchone()
    return None if row is None else _lecture(row)


def next_lecture_id(db: sqlite3.Connection) -> int:
    """The daemon numbers lectures itself, since one must be able to start with the disk full."""
    row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'lectures'").fetchone()
    return 1 if row is None else int(row["seq"]) + 1


def save_lecture(db: sqlite3.Connection, lecture: Lecture) -> None:
    db.execute(
        "INSERT INTO lectures (id, course_id, language, started_at, ended)"
        " VALUES (?, (SELECT id FROM courses WHERE id = ?), ?, ?, ?)"
        " ON CONFLICT (id) DO UPDATE SET"
        " course_id = excluded.course_id, language = excluded.language, ended = excluded.ended",
        (lecture.id, lecture.course_id, lecture.language, lecture.started_at, lecture.ended),
    )


def end_lecture(db: sqlite3.Connection, lecture_id: int) -> None:
    db.execute("UPDATE lectures SET ended = 1 WHERE id = ?", (lecture_id,))


def claim_lecture(db: sqlite3.Connection, lecture_id: int, course_id: int | None) -> None:
    """Its time is counted afresh, so that moving a lecture never makes it expire on the spot."""
    db.execute(
        "UPDATE lectures SET course_id = ?, age_seconds = 0, ended_by = NULL WHERE id = ?",
        (course_id, lecture_id),
    )
    # Its sound goes if the course keeps none.
    scrub(db)


def outline(db: sqlite3.Connection, lecture_id: int) -> dict[str, object]:
    """Enough to recognise a lecture in a list: its length and its first words."""
    shown = "FROM entries WHERE lecture_id = ? AND NOT dropped ORDER BY id"
    opening = db.execute(f"SELECT text {shown} LIMIT 12", (lecture_id,)).fetchall()
    last = db.execute(f"SELECT end {shown} DESC LIMIT 1", (lecture_id,)).fetchone()
    return {
        "opening": "".join(row["text"] for row in opening).strip()[:80],
        "seconds": round(to_seconds(last["end"])) if last else 0,
    }


def remove_lecture(db: sqlite3.Connection, lecture_id: int) -> None:
    """Within the caller's transaction, for a lecture whose text has moved to another."""
    db.execute("DELETE FROM lectures WHERE id = ?", (lecture_id,))


def delete_lecture(db: sqlite3.Connection, lecture_id: int) -> None:
    remove_lecture(db, lecture_id)
    scrub(db)


def save_entry(db: sqlite3.Connection, lecture_id: int, entry: Entry) -> None:
    """What was recognised is written once; later saves change only what people can change."""
    words = [
        [
            w.text,
            w.start,
            w.end,
            w.confidence,
            [[r.text, r.probability] for r in w.rivals],
            {**w.cues},
        ]
        for w in entry.words
    ]
    db.execute(
        "INSERT INTO entries (lecture_id, id, raw, text, start, end, kind, label, risk, continues,"
        " candidates, dropped, absorbed, checked, version, request_id, words)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
        " ON CONFLICT (lecture_id, id) DO UPDATE SET"
        " text = excluded.text, dropped = excluded.dropped, absorbed = excluded.absorbed,"
        " checked = excluded.checked, version = excluded.version, request_id = excluded.request_id",
        (
            *(lecture_id, entry.id, entry.raw, entry.text, int(entry.start), int(entry.end)),
            *(entry.kind, entry.label, float(entry.risk), bool(entry.continues)),
            *(_json(entry.candidates), entry.dropped, entry.absorbed, entry.checked),
            *(entry.version, entry.request_id, _json(words)),
        ),
    )


def load_entries(db: sqlite3.Connection, lecture_id: int, *, words: bool = False) -> list[Entry]:
    """In reading order, dropped ones too. The engine's words are read only if asked for."""
    return list(read_entries(db, lecture_id, words=words))


def read_entries(
    db: sqlite3.Connection, lecture_id: int, first: int = 0, *, words: bool = False
) -> Generator[Entry, None, None]:
    """One at a time, from the id `first` on."""
    query = (
        "SELECT id, raw, text, start, end, kind, label, risk, continues, candidates,"
        " iif(:words, words, NULL), dropped, absorbed, checked, version, request_id"
        " FROM entries WHERE lecture_id = :lecture AND id >= :first ORDER BY id"
    )
    with closing(
        db.execute(query, {"words": words, "lecture": lecture_id, "first": first})
    ) as rows:
        for row in rows:
            kind, label, risk, continues, candidates, heard, dropped, absorbed, checked = row[5:14]
            yield Entry(
                id=row[0],
                raw=row[1],
                text=row[2],
                start=row[3],
                end=row[4],
                kind=Kind(kind),
                label=Label(label),
                risk=risk,
                continues=bool(continues),
                candidates=() if candidates == "[]" else tuple(json.loads(candidates)),
                words=_words(heard) if heard else (),
                dropped=bool(dropped),
                absorbed=bool(absorbed),
                checked=bool(checked),
                version=row[14],
                request_id=row[15],
            )


def _lecture(row: sqlite3.Row) -> Lecture:
    return Lecture(
        row["id"], row["course_id"], row["language"], row["started_at"], bool(row["ended"])
    )


def _json(value: object) -> str:
    # An engine's figures may be numpy's own floats.
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=float)


def _words(stored: str) -> tuple[Heard, ...]:
    return tuple(
        Heard(text, int(start), int(end), confidence, tuple(Rival(*r) for r in rivals), cues)
        for text, start, end, confidence, rivals, cues in json.loads(stored)
    )
