"""Notices that recognition as a whole has failed, so that checking phrases is no longer enough.

It is Page's cumulative sum, so the worse a failure is, the sooner it is noticed.
Time is counted in speech, so that silence neither raises the alarm nor clears it.
"""

from collections.abc import Sequence
from statistics import fmean

from jimakubox.speech import Heard, to_seconds

# Badness averages 0.2 on clear Japanese, and 0.3 where a third of the characters are wrong.
_TOLERATED = 0.28
# No phrase counts for more, or one hard sentence would raise the alarm.
_WORST = 0.5
_LONGEST_PHRASE_S = 3.0
# In seconds times badness. An hour of clear training speech reached 1.6.
_RAISED_AT = 2.2
_CLEARED_AT = 1.5
# The cue in which an engine may give the chance that the speech is in the chosen language.
_LANGUAGE_CUE = "language"
_OTHER_LANGUAGE = 0.025


class CollapseAlarm:
    def __init__(self) -> None:
        self.raised = False
        # That `raised` is out of date.
        self._evidence = 0.0

    def hear(self, words: Sequence[Heard], risk: float) -> None:
        """One phrase, and the chance that it is wrong."""
        badness = (risk + 1 - fmean(word.confidence for word in words)) / 2
        # An engine may write another language fluently, as a translation, and with little doubt.
        if any(word.cues.get(_LANGUAGE_CUE, 1.0) < _OTHER_LANGUAGE for word in words):
            badness = _WORST
        seconds = to_seconds(words[-1].end - words[0].start)
        self._add(min(badness, _WORST), min(seconds, _LONGEST_PHRASE_S))

    def miss(self, samples: int) -> None:
        """Speech that gave no text."""
        self._add(_WORST, to_seconds(samples))

    def _add(self, badness: float, seconds: float) -> None:
        excess = (badness - _TOLERATED) * seconds
        self._evidence = max(0.0, self._evidence + (-excess if self.raised else excess))
        if self._evidence > (_CLEARED_AT if self.raised else _RAISED_AT):
            self.raised, self._evidence = not self.raised, 0.0
