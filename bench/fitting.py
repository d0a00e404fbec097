"""Fitting the small logistic models, and writing them where they ship from."""

import json
from collections.abc import Sequence

import numpy as np

from jimakubox.align.odds import Evidence
from jimakubox.corpus.clips import Part
from jimakubox_models.trained import SHIPPED

PARTS: tuple[Part, ...] = ("train", "dev")

# Evidence, whether the change was for the better, and how much that matters.
Example = tuple[Evidence, bool, float]


def fit(examples: Sequence[Example], file_name: str, ridge: float) -> None:
    """Logistic regression by Newton's method."""
    names = list(examples[0][0])
    rows = np.array([[evidence[name] for name in names] for evidence, _, _ in examples], float)
    truth, weight = (np.array([example[n] for example in examples], float) for n in (1, 2))
    found = np.zeros(len(names))
    for _ in range(30):
        chance = 1 / (1 + np.exp(-rows @ found))
        curve = (rows.T * weight * chance * (1 - chance)) @ rows + ridge * np.eye(len(names))
        found += np.linalg.solve(curve, rows.T @ (weight * (truth - chance)) - ridge * found)
    write(file_name, dict(zip(names, found.round(3).tolist(), strict=True)))
    print(f"{file_name}: {len(examples)} examples, {truth.sum():.0f} of them for the better")


def write(file_name: str, table: dict[str, object]) -> None:
    lines = ",\n".join(
        f" {json.dumps(k)}: {json.dumps(table[k], sort_keys=True)}" for k in sorted(table)
    )
    (SHIPPED / file_name).write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
