"""Deleting lectures when their time is up, on a box whose clock may be years out.

A lecture ages by the time that the daemon has run since it ended, and by the wall clock only
while that is synchronised. A box that never learns the time keeps lectures longer, never shorter.
"""

import ctypes
import sqlite3
import time

from jimakubox.store.database import get_state, scrub

UNCLAIMED_KEEP_DAYS = 7
DAY = 86_400
# Longer than any vacation. A leap past this is taken for a wrong clock.
LONGEST_BELIEVED_LEAP = 200 * DAY
_TIME_ERROR = 5

_KEEP_DAYS = f"""
    CASE WHEN course_id IS NULL THEN {UNCLAIMED_KEEP_DAYS}
    ELSE (SELECT keep_days FROM courses WHERE courses.id = course_id) END"""


def trusted_time() -> float | None:
    """The wall clock, if the kernel says that a time server has set it."""
    # A zeroed `struct timex` asks for no change; the result is the clock's state.
    state = ctypes.CDLL(None).ntp_adjtime(ctypes.create_string_buffer(512))
    return time.time() if 0 <= state < _TIME_ERROR else None


def age_lectures(db: sqlite3.Connection, ran_seconds: float, trusted_now: float | None) -> None:
    db.execute("UPDATE lectures SET age_seconds = age_seconds + ? WHERE ended", (ran_seconds,))
    if trusted_now is not None:
        db.execute(
            "UPDATE lectures SET ended_by = :now - age_seconds"
            " WHERE ended AND (ended_by IS NULL OR abs(:now - ended_by - age_seconds) > :leap)",
            {"now": trusted_now, "leap": LONGEST_BELIEVED_LEAP},
        )
        db.execute(
            "UPDATE lectures SET age_seconds = max(age_seconds, ? - ended_by) WHERE ended",
            (trusted_now,),
        )


def delete_expired(db: sqlite3.Connection) -> list[int]:
    """Returns the ids of the lectures deleted. One in which nothing was said goes at once."""
    rows = db.execute(
        f"DELETE FROM lectures WHERE ended AND (age_seconds >= {DAY} * {_KEEP_DAYS}"
        " OR NOT EXISTS (SELECT 1 FROM entries WHERE lecture_id = lectures.id)) RETURNING id"
    ).fetchall()
    if rows or get_state(db, "unscrubbed"):
        scrub(db)
    return [row["id"] for row in rows]


def days_left(db: sqlite3.Connection) -> dict[int, float | None]:
    """By lecture id. None for a lecture that is kept until someone deletes it."""
    return dict(db.execute(f"SELECT id, {_KEEP_DAYS} - age_seconds / {DAY} FROM lectures"))
