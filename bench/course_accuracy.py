"""Measure alignment, course terms, unrelated glossaries and learning from one correction.

    python -m bench.course_accuracy CORPUS NOTES_LECTURE

Captions and the editor are simulated. NOTES_LECTURE is synthetic speech, from
`bench/make_notes_lecture.py`; the rest is the corpus's real speech. Recognition is cached.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from bench.course_data import (
    glossary_of,
    heard_in,
    notes_lecture,
    other_terms,
    plain_words,
    recognised_expecting,
    said_in,
)
from bench.simulated_captions import simulate_captions
from jimakubox.align.blocks import Block, blocks_by_sound
from jimakubox.align.landing import find_landings
from jimakubox.align.merge import merge
from jimakubox.align.sounds import Ear, get_ear
from jimakubox.align.tokens import Token
from jimakubox.align.transcript import phrases_of, spread_terms
from jimakubox.corpus.cache import Recognised, recognise_part
from jimakubox.corpus.clips import load_clips
from jimakubox.corpus.lecture import Sentence, build_lecture
from jimakubox.course.lessons import lessons_from
from jimakubox.course.routes import RECENT_PHRASES
from jimakubox.course.speller import Speller
from jimakubox.course.terms import Origin, Term, combine, extract_terms
from jimakubox.evaluation.accuracy import error_rate
from jimakubox.language import LANGUAGES
from jimakubox.pipeline.captioner import Captioner
from jimakubox.recogniser.registry import DEFAULT_ENGINE
from jimakubox.speech import Heard, Label, Phrase, to_samples, to_seconds

SEEDS = range(100, 105)


def blocks_by_word(
    _ear: Ear, heard: Sequence[Token], typed: Sequence[Token], _dropped: float
) -> list[Block]:
    """The study's first step alone: edit distance over words."""
    blocks = []
    spellings = ([token.word.plain for token in side] for side in (heard, typed))
    for _tag, i, next_i, j, next_j in Levenshtein.opcodes(*spellings):
        ours, theirs = heard[i:next_i], typed[j:next_j]
        count = max(len(ours), len(theirs))
        blocks += [Block(ours[n : n + 1], theirs[n : n + 1]) for n in range(count)]
    return blocks


def measure_alignment(ear: Ear, lectures: Sequence[Recognised]) -> None:
    errors, missed, total = Counter[str](), Counter[str](), 0
    space = ear.language.space
    for lecture in lectures:
        said, heard = plain_words(ear.language, said_in(ear.language, lecture)), heard_in(lecture)
        for seed in SEEDS:
            cues, end = simulate_captions(ear, lecture.sentences, seed), lecture.sentences[-1].end
            texts = {
                "captions": [space + cue.text for cue in cues],
                "recogniser": [word.text for word in heard],
                "by word": [w.text for w in merge(ear, heard, cues, end, blocks_by_word).words],
                "by sound": [w.text for w in merge(ear, heard, cues, end, blocks_by_sound).words],
            }
            words = spread_terms(ear, merge(ear, heard, cues, end).words, cues)
            phrases = phrases_of(Captioner(ear.language, DEFAULT_ENGINE, keep_all=True), words)
            texts["as printed"] = [p.text for p in phrases if p.label is not Label.INVALID]
            total += len(said)
            for name, parts in texts.items():
                edits = Levenshtein.editops(said, plain_words(ear.language, "".join(parts)))
                errors[name] += len(edits)
                missed[name] += sum(edit.tag != "insert" for edit in edits)
    print(f"Alignment, {ear.language.code}, {total // len(SEEDS)} words")
    for name in errors:
        fewer = [1 - count[name] / count["recogniser"] for count in (errors, missed)]
        print(
            f"  {name:10} word errors {errors[name] / total:5.1%} ({fewer[0]:4.0%} fewer)"
            f"  missed words {missed[name] / total:5.1%} ({fewer[1]:4.0%} fewer)"
        )


