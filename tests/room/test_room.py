import time

import pytest

from jimakubox.access.keyring import Role
from jimakubox.board.edits import Replace
from jimakubox.board.entry import Method
from jimakubox.errors import UserError
from jimakubox.pipeline.hearing import MicrophoneState, RecogniserState
from jimakubox.room import saved
from jimakubox.settings import PrompterSettings, Settings
from jimakubox.speech import GAP_MARK, Label, Phrase, to_samples
from jimakubox.store.courses import create_course
from jimakubox.store.database import FILE_NAME
from jimakubox.store.lectures import list_lectures, load_entries
from tests.rooms import open_hall
from tests.waiting import until


@pytest.fixture
async def hall(tmp_path):
    async with open_hall(tmp_path) as hall:
        yield hall


async def test_speech_starts_a_lecture_and_a_long_silence_ends_it(hall):
    hall.say("えー", label=Label.INVALID)
    assert hall.room.status.lecture_id is None
    hall.say("始めます。")
    hall.wait(14 * 60)
    assert hall.text() == "始めます。"
    hall.wait(2 * 60)
    hall.say("次の講義です。")
    lectures = await hall.room.store.call(list_lectures)
    assert [(lecture.id, lecture.ended) for lecture in lectures] == [(2, False), (1, True)]
    assert hall.text() == "次の講義です。"


async def test_the_talk_after_a_lecture_does_not_start_another(hall):
    hall.room.publish(hall.room.board.join("aki"))
    hall.say("終わります。")
    hall.room.end_lecture()
    for _ in range(5):
        hall.wait(60)
        hall.say("雑談")
    assert (hall.room.status.lecture_id, hall.room.status.starts_on_speech) == (None, False)
    hall.wait(5 * 60)
    hall.say("次です。")
    assert hall.text() == "次です。"


async def test_nothing_spoken_in_a_pause_is_shown_but_the_words_before_it_are(hall):
    hall.say("少し")
    began = hall.room.clock.now()
    hall.room.set_paused(True)
    hall.room.take(Phrase("止めます。", Label.VALID, began - 100, began))
    hall.wait(5)
    hall.say("内緒")
    hall.room.set_paused(False)
    hall.room.take(Phrase("の話", Label.VALID, began + 100, began + 200))
    hall.wait(1)
    hall.say("再開")
    assert hall.text() == "少し止めます。再開"


async def test_a_pause_survives_a_restart_and_blocks_the_start(tmp_path):
    async with open_hall(tmp_path) as hall:
        hall.room.set_paused(True)
    async with open_hall(tmp_path) as hall:
        hall.say("内緒")
        assert (hall.room.status.notice.code, hall.room.status.lecture_id) == ("paused", None)


@pytest.mark.parametrize("jump", [0, 5 * 365 * 86400, -5 * 365 * 86400])
async def test_a_restart_resumes_the_lecture_whatever_the_clock_says(tmp_path, monkeypatch, jump):
    async with open_hall(tmp_path) as hall:
        course = await hall.room.store.call(create_course, "線形代数", "en", 30)
        await hall.room.reload_courses()
        hall.room.lectern.choose_course(course.id)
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


async def test_yesterdays_lecture_is_ended_not_resumed(tmp_path, monkeypatch):
    async with open_hall(tmp_path) as hall:
        hall.say("昨日の話")
    later = time.time() + 86400
    monkeypatch.setattr(time, "time", lambda: later)
    async with open_hall(tmp_path) as hall:
        assert hall.text() == ""
        assert [lecture.ended for lecture in await hall.room.store.call(list_lectures)] == [True]


@pytest.mark.parametrize(
    ("microphone", "rebooted", "resumed"),
    [("no_signal", True, False), ("no_signal", False, True), ("ok", True, True)],
)
async def test_a_box_that_was_packed_up_starts_a_new_lecture(
    tmp_path, monkeypatch, microphone, rebooted, resumed
):
    async with open_hall(tmp_path) as hall:
        hall.say("今日はここまで。")
        hall.wait(60, microphone=MicrophoneState(microphone))
    if rebooted:
        (tmp_path / "boot_id").write_text("another")
        monkeypatch.setattr(saved, "BOOT_ID", tmp_path / "boot_id")
    async with open_hall(tmp_path) as hall:
        assert bool(hall.text()) == resumed


async def test_a_course_that_keeps_nothing_loses_its_transcript_at_the_end(hall):
    course = await hall.room.store.call(create_course, "非公開", "ja", 0)
    await hall.room.reload_courses()
    hall.room.lectern.choose_course(course.id)
    deletions = []
    hall.room.deleted.connect(deletions.append)
    hall.say("ここだけの話")
    hall.room.end_lecture()
    await until(lambda: deletions)
    assert await hall.room.store.call(list_lectures) == []
    assert hall.room.status.course_id is None


@pytest.mark.parametrize("spared_bytes", [0, 4096])
async def test_captions_go_on_beside_a_damaged_database(tmp_path, spared_bytes):
    async with open_hall(tmp_path) as hall:
        hall.say("前の講義")
    whole = (tmp_path / FILE_NAME).read_bytes()
    damaged = whole[:spared_bytes].ljust(len(whole), b"\xff")
    (tmp_path / FILE_NAME).write_bytes(damaged)
    async with open_hall(tmp_path) as hall:
        hall.say("今日の講義")
        await hall.client(Role.EDITOR)
        assert hall.text() == "今日の講義"
        assert [fault.code for fault in hall.room.status.faults] == ["database-damaged"]
    assert (tmp_path / FILE_NAME).read_bytes() == damaged


async def test_captions_go_on_when_nothing_can_be_written(tmp_path):
    (tmp_path / FILE_NAME).mkdir()
    async with open_hall(tmp_path) as hall:
        hall.say("今日の講義")
        assert hall.text() == "今日の講義"
        assert [fault.code for fault in hall.room.status.faults] == ["disk-unwritable"]


async def test_the_student_is_told_of_faults_that_touch_the_captions(hall):
    for hearing, told in [
        ({"microphone": MicrophoneState.NO_DEVICE}, True),
        ({"microphone": MicrophoneState.NO_SIGNAL}, True),
        ({"microphone": MicrophoneState.CLIPPING}, False),
        ({"recogniser": RecogniserState.FAILED}, True),
    ]:
        hall.wait(1, **hearing)
        (fault,) = hall.room.status.faults
        assert fault.remedy.ja and fault.remedy.en
        assert (hall.room.status.notice is not None) == told
    hall.wait(1)
    assert (hall.room.status.faults, hall.room.status.notice) == ((), None)


async def test_a_broken_attachment_does_not_stop_the_captions(hall):
    hall.room.changed.connect(lambda _: 1 / 0)
    hall.room.revisers.append(lambda _: 1 / 0)
    hall.say("続きます")
    assert [entry.text for entry in await hall.room.store.call(load_entries, 1)] == ["続きます"]


async def test_the_later_of_the_pages_and_the_files_prompter_choice_wins(tmp_path):
    async with open_hall(tmp_path) as hall:
        hall.room.set_up_prompter({"columns": 12, "flip_horizontal": True})
        for bad in ({"device": "elsewhere"}, {"columns": 0}):
            with pytest.raises(UserError):
                hall.room.set_up_prompter(bad)
    async with open_hall(
        tmp_path, settings=Settings(prompter=PrompterSettings(columns=30))
    ) as hall:
        assert hall.room.status.prompter == PrompterSettings(columns=30, flip_horizontal=True)
