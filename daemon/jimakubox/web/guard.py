"""The checks that every request passes: Host, Origin, rate and role."""

import ipaddress
import socket
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from aiohttp import hdrs, web

from jimakubox.access.keyring import Role
from jimakubox.access.limits import Allowances
from jimakubox.errors import UserError
from jimakubox.room.room import Room
from jimakubox.web.refusals import RefusedError, answer_to, signed_out, too_large, too_many_requests

COOKIES = {
    Role.VIEWER: "jimakubox_viewer",
    Role.EDITOR: "jimakubox_editor",
    Role.COORDINATOR: "jimakubox_coordinator",
}
# The seconds that browsers keep one, at most.
LONGEST_COOKIE = 400 * 86_400
# A viewer's cookie holds a token for each of the last few courses joined.
MAX_VIEWER_TOKENS = 12
# Enough for a class that loads the page at once through one router.
REQUEST_BURST, REQUESTS_PER_SECOND = 3000, 100

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:;"
    " media-src 'self' blob:; font-src 'self'; connect-src 'self'{socket};"
    " base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


@dataclass(frozen=True, slots=True)
class Caller:
    role: Role
    # Who an editor is to the board, or a viewer's device to the audience.
    id: str = ""
    name: str = ""
    # A viewer who joined before the course, and so the code, changed.
    is_guest: bool = False


class Guard:
    def __init__(self, room: Room) -> None:
        self.roles: dict[web.AbstractRoute, Role] = {}
        self._room = room
        own = socket.gethostname().lower()
        extra = (name.lower().rstrip(".") for name in room.settings.web.host_names)
        self._host_names = {"localhost", own, f"{own.partition('.')[0]}.local", *extra}
        self._requests = Allowances(REQUEST_BURST, REQUESTS_PER_SECOND)

    def caller(self, request: web.Request) -> Caller:
        """Asked again while a socket is open, since credentials can be revoked."""
        keyring = self._room.keyring
        pairing = keyring.pairing_of(token(request, Role.EDITOR))
        editor = (pairing.id, pairing.name) if pairing else ("coordinator", "★")
        if keyring.is_coordinator(token(request, Role.COORDINATOR)):
            return Caller(Role.COORDINATOR, *editor)
        if pairing is not None:
            return Caller(Role.EDITOR, *editor)
        device, tokens = viewer_cookie(request)
        if keyring.opens(tokens, self._room.room_code):
            return Caller(Role.VIEWER, device)
        if self._room.door.is_guest(device):
            return Caller(Role.VIEWER, device, is_guest=True)
        return Caller(Role.ANYONE)

    @web.middleware
    async def check(
        self, request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
    ) -> web.StreamResponse:
        try:
            self._admit(request)
            return await handler(request)
        except web.HTTPRequestEntityTooLarge:
            return answer_to(too_large())
        except UserError as error:
            return answer_to(error)

    def _admit(self, request: web.Request) -> None:
        if not self._requests.spend(request.remote or "", time.monotonic()):
            raise too_many_requests()
        if not self._is_own_host(request):
            raise RefusedError(
                421,
                "The box does not answer to this name. Add it to [web] host_names.",
                "このホスト名では開けません。[web] host_names に追加してください。",
            )
        own_origin = f"{request.scheme}://{request.host}".lower()
        if request.headers.get(hdrs.ORIGIN, own_origin).lower() != own_origin:
            raise RefusedError(
                403,
                "That request came from another site. Open the box's own page.",
                "別のサイトからは操作できません。ボックスのページを開いてください。",
            )
        if request.match_info.http_exception is not None:
            return
        # A route that was added with no role is closed to all but the coordinator.
        needed = self.roles.get(request.match_info.route, Role.COORDINATOR)
        if needed > Role.ANYONE and (role := self.caller(request).role) < needed:
            if role is Role.ANYONE:
                raise signed_out()
            raise RefusedError(
                403,
                f"Only the {needed.name.lower()} may do that.",
                f"この操作ができるのは{'修正者' if needed is Role.EDITOR else '管理者'}だけです。",
            )

    def _is_own_host(self, request: web.Request) -> bool:
        """A stranger's name that resolves to the box would let that site's scripts read it."""
        try:
            name = (request.url.host or "").rstrip(".")
            return name in self._host_names or ipaddress.ip_address(name) is not None
        except ValueError:
            return False


def token(request: web.Request, role: Role) -> str:
    return request.cookies.get(COOKIES[role], "")


def viewer_cookie(request: web.Request) -> tuple[str, list[str]]:
    """A random name for the device, and its tokens."""
    device, *tokens = token(request, Role.VIEWER).split(".")[: 1 + MAX_VIEWER_TOKENS]
    return device, tokens


def give_cookie(
    request: web.Request, name: str, value: str, seconds: int = LONGEST_COOKIE, path: str = "/"
) -> web.Response:
    response = web.json_response({})
    response.set_cookie(
        name,
        value,
        max_age=seconds,
        path=path,
        httponly=True,
        samesite="Strict",
        secure=request.secure,
    )
    return response


async def add_security_headers(request: web.Request, response: web.StreamResponse) -> None:
    # Safari before 15.4 does not count a WebSocket as 'self'.
    host = request.host
    plain = host.isascii() and all(c.isalnum() or c in ".-:" for c in host)
    own_socket = f" {'wss' if request.secure else 'ws'}://{host}" if plain else ""
    response.headers["Content-Security-Policy"] = POLICY.format(socket=own_socket)
    response.headers["X-Content-Type-Options"] = "nosniff"
    # With no-referrer, browsers send `Origin: null` on a form's POST.
    response.headers["Referrer-Policy"] = "same-origin"
    response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
    response.headers["Server"] = "jimakubox"
    open_to_all = request.path.startswith("/static/")
    response.headers.setdefault("Cache-Control", "no-cache" if open_to_all else "no-store")
