"""Trains the error CRFs and the candidate ranker on recognised lectures with known transcripts."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jimakubox.corpus.cache import Recognised
from jimakubox.evaluation.wrongness import Judge
from jimakubox.language import Language
from jimakubox.phrases.crf import add_notes
from jimakubox.phrases.cutter import Cut, Cutter
from jimakubox.phrases.segmenter import Segmenter
from jimakubox.triage import candidates, errors
from jimakubox.triage.errors import ANY_ENGINE, NO_ENGINE, SEQUENCE_LENGTH, ErrorModel, Examiner
from jimakubox.triage.evidence import GROUPS, NEUTRAL_GROUPS, TEXT_GROUPS, only
from jimakubox.triage.scorer import Evidence, Scorer, train_scorer
from jimakubox.triage.sorter import has_words
from jimakubox_models.trained import Finder

ALL_GROUPS = frozenset(GROUPS)
_ERROR_L2 = 1.0
_RANKER_L2 = 0.5
# Under this risk an editor would mostly be confirming what is right.
_FLOOR = 0.22
_USUAL_RISKS = 60


@dataclass(frozen=True, slots=True)
class Sample:
    """One phrase as the live pipeline released it."""

    cut: Cut
    evidence: Evidence
    ranked_evidence: Evidence
    wrong: bool
    speaker: str
    # For a wrong phrase, each candidate's evidence and whether it is right.
    options: tuple[tuple[Evidence, bool], ...] = ()


def samples_of(lecture: Recognised, language: Language, find: Finder) -> list[Sample]:
    cutter = Cutter(language, Segmenter(language, find))
    cuts = [cut for _, update in lecture.updates for cut in cutter.take(update)] + cutter.flush()
    judge = Judge(language, [sentence.text for sentence in lecture.sentences])
    speakers = [lecture.sentences[at].speaker for at in judge.sentence_of]
    return label_cuts([cut for cut in cuts if has_words(cut)], language, judge, speakers)


def label_cuts(
    cuts: Sequence[Cut], language: Language, judge: Judge, speakers: Sequence[str]
) -> list[Sample]:
    """`speakers` says who spoke each word of the judge's reference."""
    texts = [cut.text for cut in cuts]
    verdicts = judge.verdicts(texts)
    plain, by_rank = Examiner(language, by_rank=False), Examiner(language, by_rank=True)
    samples = []
    for at, (cut, verdict) in enumerate(zip(cuts, verdicts, strict=True)):
        _, evidence, spellings = plain.examine(cut)
        options = tuple(
            (option.evidence, judge.would_be_right(texts, verdicts, at, option.text))
            for option in (candidates.options(language, cut, spellings) if verdict.wrong else ())
        )
        speaker = speakers[min(verdict.first, len(speakers) - 1)]
        ranked = by_rank.examine(cut).evidence
        samples.append(Sample(cut, evidence, ranked, verdict.wrong, speaker, options))
    return samples


def train_errors(
    samples: Sequence[Sample], path: Path, groups: frozenset[str], *, by_rank: bool = False
) -> None:
    items = [(only(_evidence(sample, by_rank), groups), sample.wrong) for sample in samples]
    sequences = [items[at : at + SEQUENCE_LENGTH] for at in range(0, len(items), SEQUENCE_LENGTH)]
    train_scorer(sequences, path, l2=_ERROR_L2, notes={"by_rank": by_rank})
    heads = [r for r, s in zip(risks(samples, path), samples, strict=True) if not s.cut.continues]
    usual = np.quantile(heads, (np.arange(_USUAL_RISKS) + 0.5) / _USUAL_RISKS).round(4)
    # Shuffled, so that they are forgotten evenly.
    usual = np.random.default_rng(0).permutation(usual)
    add_notes(path, {"floor": _FLOOR / 2 if by_rank else _FLOOR, "usual": usual.tolist()})


def _evidence(sample: Sample, by_rank: bool) -> Evidence:
    return sample.ranked_evidence if by_rank else sample.evidence


def risks(samples: Iterable[Sample], path: Path) -> list[float]:
    scorer = Scorer(path)
    model = ErrorModel(scorer)
    return [model.risk(_evidence(sample, scorer.notes["by_rank"])) for sample in samples]


def train_ranker(samples: Iterable[Sample], path: Path) -> None:
    train_scorer([[option] for sample in samples for option in sample.options], path, l2=_RANKER_L2)


def train_for_engine(samples: Sequence[Sample], code: str, engine: str, out: Path) -> None:
    train_errors(samples, out / errors.file_name(code, engine), ALL_GROUPS)


def train_shared(samples: Sequence[Sample], code: str, out: Path) -> None:
    """The models that serve every engine."""
    train_errors(samples, out / errors.file_name(code, ANY_ENGINE), NEUTRAL_GROUPS, by_rank=True)
    train_errors(samples, out / errors.file_name(code, NO_ENGINE), TEXT_GROUPS)
    train_ranker(samples, out / candidates.file_name(code))
