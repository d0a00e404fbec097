"""A two-label CRF over measurements of any scale, as both the error model and the ranker are."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from jimakubox.phrases.crf import Crf, train_crf

# A name with a number is a measurement. A name with `None` is simply present.
Evidence = Mapping[str, float | None]
Knots = Mapping[str, Sequence[float]]
Ramps = Mapping[str, Sequence[tuple[str, float, float]]]

_YES, _NO = "1", "0"
# A CRF is linear, so each measurement is spread over ramps between these quantiles of it.
_QUANTILES = (0.01, 0.15, 0.5, 0.85, 0.99)


def _ramps(knots: Knots) -> Ramps:
    return {
        name: [(f"{name}#{n}", low, high) for n, (low, high) in enumerate(pairwise(edges), 1)]
        for name, edges in knots.items()
    }


def _encode(evidence: Evidence, ramps: Ramps) -> dict[str, float]:
    item = {"bias": 3.0}
    for name, value in evidence.items():
        if value is None:
            item[name] = 0.5
            continue
        for ramp, low, high in ramps.get(name, ()):
            item[ramp] = (
                -0.5
                if value <= low
                else 0.5
                if value >= high
                else (value - low) / (high - low) - 0.5
            )
    return item


class Scorer:
    def __init__(self, path: Path) -> None:
        self._crf = Crf(path)
        self.notes = self._crf.notes
        self._ramps = _ramps(self.notes["knots"])

    def encode(self, evidence: Evidence) -> dict[str, float]:
        return _encode(evidence, self._ramps)

    def chance(self, items: Sequence[Mapping[str, float]]) -> float:
        """The chance of a yes for the last of these consecutive, encoded items."""
        return self._crf.chances(items, _YES)[0][-1]


def train_scorer(
    sequences: Sequence[Sequence[tuple[Evidence, bool]]],
    path: Path,
    *,
    l2: float,
    notes: Mapping[str, Any] | None = None,
) -> None:
    knots = _knots(evidence for sequence in sequences for evidence, _ in sequence)
    ramps = _ramps(knots)
    examples = (
        ([_encode(e, ramps) for e, _ in sequence], [_YES if yes else _NO for _, yes in sequence])
        for sequence in sequences
    )
    train_crf(
        examples, path, l1=0.02 * l2, l2=l2, iterations=120, notes={"knots": knots, **(notes or {})}
    )


def _knots(evidence: Iterable[Evidence]) -> dict[str, list[float]]:
    values = defaultdict(list)
    for item in evidence:
        for name, value in item.items():
            if value is not None:
                values[name].append(value)
    return {
        name: np.unique(np.quantile(seen, _QUANTILES).round(4)).tolist()
        for name, seen in values.items()
    }
