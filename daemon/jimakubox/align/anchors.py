"""Word-level alignment: the words on which captions and recogniser agree, in linear time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from rapidfuzz.distance import Indel

from jimakubox.align.tokens import Token
from jimakubox.speech import to_samples

# Captions lag by 2-8 s, and a cue's words may lie anywhere in its time on screen.
TIME_WINDOW = to_samples(12)
_SEED_WORDS = 3
_PLACES_PER_SEED = 8
# A longer stretch without one seed is not the same speech, and any match in it would be chance.
_LONGEST_UNSEEDED = 300
_LAG_NEIGHBOURS = 15
_SPARE_WORDS = 2
_DOUBTED = 2
_LONGEST_DOUBT = 40

# A token's index among those heard, and among those typed.
Pair = tuple[int, int]


def find_anchors(
    heard: Sequence[Token], typed: Sequence[Token], stop_words: frozenset[str], *, timed: bool
) -> list[Pair]:
    """Equal words, in order. Stop words are too common to be trusted with this."""
    heard_at, typed_at = (
        [n for n, token in enumerate(side) if token.word.lemma not in stop_words]
        for side in (heard, typed)
    )
    left, right = [heard[n].word.plain for n in heard_at], [typed[n].word.plain for n in typed_at]
    pairs = [(heard_at[i], typed_at[j]) for i, j in _align(left, right)]
    anchors = _without_doubtful(_in_time(pairs, heard, typed) if timed else pairs)
    return list(_grown(anchors, heard, typed, stop_words))


def _grown(
    anchors: list[Pair], heard: Sequence[Token], typed: Sequence[Token], stop_words: frozenset[str]
) -> Iterator[Pair]:
    """Equal stop words next to an anchor need no phonemes, which take most of the time."""

    def agree(i: int, j: int) -> bool:
        return heard[i].word.plain == typed[j].word.plain and heard[i].word.lemma in stop_words

    for (i, j), (next_i, next_j) in pairwise(anchors):
        room, after, before = min(next_i - i, next_j - j), 1, 0
        while after < room and agree(i + after, j + after):
            after += 1
        while after + before < room and agree(next_i - before - 1, next_j - before - 1):
            before += 1
        yield from ((i + n, j + n) for n in range(after))
        yield from ((next_i + n, next_j + n) for n in range(-before, 0))
    yield from anchors[-1:]


def _without_doubtful(pairs: list[Pair]) -> list[Pair]:
    """Captioners shorten. Words to spare on their side suggest a repeated word wrongly paired.

    The anchors nearby are then left to the phonemes, which find them again if they were right.
    """
    doubtful: set[int] = set()
    for n, ((i, j), (next_i, next_j)) in enumerate(pairwise(pairs)):
        if (next_j - j) - (next_i - i) >= _SPARE_WORDS:
            first, last = max(0, n - _DOUBTED), min(len(pairs) - 1, n + 1 + _DOUBTED)
            if max(b - a for a, b in zip(pairs[first], pairs[last], strict=True)) <= _LONGEST_DOUBT:
                doubtful.update(range(first + 1, last))
    return [pair for n, pair in enumerate(pairs) if n not in doubtful]


def _align(left: list[str], right: list[str]) -> Iterator[Pair]:
    """Edit distance between seeds, so that no table is larger than a few sentences."""
    seeds = _longest_chain(list(_seeds(left, right)))
    for (i, j), (next_i, next_j) in pairwise([(0, 0), *seeds, (len(left), len(right))]):
        if next_i - i == next_j - j == 1 and left[i] == right[j]:
            yield i, j
            continue
        if max(next_i - i, next_j - j) > _LONGEST_UNSEEDED:
            # Only what runs on from one seed, or up to the next, can be believed.
            reach = min(_SEED_WORDS * 4, (next_i - i) // 2, (next_j - j) // 2)
            stretches = [
                (i, i + reach, j, j + reach),
                (next_i - reach, next_i, next_j - reach, next_j),
            ]
        else:
            stretches = [(i, next_i, j, next_j)]
        for a, b, c, d in stretches:
            for block in Indel.opcodes(left[a:b], right[c:d]).as_matching_blocks():
                yield from ((a + block.a + n, c + block.b + n) for n in range(block.size))


def _seeds(left: list[str], right: list[str]) -> Iterator[Pair]:
    """Where the same few words run on both sides: by `left`, and backwards by `right`."""

    def runs(words: list[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
        return enumerate(zip(*(words[n:] for n in range(_SEED_WORDS)), strict=False))

    places = defaultdict(list)
    for j, run in runs(right):
        places[run].append(j)
    for i, run in runs(left):
        found = places.get(run, ())
        # Of a run that is said again and again, only the places equally far in are tried.
        middle = bisect_left(found, i * len(right) // len(left))
        first = max(0, min(middle - _PLACES_PER_SEED // 2, len(found) - _PLACES_PER_SEED))
        yield from ((i, j) for j in reversed(found[first : first + _PLACES_PER_SEED]))


def _longest_chain(seeds: list[Pair]) -> list[Pair]:
    """The most seeds that rise on both sides, by patience sorting."""
    tops: list[int] = []
    top_seeds: list[int] = []
    before: list[int] = []
    for number, (_, j) in enumerate(seeds):
        pile = bisect_left(tops, j)
        before.append(top_seeds[pile - 1] if pile else -1)
        if tops[pile : pile + 1] != [j]:
            tops[pile : pile + 1], top_seeds[pile : pile + 1] = [j], [number]
    chain = []
    number = top_seeds[-1] if seeds else -1
    while number >= 0:
        chain.append(seeds[number])
        number = before[number]
    return chain[::-1]


def _in_time(pairs: list[Pair], heard: Sequence[Token], typed: Sequence[Token]) -> list[Pair]:
    """The window follows the lag, since a caption file's clock may be offset or may drift."""
    lags = [typed[j].start - heard[i].start for i, j in pairs]
    return [
        pair
        for n, pair in enumerate(pairs)
        if abs(lags[n] - median(lags[max(0, n - _LAG_NEIGHBOURS) : n + _LAG_NEIGHBOURS + 1]))
        <= TIME_WINDOW
    ]
