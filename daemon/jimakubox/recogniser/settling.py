"""When a word is safe to settle. Sure words go at once; doubtful ones wait for what follows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

# How long a word waits, by how sure the engine is of it.
SURENESS = (0.3, 0.5, 0.7, 0.85)
WAIT_S = (1.8, 1.2, 0.5, 0.2)
SURE_AT_FIRST_SIGHT = 0.7
PASSES_REMEMBERED = 8
# With nothing after it, a word that ends otherwise may be only the start of one.
MAY_END_THERE = re.compile(r"[ぁ-ゖ]$")


@dataclass(frozen=True, slots=True)
class Evidence:
    text: str
    # How much audio has followed the word.
    age_s: float
    confidence: float
    # The chance, over all readings, of the text up to the end of this word.
    support: float
    # How many passes just before this one wrote the same, and how many wrote something else.
    agreed: int
    changes: int


class History:
    """The unsettled text of the last few passes."""

    def __init__(self) -> None:
        self._passes: list[str] = []

    def agreed(self, text: str) -> int:
        return [*(old.startswith(text) for old in reversed(self._passes)), False].index(False)

    def changes(self, text: str) -> int:
        return sum(len(old) >= len(text) and not old.startswith(text) for old in self._passes)

    def add(self, settled: str, draft: str) -> None:
        earlier = (old[len(settled) :] if old.startswith(settled) else "" for old in self._passes)
        self._passes = [*earlier, draft][-PASSES_REMEMBERED:]


def count_settled(words: Sequence[Evidence], *, paused: bool) -> int:
    """How many of the words, from the first, are for good.

    Closing punctuation never is: models end a sentence wherever the audio happens to end.
    """
    spoken = [index for index, word in enumerate(words) if any(map(str.isalnum, word.text))]
    count = 0
    for index in spoken:
        word = words[index]
        is_whole = index != spoken[-1] or MAY_END_THERE.search(word.text)
        if not paused and word.age_s < WAIT_S[0] and not (is_whole and _has_waited(word)):
            # Punctuation before a doubtful word stays with it, as the two are chosen together.
            break
        count = index + 1
    return count


def _has_waited(word: Evidence) -> bool:
    sureness = min(word.confidence, word.support)
    is_stable = word.agreed > 0 or sureness >= SURE_AT_FIRST_SIGHT
    return is_stable and word.age_s >= float(np.interp(sureness, SURENESS, WAIT_S))
