"""`run --simulate`: the real drivers on stand-in devices, whose pixels are shown on a page."""

import asyncio
import io
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web
from PIL.Image import Image

from jimakubox.access.keyring import Role
from jimakubox.box.health import room_served
from jimakubox.room.daemon import Daemon
from jimakubox.web.messages import Message
from jimakubox_hw.button import Button
from jimakubox_hw.fakes import FileFramebuffer, HandSwitch, OledChip
from jimakubox_hw.oled import Oled

PAGE = Path(__file__).with_name("page")
# 16-bit colour is what a Pi's framebuffer has unless it is told otherwise.
WIDTH, HEIGHT, DEPTH = 1280, 720, 16


class Simulator:
    def __init__(self, daemon: Daemon) -> None:
        self._room = daemon.room
        folder = Path(daemon.exits.enter_context(TemporaryDirectory(prefix="jimakubox-")))
        self.framebuffer = FileFramebuffer.create(folder / "fb0", WIDTH, HEIGHT, DEPTH)
        self._pixels = self.framebuffer.pixels(self.framebuffer.shape)
        wanted = self._room.settings.oled
        self._chip = OledChip(wanted.driver, wanted.address)
        self.oled = None
        if wanted.driver != "none":
            self.oled = Oled(wanted.driver, wanted.bus, wanted.address, lambda _: self._chip)
        self._switch = HandSwitch()
        self.button = Button(lambda: {"the page": lambda: self._switch})

        site = daemon.site
        site.page("/simulator", PAGE / "simulator.html")
        site.static("/simulator/", PAGE)
        site.route("GET", "/api/simulator/prompter", Role.EDITOR, self._show_prompter)
        site.route("GET", "/api/simulator/oled", Role.EDITOR, self._show_oled)
        site.route("POST", "/api/simulator/button", Role.EDITOR, self._work_button)
        daemon.spawn(self._invite)

    async def _invite(self) -> None:
        await room_served(self._room)
        secret = self._room.keyring.issue_link(Role.EDITOR)
        with suppress(OSError):
            print(f"Simulator:   {self._room.address}/simulator#{secret}", flush=True)

    async def _show_prompter(self, request: web.Request) -> web.Response:
        return await _send_picture(request, self._pixels.data, self.framebuffer.picture)

    async def _show_oled(self, request: web.Request) -> web.Response:
        picture = self._chip.picture()
        return await _send_picture(request, picture.tobytes(), lambda: picture)

    async def _work_button(self, request: web.Request) -> web.Response:
        self._switch.set((await Message.of(request)).flag("down"))
        return web.json_response({})


async def _send_picture(
    request: web.Request, pixels: bytes | memoryview, picture: Callable[[], Image]
) -> web.Response:
    tag = f'"{zlib.crc32(pixels):08x}"'
    if request.headers.get("If-None-Match") == tag:
        return web.Response(status=304)
    png = io.BytesIO()
    await asyncio.to_thread(lambda: picture().save(png, "PNG", compress_level=1))
    return web.Response(body=png.getvalue(), content_type="image/png", headers={"ETag": tag})
