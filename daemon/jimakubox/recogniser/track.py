"""The recent audio, and where in it there is a voice."""

import numpy as np

from jimakubox.recogniser.voice import FRAME
from jimakubox.speech import Samples, to_samples, to_seconds

VOICED = 0.5
# How far back in the settled text a new window opens, so that no open word lies on its edge.
OVERLAP = (to_samples(3.0), to_samples(1.5))


class Track:
    """Times are on the stream's clock. It ends on a whole frame of the voice detector."""

    def __init__(self) -> None:
        self.start = 0
        self._samples = np.zeros(0, np.float32)
        self._voice = np.zeros(0, np.float32)

    @property
    def end(self) -> int:
        return self.start + len(self._voice) * FRAME

    def add(self, samples: Samples, voice: Samples) -> None:
        self._samples = np.concatenate([self._samples, samples])
        self._voice = np.concatenate([self._voice, voice])

    def forget_before(self, time: int) -> None:
        frames = self._frame(time)
        self._samples, self._voice = self._samples[frames * FRAME :], self._voice[frames:]
        self.start += frames * FRAME

    def samples(self, start: int, end: int) -> Samples:
        return self._samples[start - self.start : end - self.start]

    def voiced_seconds(self, start: int, end: int) -> float:
        frames = self._voice[self._frame(start) : self._frame(end)]
        return to_seconds(int(np.count_nonzero(frames > VOICED)) * FRAME)

    def voice_start(self, start: int, end: int) -> int:
        """Where the last stretch of voice before `end` begins, or `start` if that is later."""
        frames = self._voice[self._frame(start) : self._frame(end)] > VOICED
        onsets = np.flatnonzero(frames[1:] & ~frames[:-1])
        return start + int(onsets[-1]) * FRAME if onsets.size else start

    def overlap_start(self, settled_to: int) -> int:
        return self.quietest(settled_to - OVERLAP[0], settled_to - OVERLAP[1])

    def quietest(self, start: int, end: int) -> int:
        """The middle of the frame that is least like speech."""
        first, last = self._frame(start), max(self._frame(end), self._frame(start) + 1)
        loudness = self._samples[first * FRAME : last * FRAME].reshape(-1, FRAME).std(axis=1)
        frame = first + int((loudness * (0.1 + self._voice[first:last])).argmin())
        return self.start + frame * FRAME + FRAME // 2

    def _frame(self, time: int) -> int:
        return max(0, time - self.start) // FRAME
