"""The students' sockets."""

import time
from dataclasses import asdict
from itertools import cycle
from typing import Any

from aiohttp import web

from jimakubox.access.keyring import Role
from jimakubox.access.limits import Allowance, Allowances
from jimakubox.board.entry import Entry, Method
from jimakubox.room.room import Room
from jimakubox.room.status import Status
from jimakubox.web.connection import BEAT, BEAT_TO_ANSWER, Connection
from jimakubox.web.guard import Caller
from jimakubox.web.layouts import Layout, Shape
from jimakubox.web.messages import Message, encode, misunderstood, whole_number
from jimakubox.web.refusals import RefusedError, too_many_requests
from jimakubox.web.site import Site

MAX_VIEWERS = 500
COLUMNS = range(4, 61)
# Kept up to date with nobody watching, so that a phone that wakes finds its lines unchanged.
IDLE_LAYOUTS = 24
SILENCE_SECONDS = 20
# Each answer wakes the box, and a viewer that has gone holds nothing up.
ANSWERED_EVERY_BEATS = 6
MISSED_EVERY_SECONDS = 3
# Joining and scrolling back cost milliseconds each, on the loop that also carries captions.
PAGE_BURST, PAGES_PER_SECOND = 250, 5


class Viewers:
    def __init__(self, room: Room, site: Site) -> None:
        self._room, self._site = room, site
        self._layouts: dict[Shape, Layout] = {}
        self._pages = Allowances(PAGE_BURST, PAGES_PER_SECOND)
        self._beats = cycle([BEAT_TO_ANSWER, *[BEAT] * (ANSWERED_EVERY_BEATS - 1)])
        self._state = _state(room.status)
        self._room_code = room.room_code
        room.changed.connect(self._show)
        room.status_changed.connect(self._show_status)
        room.draft_changed.connect(self._show_draft)
        site.route("GET", "/ws/viewer", Role.VIEWER, self._serve)

    def connections(self) -> list[Connection]:
        return [viewer for layout in self._layouts.values() for viewer in layout.viewers]

    def beat(self) -> None:
        self._turn_away_strangers()
        beat = next(self._beats)
        for viewer in self.connections():
            viewer.send(beat)

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        shape = _shape(request)
        if self._room.viewers >= MAX_VIEWERS:
            raise RefusedError(
                503,
                f"The box serves {MAX_VIEWERS} viewers at most. Close another.",
                f"同時に見られるのは{MAX_VIEWERS}台までです。ほかの画面を閉じてください。",
            )
        self._pay_for_page(request)
        viewer = Connection(request, SILENCE_SECONDS)
        await viewer.accept()
        layout = self._layout(shape)
        missed = Allowance(1, 1 / MISSED_EVERY_SECONDS, time.monotonic())

        def receive(message: Message) -> None:
            if message.choice("type", ["older", "missed"]) == "older":
                self._pay_for_page(request)
                viewer.send(encode(layout.older(message.number("before"))))
            elif missed.spend(time.monotonic()):
                self._room.missed.emit(message.number_or_none("entry"))

        # The course may have changed during the handshake.
        self._check(viewer)
        layout.viewers.add(viewer)
        self._room.viewers += 1
        viewer.send(encode(self._state))
        viewer.send(encode(layout.snapshot(self._room.status.lecture_id)))
        try:
            return await viewer.serve(receive)
        finally:
            layout.viewers.discard(viewer)
            self._room.viewers -= 1

    def _pay_for_page(self, request: web.Request) -> None:
        if not self._pages.spend(request.remote or "", time.monotonic()):
            raise too_many_requests()

    def _layout(self, shape: Shape) -> Layout:
        layout = self._layouts.pop(shape, None)
        idle = [key for key, other in self._layouts.items() if not other.viewers]
        for key in idle[:-IDLE_LAYOUTS]:
            del self._layouts[key]
        self._layouts[shape] = layout or Layout(shape, self._room.board, self._room.status.language)
        return self._layouts[shape]

    def _show(self, changed: list[Entry]) -> None:
        for layout in self._layouts.values():
            layout.apply(changed)

    def _show_draft(self, draft: str) -> None:
        for layout in self._layouts.values():
            if layout.method is Method.DRAFT:
                layout.broadcast({"type": "draft", "text": draft})

    def _show_status(self, status: Status) -> None:
        before, self._state = self._state, _state(status)
        # A guest of one lecture has no place in the next, even if the code stays the same.
        if status.room_code != self._room_code or status.lecture_id != before["lecture"]:
            self._room_code = status.room_code
            self._turn_away_strangers()
        if self._state == before:
            return
        for layout in self._layouts.values():
            layout.language = status.language
            layout.broadcast(self._state)
            wanted = layout.shape.method or status.method
            if status.lecture_id != before["lecture"] or wanted is not layout.method:
                layout.restart()
                layout.broadcast(layout.snapshot(status.lecture_id))

    def _turn_away_strangers(self) -> None:
        self._room.door.guests = sum(self._check(viewer).is_guest for viewer in self.connections())

    def _check(self, viewer: Connection) -> Caller:
        caller = self._site.guard.caller(viewer.request)
        if caller.role is Role.VIEWER:
            self._room.door.see_viewer(caller.id)
        elif caller.role is Role.ANYONE:
            viewer.close()
        return caller


def _shape(request: web.Request) -> Shape:
    method = request.query.get("method", "")
    columns = whole_number(request.query.get("columns", "18"), "columns")
    if columns not in COLUMNS or method not in ("", *Method):
        raise misunderstood(
            f"Ask for {COLUMNS[0]} to {COLUMNS[-1]} columns, and a method of {', '.join(Method)}."
        )
    return Shape(Method(method) if method else None, columns, request.query.get("furigana") == "1")


def _state(status: Status) -> dict[str, Any]:
    return {
        "type": "state",
        "lecture": status.lecture_id,
        "course": status.course_name,
        "language": status.language,
        "method": status.method,
        "notice": asdict(status.notice) if status.notice else None,
        "attended": status.seat is not None,
        "editors": len(status.editors),
        "keep_days": status.keep_days,
        "keeps_sound": status.keeps_sound,
        "demo": status.demo,
    }
