"""What the room reads back from the store when the daemon starts."""

import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from jimakubox.board.entry import Entry
from jimakubox.store.courses import Course, list_courses
from jimakubox.store.database import StoreError, get_state
from jimakubox.store.expiry import LONGEST_BELIEVED_LEAP
from jimakubox.store.lectures import (
    Lecture,
    list_lectures,
    load_entries,
    next_lecture_id,
    save_lecture,
)
from jimakubox.store.store import Store

RESUME_WITHIN_SECONDS = 30 * 60
BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


@dataclass(frozen=True)
class Saved:
    courses: list[Course] = field(default_factory=list)
    keyring: dict[str, Any] = field(default_factory=dict)
    choices: dict[str, Any] = field(default_factory=dict)
    next_lecture_id: int = 1
    # The lecture that was running, and those that were but are now too old to go on with.
    lecture: Lecture | None = None
    entries: list[Entry] = field(default_factory=list)
    stale: list[Lecture] = field(default_factory=list)


async def read_back(store: Store) -> Saved:
    with suppress(StoreError, ValueError):
        return await store.call(_load, time.time())
    await store.abandon()
    with suppress(StoreError, ValueError):
        return await store.call(_load, time.time())
    return Saved()


def boot_id() -> str:
    with suppress(OSError):
        return BOOT_ID.read_text()
    return ""


def _load(db: sqlite3.Connection, wall_time: float) -> Saved:
    """Only reads, so that it works on a full disk."""
    stale = [lecture for lecture in list_lectures(db) if not lecture.ended]
    idle = wall_time - get_state(db, "last_caption_at", wall_time)
    # An offline Pi's clock stops with its power, so next week looks like a moment later. What
    # tells packing up from an accident is that the room had already gone quiet.
    packed_up = get_state(db, "wound_down_in_boot") not in (None, boot_id())
    resumed = None
    if stale and not (packed_up or RESUME_WITHIN_SECONDS < idle < LONGEST_BELIEVED_LEAP):
        resumed = stale.pop(0)
    return Saved(
        courses=list_courses(db),
        keyring=get_state(db, "keyring", {}),
        choices=get_state(db, "choices", {}),
        next_lecture_id=next_lecture_id(db),
        lecture=resumed,
        entries=load_entries(db, resumed.id) if resumed else [],
        stale=stale,
    )


def end_lectures(db: sqlite3.Connection, lectures: list[Lecture]) -> None:
    for lecture in lectures:
        save_lecture(db, replace(lecture, ended=True))
