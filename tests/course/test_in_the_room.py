import pytest

from jimakubox.access.keyring import Role
from jimakubox.board.edits import Replace, Undo
from jimakubox.cli import main
from jimakubox.course.routes import attach
from jimakubox.store.courses import create_course
from tests.course.documents import pdf, slides
from tests.rooms import open_hall
from tests.waiting import until


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path, [attach]) as hall:
        hall.expected = []
        hall.room.expected.connect(lambda terms: hall.expected.__setitem__(slice(None), terms))
        for name in ("線形代数", "別の科目"):
            await hall.room.store.call(create_course, name, "ja", 0)
        await hall.room.reload_courses()
        hall.room.lectern.choose_course(1)
        yield hall


def correct(hall, heard, text):
    entry = hall.say(heard)
    hall.room.edit("editor", Replace({entry.id: entry.version}, text))


async def test_one_correction_holds_for_the_course_and_no_other(hall):
    correct(hall, "子有地を", "固有値を")
    await until(lambda: hall.expected == ["固有値"])
    assert hall.say("子有地が").text == "固有値が"

    hall.room.end_lecture()
    await until(lambda: not hall.expected)
    hall.room.lectern.choose_course(1)
    await until(lambda: hall.expected)
    hall.room.start_lecture()
    entry = hall.say("小誘致の")
    assert "固有値の" in (entry.text, *entry.candidates[:1])

    hall.room.lectern.choose_course(2)
    await until(lambda: not hall.expected)
    assert hall.say("子有地が").text == "子有地が"


async def test_an_undo_unlearns(hall):
    correct(hall, "子有地を", "固有値を")
    await until(lambda: hall.expected)
    hall.room.edit("editor", Undo())
    await until(lambda: not hall.expected)


async def test_a_lecture_with_no_course_learns_and_hands_that_on(hall):
    hall.room.lectern.choose_course(None)
    correct(hall, "子有地を", "固有値を")
    await until(lambda: hall.expected)
    hall.room.lectern.choose_course(2)
    coordinator = await hall.client(Role.COORDINATOR)
    (term,) = (await (await coordinator.get("/api/courses/2/terms?learned")).json())["terms"]
    assert (term["text"], term["heard_as"]) == ("固有値", ["子有地"])


async def test_a_term_added_in_the_lecture_applies_to_the_next_phrase(hall):
    editor = await hall.client(Role.EDITOR)
    assert not hall.say("キム仮設は", risk=0.6).candidates
    await editor.post("/api/terms", json={"text": "帰無仮説", "reading": "きむかせつ"})
    assert hall.say("キム仮設は", risk=0.6).text == "帰無仮説は"


async def test_a_term_from_the_command_line_reaches_the_running_room(hall, tmp_path):
    main(["course", "add-term", "線形代数", "対角化", "--state-dir", str(tmp_path)])
    await until(lambda: hall.expected == ["対角化"])


async def test_uploads(hall):
    coordinator = await hall.client(Role.COORDINATOR)
    path = "/api/courses/1/materials?name="
    assert (await coordinator.post(path + "第1回.pptx", data=slides("エルミート行列"))).ok
    assert hall.expected == []
    hall.say("エルミート行列は")
    assert "エルミート行列" in hall.expected
    refusal = await coordinator.post(path + "scan.pdf", data=pdf([]))
    assert "scan.pdf has no text" in (await refusal.json())["error"]
    assert (await coordinator.delete(path + "第1回.pptx")).ok
    assert hall.expected == []


async def test_roles(hall):
    viewer, editor = await hall.client(Role.VIEWER), await hall.client(Role.EDITOR)
    assert (await viewer.post("/api/landings", json={"text": "あ"})).status == 403
    assert (await editor.get("/api/courses/1/terms")).status == 403
    assert (await editor.post("/api/terms", json={"text": " "})).status == 400
