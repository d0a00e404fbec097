import re
import ssl
from contextlib import suppress

import aiohttp
import pytest

from jimakubox.access.keyring import Keyring, Role
from jimakubox.errors import UserError
from jimakubox.settings import WebSettings
from jimakubox.store.database import FILE_NAME
from jimakubox.web.network import tls_context
from tests.rooms import open_hall, receive

PASSWORD = "correct horse battery"
COURSE = {"name": "線形代数", "language": "ja", "keep_days": 30}


async def sign_in(client, role, secret):
    return (await client.post("/api/session", json={"role": role, "secret": secret})).status


async def role_of(client):
    return (await (await client.get("/api/session")).json())["role"]


async def messages_until_closed(socket):
    return [frame.data async for frame in socket]


async def test_every_protected_route_refuses_a_lesser_role(hall):
    routes = hall.daemon.site.guard.roles
    clients = {role: await hall.client(role) for role in (Role.ANYONE, Role.VIEWER, Role.EDITOR)}
    for route, needed in routes.items():
        path = re.sub(r"\{\w+\}", "1", route.resource.canonical)
        for role, client in clients.items():
            if role < needed:
                response = await client.request(route.method, path)
                assert response.status == (401 if role is Role.ANYONE else 403), path
    assert {r.resource.canonical for r, role in routes.items() if role is Role.ANYONE} == {
        *("/", "/editor", "/coordinator", "/static", "/healthz", "/api/session")
    }
    assert (await clients[Role.ANYONE].get("/api/lectures")).status == 401


async def test_open_routes_hold_no_captions_or_codes(hall):
    hall.say("秘密の話")
    hall.room.show_pairing_code()
    client = await hall.client()
    for path in ("/", "/editor", "/coordinator", "/healthz", "/api/session"):
        response = await client.get(path)
        text = await response.text()
        assert response.status == 200
        assert not re.search(f"秘密|{hall.room.room_code}|{hall.room.status.pairing_code}", text)
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy


async def test_an_editor_is_never_sent_the_pairing_code(hall):
    socket = await (await hall.client(Role.EDITOR)).ws_connect("/ws/editor")
    hall.room.show_pairing_code()
    hall.room.set_paused(True)
    assert "pairing_code" not in await receive(socket, "status", lambda status: status["paused"])


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.example"}, 421),
        ({"Host": "box.test.other.example"}, 421),
        ({"Host": "box.test:nonsense"}, 421),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
async def test_a_foreign_host_or_origin_is_refused(hall, headers, status):
    client = await hall.client(Role.COORDINATOR)
    assert (await client.post("/api/courses", json=COURSE, headers=headers)).status == status
    for path in ("/ws/editor", "/ws/viewer"):
        with pytest.raises(aiohttp.WSServerHandshakeError) as refusal:
            await client.ws_connect(path, headers=headers)
        assert refusal.value.status == status


async def test_a_room_code_may_be_typed_any_way(hall):
    code = hall.room.room_code
    full_width = "".join(chr(ord(character) + 0xFEE0) for character in code)
    for typed in (f"{code[:4]}-{code[4:]} ".lower(), full_width):
        assert await sign_in(await hall.client(), "viewer", typed) == 200


async def test_a_room_code_opens_its_own_course_only(hall):
    coordinator = await hall.client(Role.COORDINATOR)
    course = await (await coordinator.post("/api/courses", json=COURSE)).json()
    stranger, student = await hall.client(Role.VIEWER), await hall.client()
    assert await sign_in(student, "viewer", course["room_code"]) == 200
    assert await role_of(student) == "anyone"

    hall.room.lectern.choose_course(course["id"])
    hall.say("履修者だけの話")
    assert await role_of(stranger) == "anyone"
    students_socket = await student.ws_connect("/ws/viewer")
    assert "履修者" in str(await receive(students_socket, "snapshot"))

    hall.room.end_lecture()
    hall.say("次の授業")
    assert "次の授業" not in "".join(await messages_until_closed(students_socket))


async def watching(hall):
    client = await hall.client(Role.VIEWER)
    socket = await client.ws_connect("/ws/viewer")
    await receive(socket, "snapshot")
    return client, socket


@pytest.mark.parametrize("under_way", [False, True])
async def test_choosing_a_course_keeps_those_who_were_watching_and_lets_nobody_new_in(
    hall, under_way
):
    if under_way:
        hall.say("始めます。")
    earlier_code = hall.room.room_code
    (awake, socket), (asleep, closed) = await watching(hall), await watching(hall)
    await closed.close()
    course = await hall.choose_new_course()
    hall.say("続きです。")
    await receive(socket, "lines", lambda lines: "続きです" in str(lines))
    latecomer = await hall.client()
    assert await sign_in(latecomer, "viewer", earlier_code) == 200
    assert (await role_of(asleep), await role_of(latecomer)) == ("viewer", "anyone")

    await socket.close()
    hall.room.end_lecture()
    hall.room.lectern.choose_course(course.id)
    assert await role_of(awake) == "anyone"


async def test_a_guest_keeps_the_lecture_through_a_restart(tmp_path):
    async with open_hall(tmp_path) as hall:
        (cookie,) = (await watching(hall))[0].cookie_jar
        await hall.choose_new_course()
        hall.say("始めます。")
    async with open_hall(tmp_path) as hall:
        client = await hall.client()
        client.cookie_jar.update_cookies({cookie.key: cookie.value})
        assert (hall.room.status.course_id, await role_of(client)) == (1, "viewer")


