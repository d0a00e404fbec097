"""Standing in for Whisper's 30 seconds of padding with a few attention slots.

Whisper parks spare attention on its padding, in the encoder as much as in the decoder, and goes
wrong without it. What it parks on hardly depends on the speech, so it is summed up once.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import numpy.typing as npt

from jimakubox_models.whisper.mel import Floats

SLOTS = 16
ROUNDS = 6


@dataclass(frozen=True, slots=True)
class Observed:
    """One attention layer on one padded clip. Arrays are (head, time, 64)."""

    queries: Floats
    keys: npt.NDArray[np.float16]
    values: npt.NDArray[np.float16]
    speech_frames: int


def fit_slots(clips: Sequence[Observed]) -> tuple[Floats, Floats, Floats]:
    """Keys, values and score biases: k-means on the padding's keys, weighted by attention."""
    totals, shares = [], []
    for clip in clips:
        scores = clip.queries @ clip.keys.mT
        totals.append(np.logaddexp.reduce(scores, axis=2, keepdims=True))
        shares.append(np.exp(scores - totals[-1]).mean(axis=1)[:, clip.speech_frames :])
    share = np.concatenate(shares, axis=1) / len(clips) + 1e-10
    keys = np.concatenate([c.keys[:, c.speech_frames :] for c in clips], 1, dtype=np.float32)
    values = np.concatenate([c.values[:, c.speech_frames :] for c in clips], 1, dtype=np.float32)

    spread = np.sqrt(share).cumsum(axis=1)
    marks = spread[:, -1:] * (np.arange(SLOTS) + 0.5) / SLOTS
    seeds = (spread[:, None] < marks[..., None]).sum(axis=2)
    centres = np.take_along_axis(keys, seeds[..., None], axis=1)
    for _ in range(ROUNDS):
        nearness = 2 * centres @ keys.mT - np.square(centres).sum(axis=2, keepdims=True)
        members = (nearness.argmax(axis=1)[:, None] == np.arange(SLOTS)[:, None]) * share[:, None]
        mass = members.sum(axis=2, keepdims=True) + 1e-20
        centres = members @ keys / mass

    # Each slot is biased to draw as much attention as its members drew together.
    queries = np.concatenate([clip.queries for clip in clips], axis=1)
    drawn = np.logaddexp.reduce(queries @ centres.mT - np.concatenate(totals, axis=1), axis=1)
    bias = np.log(mass[..., 0] * queries.shape[1]) - drawn
    return centres, members @ values / mass, bias.astype(np.float32)
