"""Keeping any engine within its share of the CPU."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace

from jimakubox.audio.level import Leveller
from jimakubox.recogniser.engine import Engine
from jimakubox.speech import Samples, Update, shifted, to_samples, to_seconds

BUSY_SHARE = 0.68
# Idle time is banked only this far, so that a pause does not pay for a burst.
MOST_CREDIT_S = 0.1
MOST_DEBT_S = 2.0
# A backlog is worked off only while that takes less than this; older audio is skipped.
CATCH_UP_S = 6.0
ALWAYS_KEPT = to_samples(3)
LOAD_MEMORY_S = 10.0


class Recogniser:
    """Levels the audio, and gives a slower CPU fewer passes rather than a backlog."""

    def __init__(self, engine: Engine, clock: Callable[[], float] = time.perf_counter) -> None:
        self._engine = engine
        self._clock = clock
        self._leveller = Leveller()
        self._credit_s = 0.0
        self._position = 0
        self._skipped = 0
        # The share of recent time spent computing.
        self.load = 0.0

    def hear(self, samples: Samples, *, hurry: bool = True) -> list[Update]:
        """Give it all the audio that has arrived. Without `hurry`, it does the least work."""
        began = self._clock()
        updates = []
        affordable = max(ALWAYS_KEPT, to_samples(CATCH_UP_S / max(self.load, 0.2)))
        if (excess := len(samples) - affordable) > 0:
            updates = [*self.flush(), Update(gap=(self._position, self._position + excess))]
            self._position += excess
            self._skipped += excess
            samples = samples[excess:]
        seconds = to_seconds(len(samples))
        self._position += len(samples)
        self._credit_s = min(MOST_CREDIT_S, self._credit_s + seconds * BUSY_SHARE)
        spare = hurry and self._credit_s >= 0
        updates += self._on_stream(self._engine.hear(self._leveller.level(samples), spare=spare))
        cost = self._clock() - began
        self._credit_s = max(-MOST_DEBT_S, self._credit_s - cost)
        self.load = (self.load * LOAD_MEMORY_S + cost) / (LOAD_MEMORY_S + seconds)
        return updates

    def flush(self) -> list[Update]:
        return self._on_stream(self._engine.flush())

    def expect(self, terms: Sequence[str]) -> list[str]:
        return self._engine.expect(terms)

    def _on_stream(self, updates: list[Update]) -> list[Update]:
        """The engine's clock does not count what was skipped."""
        return [_moved(update, self._skipped) for update in updates] if self._skipped else updates


def _moved(update: Update, offset: int) -> Update:
    gap = update.gap and (update.gap[0] + offset, update.gap[1] + offset)
    words, draft = shifted(update.words, offset), shifted(update.draft, offset)
    return replace(update, words=words, draft=draft, gap=gap)
