"""What terms of another subject cost, on the corpus's real speech.

    python -m bench.course_harm CORPUS NOTES_LECTURE [--lang en] [--parts test dev train]

The lists are a 2,000-term glossary, NOTES_LECTURE's materials and a 50-term glossary. While a list
has not reached the engine, recognition is exactly that with no terms, so the cache is replayed.
A lecture in which it does is recognised again, live.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bench.course_data import (
    captioner_with,
    captions_of,
    glossary_of,
    notes_terms,
    other_terms,
    recognised_with,
    said_in,
    text_of,
)
from jimakubox.align.sounds import Ear, get_ear
from jimakubox.corpus.cache import Recognised, batches, recognised
from jimakubox.corpus.clips import load_clips
from jimakubox.corpus.lecture import build_lecture
from jimakubox.course.speller import Speller
from jimakubox.course.terms import Term
from jimakubox.evaluation.accuracy import error_rate, units
from jimakubox.language import LANGUAGES
from jimakubox.recogniser.registry import DEFAULT_ENGINE
from jimakubox.speech import Label, Phrase

LISTS = ["glossary", "materials", "short"]


def replayed(ear: Ear, lecture: Recognised, terms: Sequence[Term]) -> list[Phrase] | None:
    """The phrases that are not dropped, or None if the engine would have been given a term."""
    speller = Speller(ear, terms)
    captioner, phrases = captioner_with(speller), []
    for _, update in lecture.updates:
        if speller.expected:
            return None
        phrases += captioner.take(update)
    return [phrase for phrase in phrases + captioner.flush() if phrase.label is not Label.INVALID]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("notes", type=Path)
    parser.add_argument("--lang", choices=LANGUAGES, default="ja")
    parser.add_argument("--parts", nargs="+", choices=["test", "dev", "train"], default=["test"])
    parser.add_argument("--lists", nargs="+", choices=LISTS, default=LISTS)
    args = parser.parse_args()
    ear = get_ear(args.lang)
    others = other_terms(args.corpus, ear.language, testing=True)
    lists = {
        "none": [],
        "glossary": glossary_of(others, 2000),
        "materials": notes_terms(args.notes, args.lang),
        "short": glossary_of(others, 50),
    }
    totals = {name: Counter[str]() for name in ("none", *args.lists)}
    for part in args.parts:
        for seed, clips in enumerate(batches(load_clips(args.corpus, args.lang, part))):
            lecture = build_lecture(clips, seed)
            plain = recognised(lecture, DEFAULT_ENGINE, args.lang)
            said = said_in(ear.language, plain)
            length = len(units(said, args.lang))
            for name, total in totals.items():
                terms = lists[name]
                if (phrases := replayed(ear, plain, terms)) is None:
                    phrases = captions_of(ear, recognised_with(ear, lecture, terms), terms)
                    total["live"] += 1
                errors = round(length * error_rate(said, text_of(phrases), args.lang))
                total.update(errors=errors, length=length, lectures=1, phrases=len(phrases))
                total["checked"] += sum(phrase.label is Label.CHECK for phrase in phrases)
        print(f"{args.lang}, up to and with the {part} part", flush=True)
        for name, total in totals.items():
            print(
                f"  {name:9} {len(lists[name]):4} terms, reached the engine in {total['live']} of "
                f"{total['lectures']} lectures; errors {total['errors'] / total['length']:.2%} of "
                f"{total['length']}; sent to the editor {total['checked'] / total['phrases']:.1%}"
            )


if __name__ == "__main__":
    main()
