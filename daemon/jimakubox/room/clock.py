"""The stream's sample count, carried forward between the listener's reports."""

import time
from collections.abc import Callable

from jimakubox.speech import to_samples


class StreamClock:
    """Never runs backwards, and keeps going if the reports stop, so holds still run out."""

    def __init__(self, monotonic: Callable[[], float] = time.monotonic) -> None:
        self._monotonic = monotonic
        self._reported, self._reported_at = 0, monotonic()
        self._latest = 0

    def report(self, stream_time: int) -> None:
        self._reported, self._reported_at = stream_time, self._monotonic()

    def now(self) -> int:
        carried = self._reported + to_samples(self._monotonic() - self._reported_at)
        self._latest = max(self._latest, carried)
        return self._latest