@pytest.mark.parametrize(
    ("changed", "stays"), [("box", False), ("courses/1", False), ("courses/2", True)]
)
async def test_changing_a_code_shuts_out_the_guests_it_concerns(hall, changed, stays):
    coordinator, (guest, _) = await hall.client(Role.COORDINATOR), await watching(hall)
    await hall.choose_new_course()
    await coordinator.post("/api/courses", json={**COURSE, "name": "物理"})
    (await coordinator.post(f"/api/{changed}/room-code")).raise_for_status()
    assert (await role_of(guest) == "viewer") == stays


async def test_an_editor_sees_the_guests_and_can_shut_them_out(hall):
    editor = await (await hall.client(Role.EDITOR)).ws_connect("/ws/editor")
    guest, socket = await watching(hall)
    await hall.choose_new_course()
    await receive(editor, "status", lambda status: status["guests"] == 1)
    await editor.send_json({"type": "dismiss_guests"})
    await receive(editor, "status", lambda status: status["guests"] == 0)
    await messages_until_closed(socket)
    assert await role_of(guest) == "anyone"


async def test_a_pairing_code_works_once_and_the_pairing_outlasts_a_restart(tmp_path):
    async with open_hall(tmp_path) as hall:
        hall.room.show_pairing_code()
        code, client = hall.room.status.pairing_code, await hall.client()
        assert await sign_in(client, "editor", code) == 200
        assert await sign_in(await hall.client(), "editor", code) == 401
        assert hall.room.status.pairing_code is None
        (cookie,) = client.cookie_jar
        assert cookie["httponly"] and cookie["samesite"] == "Strict"
    assert cookie.value.encode() not in (tmp_path / FILE_NAME).read_bytes()
    async with open_hall(tmp_path) as hall:
        client = await hall.client()
        client.cookie_jar.update_cookies({cookie.key: cookie.value})
        assert await role_of(client) == "editor"


def test_codes_links_and_sessions_run_out():
    now = [0]
    keyring = Keyring({}, lambda: now[0])
    code, link = keyring.issue_pairing_code(), keyring.issue_link(Role.EDITOR)
    session = keyring.admit_coordinator()
    assert not keyring.use_link(Role.COORDINATOR, link)
    now[0] = 61
    assert keyring.pair(code, "") is keyring.pair("", "") is None
    now[0] = 16 * 60
    assert keyring.pair(link, "") is None
    now[0] = 13 * 3600
    assert not keyring.is_coordinator(session)


def test_a_pairing_code_cannot_be_guessed_at_for_long():
    keyring = Keyring({})
    code = keyring.issue_pairing_code()
    for _ in range(10):
        keyring.pair("wrong", "")
    assert keyring.pair(code, "") is None


@pytest.mark.parametrize("role", [Role.VIEWER, Role.EDITOR, Role.COORDINATOR])
async def test_wrong_attempts_are_limited_and_right_ones_are_not(hall, role):
    client, name = await hall.client(), role.name.lower()
    assert {await sign_in(client, name, hall.secret(role)) for _ in range(25)} == {200}
    assert {await sign_in(client, name, "") for _ in range(50)} == {401, 429}


async def test_revoking_a_pairing_cuts_its_socket(hall):
    editor, coordinator = await hall.client(Role.EDITOR), await hall.client(Role.COORDINATOR)
    socket = await editor.ws_connect("/ws/editor")
    (pairing,) = (await (await coordinator.get("/api/box")).json())["pairings"]
    await coordinator.delete(f"/api/pairings/{pairing['id']}")
    hall.say("取り消し後")
    edit = {"type": "insert", "text": "いたずら", "request": "r", "lecture": None}
    # A beat may have cut it already.
    with suppress(ConnectionError):
        await socket.send_json(edit)
    assert "取り消し後" not in "".join(await messages_until_closed(socket))
    assert (hall.text(), await role_of(editor)) == ("取り消し後", "anyone")


async def test_the_password_is_chosen_not_given(hall):
    first, second, later = [
        await hall.client(role) for role in (Role.COORDINATOR, Role.COORDINATOR, Role.ANYONE)
    ]
    assert (await first.put("/api/password", json={"password": "short"})).status == 400
    assert (await first.put("/api/password", json={"password": PASSWORD})).status == 200
    assert (await role_of(first), await role_of(second)) == ("coordinator", "anyone")
    assert await sign_in(later, "coordinator", PASSWORD + "!") == 401
    assert await sign_in(later, "coordinator", PASSWORD) == 200
    await later.delete("/api/session")
    assert await role_of(later) == "anyone"


async def test_the_owners_certificate_gives_tls_and_secure_cookies(tmp_path, certificate_and_key):
    certificate, key = certificate_and_key
    async with (
        open_hall(tmp_path, certificate=certificate, private_key=key) as hall,
        aiohttp.ClientSession() as client,
    ):
        response = await client.post(
            f"https://127.0.0.1:{hall.port}/api/session",
            json={"role": "viewer", "secret": hall.room.room_code},
            ssl=ssl.create_default_context(cafile=certificate),
        )
        assert "Secure" in response.headers["Set-Cookie"]
        assert hall.room.status.viewer_url.startswith("https://box.test:")
    with pytest.raises(UserError, match="certificate"):
        tls_context(WebSettings(certificate=key))
