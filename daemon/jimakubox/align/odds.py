"""Small logistic models, whose weights `bench/train_align.py` and `train_course.py` fit."""

import json
import math
from collections.abc import Mapping
from functools import cache

from jimakubox_models import trained

Evidence = dict[str, float]


@cache
def weights_in(file_name: str) -> Mapping[str, float]:
    return dict(json.loads(trained.find(file_name).read_text(encoding="utf-8")))


def log_odds(file_name: str, evidence: Evidence) -> float:
    weights = weights_in(file_name)
    return sum(weights[name] * value for name, value in evidence.items())


def logit(chance: float) -> float:
    chance = min(0.995, max(0.005, chance))
    return math.log(chance / (1 - chance))