def captions_of(ear: Ear, lecture: Recognised, terms: Sequence[Term]) -> list[Phrase]:
    speller = Speller(ear, terms)
    hooks = {"respell": speller.respell, "revise": speller.revise}
    captioner = Captioner(ear.language, DEFAULT_ENGINE, **hooks)
    phrases = [phrase for _, update in lecture.updates for phrase in captioner.take(update)]
    return [phrase for phrase in phrases + captioner.flush() if phrase.label is not Label.INVALID]


def given_to_engine(ear: Ear, lecture: Recognised, terms: Sequence[Term]) -> str:
    """Until then, the recognition is exactly that with no terms."""
    speller = Speller(ear, terms)
    captioner = Captioner(
        ear.language, DEFAULT_ENGINE, respell=speller.respell, revise=speller.revise
    )
    for _, update in lecture.updates:
        if (phrases := captioner.take(update)) and speller.expected:
            return f"after {to_seconds(phrases[-1].end):.0f} s"
    return "never"


def text_of(phrases: Sequence[Phrase]) -> str:
    return "".join(phrase.text for phrase in phrases)


def measure_harm(
    ear: Ear, lectures: Sequence[Recognised], glossaries: dict[str, list[Term]]
) -> None:
    code = ear.language.code
    said = ear.language.space.join(said_in(ear.language, lecture) for lecture in lectures)
    print(f"Unrelated terms, {code}, {len(said)} characters")
    for name, terms in {"none": [], **glossaries}.items():
        phrases = [phrase for lecture in lectures for phrase in captions_of(ear, lecture, terms)]
        checked = sum(phrase.label is Label.CHECK for phrase in phrases) / len(phrases)
        rate = error_rate(said, text_of(phrases), code)
        print(
            f"  {name:10} {len(terms):5} terms  errors {rate:.2%}  sent to the editor {checked:.1%}"
        )


def during(phrases: Sequence[Phrase], sentence: Sentence) -> list[Phrase]:
    margin = to_samples(0.2)
    return [
        p
        for p in phrases
        if sentence.start - margin < (p.start + p.end) / 2 < sentence.end + margin
    ]


def uses_of(text: str, terms: Sequence[str]) -> Counter[str]:
    """Longest first, so that 固有 is not counted again inside 固有値."""
    uses = Counter[str]()
    for term in sorted(terms, key=len, reverse=True):
        if term in text:
            uses[term], text = text.count(term), text.replace(term, "|")
    return uses


def score(phrases: Sequence[Phrase], sentence: Sentence, term: str, uses: int) -> tuple[int, int]:
    """How many of a term's uses are right, and how many are right or the first candidate."""
    near = during(phrases, sentence)
    right = text_of(near).count(term)
    offered = sum(
        (text_of(near[:n]) + p.candidates[0] + text_of(near[n + 1 :])).count(term) > right
        for n, p in enumerate(near)
        if p.candidates and p.label is Label.CHECK
    )
    return min(uses, right), min(uses, right + offered)


def measure_terms(
    ear: Ear, lecture: Recognised, runs: dict[str, list[Phrase]], terms: list[Term]
) -> None:
    spellings = [term.text for term in terms]
    uses = [(s, *use) for s in lecture.sentences for use in uses_of(s.text, spellings).items()]
    total = sum(count for _, _, count in uses)
    print(f"Course terms: {len(terms)} in the materials, said {total} times")
    for name, phrases in runs.items():
        right, offered = map(sum, zip(*(score(phrases, *use) for use in uses), strict=True))
        rate = error_rate(said_in(ear.language, lecture), text_of(phrases), "ja")
        wrong = f"wrong {total - right}, and not the first candidate {total - offered}"
        print(f"  {name:18} {wrong}; CER {rate:.2%}")


