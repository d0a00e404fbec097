"""Putting a course's terms into the captions: a sure match is fixed, a doubtful one offered."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from jimakubox.align.sounds import Ear, get_ear
from jimakubox.align.spans import extent
from jimakubox.align.tokens import Token, tokens_of
from jimakubox.course.judge import DOUBTFUL, SURE, chance_of
from jimakubox.course.materials import load_material, terms_of
from jimakubox.course.terms import Origin, Term, combine
from jimakubox.course.topic import Topic
from jimakubox.course.vocabulary import Suspect, Vocabulary
from jimakubox.language.base import SENTENCE_MARKS
from jimakubox.phrases.heard import text_of
from jimakubox.speech import Heard, Label, Phrase, Rival
from jimakubox.triage.sorter import TRUSTED, TRUSTED_CUES

MOST_EXPECTED = 5_000


class Match(NamedTuple):
    chance: float
    suspect: Suspect


class Speller:
    """`respell` and `revise` are the captioner's hooks, and `inform` connects the engine."""

    def __init__(self, ear: Ear, terms: Iterable[Term]) -> None:
        self.topic = Topic()
        self.vocabulary = Vocabulary(ear, terms)
        self._expect: Callable[[Sequence[str]], object] = lambda _: None

    @property
    def expected(self) -> list[str]:
        """The terms for the engine to favour.

        A list from another subject would cost accuracy there, so it waits until the lecture
        has shown itself to be about those terms. What a person typed or corrected never waits.
        """
        terms = self.vocabulary.terms
        if not self.topic.established:
            terms = [term for term in terms if term.origin in (Origin.TYPED, Origin.LEARNED)]
        return [term.text for term in terms[:MOST_EXPECTED]]

    def inform(self, expect: Callable[[Sequence[str]], object]) -> None:
        """Call `expect` with the terms to favour: now, and whenever they change."""
        self._expect = expect
        expect(self.expected)

    def matches(self, words: Sequence[Heard]) -> list[Match]:
        """Those that are at least doubtful, likeliest first. They may overlap."""
        if not self.vocabulary.terms:
            return []
        return self._matches(words, tokens_of(self.vocabulary.ear, words))

    def _matches(self, words: Sequence[Heard], tokens: Sequence[Token]) -> list[Match]:
        suspects = self.vocabulary.suspects(text_of(words), tokens)
        trusted = [TRUSTED in word.cues for word in words for _ in word.text]
        found = (
            Match(chance_of(self.vocabulary, self.topic, suspect), suspect)
            for suspect in suspects
            if not all(trusted[suspect.start : suspect.end])
        )
        return sorted((m for m in found if m.chance >= DOUBTFUL), key=lambda m: -m.chance)

    def respell(self, words: tuple[Heard, ...], draft: tuple[Heard, ...]) -> tuple[Heard, ...]:
        """Fix sure matches before phrases are cut, since a misheard term is often cut in two."""
        if not words or not self.vocabulary.terms:
            return words
        length = sum(len(word.text) for word in words)
        # What ends with the last thing heard may be only the start of a longer word.
        settled = length if draft else length - 1
        heard = words + draft
        tokens = tokens_of(self.vocabulary.ear, heard)
        # The draft is most of the work, and can only rule out a match in the words before it.
        early = [token for token in tokens if extent([token])[1] <= settled]
        suspects = self.vocabulary.all_suspects(text_of(heard), early)
        if all(chance_of(self.vocabulary, self.topic, suspect) < SURE for suspect in suspects):
            return words
        return _fixed(words, [s for s in _sure(self._matches(heard, tokens)) if s.end <= settled])

    def mend(self, words: Sequence[Heard]) -> tuple[Heard, ...]:
        """Fix the sure matches in finished text."""
        mended = _fixed(tuple(words), _sure(self.matches(words)))
        self.topic.note(self.vocabulary, self.vocabulary.ear.language.words(text_of(mended)))
        return mended

    def revise(self, phrase: Phrase) -> Phrase:
        if phrase.is_gap or phrase.label is Label.INVALID or not self.vocabulary.terms:
            return phrase
        phrase = self._with_terms_kept(phrase)
        words = _words_of(phrase)
        matches = self.matches(words)
        if sure := _sure(matches):
            words = _fixed(words, sure)
            # What was heard stays one tap away.
            candidates = (phrase.text, *phrase.candidates)
            phrase = replace(phrase, text=text_of(words), words=words, candidates=candidates)
            matches = [match for match in self.matches(words) if match.chance < SURE]
        if matches:
            chance, suspect = matches[0]
            offer = phrase.text[: suspect.start] + suspect.spelling + phrase.text[suspect.end :]
            phrase = replace(
                phrase,
                label=Label.CHECK,
                risk=max(phrase.risk, chance),
                candidates=(offer, *phrase.candidates),
            )
        was_established = self.topic.established
        self.topic.note(self.vocabulary, self.vocabulary.ear.language.words(phrase.text))
        if self.topic.established != was_established:
            self._expect(self.expected)
        others = dict.fromkeys(c for c in phrase.candidates if c.strip() != phrase.text.strip())
        return replace(phrase, candidates=tuple(others))

    def _with_terms_kept(self, phrase: Phrase) -> Phrase:
        """The triage knows no terms, and may have "fixed" a rare one: porins to porous."""
        heard, fixed = text_of(phrase.words), phrase.text.casefold()
        if fixed.startswith(heard.casefold()):
            return phrase
        spelt = self.vocabulary.spelt_in(self.vocabulary.ear.language.words(heard))
        lost = {term for term, _ in spelt if term not in fixed}
        if not lost or lost.isdisjoint(map(str.casefold, self.expected)):
            return phrase
        marks = "".join(SENTENCE_MARKS)
        text = heard.rstrip(marks) + phrase.text[len(phrase.text.rstrip(marks)) :]
        candidates = (phrase.text, *phrase.candidates)
        return replace(phrase, text=text, label=Label.CHECK, candidates=candidates)


