"""Runs of neighbouring words, and the ones that sound like a given word."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from jimakubox.align.sounds import Ear, Sound
from jimakubox.align.tokens import Token, ways_of

_MOST_WORDS = 8
_MOST_WAYS = 6
# In nats. Without it "Iraq" would replace "rock" and leave the "a" before it behind.
_PER_PHONEME_OF_LENGTH = 1.0
_SENTENCE_ENDS = frozenset("。？！?!")


class Span(NamedTuple):
    """`tokens[first:stop]`, and the ways that it might be said, likeliest first."""

    first: int
    stop: int
    sounds: tuple[Sound, ...]


class Likeness(NamedTuple):
    first: int
    stop: int
    # Nats for each phoneme of the word sought; 0 for the same sound.
    distance: float


def spans_of(ear: Ear, tokens: Sequence[Token], most_phonemes: int) -> Iterator[Span]:
    ways = [ways_of(ear, token) for token in tokens]
    ends_sentence = [not _SENTENCE_ENDS.isdisjoint(token.tail) for token in tokens]
    for first in range(len(tokens)):
        sounds: tuple[Sound, ...] = ("",)
        for last in range(first, min(first + _MOST_WORDS, len(tokens))):
            if len(sounds) == len(ways[last]) == 1:
                sounds = (sounds[0] + ways[last][0],)
            else:
                joined = map("".join, product(sounds, ways[last]))
                sounds = tuple(dict.fromkeys(islice(joined, _MOST_WAYS)))
            if min(map(len, sounds)) > most_phonemes:
                break
            yield Span(first, last + 1, sounds)
            if ends_sentence[last]:
                break


def sounding_like(
    ear: Ear, wanted: Sequence[Sound], tokens: Sequence[Token], most_edits: float
) -> list[Likeness]:
    """Spans that differ in at most this share of the phonemes, the closest first."""
    found = []
    longest = round(max(map(len, wanted), default=0) * (1 + most_edits))
    for first, stop, sounds in spans_of(ear, tokens, longest):
        distances = [
            (ear.distance(said, heard) + _PER_PHONEME_OF_LENGTH * abs(len(said) - len(heard)))
            / len(said)
            for said, heard in product(wanted, sounds)
            if Levenshtein.distance(said, heard) <= most_edits * len(said)
        ]
        if distances:
            found.append(Likeness(first, stop, min(distances)))
    return sorted(found, key=lambda likeness: likeness.distance)


def extent(tokens: Sequence[Token]) -> tuple[int, int]:
    """Where these words lie in their text, without the spaces and marks around them."""
    first, last = tokens[0].word, tokens[-1].word
    lead = next((n for n, letter in enumerate(first.text) if letter.isalnum()), 0)
    return first.start + lead, last.start + len(last.text.rstrip())
