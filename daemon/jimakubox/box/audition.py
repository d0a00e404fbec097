"""Trying engines on this machine, and choosing between them."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from jimakubox.box.trial import Take, Trial
from jimakubox.children.child import ChildLostError, start_child
from jimakubox.errors import UserError
from jimakubox.evaluation.accuracy import bootstrap, errors_by_sentence, units
from jimakubox.recogniser.registry import DEFAULT_ENGINE

PATIENCE_S = 30.0
CPU_BETWEEN_PHRASES_S = 900.0
# Pacing holds an engine near 70% busy for as long as it can, so more means that it no longer can.
MOST_LOAD = 0.8
MOST_DELAY_S = 5.0
# Worse than this, captions are of no use however prompt they are.
MOST_ERRORS = 0.5
# To displace the measured default, an engine must save this many errors per character.
CLEAR_GAIN = 0.02
LONGEST_SENTENCE = 120


@dataclass(frozen=True, slots=True)
class Result:
    engine: str
    # The errors in each sentence, and its length.
    errors: tuple[tuple[int, int], ...]
    median_delay_s: float
    late_delay_s: float
    load: float

    @property
    def error_rate(self) -> float:
        return sum(count for count, _ in self.errors) / sum(size for _, size in self.errors)

    @property
    def keeps_up(self) -> bool:
        return self.load <= MOST_LOAD and self.late_delay_s <= MOST_DELAY_S


def sentences_of(text: str, lang: str) -> list[str]:
    """What errors are counted by, so that one lucky stretch cannot decide an audition."""
    pieces = re.findall(rf"[^\n。.？?！!]{{1,{LONGEST_SENTENCE}}}(?:[A-Za-z']+)?", text)
    return [piece for piece in pieces if units(piece, lang)]


def audition(trial: Trial, sentences: Sequence[str]) -> Result:
    """In a child, since a wrong build of a library ends its process with no exception."""
    try:
        take = asyncio.run(_perform(trial))
    except ChildLostError as error:
        raise UserError(
            f"{trial.engine} {error}. Its files may be damaged: delete them and run setup again."
        ) from error
    if not take.delays_s:
        raise UserError(f"{trial.engine} wrote nothing. Check the recording and --lang.")
    median, late = np.percentile(take.delays_s, [50, 95]).tolist()
    errors = tuple(errors_by_sentence(sentences, take.text, trial.lang))
    return Result(trial.engine, errors, median, late, take.load)


async def _perform(trial: Trial) -> Take:
    async with start_child("jimakubox.box.audition_process") as child:
        child.send(trial)
        take: Take | None = None
        while take is None:
            take = await child.receive(PATIENCE_S, CPU_BETWEEN_PHRASES_S)
        return take


def choose(results: Sequence[Result]) -> tuple[Result, str]:
    """The engine to use, and why."""
    usable = [result for result in results if result.error_rate <= MOST_ERRORS]
    if not usable:
        raise UserError(
            "No engine got even half of the text right, so the choice is unchanged. Check that"
            " the transcript and --lang match the recording."
        )
    prompt = [result for result in usable if result.keeps_up]
    if not prompt:
        quickest = min(usable, key=lambda result: result.late_delay_s)
        return quickest, "none keeps up with room to spare, and it is the least late"
    best = min(prompt, key=lambda result: result.error_rate)
    default = next((result for result in prompt if result.engine == DEFAULT_ENGINE), None)
    if default is None:
        return best, "it is the most accurate of those that keep up"
    if _is_clearly_better(best, default):
        return best, f"it is clearly more accurate than {DEFAULT_ENGINE} here"
    return default, "it keeps up, and no other is clearly more accurate"


def _is_clearly_better(one: Result, other: Result) -> bool:
    saved = [(b - a, size) for (a, size), (b, _) in zip(one.errors, other.errors, strict=True)]
    gain = bootstrap(saved, ["lecturer"] * len(saved))
    return gain.value >= CLEAR_GAIN and gain.low > 0
