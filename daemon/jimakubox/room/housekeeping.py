"""The room's regular work: ticks, expiry, and noticing what changed outside the daemon."""

import asyncio
import contextlib
import time

from jimakubox.memory import release_freed_memory
from jimakubox.room.room import Room
from jimakubox.speech import to_samples, to_seconds
from jimakubox.store.database import StoreError
from jimakubox.store.expiry import age_lectures, delete_expired, trusted_time

# Each of the listener's reports is a tick too.
LONGEST_TICK = to_samples(1)
SWEEP_SECONDS = 600
RELEASE_SECONDS = 60
# `jimakubox course` may add a course while the daemon runs.
COURSES_SECONDS = 5


async def tick_for_ever(room: Room) -> None:
    while True:
        room.tick()
        board = room.board
        holds = [board.deadline(entry) - board.now for entry in board.queue() if entry.held]
        await asyncio.sleep(to_seconds(min([LONGEST_TICK, *holds])))


async def watch_courses(room: Room) -> None:
    while True:
        await asyncio.sleep(COURSES_SECONDS)
        # An empty stand-in for a damaged database must not take the running course away.
        if room.store.trouble is None:
            with contextlib.suppress(StoreError):
                await room.reload_courses()


async def release_memory() -> None:
    while True:
        await asyncio.sleep(RELEASE_SECONDS)
        release_freed_memory()


async def expire_lectures(room: Room) -> None:
    lecture_ended = asyncio.Event()
    room.lectern.ended.connect(lambda _: lecture_ended.set())
    swept_at = time.monotonic()
    while True:
        # Time before a lecture ended must not count towards its age.
        ran = 0.0 if lecture_ended.is_set() else time.monotonic() - swept_at
        swept_at = time.monotonic()
        lecture_ended.clear()
        # The store reports its own trouble, and the next sweep tries again.
        with contextlib.suppress(StoreError):
            await room.store.call(age_lectures, ran, trusted_time())
            if await room.store.call(delete_expired):
                room.deleted.emit(None)
        with contextlib.suppress(TimeoutError):
            # Not wait_for, which in Python 3.11 can swallow the cancellation that stops the daemon.
            async with asyncio.timeout(SWEEP_SECONDS):
                await lecture_ended.wait()
