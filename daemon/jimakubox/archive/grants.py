"""Giving a student one course's transcripts, by a link that lasts until it is revoked."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from jimakubox.access.codes import digest, new_token
from jimakubox.errors import UserError

MAX_NAME_LENGTH = 80


@dataclass(frozen=True, slots=True)
class Grant:
    id: int
    name: str


def give(db: sqlite3.Connection, course_id: int, name: str) -> str:
    """Returns the link's path, which cannot be had again. An older link of that name stops."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise UserError(
            f"Say whom the link is for, in 1 to {MAX_NAME_LENGTH} characters.",
            f"リンクの名前を1〜{MAX_NAME_LENGTH}文字で入力してください。",
        )
    secret = new_token()
    db.execute("DELETE FROM grants WHERE course_id = ? AND name = ?", (course_id, name))
    db.execute(
        "INSERT INTO grants (course_id, name, digest) VALUES (?, ?, ?)",
        (course_id, name, digest(secret)),
    )
    return f"/archive#key={secret}"


def list_grants(db: sqlite3.Connection, course_id: int) -> list[Grant]:
    query = "SELECT id, name FROM grants WHERE course_id = ? ORDER BY name"
    return [Grant(*row) for row in db.execute(query, (course_id,))]


def revoke(db: sqlite3.Connection, course_id: int, name: str) -> None:
    query = "DELETE FROM grants WHERE course_id = ? AND name = ?"
    if not db.execute(query, (course_id, name)).rowcount:
        raise UserError(
            f'Nobody called "{name}" has a link to this course. Check the name.',
            f"この科目に「{name}」のリンクはありません。名前を確かめてください。",
        )


def courses_opened_by(db: sqlite3.Connection, secrets: Iterable[str]) -> set[int]:
    query = "SELECT course_id FROM grants WHERE digest = ?"
    return {row[0] for secret in secrets for row in db.execute(query, (digest(secret),))}
