"""Phoneme-level alignment of the words between two anchors."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise, repeat
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from jimakubox.align.sounds import NOTHING, Ear, Sound
from jimakubox.align.tokens import Token, ways_of

# In nats, like the ear's costs.
_LEFT_OUT = 0.3
_LEFT_OUT_PER_DOUBT = 4.0
_MISSED = 3.5
_MISSED_PER_PHONEME = 0.7

# By the phoneme at which a word ends: where it begins, and the price of leaving it out whole.
_Skips = Mapping[int, tuple[int, float]]


class Block(NamedTuple):
    """Words that stand for the same speech. One side may be empty."""

    heard: Sequence[Token]
    typed: Sequence[Token]

    @property
    def agreed(self) -> bool:
        heard, typed = self
        if len(heard) == len(typed) == 1:
            return heard[0].word.plain == typed[0].word.plain
        return [t.word.plain for t in heard] == [t.word.plain for t in typed]


def blocks_by_sound(
    ear: Ear, heard: Sequence[Token], typed: Sequence[Token], dropped: float
) -> list[Block]:
    """Edit distance over phonemes, in which a whole word may also go at one price.

    `dropped` is the share of words that this captioner leaves out, however long they are.
    """
    typed_sound, typed_edges = _joined(token.sound for token in typed)
    heard_sound, heard_edges = _joined(_nearest_way(ear, token, typed_sound) for token in heard)
    left_out = {
        end: (start, _LEFT_OUT - math.log(dropped) + _LEFT_OUT_PER_DOUBT * (1 - token.confidence))
        for token, start, end in zip(heard, heard_edges, heard_edges[1:], strict=False)
    }
    missed = {
        end: (start, _MISSED + _MISSED_PER_PHONEME * (end - start))
        for start, end in pairwise(typed_edges)
    }
    table = _Table(ear, typed_sound, heard_sound, missed, left_out)
    heard_index, typed_index = (
        {at: n for n, at in enumerate(e)} for e in (heard_edges, typed_edges)
    )
    blocks = []
    j, i = len(typed_sound), len(heard_sound)
    heard_end, typed_end = len(heard), len(typed)
    while i or j:
        j, i = table.before(j, i)
        if i in heard_index and j in typed_index:
            heard_start, typed_start = heard_index[i], typed_index[j]
            blocks.append(Block(heard[heard_start:heard_end], typed[typed_start:typed_end]))
            heard_end, typed_end = heard_start, typed_start
    return blocks[::-1]


class _Table:
    """The least cost of each `j` typed and `i` heard phonemes."""

    def __init__(
        self, ear: Ear, typed: Sound, heard: Sound, missed: _Skips, left_out: _Skips
    ) -> None:
        self._costs = [ear.costs(phoneme) for phoneme in (NOTHING, *typed)]
        self._gains = [ear.costs(phoneme)[NOTHING] for phoneme in heard]
        self._heard, self._missed, self._left_out = heard, missed, left_out
        self._rows: list[list[float]] = []
        skips = [left_out.get(i + 1) for i in range(len(heard))]
        above = [math.inf] * (len(heard) + 1)
        for j, costs in enumerate(self._costs):
            loss = costs[NOTHING]
            # A whole word goes only from between two words of the other side.
            word_start, word_price = missed.get(j, (0, math.inf))
            before_word = self._rows[word_start] if j else above
            row = [best := min(above[0] + loss, before_word[0] + word_price) if j else 0.0]
            own_skips = skips if j == 0 or j in missed else repeat(None)
            for phoneme, gain, diagonal, up, skip in zip(
                heard, self._gains, above, above[1:], own_skips, strict=False
            ):
                # Quicker than `min`, in the loop that takes most of an alignment's time.
                best += gain
                if (cost := diagonal + costs[phoneme]) < best:
                    best = cost
                if (cost := up + loss) < best:
                    best = cost
                if skip:
                    best = min(best, row[skip[0]] + skip[1], before_word[len(row)] + word_price)
                row.append(best)
            self._rows.append(above := row)

    def before(self, j: int, i: int) -> tuple[int, int]:
        """The cell that this one's cost came from: of equals, the one furthest back."""
        steps = []
        if j:
            steps.append((self._costs[j][NOTHING], j - 1, i))
        if i:
            steps.append((self._gains[i - 1], j, i - 1))
        if i and j:
            steps.append((self._costs[j][self._heard[i - 1]], j - 1, i - 1))
        if i in self._left_out and (j == 0 or j in self._missed):
            start, price = self._left_out[i]
            steps.append((price, j, start))
        if j in self._missed and (i == 0 or i in self._left_out):
            start, price = self._missed[j]
            steps.append((price, start, i))
        return min((self._rows[row][at] + price, row, at) for price, row, at in steps)[1:]


def _nearest_way(ear: Ear, token: Token, typed: Sound) -> Sound:
    ways = ways_of(ear, token)
    return token.sound if len(ways) == 1 else max(ways, key=lambda way: partial_ratio(way, typed))


def _joined(words: Iterable[Sound]) -> tuple[str, list[int]]:
    # A word that cannot be said, such as a symbol, still needs a place.
    sounds = [sound or "?" for sound in words]
    return "".join(sounds), [0, *accumulate(map(len, sounds))]
