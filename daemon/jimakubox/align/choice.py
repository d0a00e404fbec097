"""Whom to believe where the captioner and the recogniser differ."""

import math
from collections.abc import Sequence

from rapidfuzz.distance import Indel

from jimakubox.align.blocks import Block
from jimakubox.align.odds import Evidence, log_odds, logit
from jimakubox.align.sounds import Ear

WEIGHTS_FILE = "caption-choice.json"
STRAY_WEIGHTS_FILE = "stray-words.json"
CONFIDENT = 0.95
_LONGEST_STRAY = 3
_FEWEST_DROPPED, _MOST_DROPPED = 0.01, 0.5
_LONGEST_COMPARED = 60
_RAREST = 2.0
# What is assumed of a captioner before there is evidence: one slip in twenty, worth 40 words.
_PRIOR_SLIPS, _PRIOR_WORDS = 2, 40


def drop_rate(heard_words: int, typed_words: int) -> float:
    return min(_MOST_DROPPED, max(_FEWEST_DROPPED, 1 - typed_words / max(1, heard_words)))


def slip_rate(blocks: Sequence[Block]) -> float:
    """How often this captioner differs from the recogniser where that is confident."""
    agreed = [
        block.agreed
        for block in blocks
        if block.typed and block.heard and min(t.confidence for t in block.heard) >= CONFIDENT
    ]
    return (agreed.count(False) + _PRIOR_SLIPS) / (len(agreed) + _PRIOR_WORDS)


def prefers_typed(ear: Ear, block: Block, slips: float) -> bool:
    if not block.heard:
        return True
    heard, typed = ([token.word for token in side] for side in block)
    confidence = min(token.confidence for token in block.heard)
    # A slip puts one word for another, as "send" for "spend". Only its sound can excuse it.
    one_for_one = len(heard) == len(typed) == 1
    if one_for_one and confidence >= CONFIDENT and block.heard[0].sound != block.typed[0].sound:
        return False
    sure_negation = any(t.word.negates and t.confidence >= CONFIDENT for t in block.heard)
    if sure_negation and not any(word.negates for word in typed):
        return False
    return log_odds(WEIGHTS_FILE, evidence(ear, block, slips)) > 0


def evidence(ear: Ear, block: Block, slips: float) -> Evidence:
    heard, typed = block
    heard_sound, typed_sound = (
        "".join(t.sound for t in side)[:_LONGEST_COMPARED] for side in block
    )
    heard_text, typed_text = ("".join(t.word.plain for t in side) for side in block)
    # The recogniser's wrong kanji may have been meant in another reading.
    ways = (heard_sound, *(ear.ways_to_say(heard_text) if len(heard) <= 3 else ()))
    distance = min(ear.distance(typed_sound, way) for way in ways)
    confidences = [token.confidence for token in heard]
    rivals = [rival.text.strip().casefold() for token in heard for rival in token.rivals]
    return {
        "bias": 1.0,
        "slip_rate": logit(slips) + 3,
        "lowest_confidence": logit(min(confidences)) / 2,
        "mean_confidence": logit(sum(confidences) / len(confidences)) / 2,
        "same_sound": distance == 0,
        "distance": math.log1p(distance),
        "distance_per_phoneme": min(distance / max(len(typed_sound), len(heard_sound), 1), 6) / 3,
        "typed_phonemes": math.log1p(len(typed_sound)),
        "heard_phonemes": math.log1p(len(heard_sound)),
        "length_mismatch": abs(math.log1p(len(typed_sound)) - math.log1p(len(heard_sound))),
        "typed_words": math.log(len(typed)),
        "heard_words": math.log(len(heard)),
        "same_word": [t.word.lemma for t in heard] == [t.word.lemma for t in typed],
        "letters_shared": Indel.normalized_similarity(heard_text, typed_text),
        "heard_rarest": min(max(_RAREST, ear.language.frequency(t.word)) for t in heard) / 2,
        "heard_unknown": any(not token.word.is_known for token in heard),
        "heard_has_content": any(token.word.is_content for token in heard),
        "adds_content": sum(t.word.is_content for t in typed)
        > sum(t.word.is_content for t in heard),
        "was_a_rival": any(text in typed_text and text not in heard_text for text in rivals),
        "highest_confidence": logit(max(confidences)) / 2,
    }


def is_stray(blocks: Sequence[Block], at: int, dropped: float) -> bool:
    """Whether words that only the recogniser has are debris, rather than left out by the typist."""
    words = [token.word for token in blocks[at].heard]
    if len(words) > _LONGEST_STRAY or any(word.negates or word.is_number for word in words):
        return False
    return log_odds(STRAY_WEIGHTS_FILE, stray_evidence(blocks, at, dropped)) > 0


def stray_evidence(blocks: Sequence[Block], at: int, dropped: float) -> Evidence:
    heard = blocks[at].heard
    confidences = [token.confidence for token in heard]
    beside = [blocks[n] for n in (at - 1, at + 1) if 0 <= n < len(blocks)]
    return {
        "bias": 1.0,
        "dropped": logit(dropped) + 1.5,
        "lowest_confidence": logit(min(confidences)) / 2,
        "highest_confidence": logit(max(confidences)) / 2,
        "words": math.log(len(heard)),
        "phonemes": math.log1p(sum(len(token.sound) for token in heard)),
        "has_content": any(token.word.is_content for token in heard),
        "disputed_beside": sum(not block.agreed for block in beside),
    }
