import pytest

from jimakubox.access.keyring import Role
from jimakubox.errors import UserError
from jimakubox.pipeline.hearing import MicrophoneState, RecogniserState
from jimakubox.settings import PrompterSettings, Settings
from jimakubox.speech import Label, Phrase
from jimakubox.store.database import FILE_NAME
from jimakubox.store.lectures import list_lectures, load_entries
from tests.rooms import open_hall
from tests.waiting import until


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


async def test_a_course_that_keeps_nothing_loses_its_transcript_at_the_end(hall):
    await hall.choose_new_course(keep_days=0)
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
