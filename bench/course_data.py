"""What the course's training and benchmarks share: recognised lectures and unrelated terms."""

import hashlib
import inspect
import pickle
import random
import re
from collections.abc import Sequence
from pathlib import Path

from jimakubox.align.sounds import Ear
from jimakubox.align.tokens import words_of
from jimakubox.corpus.cache import REVISION, Recognised
from jimakubox.corpus.clips import load_set
from jimakubox.corpus.lecture import Lecture, build_lecture
from jimakubox.course import topic
from jimakubox.course.speller import Speller, speller_for
from jimakubox.course.terms import Origin, Term, extract_terms
from jimakubox.language import Language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.pipeline.recording import SimulatedClock, caption, recognise
from jimakubox.recogniser.registry import DEFAULT_ENGINE, open_engine, prepare_engine
from jimakubox.recogniser.whisper import terms as term_model
from jimakubox.speech import Heard, Label, Phrase
from jimakubox_models.home import models_dir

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


def notes_lecture(folder: Path) -> Lecture:
    """One that `bench/make_notes_lecture.py` made."""
    return build_lecture(load_set(folder), shuffle=False)


def notes_terms(folder: Path, lang: str) -> list[Term]:
    """Those of the paragraphs that it does not speak."""
    return speller_for([folder / "materials.txt"], lang).vocabulary.terms


def captioner_with(speller: Speller) -> Captioner:
    language = speller.vocabulary.ear.language
    return Captioner(language, DEFAULT_ENGINE, respell=speller.respell, revise=speller.revise)


def captions_of(ear: Ear, lecture: Recognised, terms: Sequence[Term]) -> list[Phrase]:
    """The phrases that are not dropped, with the terms matched by sound."""
    updates = (update for _, update in lecture.updates)
    phrases = caption(updates, captioner_with(Speller(ear, terms)), SimulatedClock())
    return [phrase for _, phrase in phrases if phrase.label is not Label.INVALID]


def text_of(phrases: Sequence[Phrase]) -> str:
    return "".join(phrase.text for phrase in phrases)


def recognised_with(ear: Ear, lecture: Lecture, terms: Sequence[Term]) -> Recognised:
    """Live, with the engine given the terms when and as the box would give them. Cached."""
    digest = hashlib.sha256(repr((REVISION, lecture.sentences, terms)).encode())
    for module in (term_model, topic) if terms else ():
        digest.update(inspect.getsource(module).encode())
    path = models_dir() / "recognised" / f"{digest.hexdigest()[:24]}.pickle"
    if not path.exists():
        prepare_engine(DEFAULT_ENGINE, ear.language.code)
        engine, speller = open_engine(DEFAULT_ENGINE, ear.language.code), Speller(ear, terms)
        speller.inform(engine.expect)
        captioner, clock, updates = captioner_with(speller), SimulatedClock(slowdown=0), []
        for update in recognise([lecture.samples], engine, clock, live=True):
            captioner.take(update)
            updates.append((clock.now, update))
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(pickle.dumps(Recognised(lecture.sentences, tuple(updates))))
    found: Recognised = pickle.loads(path.read_bytes())
    return found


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
