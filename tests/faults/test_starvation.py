"""A minute with hardly any CPU, on a clock of the test's own; and a daemon that is stalled."""

import asyncio
import random
from contextlib import asynccontextmanager
from types import SimpleNamespace

import numpy as np
import pytest

from jimakubox.pipeline import capture
from jimakubox.pipeline.hearing import Hearing, Microphone, Opened, RecogniserState, Sound
from jimakubox.pipeline.recognition import Recognition
from jimakubox.pipeline.recording import recognise
from jimakubox.pipeline.tape import Cut, Tape
from jimakubox.recogniser import streaming
from jimakubox.recogniser.voice import FRAME
from jimakubox.room.faults import hearing_faults
from jimakubox.speech import Heard, Update, to_samples, to_seconds
from tests.recogniser.test_pacing import Clock
from tests.sounds import silence
from tests.waiting import until

STARVED = range(to_samples(60), to_samples(120))
DEAREST_PASS_S = 0.25


class UnbrokenVoice:
    heard = 0

    def probabilities(self, samples):
        before, self.heard = self.heard, self.heard + len(samples)
        return np.ones(self.heard // FRAME - before // FRAME, np.float32)


class CostlyReader:
    """Each pass writes one word for all that is new, and costs about what whisper-small's does."""

    def __init__(self, clock, share, seed):
        self.clock, self.share, self.chance = clock, share, random.Random(seed)

    def begin(self, start):
        self.written_to = start

    def read(self, track, end, *, paused):
        slowdown = 1 / self.share if to_samples(self.clock.spent - self.idle_s) in STARVED else 1
        self.clock.spent += self.chance.uniform(0.05, DEAREST_PASS_S) * slowdown
        start, self.written_to = self.written_to, end
        return [Update((Heard("語", start, end, 1.0),), pause=paused)]

    @property
    def idle_s(self):
        return self.clock.busy_s - to_seconds(self.clock.now)

    def close(self):
        return []


@pytest.mark.parametrize(("share", "seed"), [(1 / 5, 0), (1 / 10, 1), (1 / 20, 2), (1 / 20, 3)])
def test_delay_is_bounded_and_recovers_and_what_was_skipped_is_marked(share, seed, monkeypatch):
    monkeypatch.setattr(streaming, "VoiceDetector", UnbrokenVoice)
    clock = Clock()
    engine = streaming.StreamingEngine(CostlyReader(clock, share, seed))
    timed = [(clock.now, u) for u in recognise([silence(180)], engine, clock, live=True)]
    lags = [(now, to_seconds(now - word.end)) for now, update in timed for word in update.words]
    assert 1 < max(lag for _, lag in lags) < 10 + 3 * DEAREST_PASS_S / share
    assert max(lag for now, lag in lags if now > STARVED.stop + to_samples(10)) < 0.5

    spans = [(word.start, word.end) for _, update in timed for word in update.words]
    gaps = [update.gap for _, update in timed if update.gap]
    assert sum(end - start for start, end in spans + gaps) > to_samples(179)
    assert all(STARVED.start - to_samples(1) < start < STARVED.stop for start, _ in gaps)


def test_the_student_is_told_when_the_recogniser_is_far_behind():
    recognition = Recognition(None, tape := Tape(), asyncio.Event(), print)
    recognition.state, notices = RecogniserState.OK, []
    for _ in range(2):
        tape.append_silence(to_samples(5))
        faults = hearing_faults(Hearing(recogniser=recognition.state, behind=recognition.behind))
        notices.append([fault.notice.en for fault in faults])
    assert notices == [[], ["Captions are delayed"]]


async def test_sound_lost_while_the_daemon_was_stalled_is_marked_and_keeps_its_time(monkeypatch):
    second, messages = np.ones(to_samples(1), np.float32), asyncio.Queue()
    for message in Opened("mic"), Sound(second, 100, 0.5), Sound(second, 140, 0.5, after_loss=True):
        messages.put_nowait(message)

    @asynccontextmanager
    async def overflowed_child(_):
        yield SimpleNamespace(send=id, receive=lambda *_: messages.get())

    monkeypatch.setattr(capture, "start_child", overflowed_child)
    tape = Tape()
    running = asyncio.create_task(capture.Capture(Microphone(), tape, asyncio.Event()).run())
    await until(messages.empty)
    running.cancel()
    assert (tape.end, list(tape.cuts)) == (to_samples(41), [Cut(to_samples(1), lost=True)])
