"""The editors' sockets."""

import asyncio
from dataclasses import asdict
from typing import Any

from aiohttp import web

from jimakubox.access.keyring import Role
from jimakubox.board.board import HOLD_IN_HAND, HOLD_UNTOUCHED
from jimakubox.board.edits import Insert, StaleEditError
from jimakubox.board.entry import Entry
from jimakubox.errors import UserError
from jimakubox.room.choices import PROMPTER_KEYS
from jimakubox.room.room import Room
from jimakubox.speech import to_seconds
from jimakubox.web.connection import BEAT_TO_ANSWER, Connection
from jimakubox.web.editor_requests import control, edit_in
from jimakubox.web.messages import Message, encode, misunderstood, whole_number
from jimakubox.web.refusals import RefusedError, reasons
from jimakubox.web.site import Site

MAX_CONNECTIONS = 24
ENTRIES_PER_PAGE = 300
# Beats are a second apart, so a dead connection loses the seat well inside five.
SILENCE_SECONDS = 4
# Named one by one, since the status also holds the pairing code.
STATUS_SHOWN = (
    *("lecture_id", "course_id", "course_name", "keep_days", "keeps_sound", "language", "method"),
    "starts_on_speech",
    *("paused", "seat", "editors", "handoffs", "away", "manual", "address", "room_code", "demo"),
)


