"""Notices that recognition as a whole has failed, so that checking phrases is no longer enough."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from jimakubox.speech import Heard, to_samples

# Counted in speech, so that silence neither raises the alarm nor clears it.
_WINDOW = to_samples(25)
_LEAST_HEARD = to_samples(15)
_LONGEST_PHRASE = to_samples(3)
_RAISED_AT = 0.42
_CLEARED_AT = 0.3
# The cue in which an engine may give the chance that the speech is in the chosen language.
_LANGUAGE_CUE = "language"
_OTHER_LANGUAGE = 0.2


class _Spoken(NamedTuple):
    samples: int
    risk: float


def is_other_language(words: Sequence[Heard]) -> bool:
    """An engine may write such speech fluently, as a translation, and so with little risk."""
    return any(word.cues.get(_LANGUAGE_CUE, 1.0) < _OTHER_LANGUAGE for word in words)


class CollapseAlarm:
    """Watches the mean risk of recent speech. Speech that gave no text has a risk of 1."""

    def __init__(self) -> None:
        self.raised = False
        self.level = 0.0
        self._recent: deque[_Spoken] = deque()

    def hear(self, samples: int, risk: float) -> None:
        if samples <= 0:
            return
        self._recent.append(_Spoken(min(samples, _WINDOW if risk == 1 else _LONGEST_PHRASE), risk))
        heard = sum(spoken.samples for spoken in self._recent)
        while heard - self._recent[0].samples >= _WINDOW:
            heard -= self._recent.popleft().samples
        self.level = sum(spoken.samples * spoken.risk for spoken in self._recent) / heard
        if heard >= _LEAST_HEARD:
            self.raised = self.level > (_CLEARED_AT if self.raised else _RAISED_AT)
