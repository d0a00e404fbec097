"""Nonsense to every route and socket of a whole room: refusals, and captions undisturbed."""

import asyncio
import logging
import random
import re

import pytest

from jimakubox.access.keyring import Role
from jimakubox.archive import routes as archive
from jimakubox.course import routes as course
from jimakubox.outputs import metrics
from jimakubox.store.courses import create_course
from jimakubox.web import connection, guard
from tests.faults.mutations import TIMES
from tests.rooms import open_hall, receive

NUMBERS = [0, 1, 1, 1, 2, 2, 4, -1, 2**53 - 1, 2**70]
TEXTS = [
    "",
    " ",
    "ja",
    "en",
    "draft",
    "txt",
    "srt",
    "固有値",
    "こゆうち",
    "%_'\"",
    "\0",
    "あ" * 300,
]
ODDITIES = [None, True, 1.5, float("nan"), [], {}, "\ud800", [[2, 0], [2, 0]], {"columns": 1e9}]
# What each field usually holds, so that most requests get past the first check.
FIELDS = {
    **dict.fromkeys(["after", "before", "course", "entry", "lecture", "keep_days"], NUMBERS),
    **dict.fromkeys(["first", "last", "skip", "version", "days", "start"], NUMBERS),
    **dict.fromkeys(["text", "name", "reading", "language", "method", "format", "q"], TEXTS),
    **dict.fromkeys(["on", "keep_sound"], (True, False)),
    "seen": [[[2, 0]], [[4, 0], [2, 0]], [[2, 1], [6, 0]], [[3, 0]], []],
    "cue": ["video"],
    "changes": [{"columns": 12}, {"rotation": 45}, {"": 1}],
}
EDITS = ["accept", "drop", "replace", "insert", "cue", "undo"]
CONTROLS = ["touch", "hand_off", "take_seat", "manual", "pause", "start", "end", "course"]
CONTROLS += ["language", "method", "prompter", "older", "missed"]


def fields(chance):
    return {
        name: chance.choice(usual if chance.random() < 0.85 else [*ODDITIES, *NUMBERS, *TEXTS])
        for name, usual in FIELDS.items()
        if chance.random() < 0.9
    }


async def lecture_of_a_course(hall, sure=("行列の", "固有値を"), doubtful="求めます。"):
    room = hall.room
    if not room.lectern.courses:
        await room.store.call(create_course, "線形代数", "ja", 30)
        await room.reload_courses()
    room.set_paused(False)
    room.end_lecture()
    room.start_lecture()
    room.lectern.choose_course(min(room.lectern.courses))
    hall.wait(1)
    hall.say(*sure)
    hall.doubt(doubtful, "止めます。")


@pytest.fixture
async def hall(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(connection, "MESSAGE_BURST", 10**6)
    monkeypatch.setattr(guard, "REQUEST_BURST", 10**6)
    # Not Zoom, which would send to an address that it was given.
    async with open_hall(tmp_path, [course.attach, archive.attach, metrics.attach]) as hall:
        await lecture_of_a_course(hall)
        yield hall
        # New words: by now the course may have learned to respell those that were edited.
        await lecture_of_a_course(hall, ("字幕は", "最後まで"), "届いた。")
        assert hall.text() == "字幕は最後まで届いた。"
        assert await hall.room.store.flush()
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]


@pytest.mark.parametrize("role", [Role.VIEWER, Role.EDITOR], ids=lambda role: role.name)
async def test_socket_messages(hall, role):
    chance = random.Random(0)
    socket = await (await hall.client(role)).ws_connect(f"/ws/{role.name.lower()}")
    for number in range(300 * TIMES):
        message = {**fields(chance), "type": (kind := chance.choice(EDITS + CONTROLS))}
        if kind in EDITS:
            message |= {"request": str(number), "lecture": hall.room.status.lecture_id}
        await socket.send_json(message)
        # Refused for certain, with these words, so it shows that the last has been dealt with.
        await socket.send_str("]")
        await receive(socket, "refused", lambda refusal: "JSON" in refusal["error"])
        if role is Role.EDITOR and number % 30 == 0:
            await lecture_of_a_course(hall)


async def test_requests(hall):
    chance, client = random.Random(0), await hall.client(Role.COORDINATOR)
    routes = [
        (route.method, route.resource.canonical)
        for route in hall.daemon.site.guard.roles
        # Signing out would turn every later request away at the door.
        if route.resource.canonical.startswith("/api/")
        and "session" not in route.resource.canonical
    ]
    answers = set()
    for _ in range(4 * TIMES):
        await lecture_of_a_course(hall)
        for method, pattern in sorted(routes, key=lambda route: route[0] == "DELETE"):
            ids = [*NUMBERS, *hall.room.lectern.courses, hall.room.status.lecture_id, "x", "１"]
            path = re.sub(r"\{\w+\}", lambda _, ids=ids: str(chance.choice(ids)), pattern)
            query = {
                name: ascii(v) if v == "\ud800" else str(v) for name, v in fields(chance).items()
            }
            async with client.request(method, path, params=query, json=fields(chance)) as response:
                await response.read()
            assert response.status < 500, (method, path, query)
            answers.add(response.status)
    assert {200, 400, 404} <= answers


async def test_an_upload_over_the_limit_is_refused_before_it_is_read(hall):
    async def never_ending():
        yield b"%PDF"
        await asyncio.Event().wait()

    client = await hall.client(Role.COORDINATOR)
    path, length = "/api/courses/1/materials?name=a.pdf", {"Content-Length": str(10**12)}
    async with client.post(path, data=never_ending(), headers=length) as response:
        assert "over the limit" in (await response.json())["error"]
