from jimakubox.access.keyring import Role
from jimakubox.archive.routes import attach
from jimakubox.board.edits import Accept, Replace
from jimakubox.course.retrained import retrained_folder
from jimakubox.speech import Heard
from jimakubox.store.courses import create_course
from tests.rooms import open_hall
from tests.waiting import until


async def test_a_course_retrains_its_own_triage_after_a_lecture_and_forgets_a_deleted_one(tmp_path):
    async with open_hall(tmp_path, [attach]) as hall:
        room, reviews = hall.room, []
        room.engine = "whisper-small"
        room.retrained.connect(reviews.append)
        course = await room.store.call(create_course, "話し方", "ja", 30)
        await room.reload_courses()
        room.lectern.choose_course(course.id)
        # The recogniser is sure of 公園 every time, and wrong every time.
        for heard, right in [("公園で", "講演で"), ("話します。", None)] * 30:
            hall.wait(1)
            now = room.clock.now()
            entry = hall.say(heard, words=(Heard(heard, now - 8000, now, 0.99),))
            seen = {entry.id: entry.version}
            room.edit("editor", Replace(seen, right) if right else Accept(seen))
        room.end_lecture()
        await until(lambda: reviews)
        (lessons,) = tmp_path.glob("triage/*/*")
        assert lessons.parent == retrained_folder(tmp_path, course.id)

        await (await hall.client(Role.COORDINATOR)).delete("/api/lectures/1")
        await until(lambda: len(reviews) > 1)
        assert not list(tmp_path.glob("triage/*"))
