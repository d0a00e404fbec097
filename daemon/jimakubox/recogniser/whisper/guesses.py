"""Guessing which tokens the search will ask about next.

A call of the decoder reads all of its weights, so fifteen more tokens in a call cost no more than
one more call. Rival readings mostly go on alike, so what followed a token a moment ago is a good
guess. A wrong guess wastes a little time and changes no reading.
"""

import math
from collections.abc import Iterator

from jimakubox.recogniser.whisper.tree import Prediction

LEAST_CHANCE = 0.2
MOST_TOKENS = 12


class Guesses:
    def __init__(self) -> None:
        # The latest prediction after each row of the vocabulary.
        self._after: dict[int, Prediction] = {}

    def note(self, row: int, prediction: Prediction) -> None:
        self._after[row] = prediction

    def forget_before(self, time: int) -> None:
        self._after = {row: after for row, after in self._after.items() if after.time >= time}

    def following(self, row: int, horizon: int) -> Iterator[int]:
        """The rows that are likely to come after `row`, as far as they sound before `horizon`."""
        chance = 1.0
        for _ in range(MOST_TOKENS):
            if (after := self._after.get(row)) is None or after.time >= horizon:
                return
            row, log_chance = after.options[0]
            if (chance := chance * math.exp(log_chance)) < LEAST_CHANCE:
                return
            yield row
