"""Waiting for other processes without asserting on time."""

import asyncio
from contextlib import suppress
from pathlib import Path


async def until(condition, deadline_s=90):
    async with asyncio.timeout(deadline_s):
        while not (result := condition()):
            await asyncio.sleep(0.02)
    return result


def children(parent, name):
    """Live children of `parent` with `name` in their command line."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            ppid = int((process / "stat").read_bytes().rpartition(b")")[2].split()[1])
            if ppid == parent and name.encode() in (process / "cmdline").read_bytes():
                found.append(int(process.name))
    return found


def is_running(pid):
    try:
        return bool(Path(f"/proc/{pid}/cmdline").read_bytes())
    except OSError:
        return False