class Editors:
    def __init__(self, room: Room, site: Site) -> None:
        self._room, self._site = room, site
        self._editors: dict[Connection, str] = {}
        self._acknowledgements: set[asyncio.Task[None]] = set()
        self._lecture_id = room.status.lecture_id
        self._status_sent: dict[str, Any] = {}
        room.changed.connect(self._show)
        room.status_changed.connect(lambda _: self._show_status())
        room.heard.connect(lambda _: self._show_vitals())
        room.draft_changed.connect(lambda text: self._broadcast({"type": "draft", "text": text}))
        room.missed.connect(lambda entry: self._broadcast({"type": "missed", "entry": entry}))
        room.announced.connect(lambda text: self._broadcast({"type": "flash", **asdict(text)}))
        site.route("GET", "/ws/editor", Role.EDITOR, self._serve)

    def connections(self) -> list[Connection]:
        return list(self._editors)

    def beat(self) -> None:
        self._show_status()
        for connection in filter(self._allowed, self._editors):
            connection.send(BEAT_TO_ANSWER)

    async def _serve(self, request: web.Request) -> web.StreamResponse:
        if len(self._editors) >= MAX_CONNECTIONS:
            raise RefusedError(
                503,
                f"{MAX_CONNECTIONS} editor pages are open already. Close one.",
                f"修正画面は{MAX_CONNECTIONS}個までです。どれかを閉じてください。",
            )
        room, caller = self._room, self._site.guard.caller(request)
        if "lecture" in request.query:
            lecture_id, away = (whole_number(request.query.get(n), n) for n in ("lecture", "away"))
            room.interruption.witness(lecture_id, away)
        connection = Connection(request, SILENCE_SECONDS)
        await connection.accept()
        self._editors[connection] = caller.id
        try:
            connection.send(encode({"type": "welcome", "you": caller.id}))
            connection.send(encode(self._snapshot()))
            room.editor_names[caller.id] = caller.name
            room.publish(room.board.join(caller.id))
            connection.send(encode(self._status()))
            connection.send(encode(self._vitals()))
            return await connection.serve(lambda message: self._receive(connection, message))
        finally:
            del self._editors[connection]
            if caller.id not in self._editors.values():
                room.publish(room.board.leave(caller.id))

    def _allowed(self, connection: Connection) -> bool:
        allowed = self._site.guard.caller(connection.request).role >= Role.EDITOR
        if not allowed:
            connection.close()
        return allowed

    def _receive(self, connection: Connection, message: Message) -> None:
        if not self._allowed(connection):
            return
        if message.fields.get("type") == "older":
            connection.send(encode({"type": "older", **self._page(message.number("before"))}))
        elif "request" in message.fields:
            self._edit(connection, message)
        else:
            control(self._room, self._editors[connection], message)

    def _edit(self, connection: Connection, message: Message) -> None:
        request_id = message.text("request", 64)
        answer: dict[str, object] = {"type": "done", "request": request_id}
        try:
            edit = edit_in(message, self._room.lectern.language)
            if edit is None:
                raise misunderstood("The box does not know that edit.")
            # Ids start again with each lecture, so an edit held over from the last one is stale.
            meant = message.number_or_none("lecture")
            at_end = isinstance(edit, Insert) and edit.after is None
            if meant != self._lecture_id and not (at_end and meant is None):
                raise StaleEditError
            self._room.edit(self._editors[connection], edit, request_id)
        except StaleEditError:
            answer["stale"] = True
        except UserError as error:
            answer |= reasons(error)
        task = asyncio.create_task(self._acknowledge(connection, answer))
        self._acknowledgements.add(task)
        task.add_done_callback(self._acknowledgements.discard)

    async def _acknowledge(self, connection: Connection, answer: dict[str, object]) -> None:
        """Students have the edit already. The editor's page keeps it until it is on the disk."""
        connection.send(encode({**answer, "saved": await self._room.store.flush()}))

    def _broadcast(self, message: object) -> None:
        encoded = encode(message)
        for connection in filter(self._allowed, self._editors):
            connection.send(encoded)

    def _show(self, changed: list[Entry]) -> None:
        if self._editors:
            entries = list(map(_entry, changed))
            self._broadcast({"type": "entries", "now": self._now(), "entries": entries})

    def _show_status(self) -> None:
        if self._room.status.lecture_id != self._lecture_id:
            self._lecture_id = self._room.status.lecture_id
            self._broadcast(self._snapshot())
        if self._editors and (status := self._status()) != self._status_sent:
            self._status_sent = status
            self._broadcast(status)
        self._show_vitals()

    def _show_vitals(self) -> None:
        if self._editors:
            self._broadcast(self._vitals())

    def _now(self) -> float:
        return round(to_seconds(self._room.lectern.now()), 2)

    def _snapshot(self) -> dict[str, Any]:
        return {
            "type": "snapshot",
            "lecture": self._lecture_id,
            "now": self._now(),
            "holds": [to_seconds(HOLD_UNTOUCHED), to_seconds(HOLD_IN_HAND)],
            **self._page(None, at_least=self._room.board.queue()),
        }

    def _page(self, before: int | None, at_least: list[Entry] | None = None) -> dict[str, Any]:
        board = self._room.board
        entries = board.entries(ENTRIES_PER_PAGE, before)
        while at_least and entries[0].id > at_least[0].id:
            entries = board.entries(ENTRIES_PER_PAGE, entries[0].id) + entries
        more = bool(entries and board.entries(1, entries[0].id))
        return {"entries": list(map(_entry, entries)), "more": more}

    def _status(self) -> dict[str, Any]:
        room, status = self._room, self._room.status
        return {
            "type": "status",
            **{name: getattr(status, name) for name in STATUS_SHOWN},
            "interrupted": self._interrupted(),
            "guests": room.door.guests,
            "holder": room.board.seat.holder,
            "faults": [asdict(fault) for fault in status.faults],
            "notice": asdict(status.notice) if status.notice else None,
            "prompter": {key: getattr(status.prompter, key) for key in PROMPTER_KEYS},
            "courses": [[course.id, course.name] for course in room.lectern.courses.values()],
        }

    def _interrupted(self) -> dict[str, Any] | None:
        """Its course, but none of its text: an editor may read the running lecture only."""
        if (unfinished := self._room.interruption.unfinished) is None:
            return None
        course = self._room.lectern.courses.get(unfinished.lecture.course_id or 0)
        return {"course": course and course.name}

    def _vitals(self) -> dict[str, Any]:
        board, status = self._room.board, self._room.status
        return {
            "type": "vitals",
            "now": self._now(),
            "level": round(float(status.hearing.level), 2),
            "delay": status.delay_seconds,
            "shift": round(to_seconds(self._room.lectern.now() - board.seated_at)),
        }


def _entry(entry: Entry) -> dict[str, Any]:
    return {
        "id": entry.id,
        "text": entry.text,
        "kind": entry.kind,
        "end": round(to_seconds(entry.end), 2),
        "candidates": entry.candidates,
        "version": entry.version,
        "request": entry.request_id,
        "queued_for": entry.queued_for,
        "held": entry.held,
        "dropped": entry.dropped,
        "absorbed": entry.absorbed,
        "doubtful": entry.doubtful,
        "corrected": entry.corrected,
    }
