"""Puts the site together and serves it."""

import asyncio
import logging
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from aiohttp import web
from aiohttp.http import HttpProcessingError

from jimakubox.access.keyring import Role
from jimakubox.room.room import Room
from jimakubox.web.connection import BEAT_SECONDS
from jimakubox.web.coordinator import Coordinator
from jimakubox.web.editors import Editors
from jimakubox.web.media import add_media
from jimakubox.web.network import BACKLOG, public_address
from jimakubox.web.sessions import Sessions
from jimakubox.web.site import PAGES, Site
from jimakubox.web.viewers import Viewers

# Below the usual limit of 1,024 open files.
MAX_CONNECTIONS = 750

log = logging.getLogger(__name__)
# Anyone on the network can send nonsense, and must not be able to fill the journal with it.
log.addFilter(
    lambda record: (
        not (
            record.exc_info
            and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError)
        )
    )
)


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
            self.site.app, access_log=None, logger=log, shutdown_timeout=1, keepalive_timeout=60
        )
        await runner.setup()
        port = listener.getsockname()[1]
        self._find_address(port)
        beats = asyncio.create_task(self._beat_for_ever(port))
        door = await asyncio.get_running_loop().create_server(
            partial(self._admit, runner), sock=listener, ssl=tls, backlog=BACKLOG
        )
        try:
            yield
        finally:
            beats.cancel()
            door.close()
            await runner.cleanup()

    def _admit(self, runner: web.AppRunner) -> asyncio.Protocol:
        """Idle connections must not use up the descriptors that the recogniser's restart needs."""
        assert runner.server is not None
        if len(connections := runner.server.connections) >= MAX_CONNECTIONS:
            pages = self.viewers.connections() + self.editors.connections()
            in_use = {page.request.transport for page in pages}
            others = (other.transport for other in connections if other.transport not in in_use)
            oldest = next((t for t in others if t is not None and not t.is_closing()), None)
            if oldest is not None:
                oldest.abort()
        return runner.server()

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
        for connection in self.viewers.connections() + self.editors.connections():
            connection.close()

    async def _health(self, _: web.Request) -> web.Response:
        faults = [fault.code for fault in self._room.status.faults]
        return web.json_response({"ok": not faults, "faults": faults})
