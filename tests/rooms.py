"""A daemon with everything but the sound, on loopback, whose clock the test moves."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import aiohttp

from jimakubox.access.keyring import Role
from jimakubox.pipeline.hearing import Hearing, MicrophoneState, RecogniserState
from jimakubox.room import moments
from jimakubox.room.clock import StreamClock
from jimakubox.room.wiring import Plan, open_daemon
from jimakubox.settings import Settings, WebSettings
from jimakubox.speech import Label, Phrase, to_samples
from jimakubox.store.courses import create_course
from jimakubox.web.network import listen, tls_context

# Not localhost, which browsers treat as secure and so would hide a missing API.
HOST = "box.test"
LISTENING = Hearing(level=0.62, microphone=MicrophoneState.OK, recogniser=RecogniserState.OK)


class Hall:
    def __init__(self, daemon, port):
        self.daemon, self.room, self.port = daemon, daemon.room, port
        self.url = f"http://127.0.0.1:{port}"
        self.page_url = f"http://{HOST}:{port}"
        self.clients = []

    def wait(self, seconds, **hearing):
        now = self.room.clock.now() + to_samples(seconds)
        self.room.hear(replace(LISTENING, now=now, **hearing))

    def say(self, *texts, label=Label.VALID, **fields):
        """Phrases that have just been spoken. Returns the last one's entry."""
        for text in texts:
            now = self.room.clock.now()
            self.room.take(Phrase(text, label, max(0, now - to_samples(0.5)), now, **fields))
        return next(iter(self.room.board.entries(1)), None)

    def doubt(self, text, *candidates):
        return self.say(text, label=Label.CHECK, candidates=candidates)

    def text(self):
        return "".join(entry.text for entry in self.room.board.entries() if not entry.dropped)

    async def choose_new_course(self, name="線形代数", language="ja", keep_days=30):
        course = await self.room.store.call(create_course, name, language, keep_days)
        await self.room.reload_courses()
        self.room.lectern.choose_course(course.id)
        return course

    def secret(self, role):
        return self.room.room_code if role is Role.VIEWER else self.room.keyring.issue_link(role)

    async def client(self, role=Role.ANYONE, name=""):
        """An HTTP client that has signed in."""
        client = aiohttp.ClientSession(self.url, cookie_jar=aiohttp.CookieJar(unsafe=True))
        self.clients.append(client)
        if role is not Role.ANYONE:
            body = {"role": role.name.lower(), "secret": self.secret(role), "name": name}
            (await client.post("/api/session", json=body)).raise_for_status()
        return client


@asynccontextmanager
async def open_hall(state_dir, attachments=(), settings=None, port=0, real_time=False, **web):
    web = WebSettings("127.0.0.1", port, (HOST,), **web)
    settings = replace(settings or Settings(), web=web)
    clock = StreamClock() if real_time else StreamClock(lambda: 0.0)
    with listen(web) as listener:
        port = listener.getsockname()[1]
        plan = Plan(settings, state_dir, listener, tls_context(web))
        async with open_daemon(plan, attachments, clock) as daemon:
            hall = Hall(daemon, port)
            hall.wait(1)
            try:
                yield hall
            finally:
                for client in hall.clients:
                    await client.close()


async def receive(socket, kind, where=lambda message: True):
    """The next such message, answering beats as a page does."""
    async with asyncio.timeout(60):
        while True:
            message = await socket.receive_json()
            if message["type"] == "beat":
                await socket.send_json(message)
            if message["type"] == kind and where(message):
                return message


def reboot(monkeypatch, folder):
    """From now on the kernel is another, and no time server has set its clock."""
    (folder / "boot_id").write_text("another")
    monkeypatch.setattr(moments, "BOOT_ID", folder / "boot_id")
    monkeypatch.setattr(moments, "trusted_time", lambda: None)
