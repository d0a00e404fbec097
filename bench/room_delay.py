"""From the board, and from an editor, to 100 viewers on loopback: `python -m bench.room_delay`.

The viewers are WebSocket clients in a second process, in 20 shapes of screen. Each text carries
the time at which it set out.
"""

import asyncio
import json
import multiprocessing
import re
import socket
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp
import numpy as np

from jimakubox.access.keyring import Role
from tests.rooms import open_hall

VIEWERS = 100
ROUNDS = 100
# 350 characters a minute, in phrases of four.
THREE_HOURS = 3 * 60 * 350 // 4
PHRASES = ["今日は", "行列の", "固有値を", "求める", "方法を", "考えます。"]


def fill(hall, phrases):
    for number in range(phrases):
        hall.say(PHRASES[number % len(PHRASES)])


def stamp(mark):
    return f"{mark}{time.monotonic_ns() // 1000 % 10**9:09}"


async def watch(client, number, delays):
    query = f"columns={12 + 2 * (number % 10)}&furigana={int(number % 20 >= 10)}"
    seen = set()
    async with client.ws_connect(f"/ws/viewer?{query}") as viewer:
        async for frame in viewer:
            now = int(stamp(""))
            if '"beat"' in frame.data:
                await viewer.send_str(frame.data)
            for mark, sent in set(re.findall(r"([BE])(\d{9})", frame.data)) - seen:
                seen.add((mark, sent))
                delays[mark].append((now - int(sent)) % 10**9 / 1000)


def stall(port, cookie):
    """A viewer that joins and then never reads."""
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    stalled.connect(("127.0.0.1", port))
    stalled.sendall(
        "GET /ws/viewer HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\n"
        f"Connection: upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n"
        f"Cookie: {cookie.key}={cookie.value}\r\n\r\n".encode()
    )
    return stalled


async def edit(client):
    async with client.ws_connect("/ws/editor") as editor:
        async for frame in editor:
            message = json.loads(frame.data)
            if message["type"] == "beat":
                await editor.send_json(message)
            elif (
                message["type"] == "entries" and (entry := message["entries"][0])["text"][0] == "B"
            ):
                await asyncio.sleep(0.06)
                seen = [[entry["id"], entry["version"]]]
                request = {"request": str(entry["id"]), "lecture": 1, "seen": seen}
                await editor.send_json({"type": "replace", "text": stamp("E"), **request})


def audience(port, secret, stalled, pipe):
    async def attend():
        delays = {"B": [], "E": []}
        async with aiohttp.ClientSession(
            f"http://127.0.0.1:{port}",
            cookie_jar=aiohttp.CookieJar(unsafe=True),
            connector=aiohttp.TCPConnector(limit=0),
        ) as client:
            await client.post("/api/session", json={"role": "editor", "secret": secret})
            sockets = [stall(port, *client.cookie_jar) for _ in range(stalled)]
            tasks = [asyncio.create_task(watch(client, n, delays)) for n in range(VIEWERS)]
            tasks.append(asyncio.create_task(edit(client)))
            await asyncio.to_thread(pipe.recv)
            pipe.send(delays)
            for task in tasks:
                task.cancel()
            for each in sockets:
                each.close()

    asyncio.run(attend())


@asynccontextmanager
async def full_room(hall, stalled=0):
    """Gives a dictionary which, on leaving, is filled with the viewers' delays in ms."""
    processes = multiprocessing.get_context("spawn")
    ours, theirs = processes.Pipe()
    arguments = (hall.port, hall.secret(Role.EDITOR), stalled, theirs)
    wanted, delays = hall.room.viewers + VIEWERS + stalled, {}
    process = processes.Process(target=audience, args=arguments, daemon=True)
    process.start()
    while hall.room.viewers < wanted:
        await asyncio.sleep(0.1)
    await asyncio.sleep(1)
    yield delays
    ours.send(None)
    delays.update(await asyncio.to_thread(ours.recv))
    await asyncio.to_thread(process.join)


def spread(milliseconds):
    median, p95 = np.percentile(milliseconds, [50, 95])
    return f"{median:.1f} / {p95:.1f} ms"


async def measure(name, phrases, stalled):
    with tempfile.TemporaryDirectory() as state:
        async with open_hall(Path(state), real_time=True) as hall:
            fill(hall, phrases)
            await hall.room.store.flush()
            async with full_room(hall, stalled) as delays:
                for _ in range(ROUNDS):
                    hall.say(stamp("B"))
                    await asyncio.sleep(0.12)
                await asyncio.sleep(0.5)
    assert len(delays["B"]) == len(delays["E"]) == VIEWERS * ROUNDS, "something never arrived"
    print(f"| {name} | {spread(delays['B'])} | {spread(delays['E'])} |", flush=True)


async def main():
    print("| Median / 95th percentile | Board to viewer | Editor to viewer |\n|---|---|---|")
    await measure("Start of a lecture", 1, stalled=0)
    await measure("With 10 more viewers that never read", 1, stalled=10)
    await measure("After three hours of text", THREE_HOURS, stalled=0)


if __name__ == "__main__":
    asyncio.run(main())
