"""When a word is safe to settle."""

from collections.abc import Sequence
from dataclasses import dataclass

from jimakubox.recogniser.whisper.tree import bare

LAG = 2.0


@dataclass(frozen=True, slots=True)
class Evidence:
    text: str
    age_s: float
    confidence: float
    support: float
    agreed: int
    changes: int


def count_settled(words: Sequence[Evidence], *, paused: bool) -> int:
    count = len(words) if paused else sum(w.age_s > LAG for w in words[:-1])
    while count and not bare(words[count - 1].text.encode()) and count == len(words):
        count -= 1
    return count
