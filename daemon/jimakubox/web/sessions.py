"""Signing in and out, for all three roles."""

import asyncio
import time

from aiohttp import web

from jimakubox.access import passwords
from jimakubox.access.codes import digest, new_token, tidy
from jimakubox.access.keyring import COORDINATOR_SECONDS, Role
from jimakubox.access.limits import Attempts
from jimakubox.room.room import Room
from jimakubox.web.guard import COOKIES, MAX_VIEWER_TOKENS, give_cookie, token, viewer_cookie
from jimakubox.web.messages import Message
from jimakubox.web.refusals import RefusedError
from jimakubox.web.site import Site

MAX_NAME_LENGTH = 20

ROLES = {"viewer": Role.VIEWER, "editor": Role.EDITOR, "coordinator": Role.COORDINATOR}
WRONG = {
    Role.VIEWER: (
        "That room code is wrong, or has been changed. Check it.",
        "ルームコードが違うか、変更されています。確かめてください。",
    ),
    Role.EDITOR: (
        "That code is wrong, used or out of date. Get a new one.",
        "コードが違うか、使用済みか、期限切れです。新しいコードを出してください。",
    ),
    Role.COORDINATOR: (
        "The password is wrong, or the link is used or out of date.",
        "パスワードが違うか、リンクが使用済みか期限切れです。",
    ),
}


class Sessions:
    def __init__(self, room: Room, site: Site) -> None:
        self._room, self._site = room, site
        now = time.monotonic()
        self._attempts = {
            Role.VIEWER: Attempts(each_per_minute=20, all_per_minute=600, now=now),
            Role.EDITOR: Attempts(each_per_minute=5, all_per_minute=120, now=now),
            Role.COORDINATOR: Attempts(each_per_minute=5, all_per_minute=20, now=now),
        }
        site.route("GET", "/api/session", Role.ANYONE, self._describe)
        site.route("POST", "/api/session", Role.ANYONE, self._sign_in)
        site.route("DELETE", "/api/session", Role.COORDINATOR, self._sign_out)
        site.route("PUT", "/api/password", Role.COORDINATOR, self._set_password)

    async def _describe(self, request: web.Request) -> web.Response:
        """A page cannot see why its socket was refused, so it asks here."""
        caller, (_, tokens) = self._site.guard.caller(request), viewer_cookie(request)
        codes = self._room.door.room_codes()
        return web.json_response(
            {
                "role": caller.role.name.lower(),
                # It has a code that is good, though not for the lecture now running.
                "knows_a_code": any(self._room.keyring.opens(tokens, c) for c in codes),
                "modules": self._site.modules if caller.role > Role.ANYONE else {},
            }
        )

    async def _sign_in(self, request: web.Request) -> web.Response:
        message = await Message.of(request)
        role = ROLES[message.choice("role", ROLES)]
        secret = message.text("secret", passwords.MAX_LENGTH)
        name = message.text("name", MAX_NAME_LENGTH, default="").strip()
        attempts, address = self._attempts[role], request.remote or ""
        if not attempts.begin(address, time.monotonic()):
            raise RefusedError(
                429,
                "Too many wrong attempts. Wait a minute.",
                "失敗が続きました。1分待ってください。",
            )
        if role is Role.VIEWER:
            granted = self._join(request, secret)
        elif role is Role.EDITOR:
            granted = await self._pair(secret, name)
        else:
            granted = await self._admit(secret)
        if granted is None:
            raise RefusedError(401, *WRONG[role])
        attempts.succeeded(address)
        if role is Role.COORDINATOR:
            return give_cookie(request, COOKIES[role], granted, COORDINATOR_SECONDS)
        return give_cookie(request, COOKIES[role], granted)

    def _join(self, request: web.Request, typed: str) -> str | None:
        if digest(code := tidy(typed)) not in map(digest, self._room.door.room_codes()):
            return None
        device, earlier = viewer_cookie(request)
        if not all(part.isascii() and part.isalnum() for part in (device, *earlier)):
            device, earlier = new_token(), []
        tokens = dict.fromkeys([self._room.keyring.viewer_token(code), *earlier])
        return ".".join([device, *list(tokens)[:MAX_VIEWER_TOKENS]])

    async def _pair(self, secret: str, name: str) -> str | None:
        granted = self._room.keyring.pair(secret, name)
        if granted is not None:
            self._room.door.save()
            self._room.refresh()
            await self._room.store.flush()
        return granted

    async def _admit(self, secret: str) -> str | None:
        if not self._room.keyring.use_link(Role.COORDINATOR, secret):
            stored = await self._room.store.call(passwords.stored_hash)
            if stored is None or not await asyncio.to_thread(passwords.matches, secret, stored):
                return None
        return self._room.keyring.admit_coordinator()

    async def _sign_out(self, request: web.Request) -> web.Response:
        self._room.keyring.dismiss_coordinator(token(request, Role.COORDINATOR))
        response = web.json_response({})
        response.del_cookie(COOKIES[Role.COORDINATOR])
        return response

    async def _set_password(self, request: web.Request) -> web.Response:
        password = (await Message.of(request)).text("password", passwords.MAX_LENGTH)
        hashed = await asyncio.to_thread(passwords.hash_password, password)
        await self._room.store.call(passwords.store_hash, hashed)
        self._room.keyring.dismiss_other_coordinators(token(request, Role.COORDINATOR))
        return web.json_response({})
