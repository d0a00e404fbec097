"""The pipeline on a recording: as fast as may be, or live on a simulated clock."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from jimakubox.pipeline.captioner import Captioner
from jimakubox.recogniser.engine import Engine
from jimakubox.recogniser.paced import Recogniser
from jimakubox.speech import Phrase, Samples, Update, to_samples

# What a microphone delivers at a time.
BLOCK = to_samples(0.1)
OFFLINE_BLOCK = to_samples(1.024)


@dataclass
class SimulatedClock:
    """Waiting costs nothing; computing costs its measured time, multiplied by `slowdown`."""

    slowdown: float = 1.0
    now: int = 0
    busy_s: float = 0.0

    def computing(self) -> float:
        return time.perf_counter() * self.slowdown

    def charge_since(self, began: float) -> None:
        cost = self.computing() - began
        self.busy_s += cost
        self.now += to_samples(cost)


def recognise(
    blocks: Iterable[Samples], engine: Engine, clock: SimulatedClock, *, live: bool
) -> Iterator[Update]:
    """`clock.now` is the stream time of each update as it is yielded."""
    recogniser = Recogniser(engine, clock.computing)
    tape = _Playback(blocks)
    while True:
        waiting = max(BLOCK, (clock.now - tape.position) // BLOCK * BLOCK)
        arrived = tape.take(waiting if live else OFFLINE_BLOCK)
        if not arrived.size:
            break
        clock.now = max(clock.now, tape.position)
        began = clock.computing()
        updates = recogniser.hear(arrived, hurry=live)
        clock.charge_since(began)
        yield from updates
    began = clock.computing()
    updates = recogniser.flush()
    clock.charge_since(began)
    yield from updates


def caption(
    updates: Iterable[Update], captioner: Captioner, clock: SimulatedClock
) -> Iterator[tuple[int, Phrase]]:
    """Each phrase with the stream time at which it reached the board."""
    for update in updates:
        began = clock.computing()
        phrases = captioner.take(update)
        clock.charge_since(began)
        yield from ((clock.now, phrase) for phrase in phrases)
    yield from ((clock.now, phrase) for phrase in captioner.flush())


class _Playback:
    """Gives out the blocks in whatever lengths are asked for."""

    def __init__(self, blocks: Iterable[Samples]) -> None:
        self._blocks = iter(blocks)
        self._left = np.zeros(0, np.float32)
        self.position = 0

    def take(self, count: int) -> Samples:
        pieces, length = [self._left], len(self._left)
        while length < count and (block := next(self._blocks, None)) is not None:
            pieces.append(block)
            length += len(block)
        joined = np.concatenate(pieces) if len(pieces) > 1 else self._left
        self._left = joined[count:]
        self.position += min(count, length)
        return joined[:count]
