"""Kills a daemon at random moments while an editor types and a viewer reads.

The daemon is a real process with the real store and server. Its phrases are scripted.
"""

import asyncio
import multiprocessing
import random
import socket
import time
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import count

import aiohttp

from jimakubox.access.keyring import Role
from jimakubox.store.database import open_database
from jimakubox.store.lectures import list_lectures, load_entries
from tests.rooms import open_hall


@dataclass
class Tally:
    acknowledged: int = 0
    shown: int = 0
    # For each caption that was shown and then lost, how long before the kill it was shown.
    lost_ages: list[float] = field(default_factory=list)


def serve(state_dir, port, life, pipe):
    async def lecture():
        async with open_hall(state_dir, port=port, real_time=True) as hall:
            pipe.send(hall.secret(Role.EDITOR))
            for number in count():
                hall.say(f"話{life}-{number}。")
                await asyncio.sleep(0.01)

    asyncio.run(lecture())


async def type_for_ever(client, life, outbox, acknowledged):
    async with client.ws_connect("/ws/editor") as editor:
        for number in count():
            outbox[:] = outbox or [f"手{life}-{number}。"]
            edit = {"type": "insert", "text": outbox[0], "request": outbox[0], "lecture": None}
            await editor.send_json(edit)
            while (await editor.receive_json())["type"] != "done":
                pass
            acknowledged.append(outbox.pop())
            await asyncio.sleep(0.04)


async def read_for_ever(client, shown):
    async with client.ws_connect("/ws/viewer?columns=60") as viewer:
        while True:
            if (message := await viewer.receive_json())["type"] == "lines":
                for _, rows in message["lines"]:
                    for _, _, text in (piece for row in rows for piece in row):
                        shown.setdefault(text, time.monotonic())


async def pull_the_plug(state_dir, times, seed=1):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([__name__])
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    chance, tally, outbox, acknowledged = random.Random(seed), Tally(), [], []
    jar = aiohttp.CookieJar(unsafe=True)
    for life in range(times):
        ours, theirs = processes.Pipe()
        daemon = processes.Process(target=serve, args=(state_dir, port, life, theirs), daemon=True)
        daemon.start()
        theirs.close()
        secret, shown, before = ours.recv(), {}, len(acknowledged)
        async with aiohttp.ClientSession(f"http://127.0.0.1:{port}", cookie_jar=jar) as client:
            if life == 0:
                await client.post("/api/session", json={"role": "editor", "secret": secret})
            tasks = [
                asyncio.create_task(type_for_ever(client, life, outbox, acknowledged)),
                asyncio.create_task(read_for_ever(client, shown)),
            ]
            while len(acknowledged) == before or not shown:
                assert not (await asyncio.wait(tasks, timeout=0.005))[0], "could not rejoin"
            await asyncio.sleep(chance.uniform(0, 0.2))
            daemon.kill()
            killed_at = time.monotonic()
            daemon.join()
            for task in tasks:
                # What a read or a write raises when its socket has gone.
                with suppress(TypeError, ConnectionError, aiohttp.ClientError):
                    await task
        stored = check_store(state_dir, acknowledged)
        tally.shown += len(shown)
        tally.lost_ages += [
            killed_at - at
            for text, at in shown.items()
            if text not in stored and text not in outbox
        ]
    tally.acknowledged = len(acknowledged)
    return tally


def check_store(state_dir, acknowledged):
    with closing(open_database(state_dir)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        (lecture,) = list_lectures(db)
        texts = [entry.text for entry in load_entries(db, lecture.id)]
    typed = [text for text in texts if text.startswith("手")]
    assert typed[: len(acknowledged)] == acknowledged
    assert len(set(typed)) == len(typed)
    return set(texts)
