"""Accuracy, delay and CPU of the live pipeline on a lecture."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jimakubox.corpus.cache import run_live
from jimakubox.corpus.lecture import Lecture, Sentence
from jimakubox.evaluation.accuracy import Rate, bootstrap, errors_by_sentence
from jimakubox.evaluation.delay import delays
from jimakubox.language import get_language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.pipeline.recording import SimulatedClock, caption
from jimakubox.speech import Label, to_seconds

PI_5_SLOWDOWN = 4.0
HEADINGS = ("Errors", "Delay, median", "95th percentile", "CPU s per s of speech", "Busy")


@dataclass(frozen=True, slots=True)
class LiveRun:
    sentences: Sequence[Sentence]
    lang: str
    # Each shown phrase with the stream time at which it reached the board.
    arrivals: Sequence[tuple[int, str]]
    cpu_s: float
    busy: float

    def row(self) -> list[str]:
        """The cells under `HEADINGS`."""
        late = delays(self.sentences, self.arrivals)
        speech_s = to_seconds(sum(sentence.end - sentence.start for sentence in self.sentences))
        return [
            str(errors(self.sentences, "".join(text for _, text in self.arrivals), self.lang)),
            *(f"{np.quantile(late, q):.2f} s" if late.size else "none" for q in (0.5, 0.95)),
            f"{self.cpu_s / speech_s:.3f}",
            f"{self.busy:.0%}",
        ]


def errors(sentences: Sequence[Sentence], text: str, lang: str) -> Rate:
    counts = errors_by_sentence([sentence.text for sentence in sentences], text, lang)
    return bootstrap(counts, [sentence.speaker for sentence in sentences])


def run_lecture(
    lecture: Lecture, engine: str, lang: str, slowdown: float = 1.0, threads: int = 1
) -> LiveRun:
    clock = SimulatedClock(slowdown)
    updates = (update for _, update in run_live(lecture, engine, lang, clock, threads))
    arrivals = [
        (emitted, phrase.text)
        for emitted, phrase in caption(updates, Captioner(get_language(lang), engine), clock)
        if phrase.label is not Label.INVALID
    ]
    busy = clock.busy_s / to_seconds(clock.now)
    return LiveRun(lecture.sentences, lang, arrivals, clock.busy_s / slowdown, busy)
