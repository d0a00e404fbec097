"""What the course's training and benchmarks share: recognised lectures and unrelated terms."""

import pickle
import random
import re
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from jimakubox.align.tokens import words_of
from jimakubox.corpus.cache import REVISION, Recognised
from jimakubox.corpus.clips import load_set
from jimakubox.corpus.lecture import Lecture, build_lecture
from jimakubox.course.speller import speller_for
from jimakubox.course.terms import Origin, Term, extract_terms
from jimakubox.language import Language
from jimakubox.pipeline.recording import SimulatedClock, recognise
from jimakubox.recogniser.registry import DEFAULT_ENGINE, open_engine, prepare_engine
from jimakubox.speech import Heard

# Texts on other subjects than the corpus's speech, for training and then for testing.
OTHER_SUBJECTS = {
    "ja": ("wikipedia_prose", "wikipedia_annotated"),
    "en": ("disfl_qa", "earnings22_pairs"),
}


def heard_in(lecture: Recognised) -> list[Heard]:
    return [word for _, update in lecture.updates for word in update.words]


def said_in(language: Language, lecture: Recognised) -> str:
    return language.space.join(sentence.text for sentence in lecture.sentences)


def plain_words(language: Language, text: str) -> list[str]:
    return [word.plain for word in words_of(language, text) if word.reading]


def notes_lecture(folder: Path, *, expecting: bool = False) -> tuple[Recognised, list[Term]]:
    """One that `bench/make_notes_lecture.py` made, and the terms of its unspoken paragraphs.

    It is recognised as `transcribe` does without `--live`, and that is cached in its folder.
    """
    speller = speller_for([folder / "materials.txt"], "ja")
    expected = [term.text for term in speller.vocabulary.terms] if expecting else []
    build = partial(build_lecture, load_set(folder), shuffle=False)
    return recognised_expecting(build, expected, folder, live=False), speller.vocabulary.terms


def recognised_expecting(
    build: Callable[[], Lecture], expected: Sequence[str], cache: Path, *, live: bool
) -> Recognised:
    path = cache / f"recognised-{REVISION}-{zlib.crc32(' '.join(expected).encode())}.pickle"
    if not path.exists():
        lecture = build()
        prepare_engine(DEFAULT_ENGINE, "ja")
        engine, clock = open_engine(DEFAULT_ENGINE, "ja"), SimulatedClock(slowdown=0)
        engine.expect(expected)
        updates = [(clock.now, u) for u in recognise([lecture.samples], engine, clock, live=live)]
        path.write_bytes(pickle.dumps(Recognised(lecture.sentences, tuple(updates))))
    return pickle.loads(path.read_bytes())


def other_terms(corpus: Path, language: Language, *, testing: bool) -> list[Term]:
    folder = corpus / "text" / OTHER_SUBJECTS[language.code][testing]
    files = sorted(path for path in folder.rglob("*") if path.suffix in (".txt", ".json", ".jsonl"))
    text = "\n".join(path.read_text(encoding="utf-8") for path in files)
    # Only whole sentences, and not the annotations around them.
    sentences = re.findall(
        r"[^\n\"。]{15,}。" if language.code == "ja" else r"[A-Z][^\n\".?]{30,}[.?]", text
    )
    return extract_terms(language, "\n".join(dict.fromkeys(sentences))[:150_000])


def glossary_of(terms: Sequence[Term], count: int, seed: int = 0) -> list[Term]:
    chosen = random.Random(seed).sample(terms, min(count, len(terms)))
    return [Term(term.text, origin=Origin.GLOSSARY) for term in chosen]
