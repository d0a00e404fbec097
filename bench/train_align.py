"""Fit the models that choose between a caption's word and the recogniser's.

    python -m bench.train_align CORPUS

It learns from the corpus's train and dev parts, with simulated captions, and writes into
models/jimakubox_models/trained. Run it after `bench/train_course.py`, whose confusions it uses.
"""

import argparse
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from bench.course_data import (
    heard_in,
    plain_words,
    said_in,
)
from bench.fitting import PARTS, Example, fit
from bench.simulated_captions import simulate_captions
from jimakubox.align import choice
from jimakubox.align.evidence import dispute_evidence, stray_evidence
from jimakubox.align.merge import align, caption_tokens
from jimakubox.align.sounds import Ear, get_ear
from jimakubox.align.tokens import tokens_of
from jimakubox.corpus.cache import Recognised, recognise_part
from jimakubox.language import LANGUAGES
from jimakubox.recogniser.registry import DEFAULT_ENGINE

# The shares of words dropped and changed, from a script read aloud to a hurried typist.
CAPTIONERS = [(0.0, 0.0), (0.1, 0.02), (0.18, 0.05), (0.18, 0.05), (0.3, 0.08)]
# A language with few lectures has each captioned more often.
LEAST_CAPTIONINGS = 40
RIDGE = 5.0


def choice_examples(ear: Ear, lecture: Recognised, seed: int) -> Iterator[tuple[str, Example]]:
    """Each with the file of the model that it is for."""
    said = plain_words(ear.language, said_in(ear.language, lecture))
    heard = tokens_of(ear, heard_in(lecture))
    # One time in four as if from an engine that gives no rivals.
    heard = heard if seed % 4 else [token._replace(rivals=()) for token in heard]
    words = [token.word.plain for token in heard]
    errors = Levenshtein.distance(said, words)
    cues = simulate_captions(ear, lecture.sentences, seed, *CAPTIONERS[seed % len(CAPTIONERS)])
    typed = caption_tokens(ear, cues)
    blocks = list(align(ear, heard, typed, timed=True))
    slips, dropped, at = choice.slip_rate(blocks), choice.drop_rate(len(heard), len(typed)), 0
    for number, block in enumerate(blocks):
        start, at = at, at + len(block.heard)
        if not block.heard or block.agreed:
            continue
        changed = words[:start] + [token.word.plain for token in block.typed] + words[at:]
        if gain := errors - Levenshtein.distance(said, changed, score_hint=errors):
            file_name, evidence = (
                (choice.WEIGHTS_FILE, dispute_evidence(ear, blocks, number, slips))
                if block.typed
                else (choice.STRAY_WEIGHTS_FILE, stray_evidence(blocks, number, dropped))
            )
            yield file_name, (evidence, gain > 0, min(abs(gain), 3))


def train(ear: Ear, lectures: Sequence[Recognised]) -> None:
    examples: dict[str, list[Example]] = defaultdict(list)
    rounds = math.ceil(LEAST_CAPTIONINGS / len(lectures))
    for seed, lecture in enumerate(each for each in lectures for _ in range(rounds)):
        for file_name, example in choice_examples(ear, lecture, seed):
            examples[file_name].append(example)
    for file_name, own in examples.items():
        fit(own, file_name.format(ear.language.code), RIDGE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    args = parser.parse_args()
    for code in LANGUAGES:
        parts = (recognise_part(args.corpus, code, part, DEFAULT_ENGINE) for part in PARTS)
        train(get_ear(code), [lecture for part in parts for lecture in part])


if __name__ == "__main__":
    main()
