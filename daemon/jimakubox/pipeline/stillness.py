"""Noticing that nobody is speaking, so that the whole box can wake less often.

In silence the waking costs far more than the listening. A wrong answer loses no sound, and an
engine has nothing to say on the little speech that a longer block holds back.
"""

from jimakubox.speech import Samples, to_samples

STILL_AFTER = to_samples(3)
# As a ratio of levels. Speech rises and falls by far more; fans and hiss, by less.
SWING = 2.5
# The last bit of a 16-bit sample, which may flicker.
LEAST_LEVEL = 2.0**-15


class Stillness:
    def __init__(self) -> None:
        self._lowest = self._highest = LEAST_LEVEL
        self._steady_for = 0

    def take(self, samples: Samples) -> bool:
        """Whether the level has been steady for a while, up to the end of these samples."""
        level = max(LEAST_LEVEL, float(samples.std()) if len(samples) else self._lowest)
        self._lowest, self._highest = min(self._lowest, level), max(self._highest, level)
        self._steady_for += len(samples)
        if self._highest > SWING * self._lowest:
            self._lowest = self._highest = level
            self._steady_for = 0
        return self._steady_for >= STILL_AFTER
