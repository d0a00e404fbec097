"""The daemon's end: start a child, talk to it, and tell when it is dead or stuck."""

import asyncio
import os
import pickle
import signal
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

from jimakubox.children.link import HEADER, encode
from jimakubox.errors import UserError

# Waits are counted in checks, not by the clock, so a stall of the daemon condemns no child.
CHECK_S = 0.25
REAP_S = 1.0
STANDARD_ERROR = 2


class ChildLostError(Exception):
    """The child died or stopped answering. The text says which."""


class Child:
    def __init__(
        self, pid: int, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self.pid = pid
        self._reader = reader
        self._writer = writer

    def send(self, message: object) -> None:
        """Never blocks. Wait for an answer before sending more, or the buffer has no bound."""
        self._writer.write(encode(message))

    async def receive(self, patience_s: float, cpu_allowance_s: float = 0.0) -> Any:
        """The child's next message. A `UserError` that ended the child is raised here.

        Until the child has used `cpu_allowance_s`, time in which it computes, or waits for a
        core or a disk, does not try our patience: a slow child is not a stuck one.
        """
        reading = asyncio.ensure_future(self._read())
        waited_s = 0.0
        first_cpu_s = last_cpu_s = None
        try:
            while not (await asyncio.wait([reading], timeout=CHECK_S))[0]:
                runnable, cpu_s = _activity(self.pid)
                first_cpu_s = cpu_s if first_cpu_s is None else first_cpu_s
                working = runnable or last_cpu_s not in (None, cpu_s)
                last_cpu_s = cpu_s
                excused = working and cpu_s - first_cpu_s < cpu_allowance_s
                waited_s = 0.0 if excused else waited_s + CHECK_S
                if waited_s >= patience_s:
                    raise ChildLostError("stopped answering")
        finally:
            reading.cancel()
        message = reading.result()
        if isinstance(message, UserError | ChildLostError):
            raise message
        return message

    async def _read(self) -> Any:
        try:
            (size,) = HEADER.unpack(await self._reader.readexactly(HEADER.size))
            return pickle.loads(await self._reader.readexactly(size))
        except (asyncio.IncompleteReadError, OSError):
            return ChildLostError("ended unexpectedly")


@asynccontextmanager
async def start_child(module: str, **environment: str) -> AsyncIterator[Child]:
    """Run `module`, whose main calls `link.serve`, for the length of the block."""
    ours, theirs = socket.socketpair()
    reader, writer = await asyncio.open_connection(sock=ours)
    try:
        with theirs:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", module),
                stdin=theirs.fileno(),
                stdout=STANDARD_ERROR,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1", **environment},
                # Ctrl-C is for the daemon, which then ends its children in good order.
                process_group=0,
            )
    except BaseException as error:
        writer.close()
        if isinstance(error, OSError):
            raise ChildLostError(f"could not be started ({error.strerror})") from error
        raise
    try:
        yield Child(process.pid, reader, writer)
    finally:
        if process.returncode is None:
            # Not `process.kill`, which reaps a child that has just ended before asyncio can.
            with suppress(ProcessLookupError):
                os.kill(process.pid, signal.SIGKILL)
        writer.transport.abort()
        # A child that is stuck in a driver must not hold up its successor.
        with suppress(TimeoutError):
            async with asyncio.timeout(REAP_S):
                await process.wait()


def _activity(pid: int) -> tuple[bool, float]:
    """Whether a process wants a core or a disk, and its CPU seconds so far. See proc(5)."""
    try:
        stat = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except OSError:
        # It has just ended, which the line will show, or this is not Linux.
        return True, 0.0
    return stat[0] in (b"R", b"D"), (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")
