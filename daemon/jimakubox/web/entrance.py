"""Accepting connections. Idle ones must not use up the descriptors that a child's restart needs.

asyncio's own server would not do: it tells of a TLS connection only after the handshake, which a
client can leave unfinished.
"""

import asyncio
import socket
import ssl
from collections.abc import Callable, Iterable
from contextlib import suppress

from jimakubox.web.connection import Connection

# Below the usual limit of 1,024 open files.
MAX_CONNECTIONS = 750
RETRY_SECONDS = 0.1


class Entrance:
    def __init__(
        self,
        protocol: Callable[[], asyncio.Protocol],
        tls: ssl.SSLContext | None,
        pages: Callable[[], Iterable[Connection]],
    ) -> None:
        self._protocol, self._tls, self._pages = protocol, tls, pages
        # Oldest first.
        self._open: list[socket.socket] = []

    async def admit_for_ever(self, listener: socket.socket) -> None:
        listener.setblocking(False)
        async with asyncio.TaskGroup() as handshakes:
            while True:
                try:
                    client, _ = await asyncio.get_running_loop().sock_accept(listener)
                except OSError:
                    # The client has given up, or descriptors are short for the moment.
                    await asyncio.sleep(RETRY_SECONDS)
                    continue
                self._make_room()
                self._open.append(client)
                handshakes.create_task(self._connect(client))
                # Accepting does not yield while others are waiting, and closing takes a turn.
                await asyncio.sleep(0)

    async def _connect(self, client: socket.socket) -> None:
        loop = asyncio.get_running_loop()
        # As in asyncio's own server: however a handshake fails, it concerns that client alone.
        with suppress(Exception):
            await loop.connect_accepted_socket(self._protocol, client, ssl=self._tls)

    def _make_room(self) -> None:
        self._open = [client for client in self._open if client.fileno() >= 0]
        if len(self._open) < MAX_CONNECTIONS:
            return
        transports = filter(None, (page.request.transport for page in self._pages()))
        sockets = (each.get_extra_info("socket") for each in transports if not each.is_closing())
        in_use = {each.fileno() for each in sockets if each is not None}
        if oldest := next((client for client in self._open if client.fileno() not in in_use), None):
            self._open.remove(oldest)
            # Its transport then closes it.
            with suppress(OSError):
                oldest.shutdown(socket.SHUT_RDWR)
