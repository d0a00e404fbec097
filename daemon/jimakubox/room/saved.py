"""What the room reads back from the store when the daemon starts."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass, field

from jimakubox.access.keyring import Keyring
from jimakubox.board.entry import Entry
from jimakubox.errors import UserError
from jimakubox.language import get_language
from jimakubox.room.choices import Choices
from jimakubox.room.moments import Moment
from jimakubox.settings import PrompterSettings
from jimakubox.store.courses import Course, list_courses
from jimakubox.store.database import get_state
from jimakubox.store.lectures import Lecture, list_lectures, load_entries, next_lecture_id
from jimakubox.store.store import Store

# SQLite keeps no checksums, so damage inside a value shows only when the value makes no sense.
UNREADABLE = (UserError, ValueError, TypeError, LookupError, AttributeError)


@dataclass(frozen=True)
class Unfinished:
    """The lecture that was running."""

    lecture: Lecture
    entries: list[Entry]
    last_alive: Moment | None


@dataclass(frozen=True)
class Saved:
    choices: Choices
    courses: list[Course] = field(default_factory=list)
    # None on a new box.
    keyring: Keyring | None = None
    guests: dict[str, str] = field(default_factory=dict)
    next_lecture_id: int = 1
    unfinished: Unfinished | None = None
    # Those that were still set aside when the box stopped again.
    stale: list[Lecture] = field(default_factory=list)


async def read_back(store: Store, prompter: PrompterSettings) -> Saved:
    with suppress(*UNREADABLE):
        return await store.call(_load, prompter)
    await store.abandon()
    with suppress(*UNREADABLE):
        return await store.call(_load, prompter)
    return Saved(Choices({}, prompter))


def _load(db: sqlite3.Connection, prompter: PrompterSettings) -> Saved:
    """Only reads, so that it works on a full disk."""
    stale = [lecture for lecture in list_lectures(db) if not lecture.ended]
    unfinished, guests = None, {}
    if stale:
        lecture, alive = stale.pop(0), get_state(db, "last_alive")
        get_language(lecture.language)
        unfinished = Unfinished(lecture, load_entries(db, lecture.id), alive and Moment(**alive))
        guests = get_state(db, "guests", {}).get(str(lecture.id), {})
    return Saved(
        courses=list_courses(db),
        keyring=Keyring(keys) if (keys := get_state(db, "keyring")) else None,
        choices=Choices(get_state(db, "choices", {}), prompter),
        guests=guests,
        next_lecture_id=next_lecture_id(db),
        unfinished=unfinished,
        stale=stale,
    )
