"""Teaches the triage a course's own mistakes, from what its editors accepted and corrected."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from jimakubox.evaluation.wrongness import Judge
from jimakubox.language import Language, get_language
from jimakubox.phrases.cutter import Cut
from jimakubox.phrases.heard import text_of
from jimakubox.speech import Label, Phrase
from jimakubox.state_files import write_state
from jimakubox.triage import lessons
from jimakubox.triage.errors import ErrorModel, Examiner, open_scorer
from jimakubox.triage.lessons import Lessons, lemmas_of, taught
from jimakubox.triage.sorter import has_words
from jimakubox_models import trained

# Each phrase as the captioner gave it, with the editor's text: "" if dropped, None if not seen.
Edited = Sequence[tuple[Phrase, str | None]]

FEWEST_EXAMPLES = 30
_HELD_OUT = 1 / 3
# The variance of the prior on a word's log odds. One correction then moves them by about 1.
_PRIOR_VARIANCE = 3.0
_ROUNDS = 8


class Report(NamedTuple):
    """The losses are mean log loss on the latest phrases, which the new lessons had not seen."""

    examples: int
    kept: bool
    loss_before: float = math.nan
    loss_after: float = math.nan


class _Example(NamedTuple):
    risk: float
    lemmas: list[str]
    wrong: bool


def adapt(code: str, engine: str, lectures: Sequence[Edited], out: Path) -> Report:
    """Takes all of a course's lectures, oldest first. Lessons stay only if they help."""
    language = get_language(code)
    examples = [example for each in lectures for example in _examples(language, engine, each, out)]
    if len(examples) < FEWEST_EXAMPLES:
        return Report(len(examples), kept=False)
    cut = round(len(examples) * (1 - _HELD_OUT))
    # The lessons in use may have seen the held-out phrases, so the rival is having none.
    before, after = (_loss(examples[cut:], each) for each in ({}, _learn(examples[:cut])))
    path = out / lessons.file_name(code, engine)
    if after < before:
        write_state(path, _learn(examples))
    else:
        path.unlink(missing_ok=True)
    return Report(len(examples), after < before, before, after)


def _examples(language: Language, engine: str, lecture: Edited, out: Path) -> Iterator[_Example]:
    scorer = open_scorer(language.code, engine, partial(trained.find, first=out))
    model, examiner = ErrorModel(scorer), Examiner(language, by_rank=scorer.notes["by_rank"])
    spoken = [pair for pair in lecture if pair[0].words and pair[0].label is not Label.INVALID]
    for at, (phrase, final) in enumerate(spoken):
        text = text_of(phrase.words)
        cut = Cut(
            text=text,
            start=phrase.start,
            end=phrase.end,
            heard=phrase.words,
            words=tuple(language.words(text)),
            continues=phrase.continues,
            preceding=spoken[at - 1][0].words[-1] if at else None,
            following=spoken[at + 1][0].words[0] if at + 1 < len(spoken) else None,
        )
        if final is not None and has_words(cut):
            risk = model.risk(examiner.examine(cut).evidence)
            (verdict,) = Judge(language, [final]).verdicts([text])
            yield _Example(risk, lemmas_of(cut.words), verdict.wrong)


def _learn(examples: Sequence[_Example]) -> Lessons:
    """Logistic regression on top of the error CRF, by Newton steps one word at a time."""
    having = defaultdict(list)
    for example in examples:
        for lemma in example.lemmas:
            having[lemma].append(example)
    odds = dict.fromkeys(having, 0.0)
    for _ in range(_ROUNDS):
        for lemma, own in having.items():
            risks = [taught(example.risk, example.lemmas, odds) for example in own]
            slope = sum(e.wrong for e in own) - sum(risks) - odds[lemma] / _PRIOR_VARIANCE
            bend = sum(risk * (1 - risk) for risk in risks) + 1 / _PRIOR_VARIANCE
            odds[lemma] += max(-1.0, min(1.0, slope / bend))
    return {lemma: round(value, 2) for lemma, value in odds.items()}


def _loss(examples: Sequence[_Example], known: Lessons) -> float:
    risks = (taught(example.risk, example.lemmas, known) for example in examples)
    chances = (r if e.wrong else 1 - r for r, e in zip(risks, examples, strict=True))
    return fmean(-math.log(max(chance, 1e-6)) for chance in chances)
