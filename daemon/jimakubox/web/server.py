"""Puts the site together and serves it."""

import asyncio
import logging
import socket
import ssl
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError

from jimakubox.access.keyring import Role
from jimakubox.access.limits import Allowance
from jimakubox.room.room import Room
from jimakubox.web.connection import BEAT_SECONDS, Connection
from jimakubox.web.coordinator import Coordinator
from jimakubox.web.editors import Editors
from jimakubox.web.entrance import Entrance
from jimakubox.web.media import add_media
from jimakubox.web.network import public_address
from jimakubox.web.sessions import Sessions
from jimakubox.web.site import PAGES, Site
from jimakubox.web.viewers import Viewers

ERROR_BURST, ERRORS_PER_SECOND = 20, 1 / 60

log = logging.getLogger(__name__)
_errors = Allowance(ERROR_BURST, ERRORS_PER_SECOND, time.monotonic())


def _worth_logging(record: logging.LogRecord) -> bool:
    """Anyone on the network can send nonsense, and must not be able to fill the journal with it."""
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, HttpProcessingError | web.RequestPayloadError | ConnectionError):
        return False
    # aiohttp reports some other nonsense, such as an overlong file name, as a fault of its own.
    return _errors.spend(time.monotonic())


log.addFilter(_worth_logging)


class Server:
    def __init__(self, room: Room) -> None:
        self._room = room
        self.site = site = Site(room)
        self.viewers, self.editors = Viewers(room, site), Editors(room, site)
        Sessions(room, site)
        Coordinator(room, site)
        add_media(room, site)
        site.route("GET", "/healthz", Role.ANYONE, self._health)
        site.page("/", PAGES / "viewer.html")
        site.page("/editor", PAGES / "editor.html")
        site.page("/coordinator", PAGES / "coordinator.html")
        site.static("/static", PAGES)
        site.app.on_shutdown.append(self._close_sockets)

    @asynccontextmanager
    async def serving(
        self, listener: socket.socket, tls: ssl.SSLContext | None = None
    ) -> AsyncIterator[None]:
        """No route can be added after this."""
        runner = web.AppRunner(
            self.site.app,
            access_log=None,
            logger=log,
            shutdown_timeout=1,
            keepalive_timeout=60,
            # No page compresses what it sends, and an upload is judged by its stated length.
            auto_decompress=False,
        )
        await runner.setup()
        assert runner.server is not None
        port = listener.getsockname()[1]
        self._find_address(port)
        entrance = Entrance(runner.server, tls, self._connections)
        jobs = [self._beat_for_ever(port), entrance.admit_for_ever(listener)]
        tasks = [asyncio.create_task(job) for job in jobs]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
            await runner.cleanup()

    def _connections(self) -> list[Connection]:
        return self.viewers.connections() + self.editors.connections()

    async def _beat_for_ever(self, port: int) -> None:
        while True:
            await asyncio.sleep(BEAT_SECONDS)
            self.editors.beat()
            self.viewers.beat()
            # The network often comes up after the daemon does.
            self._find_address(port)

    def _find_address(self, port: int) -> None:
        self._room.address = public_address(self._room.settings.web, port)
        self._room.refresh()

    async def _close_sockets(self, _: web.Application) -> None:
        for connection in self._connections():
            connection.close()

    async def _health(self, _: web.Request) -> web.Response:
        faults = [fault.code for fault in self._room.status.faults]
        return web.json_response({"ok": not faults, "faults": faults})
