import io
import wave
import zipfile

import numpy as np
import pytest

from jimakubox.access.keyring import Role
from jimakubox.archive.routes import attach
from jimakubox.archive.sound import has_sound
from jimakubox.speech import SAMPLE_RATE
from tests.archive.stored import store_lecture
from tests.rooms import open_hall


def tape(start, end):
    """A tone in every odd second of the stream."""
    time = np.arange(start, end) / SAMPLE_RATE
    return (0.3 * np.sin(2 * np.pi * 440 * time) * (time.astype(int) % 2)).astype(np.float32)


async def make_course(coordinator, name, keep_sound=False, method="POST", path="/api/courses"):
    fields = {"name": name, "language": "ja", "keep_days": None, "keep_sound": keep_sound}
    return (await (await coordinator.request(method, path, json=fields)).json())["id"]


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path, [attach]) as hall:
        hall.coordinator = await hall.client(Role.COORDINATOR)
        for name in ("ours", "theirs"):
            course = await make_course(hall.coordinator, name)
            await hall.room.store.call(store_lecture, f"{name}の|固有値です。", course)
        yield hall


async def student_of(hall, course):
    given = await hall.coordinator.post(f"/api/courses/{course}/students", json={"name": "A123"})
    student = await hall.client()
    secret = (await given.json())["link"].partition("#key=")[2]
    assert (await student.post("/api/archive/key", json={"secret": secret})).ok
    return student


READING = ["lectures", "search?q=固有値", "lectures/1", "lectures/1/export"]


@pytest.mark.parametrize("role", [Role.ANYONE, Role.VIEWER, Role.EDITOR])
async def test_the_rooms_roles_do_not_open_the_archive(hall, role):
    client = await hall.client(role)
    for path in READING:
        assert (await client.get(f"/api/archive/{path}")).status == 401
    assert (await client.post("/api/archive/key", json={"secret": "guess"})).status == 401
    assert (await client.get("/api/backup")).status in (401, 403)


async def test_a_student_reads_one_course_until_the_link_is_revoked(hall):
    student = await student_of(hall, 1)
    for path in READING:
        text = await (await student.get(f"/api/archive/{path}")).text()
        assert "ours" in text and "theirs" not in text
    assert not (await (await student.get("/api/archive/search?q=固有値&course=2")).json())["hits"]
    for path in ("lectures/2", "lectures/2/export"):
        assert (await student.get(f"/api/archive/{path}")).status == 404
    assert (await student.get("/api/archive/lectures/1/sound?ms=0")).status == 401
    change = {"text": "x", "version": 0}
    assert (await student.put("/api/archive/lectures/1/entries/2", json=change)).status == 401
    assert (
        "誤りや抜け" in await (await student.get("/api/archive/lectures/1/export?notice=0")).text()
    )

    await hall.coordinator.delete("/api/courses/1/students?name=A123")
    for path in READING:
        assert (await student.get(f"/api/archive/{path}")).status == 401


@pytest.mark.parametrize("keep_sound", [False, True])
async def test_sound_is_kept_only_by_choice_and_never_in_a_pause(tmp_path, keep_sound):
    async with open_hall(tmp_path, [attach]) as hall:
        room = hall.room
        room.replay = tape
        room.lectern.choose_course(
            await make_course(await hall.client(Role.COORDINATOR), "a", keep_sound)
        )
        hall.wait(1)
        room.start_lecture()
        for paused, seconds in [(False, 12), (True, 4), (False, 4)]:
            room.set_paused(paused)
            for _ in range(seconds):
                hall.wait(1)
        hall.say("終わります。")

    async with open_hall(tmp_path, [attach]) as hall:
        coordinator = await hall.client(Role.COORDINATOR)
        answer = await coordinator.get("/api/archive/lectures/1/sound?ms=1000")
        assert answer.ok == keep_sound
        if keep_sound:
            with wave.open(io.BytesIO(await answer.read())) as file:
                seconds = np.frombuffer(file.readframes(file.getnframes()), "<i2").reshape(
                    -1, SAMPLE_RATE
                )
            loud = "".join("#" if np.abs(second).mean() > 3000 else "." for second in seconds)
            assert loud == "#.#.#.#.#.#" + "...." + ".#.#"
            await make_course(coordinator, "a", False, "PUT", "/api/courses/1")
            assert not await hall.room.store.call(has_sound, 1)


async def test_a_backup_downloads_and_a_bad_one_is_refused(hall):
    with zipfile.ZipFile(
        io.BytesIO(await (await hall.coordinator.get("/api/backup")).read())
    ) as file:
        assert "固有値です".encode() in file.read("jimakubox.sqlite3")
    refusal = await hall.coordinator.put("/api/backup", data=b"not a zip")
    assert "Nothing was changed" in (await refusal.json())["error"]
    hall.say("講義中です。")
    refusal = await hall.coordinator.put("/api/backup", data=b"not a zip")
    assert "running" in (await refusal.json())["error"]
