"""Builds the daemon and runs it.

To attach a device or a feature, write `async def attach(daemon: Daemon) -> None` and list it in
`ATTACHMENTS`. It runs once, before the site is served and before the first sound, and must be
quick. It can connect to the signals of `daemon.room` and `daemon.room.lectern`, call the room's
methods, add routes to `daemon.site`, and `daemon.spawn` background work.
"""

import asyncio
import signal
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from jimakubox.archive import routes as archive
from jimakubox.archive.backup import finish_restore
from jimakubox.box import devices
from jimakubox.course import routes as course
from jimakubox.outputs import iptalk, iptalk_in, metrics, zoom
from jimakubox.pipeline.hearing import Source
from jimakubox.room import housekeeping
from jimakubox.room.clock import StreamClock
from jimakubox.room.console import Console
from jimakubox.room.daemon import Daemon
from jimakubox.room.feed import ChooseEngine, Feed
from jimakubox.room.room import Room
from jimakubox.settings import Settings
from jimakubox.store.store import Store
from jimakubox.web.server import Server

Attachment = Callable[[Daemon], Awaitable[None]]

ATTACHMENTS: list[Attachment] = [
    iptalk.attach,
    iptalk_in.attach,
    zoom.attach,
    metrics.attach,
    devices.attach,
    course.attach,
    archive.attach,
]


@dataclass(frozen=True)
class Plan:
    settings: Settings
    state_dir: Path
    listener: socket.socket
    tls: ssl.SSLContext | None = None
    # Given on the command line. A running lecture in another language is not resumed.
    language: str | None = None
    demo: bool = False
    simulate: bool = False


@asynccontextmanager
async def open_daemon(
    plan: Plan, attachments: Sequence[Attachment] = (), clock: StreamClock | None = None
) -> AsyncIterator[Daemon]:
    """Everything but the sound: the store, the room, the attachments and the served site."""
    finish_restore(plan.state_dir)
    async with Store(plan.state_dir) as store, AsyncExitStack() as exits:
        room = await Room.open(plan.settings, store, clock)
        room.demo = plan.demo
        if plan.language not in (None, room.lectern.language):
            room.interruption.give_up()
            room.lectern.end()
            room.lectern.choose_language(plan.settings.lang)
        server = Server(room)
        daemon = Daemon(room, server.site, exits, plan.simulate)
        try:
            daemon.spawn(partial(housekeeping.tick_for_ever, room))
            daemon.spawn(partial(housekeeping.watch_courses, room))
            daemon.spawn(housekeeping.release_memory)
            for attach in attachments:
                await attach(daemon)
            daemon.spawn(partial(housekeeping.expire_lectures, room))
            async with server.serving(plan.listener, plan.tls):
                yield daemon
        finally:
            await daemon.stop_jobs()


async def run_daemon(plan: Plan, source: Source, choose_engine: ChooseEngine) -> None:
    """Until SIGTERM or SIGINT. The lecture is left running, for the next start to resume."""

    async def attach_feed(daemon: Daemon) -> None:
        feeds.append(Feed(daemon.room, source, choose_engine))
        daemon.spawn(feeds[0].follow_language)
        daemon.spawn(feeds[0].verify_models)

    feeds: list[Feed] = []
    async with open_daemon(plan, [attach_feed, *ATTACHMENTS]) as daemon:
        console = Console(daemon.room)
        listening = asyncio.create_task(feeds[0].run())
        for stop in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(stop, listening.cancel)
        with console.taking_requests(), suppress(asyncio.CancelledError):
            await console.greet()
            await listening