def speller_for(paths: Iterable[Path], lang: str) -> Speller:
    """A speller that knows the terms of these slides, handouts and glossaries."""
    ear = get_ear(lang)
    materials = map(load_material, paths)
    return Speller(ear, combine(t for m in materials for t in terms_of(ear.language, m)))


def _sure(matches: Sequence[Match]) -> list[Suspect]:
    """The sure matches that overlap no likelier one."""
    chosen: list[Suspect] = []
    for chance, suspect in matches:
        if chance >= SURE and all(s.end <= suspect.start or suspect.end <= s.start for s in chosen):
            chosen.append(suspect)
    return chosen


def _words_of(phrase: Phrase) -> tuple[Heard, ...]:
    """The engine's words where they still spell the phrase, which may have gained a full stop."""
    spelt = text_of(phrase.words)
    if spelt and phrase.text.lower().startswith(spelt.lower()):
        words, rest = [], phrase.text
        for word in phrase.words[:-1]:
            words.append(replace(word, text=rest[: len(word.text)]))
            rest = rest[len(word.text) :]
        return (*words, replace(phrase.words[-1], text=rest))
    confidence = min((word.confidence for word in phrase.words), default=1 - phrase.risk)
    return (Heard(phrase.text, phrase.start, phrase.end, confidence),)


def _fixed(words: tuple[Heard, ...], suspects: Sequence[Suspect]) -> tuple[Heard, ...]:
    for suspect in sorted(suspects, key=lambda suspect: -suspect.start):
        before, inside, after = [], [], []
        at = 0
        for word in words:
            start, end = max(0, suspect.start - at), max(0, suspect.end - at)
            at += len(word.text)
            before += _part(word, 0, start)
            inside += _part(word, start, end)
            after += _part(word, end, len(word.text))
        space = before.pop().text if before and before[-1].text.isspace() else ""
        heard = Rival(space + suspect.heard, 0.0)
        term = Heard(
            space + suspect.spelling, inside[0].start, inside[-1].end, 1.0, (heard,), TRUSTED_CUES
        )
        words = (*before, term, *after)
    return words


def _part(word: Heard, start: int, end: int) -> list[Heard]:
    text = word.text[start:end]
    if text == word.text or not text:
        return [word] if text else []
    pace = (word.end - word.start) / len(word.text)
    begins = word.start + int(start * pace)
    return [replace(word, text=text, start=begins, end=begins + int(len(text) * pace), rivals=())]
