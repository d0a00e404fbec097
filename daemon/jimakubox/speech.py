"""The frozen values that pass between stages. Every time is a count of samples."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum

import numpy as np
import numpy.typing as npt

SAMPLE_RATE = 16_000

Samples = npt.NDArray[np.float32]


def to_samples(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE)


def to_seconds(samples: float) -> float:
    return samples / SAMPLE_RATE


@dataclass(frozen=True, slots=True)
class Rival:
    """Something else that the engine might have written in a word's place."""

    text: str
    probability: float


@dataclass(frozen=True, slots=True)
class Heard:
    """An engine's own word: whole characters, but not always a dictionary word.

    Texts join with nothing between them, so an English word carries its leading space.
    """

    text: str
    start: int
    end: int
    confidence: float
    rivals: tuple[Rival, ...] = ()
    # Evidence that only some engines have, by name, for the triage trained on that engine.
    cues: Mapping[str, float] = field(default_factory=dict)


def shifted(words: tuple[Heard, ...], offset: int) -> tuple[Heard, ...]:
    """The same words on another clock, none of them before its zero."""
    return tuple(
        replace(w, start=max(0, w.start + offset), end=max(0, w.end + offset)) for w in words
    )


@dataclass(frozen=True, slots=True)
class Update:
    """What an engine has to add. `words` are for good; `draft` is its guess at what follows."""

    words: tuple[Heard, ...] = ()
    draft: tuple[Heard, ...] = ()
    # The speaker paused after `words`, so nothing need wait for more.
    pause: bool = False
    # Start and end of speech after `words` that yielded no text or had to be skipped.
    gap: tuple[int, int] | None = None


class Label(StrEnum):
    VALID = "valid"
    INVALID = "invalid"
    CHECK = "check"


GAP_MARK = "［…］"


@dataclass(frozen=True, slots=True)
class Phrase:
    """A triaged bunsetsu or short English phrase. Texts join with nothing between them."""

    text: str
    label: Label
    start: int
    end: int
    # The chance that the phrase is wrong, 0 to 1.
    risk: float = 0.0
    # Late dependent words or punctuation that belong to the phrase before.
    continues: bool = False
    # Whole-phrase replacements for the editor, best first.
    candidates: tuple[str, ...] = ()
    words: tuple[Heard, ...] = ()

    @property
    def is_gap(self) -> bool:
        return self.text.strip() == GAP_MARK
