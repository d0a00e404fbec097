"""What the room reads back from the store when the daemon starts."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from jimakubox.board.entry import Entry
from jimakubox.room.moments import Moment
from jimakubox.store.courses import Course, list_courses
from jimakubox.store.database import StoreError, get_state
from jimakubox.store.lectures import Lecture, list_lectures, load_entries, next_lecture_id
from jimakubox.store.store import Store


@dataclass(frozen=True)
class Unfinished:
    """The lecture that was running."""

    lecture: Lecture
    entries: list[Entry]
    last_alive: Moment | None


@dataclass(frozen=True)
class Saved:
    courses: list[Course] = field(default_factory=list)
    keyring: dict[str, Any] = field(default_factory=dict)
    choices: dict[str, Any] = field(default_factory=dict)
    guests: dict[str, str] = field(default_factory=dict)
    next_lecture_id: int = 1
    unfinished: Unfinished | None = None
    # Those that were still set aside when the box stopped again.
    stale: list[Lecture] = field(default_factory=list)


async def read_back(store: Store) -> Saved:
    with suppress(StoreError, ValueError):
        return await store.call(_load)
    await store.abandon()
    with suppress(StoreError, ValueError):
        return await store.call(_load)
    return Saved()


def _load(db: sqlite3.Connection) -> Saved:
    """Only reads, so that it works on a full disk."""
    stale = [lecture for lecture in list_lectures(db) if not lecture.ended]
    unfinished, guests = None, {}
    if stale:
        lecture, alive = stale.pop(0), get_state(db, "last_alive")
        unfinished = Unfinished(lecture, load_entries(db, lecture.id), alive and Moment(**alive))
        guests = get_state(db, "guests", {}).get(str(lecture.id), {})
    return Saved(
        courses=list_courses(db),
        keyring=get_state(db, "keyring", {}),
        choices=get_state(db, "choices", {}),
        guests=guests,
        next_lecture_id=next_lecture_id(db),
        unfinished=unfinished,
        stale=stale,
    )
