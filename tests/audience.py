"""An editor and viewers on a daemon's sockets. Like the pages, they rejoin by themselves."""

import asyncio
import json
import time
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from itertools import count

import aiohttp

REJOIN_S = 0.25


class Page:
    def __init__(self, client, path):
        self.client, self.path, self.socket = client, path, None
        self.lecture, self.joins = None, 0

    async def attend(self):
        while True:
            with suppress(aiohttp.ClientError, ConnectionError):
                async with self.client.ws_connect(self.path) as self.socket:
                    self.joins += 1
                    async for frame in self.socket:
                        if frame.type is aiohttp.WSMsgType.TEXT:
                            await self._read(json.loads(frame.data))
            await asyncio.sleep(REJOIN_S)

    async def send(self, kind, **fields):
        await self.socket.send_json({"type": kind, **fields})

    async def _read(self, message):
        if message["type"] == "beat" and message["answer"]:
            await self.send("beat")
        elif message["type"] == "snapshot":
            self.lecture = message["lecture"]
        await self.take(message)

    async def take(self, message):
        pass


class Viewer(Page):
    """On the `draft` display, which shows each phrase as it reaches the board."""

    def __init__(self, client):
        super().__init__(client, "/ws/viewer?method=draft&columns=60")
        # By lecture and entry: when it first came, and what it said then.
        self.shown = {}

    @property
    def text(self):
        return "".join(text for _, text in self.shown.values())

    async def take(self, message):
        now, texts = time.monotonic(), defaultdict(str)
        for _, rows in message.get("lines", ()):
            for entry, _, text in (piece for row in rows for piece in row):
                texts[self.lecture, entry] += text
        for key, text in texts.items():
            # A row's first word has lost its space.
            spaced = " " + text.lstrip() if text.lstrip()[:1].isascii() else text
            self.shown.setdefault(key, (now, spaced))


class Editor(Page):
    """Passes what it is sent. Now and then it takes a candidate, thinks again and undoes it."""

    def __init__(self, client):
        super().__init__(client, "/ws/editor")
        self.status, self.faults, self.saved = {}, set(), []
        self._requests = count(1)

    async def edit(self, kind, **fields):
        await self.send(kind, request=str(next(self._requests)), lecture=self.lecture, **fields)

    async def take(self, message):
        if message["type"] == "status":
            self.status = message
            self.faults |= {fault["code"] for fault in message["faults"]}
        elif message["type"] == "done" and message["saved"]:
            self.saved.append(message["request"])
        elif message["type"] == "entries":
            for entry in message["entries"]:
                if entry["queued_for"]:
                    await self._check(entry)

    async def _check(self, entry):
        seen = [[entry["id"], entry["version"]]]
        if entry["candidates"] and entry["id"] % 10 == 0:
            await self.edit("replace", seen=seen, text=entry["candidates"][0])
            await self.edit("undo")
        else:
            await self.edit("accept", seen=seen)


class Audience:
    def __init__(self, client, others):
        self.editor, self.viewer = Editor(client), Viewer(client)
        self.others = [
            Page(client, f"/ws/viewer?columns={12 + 2 * (n % 10)}&furigana={int(n % 3 == 0)}")
            for n in range(others)
        ]
        self.pages = [self.editor, self.viewer, *self.others]


@asynccontextmanager
async def audience_of(daemon, viewers=1):
    """Paired once, by the link that the daemon printed."""
    async with aiohttp.ClientSession(
        f"http://127.0.0.1:{daemon.port}",
        cookie_jar=aiohttp.CookieJar(unsafe=True),
        connector=aiohttp.TCPConnector(limit=0),
    ) as client:
        pairing = {"role": "editor", "secret": daemon.editor.partition("#")[2]}
        (await client.post("/api/session", json=pairing)).raise_for_status()
        audience = Audience(client, viewers - 1)
        tasks = [asyncio.create_task(page.attend()) for page in audience.pages]
        try:
            yield audience
        finally:
            running = [task for task in tasks if task.cancel()]
            await asyncio.wait(tasks, timeout=30)
            for task in set(tasks) - set(running):
                task.result()
