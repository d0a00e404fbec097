"""The error CRF: the chance that a phrase is wrong, given it and the phrases before it."""

from collections import deque
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from jimakubox.language import Language
from jimakubox.phrases.cutter import Cut
from jimakubox.speech import Heard
from jimakubox.triage.evidence import LONGEST_RESPELT, core_of, gather
from jimakubox.triage.scorer import Evidence, Scorer
from jimakubox.triage.share import Recent
from jimakubox_models.trained import Finder

# In place of an engine's name: the model for engines that have none, and for bare text.
ANY_ENGINE = "any"
NO_ENGINE = "text"

SEQUENCE_LENGTH = 2
_WORDS_REMEMBERED = 1000
# Stands in for an engine's usual confidences during its first few sentences.
_USUAL_CONFIDENCES = [1 - (step / 30) ** 3 for step in range(30)]


def file_name(code: str, engine: str) -> str:
    return f"{code}-errors-{engine}.crf.xz"


def open_scorer(code: str, engine: str, find: Finder) -> Scorer:
    """The engine's own model, else the engine-neutral one."""
    own = find(file_name(code, engine))
    return Scorer(own if own.is_file() else find(file_name(code, ANY_ENGINE)))


class Examined(NamedTuple):
    cut: Cut
    evidence: Evidence
    spellings: dict[str, float]


class Examiner:
    """Gathers each phrase's evidence, for training and for use alike.

    Engines mean different things by a confidence of 0.9. With `by_rank`, each confidence gives way
    to its rank among recent ones, which means the same for all.
    """

    def __init__(self, language: Language, *, by_rank: bool, remembered: int = 0) -> None:
        """The spellings of so many phrases are `remembered`, at about 3 kB each."""
        self._language = language
        self._spellings = lru_cache(remembered)(language.spellings)
        self._confidences = Recent(_WORDS_REMEMBERED, _USUAL_CONFIDENCES) if by_rank else None

    def examine(self, cut: Cut) -> Examined:
        core = core_of(cut.text)
        spellings = self._spellings(core) if len(core) <= LONGEST_RESPELT else {}
        return Examined(cut, gather(self._language, self._ranked(cut), spellings), spellings)

    def _ranked(self, cut: Cut) -> Cut:
        if (recent := self._confidences) is None:
            return cut
        for word in cut.heard:
            recent.add(word.confidence)

        def ranked(word: Heard) -> Heard:
            return replace(word, confidence=recent.rank(word.confidence))

        return replace(
            cut,
            heard=tuple(map(ranked, cut.heard)),
            preceding=cut.preceding and ranked(cut.preceding),
            following=cut.following and ranked(cut.following),
        )


class ErrorModel:
    def __init__(self, scorer: Scorer) -> None:
        self._scorer = scorer
        self._recent: deque[dict[str, float]] = deque(maxlen=SEQUENCE_LENGTH)

    def risk(self, evidence: Evidence) -> float:
        """Call once for each phrase, in order."""
        self._recent.append(self._scorer.encode(evidence))
        return self._scorer.chance(list(self._recent))
