import pytest

from jimakubox.access.keyring import Role

COURSE = {"name": "線形代数", "language": "ja", "keep_days": 30}


@pytest.fixture
async def call(hall):
    client = await hall.client(Role.COORDINATOR)

    async def call(method, path, body=None, status=200):
        response = await client.request(method, f"/api/{path}", json=body)
        assert response.status == status
        return await response.json() if response.content_type == "application/json" else None

    return call


async def test_a_course_must_say_how_long_to_keep_transcripts(call):
    refusal = await call("POST", "courses", {"name": "物理", "language": "ja"}, status=400)
    assert "keep" in refusal["error"]
    await call("POST", "courses", {**COURSE, "keep_days": 10**6}, status=400)
    await call("POST", "courses", {**COURSE, "name": "x" * 20_000}, status=413)
    assert await call("GET", "courses") == []


async def test_a_lecture_can_be_claimed_and_deleted(hall, call):
    course = await call("POST", "courses", COURSE)
    hall.say("今日は", "固有値です。")
    await call("DELETE", "lectures/1", status=400)
    hall.room.end_lecture()
    (lecture,) = await call("GET", "lectures")
    assert (lecture["opening"], round(lecture["days_left"])) == ("今日は固有値です。", 7)
    await call("PUT", "lectures/1", {"course_id": course["id"]})
    assert round((await call("GET", "lectures"))[0]["days_left"]) == 30
    await call("DELETE", "lectures/1")
    await call("DELETE", "lectures/1", status=404)
    await call("DELETE", "lectures/x", status=400)


async def test_deleting_a_course_takes_its_lectures_but_not_a_running_one(hall, call):
    course = await call("POST", "courses", COURSE)
    hall.say("講義")
    await call("PUT", "lectures/1", {"course_id": course["id"]})
    await call("DELETE", f"courses/{course['id']}", status=400)
    hall.room.end_lecture()
    await call("DELETE", f"courses/{course['id']}")
    assert await call("GET", "lectures") == []


async def test_changing_a_room_code_shuts_out_the_old_one(hall, call):
    course = await call("POST", "courses", COURSE)
    for path in ("box/room-code", f"courses/{course['id']}/room-code"):
        viewer = await hall.client(Role.VIEWER)
        await call("POST", path)
        session = await (await viewer.get("/api/session")).json()
        assert (session["role"], session["knows_a_code"]) == ("anyone", False)
        hall.room.lectern.choose_course(course["id"])
