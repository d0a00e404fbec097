"""The real `jimakubox run`, as a process on loopback with no real devices."""

import asyncio
import re
import socket
import sys
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace

from tests.rooms import HOST

SETTINGS = f"""
[web]
listen = "127.0.0.1"
host_names = ["{HOST}"]
[microphone]
name = "testmic"
[prompter]
device = ""
[button]
gpio = 0
[oled]
"""
NO_OLED = 'driver = "none"\n'


@contextmanager
def reserved_port():
    """A daemon can listen on it again and again, and the kernel gives it to nothing else."""
    with socket.socket() as holder:
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
        holder.bind(("127.0.0.1", 0))
        yield holder.getsockname()[1]


async def start_daemon(state_dir, *options, port=0, module="jimakubox", stderr=PIPE, env=None):
    (state_dir / "jimakubox.toml").write_text(SETTINGS + NO_OLED * ("--simulate" not in options))
    return await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", module, "run", "--port", str(port)),
        *("--state-dir", str(state_dir), *map(str, options)),
        stdin=DEVNULL,
        stdout=PIPE,
        stderr=stderr,
        env=env,
    )


@asynccontextmanager
async def running_daemon(state_dir, *options, **how):
    """Gives the process, what it printed, and its `viewer` and `editor` links."""
    process = await start_daemon(state_dir, *options, **how)
    try:
        printed = (await asyncio.wait_for(process.stdout.readuntil(b"minutes.\n"), 120)).decode()
        links = {role.lower(): url for role, url in re.findall(r"(\w+): +(http\S+)", printed)}
        port = int(re.search(r"1:(\d+)", printed)[1])
        yield SimpleNamespace(process=process, printed=printed, port=port, **links)
    finally:
        if process.returncode is None:
            process.kill()
        await asyncio.wait_for(process.communicate(), 60)
