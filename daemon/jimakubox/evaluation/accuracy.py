"""Error rates, with intervals that allow for speakers differing."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rapidfuzz.distance import Levenshtein

RESAMPLES = 2000


def letters(text: str) -> str:
    """What the character error rate compares: letters and digits, after NFKC."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def units(text: str, lang: str) -> list[str]:
    """Words for English, characters for Japanese."""
    if lang == "en":
        return [word for word in map(letters, text.replace("-", " ").split()) if word]
    return list(letters(text))


def error_rate(reference: str, hypothesis: str, lang: str) -> float:
    expected = units(reference, lang)
    return Levenshtein.distance(expected, units(hypothesis, lang)) / max(1, len(expected))


def errors_by_sentence(
    references: Sequence[str], hypothesis: str, lang: str
) -> list[tuple[int, int]]:
    """Errors and length of each reference, from one alignment of the whole text."""
    expected = [units(reference, lang) for reference in references]
    ends = np.cumsum([len(sentence) for sentence in expected])
    joined = [unit for sentence in expected for unit in sentence]
    places = [edit.src_pos for edit in Levenshtein.editops(joined, units(hypothesis, lang))]
    owners = np.searchsorted(ends[:-1], places, side="right")
    errors = np.bincount(owners, minlength=len(expected))
    return [(int(count), len(sentence)) for count, sentence in zip(errors, expected, strict=True)]


@dataclass(frozen=True, slots=True)
class Rate:
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"


def bootstrap(counts: Sequence[tuple[float, float]], speakers: Sequence[str]) -> Rate:
    """The ratio of the counts' sums, with a 95% interval from resampling speakers.

    With too few speakers for that to mean anything, the counts themselves are resampled.
    """
    names, group = np.unique(speakers, return_inverse=True)
    if len(names) < 5:
        group = np.arange(len(counts))
    hits, totals = (np.bincount(group, weights=column) for column in np.transpose(counts))
    draws = np.random.default_rng(0).integers(len(hits), size=(RESAMPLES, len(hits)))
    ratios = hits[draws].sum(1) / np.maximum(totals[draws].sum(1), 1e-9)
    low, high = np.quantile(ratios, [0.025, 0.975])
    return Rate(float(hits.sum() / max(totals.sum(), 1e-9)), float(low), float(high))