def measure_learning(ear: Ear, lecture: Recognised) -> None:
    """With no materials. Each term's first error is corrected, and its later uses are scored."""
    plain = captions_of(ear, lecture, [])
    spellings = [term.text for term in extract_terms(ear.language, said_in(ear.language, lecture))]
    learned: dict[str, list[Term]] = {}
    later = []
    for sentence in lecture.sentences:
        lessons = lessons_from(ear, text_of(during(plain, sentence)), sentence.text)
        for term, uses in uses_of(sentence.text, spellings).items():
            if term in learned:
                later.append((sentence, term, uses))
            elif score(plain, sentence, term, uses)[0] < uses:
                learned[term] = [
                    Term(each.term, "", 1, Origin.LEARNED, (each.heard,) if each.heard else ())
                    for each in lessons
                    if each.term in term or term in each.term
                ]
    taught = captions_of(
        ear, lecture, combine(term for terms in learned.values() for term in terms)
    )
    total = sum(uses for _, _, uses in later)
    print(f"Learning: {len(learned)} terms corrected once, and said {total} times more")
    for name, phrases in {"before": plain, "after": taught}.items():
        right, offered = map(sum, zip(*(score(phrases, *use) for use in later), strict=True))
        print(
            f"  {name:6} right {right / total:.0%}, right or first candidate {offered / total:.0%}"
        )


def measure_landing(ear: Ear, lecture: Recognised) -> None:
    """Each misheard term is typed two seconds after its sentence has ended."""
    phrases, outcomes = captions_of(ear, lecture, []), Counter[str]()
    spellings = [term.text for term in extract_terms(ear.language, said_in(ear.language, lecture))]
    for sentence in lecture.sentences:
        recent = [p for p in phrases if p.end < sentence.end + to_samples(2)][-RECENT_PHRASES:]
        shown = [Heard(p.text, p.start, p.end, 1 - p.risk) for p in recent]
        for term, uses in uses_of(sentence.text, spellings).items():
            if score(phrases, sentence, term, uses)[0] < uses:
                landings = find_landings(ear, term, shown)
                here = [bool(during(recent[at.first : at.stop], sentence)) for at in landings]
                outcome = (
                    "offered later"
                    if here[:1] != [True]
                    else "on Enter"
                    if landings[0].close
                    else "offered first"
                )
                outcomes[outcome if any(here) else "elsewhere" if here else "nowhere"] += 1
    print(f"Typing a term anywhere, whether it lands in its sentence: {dict(outcomes)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("notes", type=Path)
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--only", choices=["align", "unrelated", "gate", "decoder", "terms"])
    args = parser.parse_args()
    notes, terms = notes_lecture(args.notes)
    for ear in map(get_ear, LANGUAGES):
        code = ear.language.code
        if args.only in ("decoder", "terms"):
            break
        lectures = list(recognise_part(args.corpus, code, args.part, DEFAULT_ENGINE))
        if args.only in (None, "align"):
            measure_alignment(ear, lectures)
        if args.only in (None, "unrelated", "gate"):
            others = other_terms(args.corpus, ear.language, testing=args.part == "test")
            materials = {"materials": terms if code == "ja" else combine(others)}
            unrelated = {"glossary": glossary_of(others, 2000), **materials}
            for name, each in unrelated.items():
                when = [given_to_engine(ear, lecture, each) for lecture in lectures]
                print(f"Unrelated {name}, {code}, reach the engine:", *when)
            if args.only != "gate":
                measure_harm(ear, lectures, unrelated)
    if args.only in (None, "gate"):
        print(
            "Materials on the topic reach the engine", given_to_engine(get_ear("ja"), notes, terms)
        )
    if args.only in (None, "decoder"):
        ear, clips = get_ear("ja"), load_clips(args.corpus, "ja", args.part)
        glossary = glossary_of(
            other_terms(args.corpus, ear.language, testing=args.part == "test"), 2000
        )
        spellings = [term.text for term in glossary]
        lecture = recognised_expecting(
            lambda: build_lecture(clips), spellings, args.notes, live=True
        )
        print("If that glossary did reach the engine")
        measure_harm(ear, [lecture], {"glossary": glossary})
    if args.only in (None, "terms"):
        ear, (expecting, _) = get_ear("ja"), notes_lecture(args.notes, expecting=True)
        runs = {
            "no materials": captions_of(ear, notes, []),
            "matched by sound": captions_of(ear, notes, terms),
            "in the decoder": captions_of(ear, expecting, []),
            "both": captions_of(ear, expecting, terms),
        }
        measure_terms(ear, notes, runs, terms)
        measure_learning(ear, notes)
        measure_landing(ear, notes)


if __name__ == "__main__":
    main()
