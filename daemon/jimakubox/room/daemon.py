"""What an attachment is given: the room, the site, and a place for its background work."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from dataclasses import dataclass, field

from jimakubox.room.room import Room
from jimakubox.web.site import Site

log = logging.getLogger(__name__)

RESTART_SECONDS = 2
STOP_SECONDS = 3

Job = Callable[[], Coroutine[object, object, object]]


@dataclass(frozen=True)
class Daemon:
    room: Room
    site: Site
    # Unwound when the daemon stops, before the store closes.
    exits: AsyncExitStack
    # Show the box's devices on a page, in place of real ones.
    simulate: bool = False
    _tasks: set[asyncio.Task[None]] = field(default_factory=set)

    def spawn(self, job: Job) -> None:
        """Run `job()` until it returns or the daemon stops. If it raises, it is started again."""
        task = asyncio.create_task(_persist(job))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def stop_jobs(self) -> None:
        # Again and again, since a job can lose a cancellation that meets one of its own time-outs.
        while running := [task for task in self._tasks if task.cancel()]:
            await asyncio.wait(running, timeout=STOP_SECONDS)


async def _persist(job: Job) -> None:
    while True:
        try:
            await job()
        except Exception:
            log.exception("%r failed, and will be started again", job)
            await asyncio.sleep(RESTART_SECONDS)
        else:
            return
