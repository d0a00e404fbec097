"""What there is to go on where the captioner and the recogniser differ."""

import math
from collections.abc import Sequence

from rapidfuzz.distance import Indel, Prefix

from jimakubox.align.blocks import Block
from jimakubox.align.odds import Evidence, logit
from jimakubox.align.sounds import Ear
from jimakubox.align.tokens import Token
from jimakubox.evaluation.accuracy import letters
from jimakubox.speech import to_samples

_LONGEST_COMPARED = 60
_RAREST = 2.0
_NEARBY_WORDS = 5
_USUAL_PHONEME, _LONGEST_PHONEME = to_samples(0.08), to_samples(0.3)
_FAINT_RIVAL = 0.005


def dispute_evidence(ear: Ear, blocks: Sequence[Block], at: int, slips: float) -> Evidence:
    """For a block in which both have words."""
    heard, typed = block = blocks[at]
    heard_sound, typed_sound = (
        "".join(t.sound for t in side)[:_LONGEST_COMPARED] for side in block
    )
    heard_text, typed_text = ("".join(t.word.plain for t in side) for side in block)
    # The recogniser's wrong kanji may have been meant in another reading.
    ways = (heard_sound, *(ear.ways_to_say(heard_text) if len(heard) <= 3 else ()))
    distance = min(ear.distance(typed_sound, way) for way in set(ways))
    rivals, wanted = _rivals(heard), letters(typed_text)
    shared = Prefix.similarity(letters(heard_text), wanted)
    return _recogniser_evidence(blocks, at, _nearby(blocks, at), rivals) | {
        "slip_rate": logit(slips) + 3,
        "same_sound": distance == 0,
        "distance": math.log1p(distance),
        "distance_per_phoneme": min(distance / max(len(typed_sound), len(heard_sound), 1), 6) / 3,
        "typed_phonemes": math.log1p(len(typed_sound)),
        "length_mismatch": abs(math.log1p(len(typed_sound)) - math.log1p(len(heard_sound))),
        "typed_words": math.log(len(typed)),
        "typed_pace": abs(_pace(heard, typed)),
        "same_word": [t.word.lemma for t in heard] == [t.word.lemma for t in typed],
        "letters_shared": Indel.normalized_similarity(heard_text, typed_text),
        "heard_rarest": min(max(_RAREST, ear.language.frequency(t.word)) for t in heard) / 2,
        "heard_unknown": any(not token.word.is_known for token in heard),
        "adds_content": sum(t.word.is_content for t in typed)
        > sum(t.word.is_content for t in heard),
        "rival_is_typed": _strength(sum(p for text, p in rivals if text == wanted)),
        "rival_in_typed": _strength(sum(p for text, p in rivals if text in wanted)),
        "rival_begins_so": _strength(
            sum(p for text, p in rivals if Prefix.similarity(text, wanted) > shared)
        ),
    }


def stray_evidence(blocks: Sequence[Block], at: int, dropped: float) -> Evidence:
    """For a block in which only the recogniser has words."""
    heard, rivals = blocks[at].heard, _rivals(blocks[at].heard)
    text = "".join(token.word.plain for token in heard)
    around = _nearby(blocks, at)
    before, after = (side[0].word.plain if side else "" for side in around)
    return _recogniser_evidence(blocks, at, around, rivals) | {
        "dropped": logit(dropped) + 1.5,
        "repeats": any(
            text in word or (len(word) > 2 and word in text) for word in (before, after)
        ),
        # The recogniser nearly went straight on to the next word.
        "rival_is_next": _strength(sum(p for rival, p in rivals if after.startswith(rival))),
    }


def _recogniser_evidence(
    blocks: Sequence[Block],
    at: int,
    around: tuple[list[Token], list[Token]],
    rivals: Sequence[tuple[str, float]],
) -> Evidence:
    """How well it was hearing, here and round about."""
    heard, (before, after) = blocks[at].heard, around
    confidences = [token.confidence for token in heard]
    nearby = [token.confidence for token in before + after] or confidences
    adjacent = [token.confidence for token in before[:1] + after[:1]] or confidences
    beside = [blocks[n] for n in (at - 1, at + 1) if 0 <= n < len(blocks)]
    return {
        "bias": 1.0,
        "lowest_confidence": logit(min(confidences)) / 2,
        "mean_confidence": logit(sum(confidences) / len(confidences)) / 2,
        "highest_confidence": logit(max(confidences)) / 2,
        "confidence_in_any_case": logit(min(map(_confidence_in_any_case, heard))) / 2,
        "nearby_confidence": logit(sum(nearby) / len(nearby)) / 2,
        "adjacent_confidence": logit(min(adjacent)) / 2,
        "heard_words": math.log(len(heard)),
        "heard_phonemes": math.log1p(sum(len(token.sound) for token in heard)),
        "heard_pace": _pace(heard, heard),
        "heard_has_content": any(token.word.is_content for token in heard),
        "dropped_beside": sum(not block.typed for block in beside),
        "disputed_beside": sum(bool(block.typed) and not block.agreed for block in beside),
        # Only some engines give any.
        "has_rivals": any(token.rivals for token in (*before, *heard, *after)),
        "best_rival": _strength(max((p for _, p in rivals), default=0)),
    }


def _nearby(blocks: Sequence[Block], at: int) -> tuple[list[Token], list[Token]]:
    """The words heard before and after a block, the nearest first."""
    count = _NEARBY_WORDS
    before = [t for block in blocks[max(0, at - count) : at] for t in block.heard[-count:]]
    after = [t for block in blocks[at + 1 : at + 1 + count] for t in block.heard[:count]]
    return before[::-1][:count], after[:count]


def _pace(heard: Sequence[Token], words: Sequence[Token]) -> float:
    """The log of how much slower than usual the words would be, in the time that was heard."""
    length = (heard[-1].end - heard[0].start + _USUAL_PHONEME / 4) / (
        sum(len(token.sound) for token in words) or 1
    )
    return math.log(min(max(length, 1), _LONGEST_PHONEME) / _USUAL_PHONEME)


def _rivals(heard: Sequence[Token]) -> list[tuple[str, float]]:
    """Those that differ by more than a capital or a mark."""
    text = letters("".join(token.word.plain for token in heard))
    found = ((letters(rival.text), rival.probability) for t in heard for rival in t.rivals)
    return [(rival, probability) for rival, probability in found if rival not in text]


def _confidence_in_any_case(token: Token) -> float:
    """A word that may open a sentence has its probability split between two spellings."""
    same = (r for r in token.rivals if letters(r.text) == letters(token.word.plain))
    return token.confidence + sum(rival.probability for rival in same)


def _strength(probability: float) -> float:
    return math.log1p(probability / _FAINT_RIVAL) / 2
