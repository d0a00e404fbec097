"""The last minute of sound, in memory only. Its length so far is the stream clock."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from jimakubox.speech import Samples, to_samples

KEPT = to_samples(60)


@dataclass(frozen=True, slots=True)
class Cut:
    """A place where the speech breaks off, so everything before it must be settled."""

    position: int
    # Sound was lost here, rather than left out on purpose.
    lost: bool = False


class Tape:
    def __init__(self, kept: int = KEPT) -> None:
        self._ring = np.zeros(kept, np.float32)
        self.end = 0
        # Those that the recogniser has yet to reach. The oldest go if it never does.
        self.cuts: deque[Cut] = deque(maxlen=100)

    @property
    def start(self) -> int:
        return max(0, self.end - len(self._ring))

    def append(self, samples: Samples) -> None:
        self.end += len(samples)
        tail = samples[-len(self._ring) :]
        before, after = self._span(self.end - len(tail), self.end)
        before[:], after[:] = tail[: len(before)], tail[len(before) :]

    def append_silence(self, count: int) -> None:
        held = min(count, len(self._ring))
        self.end += count - held
        self.append(np.zeros(held, np.float32))

    def cut(self, *, lost: bool = False) -> None:
        self.cuts.append(Cut(self.end, lost))

    def read(self, start: int, end: int) -> Samples:
        """As much of the span as is still held."""
        start = min(max(start, self.start), self.end)
        return np.concatenate(self._span(start, min(max(start, end), self.end)))

    def _span(self, start: int, end: int) -> tuple[Samples, Samples]:
        """Views of its parts before and after the ring's seam."""
        before = self._ring[start % len(self._ring) :][: end - start]
        return before, self._ring[: end - start - len(before)]
