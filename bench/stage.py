"""The full box in real time, with a real ALSA device to speak into."""

import asyncio
import tempfile
import time
from contextlib import asynccontextmanager, closing
from pathlib import Path

import numpy as np
import soxr

from bench.full_box import create_course, environment, full_box
from bench.processes import family
from jimakubox.corpus.clips import load_clips
from jimakubox.corpus.lecture import Lecture, build_lecture
from jimakubox.pipeline.hearing import Hearing, MicrophoneState
from jimakubox.speech import SAMPLE_RATE, Samples, to_samples
from jimakubox_hw.microphone import BLOCK_S
from tests.alsa import RATE, Receiver
from tests.waiting import until

# After the speech, for the last captions to come.
TAIL = to_samples(4)


class Stage:
    def __init__(self, state, receiver, daemon, audience, started_at):
        self.state, self.receiver, self.audience = state, receiver, audience
        self.pid = daemon.process.pid
        self.hearing, self.listening_after_s = Hearing(), None
        self._output, self._started_at = daemon.process.stdout, started_at

    async def follow(self):
        async for line in self._output:
            match line.decode().split():
                case ["hearing", at, now, heard, state]:
                    self.hearing = Hearing(int(now), int(heard), microphone=MicrophoneState(state))
                    if self.hearing.heard and self.listening_after_s is None:
                        self.listening_after_s = float(at) - self._started_at

    def child(self, part: str) -> int:
        return family(self.pid)[part]

    def play(self, samples: Samples) -> None:
        sound = soxr.resample(np.pad(samples, (0, TAIL)), SAMPLE_RATE, RATE)
        self.receiver.played_at.clear()
        self.receiver.play(sound, sound)

    async def played(self) -> None:
        await until(lambda: not self.receiver.blocks, None)

    def arrivals(self) -> list[tuple[int, str]]:
        """Each phrase, with how far the sound had been played when a viewer got it."""
        played_at = self.receiver.played_at
        ends_s = BLOCK_S * np.arange(1, len(played_at) + 1)
        return [
            (to_samples(np.interp(at, played_at, ends_s)), text)
            for at, text in self.audience.viewer.shown.values()
            if at > played_at[0]
        ]

    def slip_s(self) -> float:
        """How long the device waited for its reader, where a sound card would have overflowed."""
        played_at = self.receiver.played_at
        return played_at[-1] - played_at[0] - BLOCK_S * (len(played_at) - 1)


@asynccontextmanager
async def open_stage(corpus: Path, lang: str, viewers: int, slowdown: float = 1):
    with tempfile.TemporaryDirectory() as folder, closing(Receiver(Path(folder))) as receiver:
        state = Path(folder)
        create_course(state, corpus, lang)
        env = environment(state, lang, BENCH_SLOWDOWN=str(slowdown))
        receiver.plug()
        started_at = time.monotonic()
        async with full_box(state, lang, env, viewers) as (daemon, audience):
            stage = Stage(state, receiver, daemon, audience, started_at)
            following = asyncio.create_task(stage.follow())
            try:
                await until(lambda: stage.hearing.heard and audience.editor.status["course_id"])
                yield stage
            finally:
                following.cancel()
                await asyncio.wait([following])


def opening_of_test_lecture(corpus: Path, lang: str, minutes: float) -> Lecture:
    lecture = build_lecture(load_clips(corpus, lang, "test"))
    sentences = tuple(s for s in lecture.sentences if s.end < to_samples(minutes * 60))
    return Lecture(np.pad(lecture.samples[: sentences[-1].end], (0, SAMPLE_RATE)), sentences)
