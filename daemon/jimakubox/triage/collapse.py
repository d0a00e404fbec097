"""Notices that recognition as a whole has failed, so that checking phrases is no longer enough."""

from collections import deque
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from jimakubox.speech import Heard, to_samples

# Counted in speech, so that silence neither raises the alarm nor clears it.
_WINDOW = to_samples(24)
_LEAST_HEARD = to_samples(18)
_USUAL_PHRASE = to_samples(0.9)
_LONGEST_PHRASE = to_samples(3)
# The level runs near the character error rate, but is noisy: a few bad sentences in otherwise
# clear speech take it to 0.36.
_RAISED_AT = 0.4
_CLEARED_AT = 0.3
# The cue in which an engine may give the chance that the speech is in the chosen language.
_LANGUAGE_CUE = "language"
_OTHER_LANGUAGE = 0.025


class _Phrase(NamedTuple):
    samples: int
    badness: float


class CollapseAlarm:
    def __init__(self) -> None:
        self.raised = False
        self.level = 0.0
        self._recent: deque[_Phrase] = deque()

    def hear(self, words: Sequence[Heard], risk: float) -> None:
        """One phrase, and the chance that it is wrong."""
        badness = (risk + 1 - fmean(word.confidence for word in words)) / 2
        # An engine may write another language fluently, as a translation, and with little doubt.
        if any(word.cues.get(_LANGUAGE_CUE, 1.0) < _OTHER_LANGUAGE for word in words):
            badness = 1.0
        samples = min(max(words[-1].end - words[0].start, 1), _LONGEST_PHRASE)
        self._add(_Phrase(samples, badness))

    def miss(self, samples: int) -> None:
        """Speech that gave no text. It weighs as the phrases that it would have held."""
        while samples > 0:
            self._add(_Phrase(_USUAL_PHRASE, 1.0))
            samples = min(samples - _USUAL_PHRASE, _WINDOW)

    def _add(self, phrase: _Phrase) -> None:
        self._recent.append(phrase)
        heard = sum(each.samples for each in self._recent)
        while heard - self._recent[0].samples >= _WINDOW:
            heard -= self._recent.popleft().samples
        self.level = fmean(each.badness for each in self._recent)
        if heard >= _LEAST_HEARD:
            self.raised = self.level > (_CLEARED_AT if self.raised else _RAISED_AT)
