"""Whom to believe where the captioner and the recogniser differ."""

from collections.abc import Sequence

from jimakubox.align.blocks import Block
from jimakubox.align.evidence import dispute_evidence, stray_evidence
from jimakubox.align.odds import log_odds
from jimakubox.align.sounds import Ear

# Each takes the language's code.
WEIGHTS_FILE = "{}-caption-choice.json"
STRAY_WEIGHTS_FILE = "{}-stray-words.json"
CONFIDENT = 0.95
_LONGEST_STRAY = 3
_FEWEST_DROPPED, _MOST_DROPPED = 0.01, 0.5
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


def prefers_typed(ear: Ear, blocks: Sequence[Block], at: int, slips: float) -> bool:
    block = blocks[at]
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
    evidence = dispute_evidence(ear, blocks, at, slips)
    return log_odds(WEIGHTS_FILE.format(ear.language.code), evidence) > 0


def is_stray(ear: Ear, blocks: Sequence[Block], at: int, dropped: float) -> bool:
    """Whether words that only the recogniser has are debris, rather than left out by the typist."""
    words = [token.word for token in blocks[at].heard]
    if len(words) > _LONGEST_STRAY or any(word.negates or word.is_number for word in words):
        return False
    evidence = stray_evidence(blocks, at, dropped)
    return log_odds(STRAY_WEIGHTS_FILE.format(ear.language.code), evidence) > 0
