"""Picking the terms out of a text: its compound nouns and its uncommon words."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from jimakubox.align.tokens import words_of
from jimakubox.course.glossary import MAX_TERM_CHARACTERS
from jimakubox.language import Language, Role, Word

# On the Zipf scale. A recogniser needs no help with anything commoner.
COMMON = 4.6
_MOST_WORDS = 5
_FRAGMENT = 3
_JOINERS = ("・", "=", "-")


class Origin(StrEnum):
    """From the least deliberate to the most."""

    MATERIAL = "material"
    TRANSCRIPT = "transcript"
    GLOSSARY = "glossary"
    TYPED = "typed"
    LEARNED = "learned"


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    # As a person gave it. Empty when the dictionary's is to be used.
    reading: str = ""
    # How often the course's texts use it.
    count: int = 1
    origin: Origin = Origin.MATERIAL
    # What the recogniser wrote when an editor had to correct it to this.
    heard_as: tuple[str, ...] = ()


def combine(terms: Iterable[Term]) -> list[Term]:
    """One term for each spelling, the weightiest first."""
    rank = {origin: number for number, origin in enumerate(Origin)}
    by_text: dict[str, Term] = {}
    for term in sorted(terms, key=lambda term: rank[term.origin]):
        old = by_text.get(term.text, Term(term.text, count=0))
        by_text[term.text] = Term(
            term.text,
            term.reading or old.reading,
            old.count + term.count,
            term.origin,
            tuple(dict.fromkeys(old.heard_as + term.heard_as)),
        )
    return sorted(by_text.values(), key=lambda t: (-rank[t.origin], -t.count * len(t.text), t.text))


def extract_terms(language: Language, text: str, origin: Origin = Origin.MATERIAL) -> list[Term]:
    lines = {line.strip(" -*#•・") for line in text.splitlines()}
    counts: Counter[str] = Counter()
    standing_alone: set[str] = set()
    # The different words next to each compound. One that is always inside another has just one.
    neighbours: dict[str, tuple[set[str], set[str]]] = {}
    for run in runs_of(language, text):
        for first, stop in _parts(run):
            part = run[first:stop]
            spelling = spelling_of(part)
            if len(part) == 1 and not is_uncommon(language, part[0]):
                continue
            counts[spelling] += 1
            if spelling in lines or _stands_alone(language, part, run):
                standing_alone.add(spelling)
            else:
                left, right = neighbours.setdefault(spelling, (set(), set()))
                left.add(run[first - 1].plain if first else str(run[0].start))
                right.add(run[stop].plain if stop < len(run) else str(run[0].start))
    standing_alone |= {part for part, sides in neighbours.items() if min(map(len, sides)) > 1}
    kept = Counter({s: n for s, n in counts.items() if s in standing_alone and len(s) > 1})
    # A capital that only some uses have belongs to the sentence or the heading, not to the term.
    for spelling in list(kept):
        if spelling != (lower := spelling.lower()) and lower in kept:
            kept[lower] += kept.pop(spelling)
    return [Term(s, "", n, origin) for s, n in kept.items() if len(s) <= MAX_TERM_CHARACTERS]


def runs_of(language: Language, text: str) -> Iterator[list[Word]]:
    """The longest runs of words that could make one term."""
    run: list[Word] = []
    joiner = ""
    for word in words_of(language, text):
        gap = word.text[: len(word.text) - len(word.text.lstrip())]
        if run and not joiner and word.text in _JOINERS:
            joiner = word.text
            continue
        belongs = _could_be_term(language, word)
        # A list such as 温度・圧力 is several terms; a name such as ルンゲ・クッタ is one.
        parted = gap not in ("", language.space) or (
            joiner and (gap or not all(_is_foreign(w) for w in (run[-1], word)))
        )
        if run and (parted or not belongs):
            yield run
            run = []
        if belongs:
            run.append(
                word._replace(text=joiner + word.text, start=word.start - 1)
                if run and joiner
                else word
            )
        joiner = ""
    if run:
        yield run


def spelling_of(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words).strip().lstrip("".join(_JOINERS))


def is_uncommon(language: Language, word: Word) -> bool:
    return language.frequency(word) < COMMON or word.text.strip()[1:].isupper()


def _could_be_term(language: Language, word: Word) -> bool:
    if not word.is_nominal or word.negates or word.lemma in language.stop_words:
        return False
    # Latin letters amid Japanese are mostly code or a gloss. Only a name like OpenMP is said so.
    borrowed = not language.space and word.plain.isascii()
    return not borrowed or sum(map(str.isupper, word.text)) > 1


def _is_foreign(word: Word) -> bool:
    return word.text.strip() == word.reading


def _stands_alone(language: Language, part: Sequence[Word], run: Sequence[Word]) -> bool:
    if len(part) == len(run):
        return len(part) == 1 or _is_one_name(part)
    if all(map(_is_foreign, part)) and not language.space:
        return True
    # 方程 is in the dictionary, but nobody has used it without 式.
    return len(part) == 1 and bool(language.frequency(part[0]) or language.space)


def _is_one_name(words: Sequence[Word]) -> bool:
    """Written solid, as a Japanese compound is, or with a capital on every word."""
    return all(not word.text[0].isspace() for word in words[1:]) or all(
        word.text.strip()[0].isupper() for word in words
    )


def _parts(run: Sequence[Word]) -> Iterator[tuple[int, int]]:
    cuts = [n for n in range(len(run) + 1) if n in (0, len(run)) or _may_part(run[n - 1], run[n])]
    for number, first in enumerate(cuts[:-1]):
        if run[first].role is not Role.SUFFIX:
            for stop in cuts[number + 1 : number + 1 + _MOST_WORDS]:
                if run[stop - 1].role is not Role.PREFIX:
                    yield first, stop


def _may_part(left: Word, right: Word) -> bool:
    """The dictionary breaks a loanword that it lacks into short ones: エル and ミート."""
    solid = not right.text[0].isspace() and _is_foreign(left) and _is_foreign(right)
    return not solid or min(len(left.plain), len(right.plain)) > _FRAGMENT
