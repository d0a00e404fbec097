"""The room's wishes reach the real listener and recogniser."""

from jimakubox.course.retrained import retrained_folder
from jimakubox.demo import demo_recording, demo_script
from jimakubox.pipeline.hearing import Recording
from jimakubox.room import feed
from jimakubox.store.courses import create_course
from tests.rooms import open_hall
from tests.waiting import until


def playing(lang, engine):
    async def attach(daemon):
        source = feed.Feed(daemon.room, Recording(demo_recording(lang)), lambda _: (engine, 1))
        daemon.spawn(source.run)
        daemon.spawn(source.follow_language)

    return [attach]


async def test_the_language_and_the_pause_are_followed(tmp_path, whisper_base):
    async with open_hall(tmp_path, playing("en", whisper_base), real_time=True) as hall:
        room = hall.room
        room.lectern.choose_language("en")
        # Which words the small model gets right varies with the moments at which it listens.
        script = set(demo_script("en").split())
        await until(lambda: len(script & set(hall.text().split())) >= 4)
        entry = room.board.entries()[0]
        assert room.replay(room.lectern.origin, room.lectern.origin + entry.end + 8000).any()
        room.set_paused(True)
        await until(lambda: room.status.hearing.paused)
        room.set_paused(False)
        await until(lambda: not room.status.hearing.paused)


async def test_a_captioner_that_cannot_start_is_a_fault_not_a_crash(
    tmp_path, whisper_base, monkeypatch
):
    def damaged(*_, **__):
        raise ValueError("damaged model file")

    monkeypatch.setattr(feed, "Captioner", damaged)
    async with open_hall(tmp_path, playing("ja", whisper_base), real_time=True) as hall:
        (fault,) = await until(lambda: hall.room.status.faults)
        assert "damaged model file" in fault.remedy.en and fault.notice


async def test_a_course_chosen_late_brings_its_own_triage(tmp_path, whisper_base, monkeypatch):
    folders, real = [], feed.Captioner

    def watched(*given, models, **options):
        folders.append(models)
        return real(*given, models=models, **options)

    monkeypatch.setattr(feed, "Captioner", watched)
    async with open_hall(tmp_path, playing("ja", whisper_base), real_time=True) as hall:
        course = await hall.room.store.call(create_course, "線形代数", "ja", 30)
        await hall.room.reload_courses()
        await until(lambda: hall.room.lectern.lecture)
        hall.room.lectern.choose_course(course.id)
        await until(lambda: len(folders) > 1)
        assert folders == [retrained_folder(tmp_path, each) for each in (None, course.id)]
