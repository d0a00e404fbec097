"""What a course's editors have shown about particular words: doubt these more, and those less."""

import json
import math
from collections.abc import Iterable, Mapping
from pathlib import Path

from jimakubox.language import Word

VERSION = 1

# Log odds to add to the risk of a phrase, by lemma.
Lessons = Mapping[str, float]


def file_name(code: str, engine: str) -> str:
    return f"{code}-lessons-{engine}.json"


def read_lessons(path: Path) -> Lessons:
    """Nothing, if there is no such file or it is damaged: captions matter more than lessons."""
    try:
        stored = json.loads(path.read_bytes())
        return {lemma: float(odds) for lemma, odds in stored["odds"].items()}
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def write_lessons(lessons: Lessons, path: Path) -> None:
    unfinished = path.with_suffix(".part")
    unfinished.write_text(json.dumps({"version": VERSION, "odds": lessons}))
    unfinished.replace(path)


def lemmas_of(words: Iterable[Word]) -> list[str]:
    return sorted({word.lemma for word in words if word.is_content})


def taught(risk: float, lemmas: Iterable[str], lessons: Lessons) -> float:
    factor = math.exp(sum(lessons.get(lemma, 0.0) for lemma in lemmas))
    return risk * factor / (risk * factor + 1 - risk)
