"""Mixing channels and lifting quiet sound, for files and the microphone alike."""

import numpy as np

from jimakubox.speech import Samples, to_seconds

STEP = 512
TARGET_RMS = 0.1
# Steady noise is never lifted past this, so that an empty room stays quiet.
NOISE_CEILING_RMS = 0.004
MAX_GAIN = 1000.0
# Only a floating-point recording can pass this.
LOUDEST_RMS = 1.0
PEAK_FALL_DB_PER_S = 0.7
FLOOR_RISE_DB_PER_S = 3.0
MIXER_MEMORY = 0.98


def rms(samples: Samples) -> float:
    return float(np.sqrt(np.mean(np.square(samples)))) if samples.size else 0.0


class Mixer:
    """Adds up every channel, so a voice on any of them is heard.

    A channel wired in opposite phase would cancel its twin, so it is turned over.
    """

    def __init__(self) -> None:
        self._covariance = np.zeros((0, 0))

    def mix(self, channels: Samples) -> Samples:
        """From (channel, time) to mono."""
        count = len(channels)
        if len(self._covariance) != count:
            self._covariance = np.zeros((count, count))
        self._covariance = MIXER_MEMORY * self._covariance + channels @ channels.T
        power = np.diag(self._covariance)
        loudest = power.argmax()
        opposed = self._covariance[loudest] < -0.5 * np.sqrt(power * power[loudest])
        weights = (np.where(opposed, -1, 1) / count).astype(np.float32)
        return weights @ channels


class Leveller:
    """Lifts quiet speech to an ordinary level, with no look-ahead. Loud speech is left alone."""

    def __init__(self) -> None:
        self._peak = 0.0
        self._floor = 1.0

    def level(self, samples: Samples) -> Samples:
        finite = np.where(np.isfinite(samples), samples, np.float32(0))
        starts = np.arange(0, len(finite), STEP)
        lengths = np.minimum(STEP, len(finite) - starts)
        wide = finite.astype(np.float64)
        means, powers = (np.add.reduceat(part, starts) / lengths for part in (wide, wide * wide))
        levels = np.sqrt(np.maximum(powers - means * means, 0))
        gains = map(self._gain, levels.tolist(), map(to_seconds, lengths.tolist()))
        return finite * np.fromiter(gains, np.float32).repeat(lengths)

    def _gain(self, level: float, seconds: float) -> float:
        level = max(level, NOISE_CEILING_RMS / MAX_GAIN)
        self._peak = max(level, self._peak * 10 ** (-PEAK_FALL_DB_PER_S * seconds / 20))
        self._floor = min(level, self._floor * 10 ** (FLOOR_RISE_DB_PER_S * seconds / 20))
        lift = min(TARGET_RMS / self._peak, NOISE_CEILING_RMS / self._floor)
        return min(max(1.0, lift), LOUDEST_RMS / self._peak)
