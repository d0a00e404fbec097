import sqlite3
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from jimakubox.board.entry import Entry
from jimakubox.errors import UserError
from jimakubox.speech import Heard, Label, Rival
from jimakubox.store.courses import create_course, list_courses
from jimakubox.store.database import FILE_NAME, open_database, open_stand_in
from jimakubox.store.expiry import DAY, age_lectures, delete_expired
from jimakubox.store.lectures import (
    Lecture,
    claim_lecture,
    delete_lecture,
    load_entries,
    save_entry,
    save_lecture,
)
from jimakubox.store.store import Store, Trouble

NOW = 1_800_000_000
YEAR = 365 * DAY


@pytest.fixture
def db(tmp_path):
    with closing(open_database(tmp_path)) as db:
        yield db


def add_lecture(db, lecture_id=1, course_id=None, text="固有値", ended=True):
    with db:
        save_lecture(db, Lecture(lecture_id, course_id, "ja", NOW, ended))
        save_entry(db, lecture_id, Entry(2, text, text, 0, 1))


def sweep(db, ran=0, clock=None):
    age_lectures(db, ran, clock)
    return delete_expired(db)


def test_an_entry_comes_back_as_it_went_in(db):
    add_lecture(db)
    word = Heard("表ソ𠮷é", 3, 9, 0.5, (Rival("票", 0.2),), {"margin": 0.3})
    entry = Entry(
        4, word.text, word.text, 3, 9, label=Label.CHECK, candidates=("a",), words=(word,)
    )
    save_entry(db, 1, entry)
    edited = replace(entry, text="'; DROP TABLE entries; --", checked=True, version=1)
    save_entry(db, 1, replace(edited, words=()))
    assert load_entries(db, 1, words=True)[1] == edited


def test_only_its_owner_can_read_the_store(tmp_path):
    open_database(tmp_path / "new").close()
    assert not any(path.stat().st_mode & 0o077 for path in tmp_path.rglob("*"))


def test_a_newer_schema_is_refused_untouched(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as db:
        db.execute("PRAGMA user_version = 99")
    before = (tmp_path / FILE_NAME).read_bytes()
    with pytest.raises(UserError, match="newer"):
        open_database(tmp_path)
    assert (tmp_path / FILE_NAME).read_bytes() == before


def test_deleted_text_is_gone_from_the_files(db, tmp_path):
    add_lecture(db, text="private remark")
    delete_lecture(db, 1)
    assert not any(b"private remark" in path.read_bytes() for path in tmp_path.iterdir())


def test_deleted_text_that_a_reader_held_on_to_goes_at_the_next_sweep(db, tmp_path):
    def on_disk():
        return any(b"private remark" in path.read_bytes() for path in tmp_path.iterdir())

    add_lecture(db, text="private remark")
    db.execute("PRAGMA busy_timeout = 0")
    with closing(open_database(tmp_path)) as reader:
        reader.execute("BEGIN")
        load_entries(reader, 1)
        delete_lecture(db, 1)
        assert on_disk()
    sweep(db)
    assert not on_disk()


def test_each_lecture_is_kept_as_its_course_says(db):
    for number, days in enumerate([0, 30, None], start=1):
        add_lecture(db, number, create_course(db, f"c{number}", "ja", days).id)
    add_lecture(db, 4)
    add_lecture(db, 5, course_id=1, ended=False)
    assert sweep(db, clock=NOW) == [1]
    assert sweep(db, clock=NOW + 7 * DAY - 1) == []
    assert sweep(db, clock=NOW + 7 * DAY) == [4]
    assert sweep(db, clock=NOW + 100 * DAY) == [2]


@pytest.mark.parametrize("jump", [5 * YEAR, -5 * YEAR, -30 * DAY])
def test_a_jumping_clock_deletes_nothing_early(db, jump):
    add_lecture(db)
    assert not any(sweep(db, 600, clock) for clock in (NOW, NOW + jump, NOW + DAY))
    assert sweep(db, clock=NOW + 9 * DAY) == [1]


def test_a_box_that_learns_the_time_late_counts_from_then(db):
    add_lecture(db)
    assert sweep(db, ran=DAY) == sweep(db, clock=NOW + 20 * DAY) == []
    assert sweep(db, clock=NOW + 26 * DAY) == [1]


def test_a_box_that_never_learns_the_time_counts_its_running_time(db):
    add_lecture(db)
    assert (sweep(db, ran=6 * DAY), sweep(db, ran=DAY)) == ([], [1])


def test_a_claimed_lecture_is_kept(db):
    add_lecture(db)
    sweep(db, ran=6 * DAY)
    claim_lecture(db, 1, create_course(db, "線形代数", "ja", 5).id)
    assert sweep(db, ran=2 * DAY) == []


@pytest.mark.parametrize("name", ["", "  ", "x" * 81, "a\x00", " 線形代数　"])
def test_a_course_needs_a_name_of_its_own(db, name):
    create_course(db, "線形代数", "ja", None)
    with pytest.raises(UserError, match="name"):
        create_course(db, name, "ja", None)


async def test_what_a_full_disk_refused_is_saved_when_there_is_room(tmp_path):
    def limit(db, pages):
        db.execute(f"PRAGMA max_page_count = {pages}")

    async with Store(tmp_path) as store:
        await store.call(add_lecture)
        await store.call(limit, 1)
        for number in range(4, 400, 2):
            entry = Entry(number, "あ" * 100, "あ" * 100, 0, 1)
            store.write(number, partial(save_entry, lecture_id=1, entry=entry))
        assert (await store.flush(), store.trouble) == (False, Trouble.FULL)
        store.write(398, partial(save_entry, lecture_id=1, entry=replace(entry, text="later")))
        await store.call(limit, 100_000)
        saved = await store.call(load_entries, 1)
        assert (len(saved), saved[-1].text, store.trouble) == (199, "later", None)


async def test_a_write_that_can_never_work_does_not_block_the_rest(tmp_path):
    async with Store(tmp_path) as store:
        store.write("orphan", partial(save_entry, lecture_id=9, entry=Entry(2, "a", "a", 0, 1)))
        store.write("huge", partial(save_entry, lecture_id=1, entry=Entry(2**70, "a", "a", 0, 1)))
        store.write("course", partial(create_course, name="物理", language="ja", keep_days=1))
        assert await store.flush()
        assert len(await store.call(list_courses)) == 1


@pytest.mark.parametrize("still_open", [True, False])
def test_the_stand_in_keeps_room_codes_working(db, tmp_path, still_open):
    with db:
        course = create_course(db, "物理", "ja", 1)
    if not still_open:
        db.close()
    with closing(open_stand_in(tmp_path)) as stand_in:
        assert list_courses(stand_in) == [course]


async def test_only_the_daemon_checkpoints_and_its_log_stays_small(tmp_path):
    async with Store(tmp_path) as store:
        with closing(open_database(tmp_path)) as command:
            assert command.execute("PRAGMA wal_autocheckpoint").fetchone()[0] == 0
        for number in range(30):
            store.keep_state("large", str(number % 10) * 500_000)
            assert await store.flush()
        assert (tmp_path / f"{FILE_NAME}-wal").stat().st_size < 6_000_000
