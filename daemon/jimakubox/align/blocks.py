"""Phoneme-level alignment of the words between two anchors."""

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from rapidfuzz.fuzz import partial_ratio

from jimakubox.align.sounds import NOTHING, Ear, Sound
from jimakubox.align.tokens import Token

# In nats, like the ear's costs.
_LEFT_OUT = 0.3
_LEFT_OUT_PER_DOUBT = 4.0
_MISSED = 3.5
_MISSED_PER_PHONEME = 0.7


class Block(NamedTuple):
    """Words that stand for the same speech. One side may be empty."""

    heard: Sequence[Token]
    typed: Sequence[Token]

    @property
    def agreed(self) -> bool:
        return [t.word.plain for t in self.heard] == [t.word.plain for t in self.typed]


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
    gains = [ear.costs(phoneme)[NOTHING] for phoneme in heard_sound]
    # table[j][i] is the least cost of j typed and i heard phonemes, and the cell it came from.
    table: list[list[tuple[float, int, int]]] = []
    for j in range(len(typed_sound) + 1):
        costs = ear.costs(typed_sound[j - 1 : j])
        loss, row = costs[NOTHING], list[tuple[float, int, int]]()
        above = table[-1] if table else row
        between_typed = j == 0 or j in missed
        for i in range(len(heard_sound) + 1):
            best = (above[i][0] + loss, j - 1, i) if j else (math.inf if i else 0.0, 0, 0)
            if i:
                if (cost := row[-1][0] + gains[i - 1]) < best[0]:
                    best = (cost, j, i - 1)
                if j and (cost := above[i - 1][0] + costs[heard_sound[i - 1]]) <= best[0]:
                    best = (cost, j - 1, i - 1)
            if between_typed and (i == 0 or i in left_out):
                if i:
                    start, price = left_out[i]
                    best = min(best, (row[start][0] + price, j, start))
                if j:
                    start, price = missed[j]
                    best = min(best, (table[start][i][0] + price, start, i))
            row.append(best)
        table.append(row)

    heard_index, typed_index = (
        {at: n for n, at in enumerate(e)} for e in (heard_edges, typed_edges)
    )
    blocks = []
    j, i = len(typed_sound), len(heard_sound)
    heard_end, typed_end = len(heard), len(typed)
    while i or j:
        _, j, i = table[j][i]
        if i in heard_index and j in typed_index:
            heard_start, typed_start = heard_index[i], typed_index[j]
            blocks.append(Block(heard[heard_start:heard_end], typed[typed_start:typed_end]))
            heard_end, typed_end = heard_start, typed_start
    return blocks[::-1]


def _nearest_way(ear: Ear, token: Token, typed: Sound) -> Sound:
    """The wrong kanji may have been meant in another reading: 先 for 線."""
    ways = dict.fromkeys([token.sound, *ear.ways_to_say(token.word.plain)])
    return token.sound if len(ways) == 1 else max(ways, key=lambda way: partial_ratio(way, typed))


def _joined(words: Iterable[Sound]) -> tuple[str, list[int]]:
    # A word that cannot be said, such as a symbol, still needs a place.
    sounds = [sound or "?" for sound in words]
    return "".join(sounds), [0, *accumulate(map(len, sounds))]
