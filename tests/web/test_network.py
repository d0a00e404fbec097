"""Below the routes: the listening sockets, TLS, and requests that are not sound HTTP."""

import asyncio
import logging
import ssl
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest

from jimakubox.access.limits import Allowance
from jimakubox.web import entrance, server
from tests.rooms import open_hall, receive
from tests.waiting import until

OWN_NETWORK = ["unshare", "--map-root-user", "--net"]
LATE_ADDRESS = """
import asyncio, socket, subprocess, sys
from pathlib import Path

from jimakubox.errors import UserError
from jimakubox.outputs import iptalk_in
from jimakubox.room.launch import open_port
from jimakubox.room.wiring import Plan, open_daemon
from jimakubox.settings import IptalkSettings, Settings, WebSettings
from tests.waiting import until

HOTSPOT = "10.42.0.1"
WANTED = Settings(web=WebSettings(HOTSPOT), iptalk=IptalkSettings(typists=(HOTSPOT,)))

async def main():
    # Until it is up, the kernel has no table of its own addresses, and lets any be bound.
    subprocess.run("ip link set lo up".split(), check=True)
    try:
        open_port(WANTED, as_service=False)
    except UserError as error:
        print(error)
    settings, _, listener = open_port(WANTED, as_service=True)
    plan = Plan(settings, Path(sys.argv[1]), listener)
    async with open_daemon(plan, [iptalk_in.attach]) as daemon:
        assert not daemon.room.status.faults, daemon.room.status.faults
        subprocess.run(f"ip address add {HOTSPOT}/32 dev lo".split(), check=True)
        reader, writer = await asyncio.open_connection(HOTSPOT, 8080)
        writer.write(b"GET /healthz HTTP/1.0\\r\\n\\r\\n")
        print((await reader.read()).decode())
        socket.socket(type=socket.SOCK_DGRAM).sendto(b"typed", (HOTSPOT, 6711))
        print((await until(daemon.room.board.entries))[0].text)

asyncio.run(main())
"""


def test_a_service_listens_on_an_address_that_comes_later(tmp_path):
    if subprocess.run([*OWN_NETWORK, "ip", "link"], capture_output=True).returncode:
        pytest.skip("needs a network namespace, and iproute2")
    done = subprocess.run(
        [*OWN_NETWORK, sys.executable, "-c", LATE_ADDRESS, tmp_path],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith("Cannot listen on 10.42.0.1")
    assert '"ok": true' in done.stdout and done.stdout.endswith("typed\n")


async def test_unfinished_tls_handshakes_give_way_to_people(
    tmp_path, monkeypatch, certificate_and_key
):
    monkeypatch.setattr(entrance, "MAX_CONNECTIONS", 10)
    certificate, key = certificate_and_key
    async with (
        open_hall(tmp_path, certificate=certificate, private_key=key) as hall,
        aiohttp.ClientSession(
            f"https://127.0.0.1:{hall.port}",
            connector=aiohttp.TCPConnector(ssl=ssl.create_default_context(cafile=certificate)),
            cookie_jar=aiohttp.CookieJar(unsafe=True),
        ) as client,
    ):
        await client.post("/api/session", json={"role": "viewer", "secret": hall.room.room_code})
        viewer = await client.ws_connect("/ws/viewer")
        await receive(viewer, "snapshot")
        idle = [await asyncio.open_connection("127.0.0.1", hall.port) for _ in range(40)]
        await until(lambda: sum(reader.at_eof() for reader, _ in idle) >= 30, deadline_s=50)
        hall.say("続く")
        assert "続く" in str(await receive(viewer, "lines"))
        assert (await client.get("/healthz")).ok
        for _, writer in idle:
            writer.close()


async def test_nonsense_cannot_fill_the_journal(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(server, "_errors", Allowance(3, 0, 0))
    async with open_hall(tmp_path) as hall:
        client = await hall.client()
        zipped = {"Content-Encoding": "gzip"}
        assert (await client.post("/api/session", data=b"not so", headers=zipped)).status == 400
        assert not caplog.records
        for _ in range(10):
            assert not (await client.get("/static/" + "a" * 5000)).ok
    assert len([record for record in caplog.records if record.levelno >= logging.ERROR]) <= 3
