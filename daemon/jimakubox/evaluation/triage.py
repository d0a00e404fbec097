"""The triage half of `jimakubox evaluate`, as Markdown tables."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from jimakubox.board.entry import Method
from jimakubox.corpus.cache import Recognised
from jimakubox.evaluation import curve, editor
from jimakubox.evaluation.alarm import alarm_table
from jimakubox.evaluation.markdown import table
from jimakubox.evaluation.outcomes import (
    ACCURACY,
    MEASURES,
    SENT,
    WRONG_SHOWN,
    Judged,
    Outcome,
    interval,
    judge_lecture,
    outcomes_of,
    ratio,
    relabelled,
)
from jimakubox.language import Language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.speech import Label
from jimakubox.training.error_models import samples_of, train_errors
from jimakubox.triage import errors
from jimakubox.triage.errors import ANY_ENGINE
from jimakubox.triage.evidence import GROUPS
from jimakubox_models import trained

STUDY = (0.31, 0.111)
_EQUAL_SHARE = 0.3


def triage_report(
    language: Language,
    engine: str,
    tests: Mapping[str, Recognised],
    training: Sequence[Recognised] = (),
    curve_path: Path | None = None,
) -> str:
    """Every test lecture gets the measures; the first gets the rest.

    The ablation retrains on `training`, and is left out without it.
    """
    judged = {
        name: judge_lecture(t, language, Captioner(language, engine)) for name, t in tests.items()
    }
    outcomes = {name: outcomes_of(phrases) for name, phrases in judged.items()}
    name, lecture = next(iter(tests.items()))
    measures = (
        [measure, *(str(interval(each, MEASURES[measure])) for each in outcomes.values())]
        for measure in MEASURES
    )
    milliseconds = _milliseconds(lecture, language, engine) / len(outcomes[name])
    sections = {
        "Triage at the default setting, with 95% intervals": table(
            ["", *(f"{name} ({len(each)} phrases)" for name, each in outcomes.items())], measures
        ),
        f"Confusion matrix: {name}": _confusion(outcomes[name]),
        f"Baselines: {name}": _baselines(lecture, language, engine, outcomes[name]),
        f"Simulated editor: {name}": _shifts(lecture, language, engine, judged[name]),
        "Collapse alarm": alarm_table(language, engine, tests),
        "Chunking and triage time": f"{milliseconds:.2f} ms of CPU a phrase.",
    }
    if training:
        sections[f"Features: {name}"] = _ablation(lecture, language, engine, training)
    if curve_path:
        curve_path.write_text(_curve(outcomes[name]), encoding="utf-8")
    return "\n\n".join(f"### {title}\n\n{body}" for title, body in sections.items())


def _confusion(outcomes: Sequence[Outcome]) -> str:
    counts = Counter((outcome.truth, outcome.label) for outcome in outcomes)
    rows = ([f"Truly {truth}", *(str(counts[truth, label]) for label in Label)] for truth in Label)
    return table(["", *(f"Labelled {label}" for label in Label)], rows)


def _outcomes(lecture: Recognised, language: Language, captioner: Captioner) -> list[Outcome]:
    return outcomes_of(judge_lecture(lecture, language, captioner))


def _baselines(
    lecture: Recognised, language: Language, engine: str, outcomes: Sequence[Outcome]
) -> str:
    share = ratio(outcomes, SENT)
    unfixed = _outcomes(lecture, language, Captioner(language, engine, keep_all=True))
    neutral = _outcomes(lecture, language, Captioner(language, ANY_ENGINE, keep_all=True))
    systems = {
        "Everything valid": relabelled(unfixed, lambda o: 0, 0),
        "Confidence only": relabelled(unfixed, lambda o: o.doubt, share),
        "Engine-neutral CRF": relabelled(neutral, lambda o: o.risk, share),
        "This engine's CRF": relabelled(unfixed, lambda o: o.risk, share),
        "The same with sure candidates put in (the default)": outcomes,
    }
    names = ["Wrong phrases", "Sent to the editor", "Wrong among those shown unchecked"]
    names += ["Recall of check", "Three-way accuracy"]
    rows = (
        [system, *(f"{ratio(each, MEASURES[name]):.1%}" for name in names)]
        for system, each in systems.items()
    )
    return table(["", *names], rows)


def _ablation(
    lecture: Recognised, language: Language, engine: str, training: Sequence[Recognised]
) -> str:
    samples = [s for each in training for s in samples_of(each, language, trained.find)]
    rows, groups = [], frozenset[str]()
    with TemporaryDirectory() as name:
        folder = Path(name)
        for group, title in GROUPS.items():
            groups |= {group}
            train_errors(samples, folder / errors.file_name(language.code, engine), groups)
            captioner = Captioner(language, engine, models=folder, keep_all=True, check_share=0)
            outcomes = _outcomes(lecture, language, captioner)
            likelier = [
                replace(o, label=Label.CHECK if o.risk > 0.5 else Label.VALID) for o in outcomes
            ]
            at_share = relabelled(outcomes, lambda o: o.risk, _EQUAL_SHARE)
            rows.append(
                [title, f"{ratio(likelier, ACCURACY):.1%}", f"{ratio(at_share, WRONG_SHOWN):.1%}"]
            )
    head = ["", "Accuracy, taking the likelier label", f"Wrong shown, {_EQUAL_SHARE:.0%} checked"]
    return table(head, rows)


def _shifts(lecture: Recognised, language: Language, engine: str, judged: Sequence[Judged]) -> str:
    reference = " ".join(sentence.text for sentence in lecture.sentences)
    texts = ["" if part.phrase.label is Label.INVALID else part.phrase.text for part in judged]
    answers = [
        (correction if part.verdict.wrong else None, part.answer_at is not None)
        for part, correction in zip(
            judged, editor.corrections(reference, texts, language.space), strict=True
        )
    ]
    rows = []
    for method, taps in [*((method, False) for method in Method), (Method.TRIAGE, True)]:
        shift = editor.simulate(
            lecture, language, Captioner(language, engine), method, answers, taps=taps
        )
        rows.append(
            [
                f"`{method}`" + (", tapping candidates" if taps else ""),
                *(f"{s:.1f} s" for s in (shift.mean_delay, shift.median_delay, shift.late_delay)),
                f"{shift.error_rate:.1%}",
                f"{shift.busy:.0%}",
            ]
        )
    return table(
        ["Display", "Mean delay", "Median", "95th percentile", "Final error rate", "Editor busy"],
        rows,
    )


def _milliseconds(lecture: Recognised, language: Language, engine: str) -> float:
    captioner = Captioner(language, engine)
    began = time.process_time()
    for _, update in lecture.updates:
        captioner.take(update)
    return 1000 * (time.process_time() - began)


def _curve(outcomes: Sequence[Outcome]) -> str:
    shares = [step / 50 for step in range(round(curve.MOST_CHECKED * 50) + 1)]
    scores = {"Error CRF": lambda o: o.risk, "Confidence only": lambda o: o.doubt}
    curves = {
        name: [(share, ratio(relabelled(outcomes, score, share), WRONG_SHOWN)) for share in shares]
        for name, score in scores.items()
    }
    default = ratio(outcomes, SENT), ratio(outcomes, WRONG_SHOWN)
    return curve.draw(curves, {"Default": default, "The study (other data)": STUDY})
