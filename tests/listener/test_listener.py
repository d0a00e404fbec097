import asyncio
import os
import signal
import sys
from contextlib import asynccontextmanager, suppress

import numpy as np
import pytest

from jimakubox.audio.wav import wav_of
from jimakubox.errors import UserError
from jimakubox.pipeline import capture
from jimakubox.pipeline.capture import IN_TRANSIT_S, STREAM_PATIENCE_S
from jimakubox.pipeline.hearing import (
    Hearing,
    Microphone,
    MicrophoneState,
    RecogniserState,
    Recording,
)
from jimakubox.pipeline.listener import Listener
from jimakubox.pipeline.stillness import STILL_AFTER
from jimakubox.speech import SAMPLE_RATE, to_samples
from jimakubox_hw.microphone import BLOCK_S
from tests.alsa import RATE, Receiver
from tests.listener.tones import DIFFICULT, DIZZYING, FATAL, WORD_S, open_tones, speak
from tests.sounds import silence
from tests.waiting import children, is_running, until


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(tmp_path))


@pytest.fixture
def receiver(tmp_path):
    receiver = Receiver(tmp_path)
    yield receiver
    receiver.close()


@pytest.fixture
def recording(tmp_path):
    def recording(numbers, then_quiet_s=0):
        (tmp_path / "talk.wav").write_bytes(wav_of(np.r_[speak(numbers), silence(then_quiet_s)]))
        return Recording(tmp_path / "talk.wav")

    return recording


