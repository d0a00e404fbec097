"""Captions go on, the fault is shown and nothing stored is spoilt, whatever the disk does."""

import os
import random
import resource
import secrets
import shutil
import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from jimakubox.archive import routes as archive
from jimakubox.board.edits import Insert
from jimakubox.course import routes as course
from jimakubox.demo import demo_recording
from jimakubox.pipeline.hearing import Recording
from jimakubox.room.feed import Feed
from jimakubox.speech import to_samples
from jimakubox.store.courses import create_course
from jimakubox.store.database import FILE_NAME, open_database
from jimakubox.store.lectures import list_lectures, load_entries
from jimakubox_models.whisper.install import whisper_folder
from tests.audience import audience_of
from tests.faults.mutations import TIMES
from tests.plug import scripted_daemon
from tests.rooms import open_hall, reboot
from tests.waiting import until

YEAR_S = 365 * 86400


async def test_a_disk_that_stops_taking_writes_in_a_lecture(tmp_path, port):
    async with (
        scripted_daemon(tmp_path, port, 0) as (secret, process),
        audience_of(SimpleNamespace(port=port, editor=f"#{secret}")) as audience,
    ):
        editor, shown = audience.editor, audience.viewer.shown
        await until(lambda: shown and editor.status)
        # From here on, the kernel refuses each of its writes to any file.
        limits = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        await until(lambda: editor.status["faults"])
        await editor.edit("insert", text="手入力")
        before = len(shown)
        await until(lambda: len(shown) > before + 20)
        await until(lambda: "手入力" in audience.viewer.text)
        assert (editor.faults, editor.saved) == ({"disk-unwritable"}, [])

        unsaved = {entry for _, entry in shown}
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, limits)
        await until(lambda: not editor.status["faults"])
        await editor.edit("insert", text="復旧")
        await until(lambda: editor.saved)
    with closing(open_database(tmp_path)) as db:
        assert unsaved <= {entry.id for entry in load_entries(db, 1)}


@pytest.fixture
def same_every_time(tmp_path, monkeypatch):
    """Keys, codes and times are stored, and would move the damage about from run to run."""
    chance = random.Random(0)
    monkeypatch.setattr(secrets, "choice", chance.choice)
    monkeypatch.setattr(secrets, "token_bytes", chance.randbytes)
    monkeypatch.setattr(time, "time", lambda: 1_800_000_000.0)
    monkeypatch.setattr(time, "clock_gettime", lambda _: 1000.0)
    reboot(monkeypatch, tmp_path)


async def test_captions_go_on_wherever_the_database_is_damaged(tmp_path, same_every_time):
    async with open_hall(tmp_path) as hall:
        await hall.room.store.call(create_course, "線形代数", "ja", 30)
        hall.say(*(f"第{number}句" for number in range(30)))
    whole, chance = (tmp_path / FILE_NAME).read_bytes(), random.Random(0)
    used = [at for at, byte in enumerate(whole) if byte]
    for number in range(25 * TIMES):
        at, length = chance.choice(used), chance.choice([1, 1, 8, 512])
        (state := tmp_path / str(number)).mkdir()
        damaged = whole[:at] + chance.randbytes(length) + whole[at + length :]
        (state / FILE_NAME).write_bytes(damaged[: len(whole)])
        async with open_hall(state, [course.attach, archive.attach]) as hall:
            hall.say("今日の講義")
            assert hall.text().endswith("今日の講義")
            assert await hall.room.store.flush() or hall.room.store.trouble


@pytest.fixture
def damage_model(tmp_path, whisper_base, monkeypatch):
    real = whisper_folder(whisper_base)
    monkeypatch.setenv("JIMAKUBOX_MODELS", str(tmp_path / "models"))
    shutil.copytree(real, copy := whisper_folder(whisper_base), copy_function=os.symlink)

    def damage(name, harm):
        (copy / name).unlink()
        (copy / name).write_bytes(harm((real / name).read_bytes()))
        return copy / name

    return damage


async def play_demo(daemon):
    recording = Recording(demo_recording("ja"))
    feed = Feed(daemon.room, recording, lambda _: ("whisper-base", 1))
    daemon.spawn(feed.run)
    daemon.spawn(feed.verify_models)


async def test_damaged_weights_that_still_load_are_shown_and_captions_go_on(tmp_path, damage_model):
    victim = damage_model("output-ja.weights", lambda whole: whole[:99] + b"bad" + whole[102:])
    async with open_hall(tmp_path / "state", [play_demo], real_time=True) as hall:
        (fault,) = await until(
            lambda: [fault for fault in hall.room.status.faults if fault.code == "model-damaged"]
        )
        assert str(victim.parent) in fault.remedy.en and hall.room.status.notice
        await until(hall.text)


async def test_a_damaged_model_is_shown_and_left_and_the_editor_can_type(tmp_path, damage_model):
    victim = damage_model("decoder.onnx", lambda whole: whole[:1000])
    async with open_hall(tmp_path / "state", [play_demo], real_time=True) as hall:
        (fault,) = await until(lambda: hall.room.status.faults)
        assert str(victim.parent) in fault.remedy.en and hall.room.status.notice
        hall.room.edit("aki", Insert("手入力です。"))
        assert hall.text() == "手入力です。"
    assert victim.stat().st_size == 1000


@pytest.mark.parametrize("years", [5, -5])
async def test_the_clock_may_jump_in_a_lecture(tmp_path, monkeypatch, years):
    async with open_hall(tmp_path) as hall:
        hall.say("前半")
        jumped = time.time() + years * YEAR_S
        monkeypatch.setattr(time, "time", lambda: jumped)
        hall.wait(10)
        hall.say("後半")
        hall.room.end_lecture()
        hall.room.start_lecture()
        first, second = await hall.room.store.call(load_entries, 1)
        assert (first.text, second.text, second.end - first.end) == ("前半", "後半", to_samples(10))
        assert [lecture.id for lecture in await hall.room.store.call(list_lectures)] == [2, 1]
