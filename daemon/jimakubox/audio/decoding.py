"""From one sound track's packets to mono 16 kHz blocks, each at its true time."""

from collections.abc import Iterator

import av
import numpy as np

from jimakubox.audio.level import Mixer
from jimakubox.speech import SAMPLE_RATE, Samples, to_samples

# Time stamps wander by less than the first. A jump past the second is a join, not a wait.
SHORTEST_HOLE_S, LONGEST_HOLE_S = 0.25, 600.0
# A video call's recording may simply leave out its silences. In these formats a hole is damage.
CONTINUOUS = ("flac", "ogg")


class Decoder:
    """Sound that is missing becomes silence, so that later captions keep their times."""

    def __init__(self, container: av.container.InputContainer, stream: av.AudioStream) -> None:
        self._container, self._stream = container, stream
        # A video's sound may begin after its picture.
        self._due_s = (container.start_time or 0) / av.time_base
        self._holes_s = self._refused_s = 0.0
        self._mixer = Mixer()
        self._resampler = av.AudioResampler()

    @property
    def damaged_s(self) -> float:
        # A refused packet leaves a hole too.
        return max(self._holes_s, self._refused_s)

    def blocks(self) -> Iterator[Samples]:
        shape = None
        for frame in self._frames():
            # Joined recordings may change rate or channels part-way, which one resampler refuses.
            if shape != (now := (frame.format.name, frame.layout.name, frame.sample_rate)):
                yield from self._mono(None)
                shape, self._resampler = now, av.AudioResampler("fltp", rate=SAMPLE_RATE)
            for left in range(to_samples(self._hole_before(frame)), 0, -SAMPLE_RATE):
                yield np.zeros(min(left, SAMPLE_RATE), np.float32)
            yield from self._mono(frame)
        yield from self._mono(None)

    def _frames(self) -> Iterator[av.AudioFrame]:
        for packet in self._container.demux(self._stream):
            try:
                yield from packet.decode()
            except av.InvalidDataError:
                self._refused_s += float((packet.duration or 0) * (packet.time_base or 0))

    def _hole_before(self, frame: av.AudioFrame) -> float:
        hole_s = 0.0 if frame.time is None else frame.time - self._due_s
        self._due_s += frame.samples / frame.sample_rate
        if abs(hole_s) < SHORTEST_HOLE_S:
            return 0.0
        self._due_s += hole_s
        if not 0 < hole_s < LONGEST_HOLE_S:
            return 0.0
        if self._container.format.name in CONTINUOUS:
            self._holes_s += hole_s
        return hole_s

    def _mono(self, frame: av.AudioFrame | None) -> Iterator[Samples]:
        for resampled in self._resampler.resample(frame):
            yield self._mixer.mix(np.asarray(resampled.to_ndarray(), dtype=np.float32))
