"""Puts the three factors together: grammatical shape, right content words, and no redundancy."""

from typing import NamedTuple

from jimakubox.language import Language, Shape, shape_of
from jimakubox.phrases.cutter import Cut
from jimakubox.speech import Label, Phrase
from jimakubox.triage import candidates, lessons
from jimakubox.triage.candidates import MOST_CANDIDATES
from jimakubox.triage.errors import ErrorModel, Examined, Examiner, open_scorer
from jimakubox.triage.first_doubts import FirstDoubts
from jimakubox.triage.redundancy import Fate
from jimakubox.triage.scorer import Scorer
from jimakubox.triage.share import Share
from jimakubox_models.trained import Finder

# The cue with which a course marks a term that it has put in.
TRUSTED = "trusted"
TRUSTED_CUES = {TRUSTED: 1.0}

# A candidate is put in unasked only where the original is very likely wrong. In cross-validation
# that mends several phrases for each that it spoils, and the phrase keeps its risk, so the editor
# still sees it.
_RISK_TO_FIX = 0.8
_CHANCE_TO_FIX = 0.3


class Ranked(NamedTuple):
    # That it is right, supposing that the phrase is wrong.
    chance: float
    text: str
    may_replace: bool


def by_rule(cut: Cut) -> Label | None:
    """The label, if shape and redundancy settle it whatever the error model says."""
    if cut.fate is not Fate.KEEP:
        return Label.INVALID if cut.fate is Fate.DROP else Label.CHECK
    if cut.continues:
        return None
    shape = shape_of(cut.words)
    if shape is Shape.DEPENDENT_ONLY and cut.is_stray:
        is_weighty = any(word.negates or word.is_content for word in cut.words)
        return Label.CHECK if is_weighty else Label.INVALID
    return Label.CHECK if shape is Shape.BROKEN else None


def has_words(cut: Cut) -> bool:
    """Whether there is anything here for the error model to judge."""
    return cut.fate is not Fate.DROP and any(word.reading for word in cut.words)


class Sorter:
    def __init__(
        self, language: Language, engine: str, find: Finder, *, keep_all: bool = False
    ) -> None:
        self._language = language
        self._keep_all = keep_all
        scorer = open_scorer(language.code, engine, find)
        self._lessons = lessons.read_lessons(find(lessons.file_name(language.code, engine)))
        self._examiner = Examiner(language, by_rank=scorer.notes["by_rank"])
        self._doubts = FirstDoubts(language)
        self._errors = ErrorModel(scorer)
        self._ranker = Scorer(find(candidates.file_name(language.code)))
        self.share = Share(scorer.notes["floor"], scorer.notes["usual"])
        # Of the last phrase as recognised, before any fixing.
        self.raw_risk = 0.0

    def sort(self, cut: Cut) -> Phrase:
        label, text, risk = by_rule(cut), cut.text, 0.0
        if self._keep_all and label is Label.INVALID:
            label = None
        offers: list[str] = []
        if has_words(cut):
            has_term = any(TRUSTED in word.cues for word in cut.heard)
            examined = self._examiner.examine(cut)
            risk = self._doubts.risk(cut.heard, self._errors.risk(examined.evidence))
            risk = self.raw_risk = lessons.taught(risk, lessons.lemmas_of(cut.words), self._lessons)
            if has_term:
                # The language model would doubt any technical term, so only the rest can tell.
                risk = min(risk, 1 - min(word.confidence for word in cut.heard))
            ranked = self._ranked(examined) if risk > _RISK_TO_FIX else None
            if not (self._keep_all or has_term) and ranked and _is_sure(ranked[0]):
                best = ranked.pop(0)
                text, offers = best.text, [cut.text]
            if self.share.wants(risk, continues=cut.continues) and label is None:
                label = Label.CHECK
            if label is Label.CHECK:
                ranked = self._ranked(examined) if ranked is None else ranked
                offers = [option.text for option in ranked][
                    : MOST_CANDIDATES - len(offers)
                ] + offers
        return Phrase(
            text=text,
            label=label or Label.VALID,
            start=cut.start,
            end=cut.end,
            risk=risk,
            continues=cut.continues,
            candidates=tuple(offers) if label is Label.CHECK else (),
            words=cut.heard,
        )

    def _ranked(self, examined: Examined) -> list[Ranked]:
        ranker = self._ranker
        options = candidates.options(self._language, examined.cut, examined.spellings)
        chances = [ranker.chance([ranker.encode(option.evidence)]) for option in options]
        # Two plausible candidates cannot both be right.
        total = max(1.0, sum(chances))
        ranked = [
            Ranked(chance / total, option.text, option.is_modest)
            for chance, option in zip(chances, options, strict=True)
        ]
        return sorted(ranked, reverse=True)


def _is_sure(best: Ranked) -> bool:
    return best.may_replace and best.chance > _CHANCE_TO_FIX
