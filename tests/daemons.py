"""The real `jimakubox run`, as a process on loopback with no devices."""

import asyncio
import re
import sys
from contextlib import asynccontextmanager
from types import SimpleNamespace

from tests.rooms import HOST

SETTINGS = f"""
[web]
listen = "127.0.0.1"
host_names = ["{HOST}"]
[prompter]
device = ""
[oled]
driver = "none"
[button]
gpio = 0
"""


async def start_daemon(state_dir, *options, port=0):
    (state_dir / "jimakubox.toml").write_text(SETTINGS)
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "jimakubox", "run", "--port", str(port)),
        *("--state-dir", str(state_dir), *map(str, options)),
        stdin=asyncio.subprocess.DEVNULL,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )


@asynccontextmanager
async def running_daemon(state_dir, *options, port=0):
    """Gives the process, what it printed, and its `viewer` and `editor` links."""
    process = await start_daemon(state_dir, *options, port=port)
    try:
        printed = (await asyncio.wait_for(process.stdout.readuntil(b"minutes.\n"), 120)).decode()
        links = {role.lower(): url for role, url in re.findall(r"(\w+): +(http\S+)", printed)}
        port = int(re.search(r"1:(\d+)", printed)[1])
        yield SimpleNamespace(process=process, printed=printed, port=port, **links)
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()
