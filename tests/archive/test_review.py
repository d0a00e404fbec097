from jimakubox.access.keyring import Role
from jimakubox.archive.routes import attach
from jimakubox.board.edits import Accept, Replace
from jimakubox.speech import Heard
from tests.rooms import open_hall
from tests.waiting import until


async def test_the_triage_retrains_after_a_lecture_and_forgets_a_deleted_one(tmp_path):
    async with open_hall(tmp_path, [attach]) as hall:
        room, reviews = hall.room, []
        room.engine = "whisper-small"
        room.retrained.connect(reviews.append)
        # The recogniser is sure of 公園 every time, and wrong every time.
        for heard, right in [("公園で", "講演で"), ("話します。", None)] * 30:
            hall.wait(1)
            now = room.clock.now()
            entry = hall.say(heard, words=(Heard(heard, now - 8000, now, 0.99),))
            seen = {entry.id: entry.version}
            room.edit("editor", Replace(seen, right) if right else Accept(seen))
        room.end_lecture()
        await until(lambda: reviews)
        assert list(tmp_path.glob("triage/*"))

        await (await hall.client(Role.COORDINATOR)).delete("/api/lectures/1")
        await until(lambda: len(reviews) > 1)
        assert not list(tmp_path.glob("triage/*"))
