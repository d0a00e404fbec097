"""What a course's editors have shown about particular words: doubt these more, and those less."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path

from jimakubox.language import Word
from jimakubox.state_files import read_state

# Far beyond what any course's corrections could teach.
_MOST = 50

# Log odds to add to the risk of a phrase, by lemma.
Lessons = Mapping[str, float]


def file_name(code: str, engine: str) -> str:
    return f"{code}-lessons-{engine}.json"


def read_lessons(path: Path) -> Lessons:
    """Nothing, if there is no such file or it is damaged: captions matter more than lessons."""
    stored = read_state(path).items()
    return {lemma: odds for lemma, odds in stored if isinstance(odds, float) and abs(odds) < _MOST}


def lemmas_of(words: Iterable[Word]) -> list[str]:
    return sorted({word.lemma for word in words if word.is_content})


def taught(risk: float, lemmas: Iterable[str], lessons: Lessons) -> float:
    factor = math.exp(sum(lessons.get(lemma, 0.0) for lemma in lemmas))
    return risk * factor / (risk * factor + 1 - risk)
