import asyncio
import io
import json
import socket as sockets
import wave

import aiohttp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jimakubox.access.keyring import Role
from jimakubox.errors import UserError
from jimakubox.store.lectures import load_entries
from jimakubox.web import editors, entrance
from jimakubox.web.connection import BEAT_SECONDS
from jimakubox.web.editor_requests import edit_in
from jimakubox.web.editors import SILENCE_SECONDS
from jimakubox.web.messages import Message
from tests.rooms import receive
from tests.waiting import until


async def join(hall, role, query="", name=""):
    client = await hall.client(role, name)
    socket = await client.ws_connect(f"/ws/{role.name.lower()}{query}", max_msg_size=0)
    return socket, await receive(socket, "snapshot")


def text_of(message):
    return "".join(piece[2] for _, rows in message["lines"] for row in rows for piece in row)


async def edit(socket, request="r1", lecture=1, **fields):
    await socket.send_json({"request": request, "lecture": lecture, **fields})
    return await receive(socket, "done")


async def test_a_correction_reaches_the_viewer_and_is_stored_before_it_is_acknowledged(hall):
    editor, _ = await join(hall, Role.EDITOR)
    viewer, _ = await join(hall, Role.VIEWER)
    entry = hall.doubt("子有地")
    assert text_of(await receive(viewer, "lines")) == "－－－"
    done = await edit(editor, type="replace", seen=[[entry.id, 0]], text="表ソ𠮷é")
    assert done["saved"] and "stale" not in done
    assert text_of(await receive(viewer, "lines")) == "表ソ𠮷é"
    assert (await hall.room.store.call(load_entries, 1))[0].text == "表ソ𠮷é"


async def test_an_edit_held_over_from_the_last_lecture_is_refused(hall):
    hall.say("前の講義")
    hall.room.end_lecture()
    hall.room.start_lecture()
    entry = hall.say("今の講義")
    editor, _ = await join(hall, Role.EDITOR)
    assert (await edit(editor, type="drop", seen=[[entry.id, 0]]))["stale"]
    assert hall.text() == "今の講義"


async def test_a_silent_editor_loses_the_seat(hall, monkeypatch):
    seats = []
    hall.room.status_changed.connect(lambda status: seats.append(status.seat))
    with monkeypatch.context() as patch:
        patch.setattr(editors, "SILENCE_SECONDS", 1)
        asleep = await (await hall.client(Role.EDITOR, "aki")).ws_connect("/ws/editor")
    awake, _ = await join(hall, Role.EDITOR, name="ren")
    status = await receive(awake, "status", lambda status: status["seat"] != "aki")
    assert "aki" in seats and (status["seat"], status["editors"]) == ("ren", ["ren"])
    await asleep.close()


def test_an_editor_may_miss_a_beat_and_a_dead_one_is_gone_within_five_seconds():
    assert 2 * BEAT_SECONDS < SILENCE_SECONDS < 5


async def test_scrollback_reaches_the_start_with_nothing_lost_or_doubled(hall):
    hall.say(*(f"第{number}句" for number in range(1500)))
    viewer, page = await join(hall, Role.VIEWER, "?columns=8")
    text = text_of(page)
    assert len(text) < len(hall.text()) / 3
    while page["more"]:
        await viewer.send_json({"type": "older", "before": page["lines"][0][0]})
        page = await receive(viewer, "older")
        text = text_of(page) + text
    assert text == hall.text()


async def test_a_viewer_who_comes_back_finds_the_same_lines(hall):
    entry = hall.say("短い")
    hall.say(*["あいう"] * 9)
    viewer, _ = await join(hall, Role.VIEWER, "?columns=10")
    editor, _ = await join(hall, Role.EDITOR)
    await edit(editor, type="replace", seen=[[entry.id, 0]], text="とても長い")
    await viewer.close()
    _, snapshot = await join(hall, Role.VIEWER, "?columns=10")
    assert [len(rows[0]) for _, rows in snapshot["lines"]] == [3, 3, 3, 1]


