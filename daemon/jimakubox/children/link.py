"""A child's end of its line to the daemon. Light on imports, since every child pays for them."""

import ctypes
import pickle
import signal
import socket
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from jimakubox.errors import UserError

HEADER = struct.Struct("!I")
PR_SET_PDEATHSIG = 1


def encode(message: object) -> bytes:
    body = pickle.dumps(message)
    return HEADER.pack(len(body)) + body


class Link:
    def __init__(self, line: socket.socket) -> None:
        self._line = line
        self._reader = line.makefile("rb")

    def send(self, message: object) -> None:
        self._line.sendall(encode(message))

    def receive(self) -> Any:
        (size,) = HEADER.unpack(self._read(HEADER.size))
        return pickle.loads(self._read(size))

    def _read(self, size: int) -> bytes:
        data = self._reader.read(size)
        if len(data) < size:
            raise ConnectionError("the daemon has gone")
        return data


def serve(work: Callable[[Link], None]) -> None:
    """The `main` of a child. Its standard input is a socket to the daemon."""
    if sys.platform == "linux":
        # A child that is hung in a library would never notice that the line had closed.
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))
    link = Link(socket.socket(fileno=sys.stdin.fileno()))
    with suppress(ConnectionError):
        try:
            work(link)
        except UserError as error:
            link.send(error)
