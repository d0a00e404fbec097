"""How long after it was spoken each correctly recognised character arrived."""

from collections.abc import Iterable, Sequence

import numpy as np
import numpy.typing as npt
from rapidfuzz.distance import Levenshtein

from jimakubox.corpus.lecture import Sentence
from jimakubox.evaluation.accuracy import letters
from jimakubox.speech import SAMPLE_RATE


def delays(
    sentences: Sequence[Sentence], arrivals: Iterable[tuple[int, str]]
) -> npt.NDArray[np.float64]:
    """Seconds, in spoken order, from (stream time, text) pairs.

    A sentence's characters are taken to be spread evenly over its clip.
    """
    expected, spoken = "", []
    for sentence in sentences:
        text = letters(sentence.text)
        step = (sentence.end - sentence.start) / max(1, len(text))
        expected += text
        spoken += [sentence.start + (index + 0.5) * step for index in range(len(text))]
    shown = [(time, letter) for time, text in arrivals for letter in letters(text)]
    blocks = Levenshtein.opcodes(expected, "".join(letter for _, letter in shown))
    late = [
        shown[block.b + offset][0] - spoken[block.a + offset]
        for block in blocks.as_matching_blocks()
        for offset in range(block.size)
    ]
    return np.array(late, dtype=np.float64) / SAMPLE_RATE