async def test_a_stalled_viewer_is_cut_off_and_the_others_get_everything(hall):
    hall.say("開始")
    cookie = next(iter((await hall.client(Role.VIEWER)).cookie_jar))
    with sockets.socket() as stalled:
        stalled.setsockopt(sockets.SOL_SOCKET, sockets.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", hall.port))
        stalled.sendall(
            "GET /ws/viewer HTTP/1.1\r\nHost: 127.0.0.1\r\nUpgrade: websocket\r\n"
            "Connection: upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\n"
            f"Cookie: {cookie.key}={cookie.value}\r\n\r\n".encode()
        )
        viewer, _ = await join(hall, Role.VIEWER)
        await until(lambda: hall.room.viewers == 2)
        while hall.room.viewers == 2:
            hall.say("あ" * 2000)
            assert text_of(await receive(viewer, "lines")) == "あ" * 2000
        hall.say("まだ届く")
        assert "まだ届く" in text_of(await receive(viewer, "lines"))


@pytest.mark.parametrize("role", [Role.VIEWER, Role.EDITOR])
async def test_nonsense_is_refused_in_words(hall, role):
    socket, _ = await join(hall, role)
    for nonsense in [
        *("{", "[]", "[" * 9000, '{"type": []}', '{"type": "older", "before": 1e999}'),
        '{"type": "older", "before": ' + "9" * 5000 + "}",
        '{"type": "prompter", "changes": {"\\ud800": 1}}',
        '{"type": "course", "course": 7}',
    ]:
        await socket.send_str(nonsense)
        assert (await receive(socket, "refused"))["error"].endswith((".", "?"))


async def test_a_viewer_cannot_edit(hall):
    entry = hall.say("そのまま")
    viewer, _ = await join(hall, Role.VIEWER)
    await viewer.send_json({"type": "drop", "seen": [[entry.id, 0]], "request": "r", "lecture": 1})
    await receive(viewer, "refused")
    assert hall.text() == "そのまま"


@pytest.mark.parametrize(
    ("messages", "code"), [(["x" * 20_000], 1009), (['{"type": "missed"}'] * 1000, 1008)]
)
async def test_too_much_closes_only_the_senders_socket(hall, messages, code):
    hall.say("開始")
    (sender, _), (other, _) = await join(hall, Role.VIEWER), await join(hall, Role.VIEWER)
    missed = []
    hall.room.missed.connect(missed.append)
    for message in messages:
        await sender.send_str(message)
    while (frame := await sender.receive()).type is aiohttp.WSMsgType.TEXT:
        pass
    assert frame.data == code and len(missed) <= 1
    hall.say("続く")
    assert "続く" in text_of(await receive(other, "lines"))


async def test_pings_are_answered_and_count_towards_the_limit(hall):
    socket = await (await hall.client(Role.VIEWER)).ws_connect("/ws/viewer", autoping=False)
    for _ in range(1000):
        await socket.ping()
    kinds = []
    while (frame := await socket.receive()).type is not aiohttp.WSMsgType.CLOSE:
        kinds.append(frame.type)
    assert frame.data == 1008 and aiohttp.WSMsgType.PONG in kinds


async def test_idle_connections_give_way_to_people(hall, monkeypatch):
    monkeypatch.setattr(entrance, "MAX_CONNECTIONS", 10)
    hall.say("開始")
    viewer, _ = await join(hall, Role.VIEWER)
    idle = [await asyncio.open_connection("127.0.0.1", hall.port) for _ in range(40)]
    await until(lambda: sum(reader.at_eof() for reader, _ in idle) >= 20)
    assert (await (await hall.client()).get("/healthz")).status == 200
    hall.say("続く")
    assert "続く" in text_of(await receive(viewer, "lines"))
    for _, writer in idle:
        writer.close()


async def test_replay_gives_the_sound_around_a_phrase_while_it_is_held(hall):
    hall.say("前の語")
    hall.wait(10)
    entry, client = hall.doubt("子有地"), await hall.client(Role.EDITOR)
    tape = np.zeros(12 * 16000, np.float32)
    tape[10 * 16000 + 8000 : 11 * 16000] = 0.1
    hall.room.replay = lambda start, end: tape[start:end]
    response = await client.get(f"/api/replay?first={entry.id}&last={entry.id}")
    with wave.open(io.BytesIO(await response.read())) as sound:
        assert np.count_nonzero(np.frombuffer(sound.readframes(10**6), "<i2")) == 8000
    assert (await client.get("/api/replay?first=2&last=2")).status == 404


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=6,
)


@given(
    st.sampled_from(["accept", "drop", "replace", "insert", "cue"]),
    st.dictionaries(st.sampled_from(["seen", "text", "after", "cue"]), values),
)
def test_any_edit_is_understood_or_refused(kind, fields):
    try:
        parsed = edit_in(Message(json.dumps({**fields, "type": kind})), "ja")
    except UserError:
        return
    assert b"\n" not in getattr(parsed, "text", "").encode()
