"""Telling a dead transmitter, a faint voice and an overloaded one from a good signal."""

from collections import deque
from itertools import pairwise

import numpy as np

from jimakubox.pipeline.hearing import MicrophoneState, Sound
from jimakubox.speech import to_samples

BLOCK = to_samples(0.05)
# Receivers with a noise gate send pure silence between sentences, so a short memory would
# report every pause as a dead transmitter.
MEMORY_BLOCKS = 200
CLIPPING_BLOCKS = 60
METER_BLOCKS = 4

NO_SIGNAL_DB = -80.0
FAINT_DB = -50.0
# Speech rises and falls by at least this; an empty room, however quiet, is not a fault.
SPEECH_SWING_DB = 12.0
# A transmitter that is switched on in such a room rises too, but only once.
SPEECH_SWINGS = 3
CLIPPED_PEAK = 0.999
# One knock on the microphone is not an overload.
CLIPPED_SOUNDS = 4
METER_FLOOR_DB = -60.0


class SignalCheck:
    def __init__(self) -> None:
        self._levels_db: deque[float] = deque(maxlen=MEMORY_BLOCKS)
        self._recent_db: deque[float] = deque(maxlen=METER_BLOCKS)
        self._clipped: deque[bool] = deque(maxlen=CLIPPING_BLOCKS)

    def take(self, sound: Sound) -> None:
        if count := round(len(sound.samples) / BLOCK):
            blocks = sound.samples[: len(sound.samples) // count * count].reshape(count, -1)
            levels_db = (20 * np.log10(np.maximum(blocks.std(axis=1), 1e-6))).tolist()
            self._levels_db += levels_db
            self._recent_db += levels_db
            self._clipped += [sound.peak >= CLIPPED_PEAK, *[False] * (count - 1)]

    @property
    def level(self) -> float:
        loudest = max(self._recent_db, default=METER_FLOOR_DB)
        return min(1.0, max(0.0, 1 - loudest / METER_FLOOR_DB))

    @property
    def state(self) -> MicrophoneState:
        if sum(self._clipped) >= CLIPPED_SOUNDS:
            return MicrophoneState.CLIPPING
        if len(self._levels_db) < MEMORY_BLOCKS:
            return MicrophoneState.OK
        ranked = sorted(self._levels_db)
        voice, top = ranked[MEMORY_BLOCKS * 3 // 4], ranked[-4]
        if ranked[-1] < NO_SIGNAL_DB:
            return MicrophoneState.NO_SIGNAL
        if top < FAINT_DB and self._rises_past(voice - SPEECH_SWING_DB) >= SPEECH_SWINGS:
            return MicrophoneState.TOO_QUIET
        return MicrophoneState.OK

    def _rises_past(self, level_db: float) -> int:
        return sum(before < level_db <= after for before, after in pairwise(self._levels_db))
