"""Pacing, with an engine whose costs are set on a clock of the test's own."""

from dataclasses import dataclass

import pytest

from jimakubox.pipeline.recording import SimulatedClock, recognise
from jimakubox.speech import Heard, Update, to_samples, to_seconds
from tests.sounds import silence


@dataclass
class Clock(SimulatedClock):
    spent: float = 0.0

    def computing(self):
        return self.spent


@dataclass
class Costly:
    clock: Clock
    pass_s: float
    per_second: float = 0.0
    heard: int = 0

    def hear(self, samples, *, spare):
        self.heard += len(samples)
        self.clock.spent += self.pass_s * spare + self.per_second * to_seconds(len(samples))
        return [Update((Heard("あ", self.heard, self.heard, 1.0),))]

    def flush(self):
        return []


def run(pass_s, per_second=0.0):
    clock = Clock()
    updates = recognise([silence(600)], Costly(clock, pass_s, per_second), clock, live=True)
    timed = [(clock.now, update) for update in updates]
    lags = [to_seconds(now - update.words[0].end) for now, update in timed if update.words]
    return clock, lags, [update.gap for _, update in timed if update.gap]


@pytest.mark.parametrize("pass_s", [0.1, 0.5, 1.5])
def test_a_slower_cpu_gets_fewer_passes_and_no_backlog(pass_s):
    clock, lags, gaps = run(pass_s)
    assert clock.busy_s / 600 < 0.75
    assert max(lags) < pass_s + 0.2
    assert not gaps


def test_a_cpu_that_cannot_keep_up_skips_audio_and_marks_it():
    clock, lags, gaps = run(0, per_second=2.0)
    assert max(lags[-20:]) < 10
    assert clock.now < to_samples(615)
    assert sum(end - start for start, end in gaps) == pytest.approx(to_samples(300), rel=0.1)