class Record:
    def __init__(self, listener):
        self.listener = listener
        self.hearing = Hearing()
        self.words = []
        self.text = []

    async def follow(self):
        async for event in self.listener.events():
            if isinstance(event, Hearing):
                assert event.now >= self.hearing.now
                self.hearing = event
            else:
                self.words += event.words
                self.text += [word.text for word in event.words] + ["gap"] * bool(event.gap)

    async def half_a_second(self):
        await until(lambda now=self.hearing.now: self.hearing.now > now + SAMPLE_RATE // 2)


@asynccontextmanager
async def listening(source, engine="tones"):
    record = Record(Listener(source, engine, "ja", opener=open_tones))
    async with asyncio.TaskGroup() as group:
        task = group.create_task(record.follow())
        yield record
        task.cancel()
    assert not children(os.getpid(), "jimakubox.pipeline")


@asynccontextmanager
async def watching_for_a_stop(record):
    """The capture child is held to the real time-out within the block."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(capture, "STREAM_PATIENCE_S", STREAM_PATIENCE_S)
        # The wait for a block that is under way still has the long one.
        await record.half_a_second()
        yield


def said(numbers, lang="ja"):
    return [f"{lang}{number}" for number in numbers]


def harm(name, how):
    [pid] = children(os.getpid(), name)
    os.kill(pid, how)
    return pid


async def test_a_voice_on_either_channel_of_a_real_alsa_device_is_heard(receiver):
    receiver.plug()
    async with listening(Microphone("TestMic")) as record:
        await until(lambda: record.hearing.heard > SAMPLE_RATE // 2)
        lecturer, student = speak([1, 2, 3], RATE), speak([4, 5], RATE)
        receiver.play(lecturer, 0 * lecturer)
        receiver.play(0 * student, student)
        await until(lambda: "ja5" in record.text)
    assert record.text == said([1, 2, 3, 4, 5])
    assert record.hearing.microphone_detail == "testmic"


async def test_speech_that_follows_a_still_spell_is_heard_whole(receiver):
    receiver.plug()
    async with listening(Microphone("testmic")) as record:
        await until(lambda: record.hearing.heard > STILL_AFTER + SAMPLE_RATE)
        receiver.play(*[speak([1, 2, 3], RATE)] * 2)
        await until(lambda: "ja3" in record.text)
    assert record.text == said([1, 2, 3])


async def test_a_receiver_may_come_late_go_and_come_back(receiver):
    async with listening(Microphone("testmic")) as record:
        for number in (1, 2):
            await until(lambda: "No microphone" in record.hearing.microphone_detail)
            assert record.hearing.microphone is MicrophoneState.NO_DEVICE
            await until(lambda lost_at=record.hearing.now: record.hearing.heard > lost_at)
            receiver.plug()
            await until(lambda: record.hearing.microphone is MicrophoneState.OK)
            receiver.play(*[speak([number], RATE)] * 2)
            await until(lambda word=f"ja{number}": word in record.text)
            if number == 1:
                async with watching_for_a_stop(record):
                    receiver.unplug()
                    await until(lambda: record.hearing.microphone is MicrophoneState.NO_DEVICE)
    assert record.text == ["ja1", "gap", "ja2"]


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
async def test_a_lost_recogniser_costs_no_word_and_doubles_none(recording, how):
    async with listening(recording(range(15))) as record:
        record.listener.expect(["term"])
        await until(lambda: len(record.text) >= 3)
        old = harm("recogniser_process", how)
        await until(lambda: record.hearing.unfavoured not in [(), (f"term {old}",)])
        await until(lambda: record.hearing.finished)
        [new] = children(os.getpid(), "recogniser_process")
    assert new != old
    assert record.text == said(range(15))
    starts = [word.start for word in record.words]
    assert starts == pytest.approx([to_samples(n * WORD_S) for n in range(15)], abs=400)
    assert record.hearing.unfavoured == (f"term {new}",)


@pytest.mark.parametrize("word", [DIZZYING, DIFFICULT], ids=["spinning", "only slow"])
async def test_a_recogniser_that_computes_too_long_is_replaced_once(recording, caplog, word):
    async with listening(recording([1, word, 2]), "impatient") as record:
        await until(lambda: record.hearing.finished)
    assert [heard.text for heard in record.words] == said([1, word, 2])
    assert len(caplog.records) == 1


async def test_a_recording_carries_on_from_where_its_player_froze(recording):
    # With a long quiet end, the player is still there however late this test comes to it.
    async with listening(recording(range(10), then_quiet_s=60)) as record:
        await until(lambda: record.text)
        async with watching_for_a_stop(record):
            old = harm("capture_process", signal.SIGSTOP)
            await until(lambda: not is_running(old))
        await until(lambda: "ja9" in record.text)
    assert record.text == said(range(10))


async def test_sound_that_always_kills_the_engine_is_skipped_with_a_gap(receiver):
    receiver.plug()
    async with listening(Microphone("testmic")) as record:
        await until(lambda: record.hearing.heard > SAMPLE_RATE // 2)
        receiver.play(*[speak([1, 2], RATE)] * 2)
        await until(lambda: "ja2" in record.text)
        receiver.play(*[speak([FATAL], RATE)] * 2)
        await until(lambda: "gap" in record.text)
        receiver.play(*[speak([3], RATE)] * 2)
        await until(lambda: "ja3" in record.text)
    assert record.text == ["ja1", "ja2", "gap", "ja3"]


async def test_nothing_heard_in_a_pause_is_given_out_or_kept(receiver):
    receiver.plug()
    async with listening(Microphone("testmic")) as record:
        await until(lambda: record.hearing.heard > SAMPLE_RATE // 2)
        receiver.play(*[speak([1, 2], RATE)] * 2)
        await until(lambda: "ja1" in record.text)
        record.listener.pause()
        await until(lambda: record.hearing.paused)
        paused_at = record.hearing.now
        # The quiet after the words is more than the device holds, so it pushes them through.
        receiver.play(*[np.r_[speak([7, 8, 9], RATE), np.zeros(RATE // 2)]] * 2)
        await until(lambda: not receiver.blocks)
        await record.half_a_second()
        record.listener.resume()
        assert not record.listener.replay(paused_at, record.hearing.now).any()
        # By the clock, sound that comes sooner than this may have been spoken in the pause.
        await asyncio.sleep(IN_TRANSIT_S + BLOCK_S)
        await record.half_a_second()
        receiver.play(*[speak([3], RATE)] * 2)
        await until(lambda: "ja3" in record.text)
        last = record.words[-1]
        assert np.abs(record.listener.replay(last.start, last.end)).max() > 0.2
    assert record.text == said([1, 2, 3])


async def test_a_change_of_language_loses_nothing(receiver):
    receiver.plug()
    async with listening(Microphone("testmic")) as record:
        await until(lambda: record.hearing.heard > SAMPLE_RATE // 2)
        receiver.play(*[speak(range(6), RATE)] * 2)
        await until(lambda: record.text)
        record.listener.set_language("en")
        receiver.play(*[speak([6, 7], RATE)] * 2)
        await until(lambda: "en7" in record.text)
    assert [int(text[2:]) for text in record.text] == list(range(8))
    assert (record.text[0], record.text[-1]) == ("ja0", "en7")


async def test_a_busy_child_is_not_taken_for_a_stuck_one(recording, caplog):
    async with listening(recording([1]), "slow") as record:
        await until(lambda: record.hearing.finished)
    assert record.text == ["ja1"]
    assert not caplog.records


async def test_an_engine_that_cannot_open_is_reported_while_the_clock_runs(recording):
    async with listening(recording([1]), "damaged") as record:
        await until(lambda: record.hearing.now)
    assert record.hearing.recogniser is RecogniserState.FAILED
    assert record.hearing.recogniser_detail == "The model is damaged. Run setup."


async def test_a_missing_recording_is_a_one_line_error(tmp_path):
    record = Record(Listener(Recording(tmp_path / "none.wav"), "tones", "ja", opener=open_tones))
    with pytest.raises(UserError, match=r"none\.wav"):
        await record.follow()


DAEMON = """
import asyncio
from tests.listener.test_listener import Listener, Microphone, open_tones

async def main():
    async for event in Listener(Microphone("testmic"), "tones", "ja", opener=open_tones).events():
        if getattr(event, "heard", 0):
            print(flush=True)

asyncio.run(main())
"""


async def test_even_frozen_children_die_with_the_daemon():
    daemon = await asyncio.create_subprocess_exec(
        sys.executable, "-c", DAEMON, stdout=asyncio.subprocess.PIPE
    )
    try:
        await daemon.stdout.readline()
        pids = children(daemon.pid, "jimakubox.pipeline")
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
    finally:
        with suppress(ProcessLookupError):
            daemon.kill()
        await daemon.wait()
    assert len(pids) == 2
    await until(lambda: not any(map(is_running, pids)))
