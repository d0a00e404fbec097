"""What a daemon and its children use, from /proc."""

import ctypes
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

PARTS = ("daemon", "recogniser", "capture", "prompter")


@dataclass(frozen=True)
class Usage:
    cpu_s: float
    resident_mb: float
    # Not from files. The kernel may drop a file's pages at any time, which could hide a leak.
    anonymous_mb: float
    descriptors: int
    threads: int


def cpu_seconds(pid: int) -> float:
    clock = ctypes.c_int()
    if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise ProcessLookupError(pid)
    return time.clock_gettime(clock.value)


def family(pid: int) -> dict[str, int]:
    """By the names in `PARTS`. A child that is there for one job is "other"."""
    found = {"daemon": pid}
    with suppress(OSError):
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in listing.read_text().split():
                module = Path(f"/proc/{child}/cmdline").read_text().rstrip("\0").split("\0")[-1]
                found[next((part for part in PARTS if part in module), "other")] = int(child)
    return found


def usage(pid: int) -> dict[str, Usage]:
    found = {}
    for name, member in family(pid).items():
        # It may end while it is being read.
        with suppress(OSError, KeyError):
            folder = Path(f"/proc/{member}")
            lines = (line.split() for line in (folder / "smaps_rollup").read_text().splitlines())
            kilobytes = {words[0]: words[1] for words in lines}
            found[name] = Usage(
                cpu_seconds(member),
                *(int(kilobytes[field]) / 1024 for field in ("Rss:", "Anonymous:")),
                *(len(list((folder / kind).iterdir())) for kind in ("fd", "task")),
            )
    return found
