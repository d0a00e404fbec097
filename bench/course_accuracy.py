"""Errors on a course's terms: with its materials, and in a second lecture after one correction.

    python -m bench.course_accuracy NOTES_LECTURE [--lang en] [--second NOTES_LECTURE]

The lectures are synthetic speech, from `bench/make_notes_lecture.py`, and the editor is simulated.
"""

import argparse
import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bench.course_data import (
    captions_of,
    notes_lecture,
    notes_terms,
    recognised_with,
    said_in,
    text_of,
)
from jimakubox.align.landing import find_landings
from jimakubox.align.sounds import Ear, get_ear
from jimakubox.corpus.cache import Recognised
from jimakubox.corpus.lecture import Lecture, Sentence
from jimakubox.course.lessons import Lesson, lessons_from
from jimakubox.course.routes import RECENT_PHRASES
from jimakubox.course.terms import Term, combine, extract_terms
from jimakubox.evaluation.accuracy import error_rate
from jimakubox.language import LANGUAGES
from jimakubox.speech import Heard, Label, Phrase, to_samples

# A term, in small letters, and how often the sentence has it.
Use = tuple[Sentence, str, int]


def during(phrases: Sequence[Phrase], sentence: Sentence) -> list[Phrase]:
    margin = to_samples(0.2)
    return [
        p
        for p in phrases
        if sentence.start - margin < (p.start + p.end) / 2 < sentence.end + margin
    ]


def pattern_of(term: str) -> re.Pattern[str]:
    """In any case, and in English as whole words: "plastids" is not "plastid"."""
    return re.compile(f"(?<![a-z]){re.escape(term)}(?![a-z])", re.IGNORECASE)


def uses_of(text: str, terms: Sequence[str]) -> Counter[str]:
    """Longest first, so that 固有 is not counted again inside 固有値."""
    uses = Counter[str]()
    for term in sorted(terms, key=len, reverse=True):
        if term in text:
            text, count = pattern_of(term).subn("|", text)
            uses[term] += count
    return +uses


def score(phrases: Sequence[Phrase], sentence: Sentence, term: str, uses: int) -> tuple[int, int]:
    """How many of a term's uses are right, and how many are right or the first candidate."""
    near, find = during(phrases, sentence), pattern_of(term).findall
    right = len(find(text_of(near)))
    offered = sum(
        len(find(text_of(near[:n]) + p.candidates[0] + text_of(near[n + 1 :]))) > right
        for n, p in enumerate(near)
        if p.candidates and p.label is Label.CHECK
    )
    return min(uses, right), min(uses, right + offered)


def uses_in(lecture: Recognised, terms: Sequence[Term]) -> list[Use]:
    spellings = [term.text.casefold() for term in terms]
    return [
        (sentence, *use)
        for sentence in lecture.sentences
        for use in uses_of(sentence.text.casefold(), spellings).items()
    ]


def own_uses(ear: Ear, lecture: Recognised) -> list[Use]:
    """Of the terms in what was really said."""
    return uses_in(lecture, extract_terms(ear.language, said_in(ear.language, lecture)))


def report(name: str, phrases: Sequence[Phrase], uses: Sequence[Use], more: str = "") -> None:
    total = sum(count for _, _, count in uses)
    right, offered = map(sum, zip(*(score(phrases, *use) for use in uses), strict=True))
    print(
        f"  {name:28} of {total}, wrong {total - right} ({right / total:.0%} right), "
        f"not the first candidate either {total - offered} ({offered / total:.0%} are){more}"
    )


def measure_terms(ear: Ear, lecture: Lecture, plain: Recognised, terms: list[Term]) -> None:
    expecting, uses = recognised_with(ear, lecture, terms), uses_in(plain, terms)
    print(f"{len(terms)} terms in the materials")
    for name, phrases in {
        "no materials": captions_of(ear, plain, []),
        "matched by sound": captions_of(ear, plain, terms),
        "in the engine": captions_of(ear, expecting, []),
        "both": captions_of(ear, expecting, terms),
    }.items():
        rate = error_rate(said_in(ear.language, plain), text_of(phrases), ear.language.code)
        report(name, phrases, uses, f"; errors {rate:.2%}")


def measure_learning(ear: Ear, first: Recognised, second: Lecture) -> None:
    """With no materials. Only each term's first error is corrected, in the first lecture."""
    shown = captions_of(ear, first, [])
    corrected: dict[str, list[Lesson]] = {}
    for sentence, term, count in own_uses(ear, first):
        if term not in corrected and score(shown, sentence, term, count)[0] < count:
            lessons = lessons_from(ear, text_of(during(shown, sentence)), sentence.text)
            corrected[term] = [
                each
                for each in lessons
                if each.term.casefold() in term or term in each.term.casefold()
            ]
    learned = combine(lesson.as_term() for lessons in corrected.values() for lesson in lessons)
    print(f"{len(corrected)} terms corrected once; their uses in the second lecture")
    for name, terms in {"after": learned, "with nothing learned": []}.items():
        lecture = recognised_with(ear, second, terms)
        phrases = captions_of(ear, lecture, terms)
        uses = [use for use in own_uses(ear, lecture) if use[1] in corrected]
        report(name, phrases, uses)
        report("  first sentence with each", phrases, [*{u[1]: u for u in uses[::-1]}.values()])


def measure_landing(ear: Ear, lecture: Recognised) -> None:
    """Each misheard term is typed two seconds after its sentence has ended."""
    phrases, outcomes = captions_of(ear, lecture, []), Counter[str]()
    for sentence, term, count in own_uses(ear, lecture):
        if score(phrases, sentence, term, count)[0] == count:
            continue
        recent = [p for p in phrases if p.end < sentence.end + to_samples(2)][-RECENT_PHRASES:]
        shown = [Heard(p.text, p.start, p.end, 1 - p.risk) for p in recent]
        landings = find_landings(ear, term, shown)
        here = [bool(during(recent[at.first : at.stop], sentence)) for at in landings]
        if here[:1] == [True]:
            outcomes["on Enter" if landings[0].close else "offered first"] += 1
        else:
            outcomes["offered later" if any(here) else "elsewhere" if here else "nowhere"] += 1
    print(f"Typing a term anywhere, whether it lands in its sentence: {dict(outcomes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notes", type=Path)
    parser.add_argument("--lang", choices=LANGUAGES, default="ja")
    parser.add_argument("--second", type=Path)
    args = parser.parse_args()
    ear, lecture = get_ear(args.lang), notes_lecture(args.notes)
    plain = recognised_with(ear, lecture, [])
    measure_terms(ear, lecture, plain, notes_terms(args.notes, args.lang))
    measure_landing(ear, plain)
    if args.second:
        measure_learning(ear, plain, notes_lecture(args.second))


if __name__ == "__main__":
    main()
