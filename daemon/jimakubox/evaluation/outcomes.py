"""What became of each phrase of a lecture, and the study's measures over those outcomes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from jimakubox.corpus.cache import Recognised
from jimakubox.evaluation.accuracy import Rate, bootstrap, letters
from jimakubox.evaluation.wrongness import Judge, Verdict
from jimakubox.language import Language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.speech import Label, Phrase


@dataclass(frozen=True, slots=True)
class Judged:
    phrase: Phrase
    verdict: Verdict
    speaker: str
    # Where among its candidates a wrong phrase's right answer is.
    answer_at: int | None


@dataclass(frozen=True, slots=True)
class Outcome:
    """A phrase together with its continuations, which would otherwise count as easy phrases."""

    truth: Label
    label: Label
    # Some part went to the editor. `label` is still valid if a wrong part did not.
    sent: bool
    risk: float
    doubt: float
    characters: int
    omitted: int
    speaker: str
    answer_at: int | None


def judge_lecture(lecture: Recognised, language: Language, captioner: Captioner) -> list[Judged]:
    """Every phrase that the captioner gives, in order."""
    phrases = [phrase for _, update in lecture.updates for phrase in captioner.take(update)]
    phrases += captioner.flush()
    judge = Judge(language, [sentence.text for sentence in lecture.sentences])
    texts = [phrase.text for phrase in phrases]
    verdicts = judge.verdicts(texts)
    judged = []
    for at, (phrase, verdict) in enumerate(zip(phrases, verdicts, strict=True)):
        offered = phrase.candidates if verdict.wrong else ()
        right = (
            n for n, text in enumerate(offered) if judge.would_be_right(texts, verdicts, at, text)
        )
        sentence = judge.sentence_of[min(verdict.first, len(judge.sentence_of) - 1)]
        judged.append(
            Judged(phrase, verdict, lecture.sentences[sentence].speaker, next(right, None))
        )
    return judged


def outcomes_of(judged: Sequence[Judged]) -> list[Outcome]:
    groups: list[list[Judged]] = []
    for part in judged:
        if part.phrase.is_gap or not letters(part.phrase.text):
            continue
        if part.phrase.continues and groups and groups[-1][0].phrase.label is not Label.INVALID:
            groups[-1].append(part)
        else:
            groups.append([part])
    return [_outcome(parts) for parts in groups]


def _outcome(parts: Sequence[Judged]) -> Outcome:
    head = parts[0]
    wrong = [part for part in parts if part.verdict.wrong]
    sent = any(part.phrase.label is Label.CHECK for part in parts)
    if head.phrase.label is Label.INVALID:
        label = Label.INVALID
    elif sent and all(part.phrase.label is Label.CHECK for part in wrong):
        label = Label.CHECK
    else:
        label = Label.VALID
    is_noise = all(part.verdict.is_noise for part in parts)
    answers = [part.answer_at for part in wrong if part.answer_at is not None]
    return Outcome(
        truth=Label.CHECK if wrong else Label.INVALID if is_noise else Label.VALID,
        label=label,
        sent=sent,
        risk=max(part.phrase.risk for part in parts),
        doubt=max(1 - word.confidence for part in parts for word in part.phrase.words),
        characters=sum(len(letters(part.phrase.text)) for part in parts),
        omitted=sum(part.verdict.omitted for part in parts),
        speaker=head.speaker,
        answer_at=max(answers) if wrong and len(answers) == len(wrong) else None,
    )


def relabelled(
    outcomes: Sequence[Outcome], score: Callable[[Outcome], float], share: float
) -> list[Outcome]:
    """As if exactly this share had been checked, the highest scores first."""
    order = sorted(range(len(outcomes)), key=lambda at: -score(outcomes[at]))
    sent = set(order[: round(share * len(order))])
    return [
        outcome
        if outcome.label is Label.INVALID
        else replace(outcome, sent=at in sent, label=Label.CHECK if at in sent else Label.VALID)
        for at, outcome in enumerate(outcomes)
    ]


# Each measure gives one phrase's part in a ratio: what it adds above the line, and below.
Measure = Callable[[Outcome], tuple[float, float]]


def _among(top: Callable[[Outcome], bool], bottom: Callable[[Outcome], float]) -> Measure:
    return lambda outcome: (top(outcome) * bottom(outcome), bottom(outcome))


def _is_wrong(outcome: Outcome) -> bool:
    return outcome.truth is Label.CHECK


WRONG_SHOWN = _among(_is_wrong, lambda o: o.label is Label.VALID)
SENT = _among(lambda o: o.sent, lambda o: 1)
ACCURACY = _among(lambda o: o.label is o.truth, lambda o: 1)
MEASURES: dict[str, Measure] = {
    "Wrong phrases": _among(_is_wrong, lambda o: 1),
    "Sent to the editor": SENT,
    "Wrong among those shown unchecked": WRONG_SHOWN,
    "The same, by characters": _among(_is_wrong, lambda o: (o.label is Label.VALID) * o.characters),
    "Three-way accuracy": ACCURACY,
    "Recall of check": _among(lambda o: o.label is Label.CHECK, _is_wrong),
    "Precision of check": _among(_is_wrong, lambda o: o.sent),
    "Answer offered, of all wrong phrases": _among(lambda o: o.answer_at is not None, _is_wrong),
    "Answer offered, of wrong phrases checked": _among(
        lambda o: o.answer_at is not None, lambda o: _is_wrong(o) and o.label is Label.CHECK
    ),
    "Answer offered first, of all wrong phrases": _among(lambda o: o.answer_at == 0, _is_wrong),
    "Content words omitted, per phrase": lambda o: (o.omitted, 1),
}


def ratio(outcomes: Sequence[Outcome], measure: Measure) -> float:
    counts = list(map(measure, outcomes))
    return sum(top for top, _ in counts) / max(1e-9, sum(bottom for _, bottom in counts))


def interval(outcomes: Sequence[Outcome], measure: Measure) -> Rate:
    return bootstrap(list(map(measure, outcomes)), [outcome.speaker for outcome in outcomes])
