"""What becomes of the running lecture when the daemon, or the whole box, starts again."""

import time

import pytest

from jimakubox.access.keyring import Role
from jimakubox.board.edits import Replace
from jimakubox.board.entry import Method
from jimakubox.room import moments
from jimakubox.speech import GAP_MARK, to_samples
from jimakubox.store.lectures import list_lectures, load_entries
from tests.rooms import open_hall, reboot, receive

WEEK = 7 * 86400


async def stored(hall):
    """Each lecture's course, text and whether it has ended, oldest first."""
    call = hall.room.store.call
    return [
        (one.course_id, "".join([e.text for e in await call(load_entries, one.id)]), one.ended)
        for one in reversed(await call(list_lectures))
    ]


@pytest.fixture
async def unplugged(tmp_path, monkeypatch):
    """A state folder whose box lost its power in a course's lecture, at 1,000 s by true time."""
    monkeypatch.setattr(moments, "trusted_time", lambda: 1000)
    async with open_hall(tmp_path) as hall:
        await hall.choose_new_course()
        hall.say("前の話。")
    reboot(monkeypatch, tmp_path)
    return tmp_path


@pytest.mark.parametrize("jump", [0, 86400, 5 * 365 * 86400, -5 * 365 * 86400])
async def test_a_restart_resumes_the_lecture_whatever_the_clock_says(tmp_path, monkeypatch, jump):
    monkeypatch.setattr(time, "clock_gettime", lambda _: 1000)
    async with open_hall(tmp_path) as hall:
        await hall.choose_new_course(language="en")
        hall.room.set_method(Method.DRAFT)
        hall.say(" The")
        hall.wait(600)
        hall.room.edit("aki", Replace({hall.doubt(" I can value").id: 0}, "eigenvalue"))
    later = time.time() + jump
    monkeypatch.setattr(time, "time", lambda: later)
    async with open_hall(tmp_path) as hall:
        hall.say(" is two")
        status, entries = hall.room.status, await hall.room.store.call(load_entries, 1)
        assert (status.course_name, status.language, status.method) == ("線形代数", "en", "draft")
        assert "".join(entry.text for entry in entries) == f" The eigenvalue {GAP_MARK} is two"
        assert entries[1].raw == " I can value"
        assert to_samples(600) < entries[1].end < entries[3].start < to_samples(610)


async def test_a_daemon_started_the_next_day_ends_the_lecture(tmp_path, monkeypatch):
    async with open_hall(tmp_path) as hall:
        hall.say("昨日の話")
    real = time.clock_gettime
    monkeypatch.setattr(time, "clock_gettime", lambda clock: real(clock) + 86400)
    async with open_hall(tmp_path) as hall:
        assert await stored(hall) == [(None, "昨日の話", True)]


async def test_with_no_clock_a_new_class_is_kept_apart(unplugged):
    async with open_hall(unplugged) as hall:
        hall.say("別の授業。")
        assert (hall.text(), hall.room.room_code) == ("別の授業。", hall.room.keyring.room_code)
    async with open_hall(unplugged) as hall:
        assert await stored(hall) == [
            (1, "前の話。", True),
            (None, f"別の授業。{GAP_MARK}", False),
        ]


@pytest.mark.parametrize("spoken", ["", "その続き。"])
async def test_an_editor_who_was_just_in_the_lecture_resumes_it(unplugged, spoken):
    async with open_hall(unplugged) as hall:
        hall.say(*[spoken] if spoken else [])
        await (await hall.client(Role.EDITOR)).ws_connect("/ws/editor?lecture=1&away=70")
        hall.wait(1)
        hall.say("次の文。")
        assert await stored(hall) == [(1, f"前の話。{GAP_MARK}{spoken}次の文。", False)]
        ends = [entry.end for entry in hall.room.board.entries()]
        assert hall.room.status.course_id == 1 and ends == sorted(ends)


@pytest.mark.parametrize("same", [True, False])
async def test_an_editor_who_has_been_away_is_asked(unplugged, same):
    async with open_hall(unplugged) as hall:
        hall.say("いまの話。")
        socket = await (await hall.client(Role.EDITOR)).ws_connect(
            f"/ws/editor?lecture=1&away={WEEK}"
        )
        assert (await receive(socket, "status"))["interrupted"] == {"course": "線形代数"}
        await socket.send_json({"type": "go_on", "on": same})
        await receive(socket, "status", lambda status: status["interrupted"] is None)
        joined = [(1, f"前の話。{GAP_MARK}いまの話。", False)]
        apart = [(1, "前の話。", True), (None, "いまの話。", False)]
        assert await stored(hall) == (joined if same else apart)


@pytest.mark.parametrize(("off_for", "resumed"), [(90, True), (WEEK, False)])
async def test_a_time_server_that_answers_late_settles_it(unplugged, monkeypatch, off_for, resumed):
    async with open_hall(unplugged) as hall:
        assert hall.room.status.interrupted_id == 1
        monkeypatch.setattr(moments, "trusted_time", lambda: 1000 + off_for)
        hall.wait(1)
        assert (hall.room.status.interrupted_id, bool(hall.text())) == (None, resumed)


@pytest.mark.parametrize("how", ["time", "course", "deletion"])
async def test_a_lecture_that_was_given_up_cannot_come_back(unplugged, how):
    async with open_hall(unplugged) as hall:
        if how == "time":
            hall.wait(16 * 60)
        elif how == "course":
            await hall.choose_new_course("物理")
        else:
            await (await hall.client(Role.COORDINATOR)).delete("/api/courses/1")
        hall.say("別の授業。")
        hall.room.interruption.witness(1, 60)
        assert hall.text() == "別の授業。"
        assert [ended for *_, ended in await stored(hall)][:-1] in ([], [True])
