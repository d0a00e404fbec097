"""How soon the collapse alarm rises on each lecture, and for how long it stays up."""

import math
from collections.abc import Mapping
from statistics import fmean, median

from jimakubox.corpus.cache import Recognised
from jimakubox.evaluation.accuracy import error_rate
from jimakubox.evaluation.markdown import table
from jimakubox.language import Language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.speech import Label, to_samples, to_seconds

_BETWEEN_STARTS = to_samples(30)
# So that no start is too near the end for the alarm to have had its chance.
_LEAST_LEFT = to_samples(120)


def alarm_table(language: Language, engine: str, tests: Mapping[str, Recognised]) -> str:
    rows = []
    for name, lecture in tests.items():
        captioner, text, raised = Captioner(language, engine), "", []
        for _, update in lecture.updates:
            text += "".join(p.text for p in captioner.take(update) if p.label is not Label.INVALID)
            raised.append(captioner.collapsed)
        reference = " ".join(sentence.text for sentence in lecture.sentences)
        starts = range(0, max(1, lecture.sentences[-1].end - _LEAST_LEFT), _BETWEEN_STARTS)
        waits = (_wait(lecture, Captioner(language, engine), start) for start in starts)
        wait = median(waits) if any(raised) else math.inf
        rows.append(
            [
                name,
                f"{error_rate(reference, text, language.code):.1%}",
                f"{fmean(raised or [False]):.0%}",
                f"{wait:.0f} s" if wait < math.inf else "None",
            ]
        )
    return table(["", "Errors", "Alarm on", "Median wait, starting every 30 s"], rows)


def _wait(lecture: Recognised, captioner: Captioner, start: int) -> float:
    for time, update in lecture.updates:
        if time >= start:
            captioner.take(update)
            if captioner.collapsed:
                return to_seconds(time - start)
    return math.inf
