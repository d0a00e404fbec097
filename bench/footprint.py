"""Start-up time and memory of the daemon and all its children: `python -m bench.footprint`."""

import asyncio
import tempfile
import time
from pathlib import Path

from tests.daemons import running_daemon

DEMO_S = 54


def family(pid: int) -> list[int]:
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for path in lists for child in path.read_text().split()]
    return [pid, *(member for child in children for member in family(child))]


def megabytes(pids: list[int], field: str) -> float:
    lines = "".join(Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in pids).splitlines()
    return sum(int(line.split()[1]) for line in lines if line.startswith(f"{field}:")) / 1024


def is_listening(pid: int) -> bool:
    """A recording's capture child starts only once the recogniser has loaded its model."""
    return any(b"capture" in Path(f"/proc/{p}/cmdline").read_bytes() for p in family(pid))


async def measure(state: Path) -> None:
    began = time.monotonic()
    async with running_daemon(state, "--demo", "--simulate") as daemon:
        while not is_listening(daemon.process.pid):
            await asyncio.sleep(0.05)
        print(f"Listening after {time.monotonic() - began:.1f} s")
        peaks = {"Rss": 0.0, "Pss": 0.0}
        while time.monotonic() - began < DEMO_S:
            pids = family(daemon.process.pid)
            peaks = {field: max(most, megabytes(pids, field)) for field, most in peaks.items()}
            await asyncio.sleep(0.5)
        print(f"Peak MB of {len(pids)} processes:", {k: round(v) for k, v in peaks.items()})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(measure(Path(folder)))
