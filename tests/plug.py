"""Kills a daemon at random moments while an editor types and a viewer reads.

The daemon is a real process with the real store and server. By default its phrases are scripted.
"""

import asyncio
import multiprocessing
import random
import re
import time
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field
from itertools import count

import aiohttp

from jimakubox.access.keyring import Role
from jimakubox.store.database import open_database
from jimakubox.store.lectures import list_lectures, load_entries
from tests.daemons import reserved_port
from tests.patience import be_patient
from tests.rooms import open_hall

TYPED = re.compile(r"手\d+-\d+。")


@dataclass
class Tally:
    acknowledged: int = 0
    shown: int = 0
    # For each caption that was shown and then lost, how long before the kill it was shown.
    lost_ages: list[float] = field(default_factory=list)
    # For each start, the seconds until an edit was saved and a new caption was shown.
    resumed_in: list[float] = field(default_factory=list)


def serve(state_dir, port, life, pipe):
    async def lecture():
        async with open_hall(state_dir, port=port, real_time=True) as hall:
            pipe.send(hall.secret(Role.EDITOR))
            for number in count():
                hall.say(f"話{life}-{number}。")
                await asyncio.sleep(0.01)

    be_patient()
    asyncio.run(lecture())


@asynccontextmanager
async def scripted_daemon(state_dir, port, life):
    """Gives a secret that pairs an editor, and the process."""
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([__name__])
    ours, theirs = processes.Pipe()
    daemon = processes.Process(target=serve, args=(state_dir, port, life, theirs), daemon=True)
    daemon.start()
    theirs.close()
    try:
        yield ours.recv(), daemon
    finally:
        daemon.kill()
        daemon.join()


async def type_for_ever(client, life, outbox, acknowledged):
    async with client.ws_connect("/ws/editor") as editor:
        for number in count():
            outbox[:] = outbox or [f"手{life}-{number}。"]
            edit = {"type": "insert", "text": outbox[0], "request": outbox[0], "lecture": None}
            await editor.send_json(edit)
            while (await editor.receive_json())["type"] != "done":
                pass
            acknowledged.append(outbox.pop())
            await asyncio.sleep(0.05)


async def read_for_ever(client, shown):
    """Notes when each new phrase was shown, by its entry. Typed ones are checked as edits."""
    async with client.ws_connect("/ws/viewer?method=draft&columns=60") as viewer:
        old = set()
        while True:
            message = await viewer.receive_json()
            if message["type"] == "beat":
                await viewer.send_json(message)
            for _, rows in message.get("lines", ()):
                for entry, _, text in (piece for row in rows for piece in row):
                    if message["type"] == "snapshot" or TYPED.search(text):
                        old.add(entry)
                    elif entry not in old:
                        shown.setdefault(entry, time.monotonic())


async def pull_the_plug(state_dir, times, start=scripted_daemon, longest_s=0.2):
    with reserved_port() as port:
        return await _live_and_die(state_dir, port, times, start, longest_s)


async def _live_and_die(state_dir, port, times, start, longest_s):
    chance, tally, outbox, acknowledged = random.Random(1), Tally(), [], []
    jar = aiohttp.CookieJar(unsafe=True)
    for life in range(times):
        began, shown, before = time.monotonic(), {}, len(acknowledged)
        async with (
            start(state_dir, port, life) as (secret, daemon),
            aiohttp.ClientSession(f"http://127.0.0.1:{port}", cookie_jar=jar) as client,
        ):
            if life == 0:
                await client.post("/api/session", json={"role": "editor", "secret": secret})
            tasks = [
                asyncio.create_task(type_for_ever(client, life, outbox, acknowledged)),
                asyncio.create_task(read_for_ever(client, shown)),
            ]
            while len(acknowledged) == before or not shown:
                assert not (await asyncio.wait(tasks, timeout=0.005))[0], "could not rejoin"
            tally.resumed_in.append(time.monotonic() - began)
            await asyncio.sleep(chance.uniform(0, longest_s))
            daemon.kill()
            killed_at = time.monotonic()
            for task in tasks:
                # What a read or a write raises when its socket has gone.
                with suppress(TypeError, ConnectionError, aiohttp.ClientError):
                    await task
        stored = check_store(state_dir, acknowledged)
        tally.shown += len(shown)
        tally.lost_ages += [killed_at - at for entry, at in shown.items() if entry not in stored]
    tally.acknowledged = len(acknowledged)
    return tally


def check_store(state_dir, acknowledged):
    with closing(open_database(state_dir)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone()[0] == "ok"
        (lecture,) = list_lectures(db)
        entries = load_entries(db, lecture.id)
    typed = [entry.text for entry in entries if TYPED.search(entry.text)]
    assert typed[: len(acknowledged)] == acknowledged
    assert len(set(typed)) == len(typed)
    return {entry.id for entry in entries}
