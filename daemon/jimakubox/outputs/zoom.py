"""Sends settled text to a Zoom meeting's caption URL.

The URL is a secret. It is never logged or sent to a page, nor is any error that might hold it.
"""

import asyncio
import random
from contextlib import suppress
from pathlib import Path

import aiohttp
from aiohttp import web
from yarl import URL

from jimakubox.access.keyring import Role
from jimakubox.errors import UserError
from jimakubox.outputs.settled import Revision, follow_settled_text
from jimakubox.room.daemon import Daemon
from jimakubox.room.faults import settings_fault
from jimakubox.room.room import Room
from jimakubox.room.status import Fault
from jimakubox.web.messages import Message
from jimakubox.wording import Wording

ZOOM_DOMAINS = (".zoom.us", ".zoom.com", ".zoomgov.com")
GIVE_UP_SECONDS = 5.0
ATTEMPT_SECONDS = 2.5
# While Zoom is out of reach, only the newest text is worth sending afterwards.
MAX_UNSENT_CHARACTERS = 1000
MAX_URL_LENGTH = 4000

FAILING = Fault(
    "zoom",
    Wording("Zoom に字幕を送れません", "Zoom is not taking captions"),
    Wording(
        "ミーティングの開始、字幕の URL、ネットワークを確かめてください。",
        "Check that the meeting has started, that the caption URL is its own, and the network.",
    ),
)


class Zoom:
    def __init__(self, room: Room, configured: URL | None) -> None:
        self._room = room
        self._url = configured
        self._unsent = ""
        self._wake = asyncio.Event()
        follow_settled_text(room, self._queue)
        # A URL given on a page is for one lecture. The next class must not go to that meeting.
        room.lectern.ended.connect(lambda _: self._use(configured))

    async def describe(self, _: web.Request) -> web.Response:
        return web.json_response({"on": self._url is not None})

    async def set_url(self, request: web.Request) -> web.Response:
        text = (await Message.of(request)).text("url", MAX_URL_LENGTH).strip()
        self._use(meeting_url(text) if text else None)
        return await self.describe(request)

    async def run(self) -> None:
        timeout = aiohttp.ClientTimeout(total=ATTEMPT_SECONDS)
        async with aiohttp.ClientSession(timeout=timeout, trust_env=True) as client:
            counted, sequence = None, 0
            while True:
                await self._wake.wait()
                self._wake.clear()
                url, text, self._unsent = self._url, self._unsent, ""
                if url is None or not text:
                    continue
                if url != counted and (last := await _last_sequence(client, url)) is not None:
                    counted, sequence = url, max(last, sequence)
                sequence += 1
                sent = await self._post(client, url, sequence, text)
                if url == self._url:
                    self._room.set_faults("zoom", *[FAILING] * (not sent))

    def _use(self, url: URL | None) -> None:
        if url != self._url:
            self._url, self._unsent = url, ""
            self._room.set_faults("zoom")

    def _queue(self, item: str | Revision) -> None:
        if self._url is not None:
            text = item if isinstance(item, str) else item.in_words(self._room.lectern.language)
            self._unsent = (self._unsent + text)[-MAX_UNSENT_CHARACTERS:]
            self._wake.set()

    async def _post(
        self, client: aiohttp.ClientSession, url: URL, sequence: int, text: str
    ) -> bool:
        tags = Wording(self._room.settings.zoom.japanese_tag, "en-US")
        added = URL().with_query(seq=sequence, lang=tags.of(self._room.lectern.language))
        # The query is signed, so it is passed on byte for byte.
        target = URL(f"{url}&{added.raw_query_string}", encoded=True)
        backoff = 0.1
        with suppress(TimeoutError):
            async with asyncio.timeout(GIVE_UP_SECONDS):
                while url == self._url:
                    with suppress(aiohttp.ClientError, TimeoutError):
                        async with client.post(target, data=text, allow_redirects=False) as reply:
                            if reply.status == 200:
                                return True
                    await asyncio.sleep(random.uniform(0, backoff := backoff * 2))
        return False


async def _last_sequence(client: aiohttp.ClientSession, url: URL) -> int | None:
    """Zoom ignores a number that it has had, so after a restart the count must carry on."""
    address = URL(str(url).replace("?", "/seq?", 1), encoded=True)
    with suppress(aiohttp.ClientError, TimeoutError, ValueError):
        async with client.get(address, allow_redirects=False) as reply:
            if reply.status == 200:
                return int(await reply.content.read(20))
    return None


def caption_url(text: str) -> URL:
    text = text.strip()
    with suppress(ValueError):
        url = URL(text, encoded=True)
        plain = text.isascii() and text.isprintable() and " " not in text
        if plain and url.scheme in ("http", "https") and url.host and url.port and url.query_string:
            return url.with_fragment(None)
    raise UserError(
        "That is not a caption URL. Copy the API token from Zoom's caption settings.",
        "字幕の URL ではありません。Zoom の字幕の設定から API トークンをコピーしてください。",
    )


def meeting_url(text: str) -> URL:
    """From a page, only Zoom's own servers: an editor must not point the box anywhere else."""
    url = caption_url(text)
    if url.scheme != "https" or not f".{url.host}".lower().endswith(ZOOM_DOMAINS):
        raise UserError(
            "That address is not Zoom's. Copy the API token from its caption settings.",
            "Zoom のアドレスではありません。字幕の設定から API トークンをコピーしてください。",
        )
    return url


async def attach(daemon: Daemon) -> None:
    room, site, configured = daemon.room, daemon.site, None
    try:
        if room.settings.zoom.caption_url:
            configured = caption_url(room.settings.zoom.caption_url)
    except UserError as error:
        room.set_faults("zoom settings", settings_fault(error.wording.after("[zoom] caption_url")))
    zoom = Zoom(room, configured)
    daemon.spawn(zoom.run)
    site.route("GET", "/api/zoom", Role.EDITOR, zoom.describe)
    site.route("PUT", "/api/zoom", Role.EDITOR, zoom.set_url)
    site.static("/static-outputs", Path(__file__).with_name("pages"))
    site.add_module("editor", "/static-outputs/zoom.js")
