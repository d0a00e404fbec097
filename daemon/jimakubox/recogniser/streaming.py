"""Making a live engine of a model that reads whole stretches: when to start, re-read and stop."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Protocol

from jimakubox.recogniser.track import VOICED, Track
from jimakubox.recogniser.voice import FRAME, VoiceDetector
from jimakubox.speech import Samples, Update, to_samples

# A voice must last this long, so that a click or a knock starts nothing.
ONSET = 3 * FRAME
STILL_VOICED = 0.3
# The detector is late on soft beginnings.
BEFORE_ONSET = to_samples(0.4)
PAUSE = to_samples(0.22)
SILENCE = to_samples(1.0)
FIRST_READING = to_samples(0.7)
# Sound comes in tenths of a second, so each step is rounded up to one.
STEP = to_samples(0.44)
# Passes over a doubtful word cost the most, and it has to wait for more audio in any case.
DOUBT = 0.3
STEP_IN_DOUBT = to_samples(0.55)
LONGEST_STEP = to_samples(2.5)
REMEMBERED, REMEMBERED_IN_SILENCE = to_samples(31), to_samples(1)
# This much voice with no text for it is a gap.
UNWRITTEN_S = 1.5


class Reader(Protocol):
    """Turns one run of speech into words."""

    def begin(self, start: int) -> None:
        """A new run starts here."""

    def read(self, track: Track, end: int, *, paused: bool) -> list[Update]:
        """Read up to `end`. At a pause every word is settled, but the run may yet go on."""

    def close(self) -> list[Update]:
        """The last pause was the end of the run."""

    def expect(self, terms: Sequence[str]) -> list[str]: ...


class _State(Enum):
    SILENT = auto()
    SPEAKING = auto()
    PAUSED = auto()


class StreamingEngine:
    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._detector = VoiceDetector()
        self._track = Track()
        self._state = _State.SILENT
        self._voiced_run = 0
        self._last_voice = 0
        self._read_to = 0
        self._next_reading = 0

    def hear(self, samples: Samples, *, spare: bool) -> list[Update]:
        remembered = REMEMBERED_IN_SILENCE if self._state is _State.SILENT else REMEMBERED
        self._track.forget_before(self._track.end - remembered)
        now = self._track.end
        chances = self._detector.probabilities(samples)
        self._track.add(samples, chances)
        updates = []
        for chance in chances.tolist():
            now += FRAME
            updates += self._step(now, chance)
        if spare and self._state is _State.SPEAKING and now >= self._next_reading:
            updates += self._read(now, paused=False)
        return updates

    def flush(self) -> list[Update]:
        updates = []
        if self._state is _State.SPEAKING:
            updates += self._read(self._track.end, paused=True)
        if self._state is not _State.SILENT:
            updates += self._reader.close()
        self._state, self._voiced_run, self._read_to = _State.SILENT, 0, self._track.end
        return updates

    def expect(self, terms: Sequence[str]) -> list[str]:
        return self._reader.expect(terms)

    def _step(self, now: int, chance: float) -> list[Update]:
        speaking = self._state is _State.SPEAKING
        if chance > (STILL_VOICED if speaking or self._voiced_run else VOICED):
            self._voiced_run += FRAME
            self._last_voice = now
        else:
            self._voiced_run = 0
        if speaking:
            paused = now - self._last_voice >= PAUSE
            if paused:
                self._state = _State.PAUSED
            if paused or now - self._read_to >= LONGEST_STEP:
                return self._read(now, paused=paused)
        elif self._voiced_run >= ONSET:
            if self._state is _State.SILENT:
                self._reader.begin(max(now - ONSET - BEFORE_ONSET, self._read_to))
            self._state = _State.SPEAKING
            self._read_to = now - ONSET
            self._next_reading = self._read_to + FIRST_READING
        elif self._state is _State.PAUSED and now - self._last_voice >= SILENCE:
            self._state = _State.SILENT
            return self._reader.close()
        return []

    def _read(self, now: int, *, paused: bool) -> list[Update]:
        updates = self._reader.read(self._track, now, paused=paused)
        in_doubt = any(word.confidence < DOUBT for update in updates for word in update.draft[:2])
        self._read_to, self._next_reading = now, now + (STEP_IN_DOUBT if in_doubt else STEP)
        return updates
