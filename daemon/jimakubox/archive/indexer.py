"""Keeping the search index up to date, in a child process, so that no caption waits for it."""

import asyncio
import logging
from pathlib import Path

from jimakubox.archive.index import refresh_index, stale_lectures
from jimakubox.archive.opening import opened
from jimakubox.children.job import in_child
from jimakubox.errors import UserError
from jimakubox.room.room import Room

log = logging.getLogger(__name__)

INDEXING_SECONDS = 1800
# Corrections come in runs, and each outdates its whole lecture.
QUIET_SECONDS = 5


class Indexer:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._busy = asyncio.Lock()
        self.outdated = asyncio.Event()
        # The plug is often pulled as soon as a lecture ends, before it is indexed.
        self.outdated.set()

    async def follow(self) -> None:
        while True:
            await self.outdated.wait()
            while self.outdated.is_set():
                self.outdated.clear()
                await asyncio.sleep(QUIET_SECONDS)
            try:
                await self.catch_up()
            except UserError as error:
                log.warning("The index is out of date. %s", error)

    async def catch_up(self) -> None:
        room = self._room
        async with self._busy:
            running = room.status.lecture_id
            if await room.store.call(stale_lectures, running) and not room.store.abandoned:
                await in_child(INDEXING_SECONDS, _refresh, room.store.state_dir, running)


def _refresh(state_dir: Path, running: int | None) -> None:
    with opened(state_dir) as db:
        refresh_index(db, running)
