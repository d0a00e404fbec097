"""The web application. Every route names the least role that may use it."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Literal

from aiohttp import web

from jimakubox.access.keyring import Role
from jimakubox.room.room import Room
from jimakubox.web.guard import Guard, add_security_headers

PAGES = Path(__file__).with_name("pages")
MAX_BODY_BYTES = 16 * 1024

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
Page = Literal["editor", "coordinator"]


class Site:
    """A handler may raise `UserError`, which is answered as 400 with its two wordings.

    Bodies are limited to `MAX_BODY_BYTES`. An upload sets its own limit with
    `request.clone(client_max_size=...)`, or reads `request.content` and counts.
    """

    def __init__(self, room: Room) -> None:
        self.guard = Guard(room)
        self.app = web.Application(middlewares=[self.guard.check], client_max_size=MAX_BODY_BYTES)
        self.app.on_response_prepare.append(add_security_headers)
        self.modules: dict[Page, list[str]] = {"editor": [], "coordinator": []}

    def route(self, method: str, path: str, role: Role, handler: Handler) -> None:
        self.guard.roles[self.app.router.add_route(method, path, handler)] = role

    def page(self, path: str, file: Path) -> None:
        """A page is an open, empty shell. What it shows comes from routes that have a role."""

        head = (PAGES / "head.html").read_text(encoding="utf-8")
        markup = file.read_text(encoding="utf-8").replace("<!-- head.html -->", head)

        async def send(_: web.Request) -> web.Response:
            return web.Response(text=markup, content_type="text/html")

        for method in ("GET", "HEAD"):
            self.route(method, path, Role.ANYONE, send)

    def static(self, prefix: str, folder: Path) -> None:
        """Scripts and styles, open to anyone."""
        for route in self.app.router.add_static(prefix, folder):
            self.guard.roles[route] = Role.ANYONE

    def add_module(self, page: Page, url: str) -> None:
        """Once signed in, the page imports this ES module and calls its `attach(page)`."""
        self.modules[page].append(url)
