"""An engine that reads its own text grows sure of a mistake by repeating it. We remember better."""

from collections.abc import Sequence

from jimakubox.language import Language
from jimakubox.speech import Heard

_WORDS_REMEMBERED = 200
_RISKY = 0.5
# So that a rare word which was right all along does not go to the editor for the whole lecture.
_FADING = 0.9
# A common word is right so often that one doubtful hearing says nothing of the next.
_COMMON_ZIPF = 3.0


class FirstDoubts:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._risks: dict[str, float] = {}

    def risk(self, words: Sequence[Heard], own: float) -> float:
        """A phrase's risk: its own, or that of an earlier phrase with the same unusual word."""
        risk = own
        for text in (word.text.strip() for word in words):
            if text in self._risks:
                self._risks[text] = _FADING * self._risks.pop(text)
                risk = max(risk, self._risks[text])
            elif own > _RISKY and len(text) > 1 and self._is_unusual(text):
                self._risks[text] = own
                if len(self._risks) > _WORDS_REMEMBERED:
                    del self._risks[next(iter(self._risks))]
        return risk

    def _is_unusual(self, text: str) -> bool:
        first, *rest = self._language.words(text)
        if not first.is_nominal or first.is_number:
            return False
        is_compound = any(word.is_nominal for word in rest)
        return is_compound or self._language.frequency(first) < _COMMON_ZIPF
