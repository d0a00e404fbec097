"""What must not stay on the disk, and what must stay as it is."""

from dataclasses import replace

import pytest

from jimakubox.access.keyring import Role
from jimakubox.archive.backup import finish_restore, save_backup, stage_restore
from jimakubox.archive.opening import opened
from jimakubox.archive.routes import attach
from jimakubox.archive.sound import save_sound
from jimakubox.course.retrained import retrained_folder
from jimakubox.store.courses import create_course, update_course
from jimakubox.store.database import FILE_NAME
from jimakubox.store.lectures import claim_lecture
from tests.archive.stored import bytes_on_disk, store_lecture
from tests.rooms import open_hall


@pytest.mark.parametrize("moved", [False, True])
def test_sound_that_is_no_longer_wanted_is_overwritten_at_once(tmp_path, moved):
    with opened(tmp_path) as db:
        course = create_course(db, "a", "ja", None)
        update_course(db, replace(course, keep_sound=True))
        save_sound(db, lecture := store_lecture(db, "話", course.id), 0, 1, b"a voice" * 999)
        db.commit()
        assert b"a voice" in bytes_on_disk(tmp_path)
        claim_lecture(db, lecture, None) if moved else update_course(db, course)
        db.commit()
        assert b"a voice" not in bytes_on_disk(tmp_path)


def test_restoring_removes_what_the_replaced_lectures_taught_the_triage(tmp_path):
    with opened(state := tmp_path / "state"):
        save_backup(state, backup := tmp_path / "backup.zip")
    retrained_folder(state, 1).mkdir(parents=True)
    stage_restore(backup, state)
    finish_restore(state)
    assert not retrained_folder(state, 1).exists()


@pytest.mark.parametrize("damage", ["header", "value"])
async def test_the_archive_opens_without_touching_a_damaged_database(tmp_path, damage):
    with opened(tmp_path) as db:
        store_lecture(db, "昔の|講義です。")
        db.execute("INSERT INTO state VALUES ('choices', 'not JSON')")
    path = tmp_path / FILE_NAME
    if damage == "header":
        path.write_bytes(b"torn" + path.read_bytes()[4:])
    damaged = path.read_bytes()
    async with open_hall(tmp_path, [attach]) as hall:
        hall.say("今日の講義です。")
        hall.room.end_lecture()
        coordinator = await hall.client(Role.COORDINATOR)
        for route in ("lectures", "search?q=講義", "lectures/1"):
            text = str(await (await coordinator.get(f"/api/archive/{route}")).json())
            assert "今日の" in text and "昔の" not in text
    assert path.read_bytes() == damaged
