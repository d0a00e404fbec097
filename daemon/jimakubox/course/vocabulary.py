"""A course's terms by sound: which words of the recogniser's might have been one of them."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import groupby
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein, Prefix

from jimakubox.align.sounds import Ear, Sound
from jimakubox.align.spans import extent, spans_of
from jimakubox.align.tokens import Token
from jimakubox.course.terms import Term
from jimakubox.language import Word

MOST_TERMS = 20_000
_FEWEST_PHONEMES = 3
_MOST_PHONEMES = 60
_MOST_EDITS = 0.36
_NEAREST = 4
# An IME's reading that is this much shorter than the dictionary's is a typing shortcut.
_SHORTCUT = 0.55
_LONGEST_ENDING = 3
_LONGEST_TERM_WORDS = 4


class Suspect(NamedTuple):
    """`text[start:end]`, which is `words`, might have been `term`, to be written as `spelling`."""

    term: Term
    spelling: str
    start: int
    end: int
    heard: str
    words: Sequence[Token]
    said: Sound
    # In nats.
    distance: float
    # The words as they stand are a term too, or overlap one.
    heard_is_term: bool


class Vocabulary:
    def __init__(self, ear: Ear, terms: Iterable[Term]) -> None:
        self.ear = ear
        self.terms = list(terms)[:MOST_TERMS]
        self.uses = sum(term.count for term in self.terms)
        self.spellings = {term.text.casefold() for term in self.terms}
        self._by_sound: dict[Sound, list[tuple[Term, str]]] = defaultdict(list)
        self._by_mishearing: dict[str, list[Term]] = defaultdict(list)
        for term in self.terms:
            for sound, spelling in _sounds_of(ear, term.text, term.reading, term.heard_as):
                if _FEWEST_PHONEMES <= len(sound) <= _MOST_PHONEMES:
                    self._by_sound[sound].append((term, spelling))
            for heard in term.heard_as:
                self._by_mishearing[heard.casefold()].append(term)
        self._longest = round(max(map(len, self._by_sound), default=0) * (1 + _MOST_EDITS))
        within_reach: dict[int, list[Sound]] = defaultdict(list)
        for length, group in groupby(sorted(self._by_sound, key=len), key=len):
            sounds, reach = list(group), int(_MOST_EDITS * length)
            for other in range(max(_FEWEST_PHONEMES, length - reach), length + reach + 1):
                if abs(other - length) <= int(_MOST_EDITS * other):
                    within_reach[other] += sounds
        # The same unreleased words come by on every pass of the recogniser. The cache must not
        # refer to `self`, or each vocabulary that a correction replaces would stay in memory.
        self._near = lru_cache(2048)(partial(_near, ear, within_reach))

    def spelt_in(self, words: Sequence[Word]) -> Iterator[tuple[str, range]]:
        """The terms that these words have as they stand, in small letters, and which words."""
        for first in range(len(words)):
            for stop in range(first + 1, min(first + _LONGEST_TERM_WORDS, len(words)) + 1):
                spelling = "".join(word.text for word in words[first:stop]).strip().casefold()
                if spelling in self.spellings:
                    yield spelling, range(first, stop)

    def suspects(self, text: str, tokens: Sequence[Token]) -> list[Suspect]:
        """Of the overlapping spans that sound like one term, only the closest is kept.

        Otherwise a term could swallow the particle after it.
        """
        kept: dict[str, list[Suspect]] = defaultdict(list)
        for new in sorted(
            self.all_suspects(text, tokens), key=lambda s: (s.distance, -len(s.heard))
        ):
            if all(old.end <= new.start or new.end <= old.start for old in kept[new.spelling]):
                kept[new.spelling].append(new)
        return [suspect for own in kept.values() for suspect in own]

    def all_suspects(self, text: str, tokens: Sequence[Token]) -> Iterator[Suspect]:
        extents = [extent([token]) for token in tokens]
        spans = [
            (span, extents[span.first][0], extents[span.stop - 1][1])
            for span in spans_of(self.ear, tokens, self._longest)
        ]
        right = [(a, b) for _, a, b in spans if text[a:b].casefold() in self.spellings]
        for (first, stop, sounds), start, end in spans:
            heard, words = text[start:end], tokens[first:stop]
            nearest: dict[str, tuple[float, Sound, Term]] = {}
            for sound in sounds:
                for said, distance in self._near(sound):
                    for term, spelling in self._by_sound[said]:
                        if distance < nearest.get(spelling, (math.inf,))[0]:
                            nearest[spelling] = (distance, said, term)
            for term in self._by_mishearing.get(heard.casefold(), ()):
                nearest[term.text] = (0.0, sounds[0], term)
            for spelling, (distance, said, term) in nearest.items():
                # Both, or a term that is right would be a near miss of its own plural.
                forms = (spelling, term.text)
                if any(_is_a_form_of(form, heard, words) for form in forms) or any(
                    a <= start and end <= b and text[a:b] in forms for a, b in right
                ):
                    continue
                # A shorter term may lie inside: 調和振動し has 調和 right, and is still wrong.
                clashes = any(a < end and start < b and text[a:b] not in spelling for a, b in right)
                yield Suspect(term, spelling, start, end, heard, words, said, distance, clashes)


def _near(
    ear: Ear, within_reach: Mapping[int, list[Sound]], sound: Sound
) -> tuple[tuple[Sound, float], ...]:
    """`within_reach` has the terms' sounds that a sound of each length could be taken for."""
    found = process.extract(
        sound,
        within_reach.get(len(sound), ()),
        scorer=Levenshtein.distance,
        score_cutoff=int(_MOST_EDITS * len(sound)),
        limit=_NEAREST,
    )
    return tuple([(said, ear.distance(said, sound)) for said, _, _ in found])


# Each correction builds the vocabulary anew, from nearly the same terms.
@lru_cache(2 * MOST_TERMS)
def _sounds_of(
    ear: Ear, text: str, reading: str, heard_as: tuple[str, ...]
) -> tuple[tuple[Sound, str], ...]:
    """Each sound that may stand for a term, with the spelling to put in for it."""
    usual = ear.ways_to_say(text)[:2]
    given = ear.ways_to_say(reading)[:1] if reading else ()
    if given and (not usual or len(given[0]) >= _SHORTCUT * len(usual[0]) or text.isascii()):
        usual = given
    mistaken = [sound for heard in heard_as for sound in ear.ways_to_say(heard)[:1]]
    sounds = [(sound, text) for sound in (*usual, *mistaken)]
    # A glossary lists "eigenvalue", and the lecturer says "eigenvalues".
    if ear.language.space and text[-1] in "abcdefgklmnoprtuw" and not reading:
        sounds += [(sound, text + "s") for sound in ear.ways_to_say(text + "s")]
    return tuple(dict.fromkeys(sounds))


def _is_a_form_of(spelling: str, heard: str, words: Sequence[Token]) -> bool:
    """Whether what was heard is the term already: with more words, fewer words or an ending."""
    spelling, heard = spelling.casefold(), heard.casefold()
    if spelling in heard or (heard in spelling and all(token.word.is_known for token in words)):
        return True
    stem = Prefix.similarity(spelling, heard)
    endings = spelling[stem:] + heard[stem:]
    short = max(len(spelling), len(heard)) - stem <= _LONGEST_ENDING < stem
    real = words[-1].word.is_known or heard.endswith(("ed", "ing", "ly"))
    return short and endings.isascii() and endings.isalpha() and real
