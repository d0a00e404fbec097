"""Factor (b): what is known about a phrase that bears on whether its content words are right.

Each name begins with its group, so that groups can be left out to see what they add.
"""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean

from jimakubox.language import Language, Word, shape_of
from jimakubox.phrases.chunker import EDGE, script_of
from jimakubox.phrases.cutter import Cut
from jimakubox.speech import Heard, to_seconds
from jimakubox.triage.scorer import Evidence

# The study's six, in its order, and then ours.
GROUPS = {
    "word": "Words",
    "reading": "+ reading",
    "pos": "+ part of speech",
    "confidence": "+ confidence",
    "count": "+ content-word count",
    "pause": "+ pause",
    "dictionary": "+ word frequency, unknown words",
    "spelling": "+ language model, homophones",
    "rate": "+ speech rate",
    "rivals": "+ margin to rival tokens",
    "cue": "+ the engine's own cues",
    "neighbours": "+ neighbouring words' confidence",
}
# What a line of text shows by itself, and what every engine can add to that.
TEXT_GROUPS = frozenset(["pos", "count", "dictionary", "spelling"])
NEUTRAL_GROUPS = TEXT_GROUPS | {"confidence", "pause", "rate", "neighbours"}

# Longer than any real phrase. The time to respell one grows faster than its length.
LONGEST_RESPELT = 40

_MARKS = ' 、。？！,.?!「」『』()（）"“”'
_UNSEEN_SPELLING_COST = 3.0
_RIVAL_SPELLING_COST = 3.0


def only(evidence: Evidence, groups: frozenset[str]) -> Evidence:
    return {name: value for name, value in evidence.items() if name.partition(" ")[0] in groups}


def core_of(text: str) -> str:
    """A phrase without the space and marks at its ends."""
    return text.strip(_MARKS)


def cost_among(text: str, spellings: Mapping[str, float]) -> float:
    """A spelling that was not offered costs more than all that were.

    Digits and letters are never offered for their sound, and are taken to be as good as the best.
    """
    if text in spellings:
        return spellings[text]
    if any(map(str.isascii, text)):
        return min(spellings.values(), default=0.0)
    return max(spellings.values(), default=0.0) + _UNSEEN_SPELLING_COST


def gather(language: Language, cut: Cut, spellings: Mapping[str, float]) -> Evidence:
    """`spellings` are the language's for the phrase's core."""
    spoken = [word for word in cut.words if word.reading]
    content = [word for word in spoken if word.is_content]
    found: dict[str, float | None] = {"count content": len(content), "count words": len(spoken)}
    found |= dict.fromkeys(f"word {word.lemma}" for word in spoken)
    found |= dict.fromkeys(f"reading {word.reading}" for word in content)
    found |= _grammar(cut, spoken, content)
    found |= _familiarity(language, content)
    found |= _spelling(core_of(cut.text), spoken, spellings)
    if cut.heard:
        found |= _acoustics(cut, spoken)
    return found


def _grammar(cut: Cut, spoken: Sequence[Word], content: Sequence[Word]) -> Evidence:
    before, after = cut.word_before or EDGE, cut.word_after or EDGE
    first, last = (spoken[0], spoken[-1]) if spoken else (EDGE, EDGE)
    names = [
        f"pos shape {shape_of(cut.words).name}",
        f"pos continues {cut.continues}",
        f"pos has content {bool(content)}",
        f"pos last {_major(last)}{last.form}",
        f"pos before {_major(before)}{before.form} {_major(first)}",
        f"pos after {_major(last)}{last.form} {_major(after)}",
        *(f"pos {word.pos}" for word in spoken),
        *(f"pos pair {_major(a)} {_major(b)}" for a, b in pairwise(spoken)),
    ]
    return dict.fromkeys(names)


def _major(word: Word) -> str:
    return word.pos.partition("-")[0]


def _familiarity(language: Language, content: Sequence[Word]) -> Evidence:
    rated = [(language.frequency(word), word) for word in content if not word.is_number]
    if not rated:
        return {}
    zipf, rarest = min(rated, key=lambda pair: pair[0])
    script = script_of(rarest.plain)
    fragments = sum(len(word.plain) == 1 and word.is_nominal for _, word in rated)
    return {
        "dictionary rarest": zipf,
        "dictionary surprise": sum(7 - zipf for zipf, _ in rated),
        "dictionary fragments": fragments if len(rated) > 1 else 0,
        f"dictionary unknown {not all(word.is_known for word in content)} {script}": None,
        f"dictionary rare {min(int(zipf), 4)} {script} {min(len(rarest.plain), 2)}": None,
    }


def _spelling(core: str, spoken: Sequence[Word], spellings: Mapping[str, float]) -> Evidence:
    if not spellings:
        return {}
    costs = sorted(spellings.values())
    sounds = max(1, sum(len(word.reading) for word in spoken))
    found: dict[str, float | None] = {
        "spelling best cost": costs[0],
        "spelling best cost per sound": costs[0] / (sounds + 3),
        "spelling homophones": sum(cost < costs[0] + _RIVAL_SPELLING_COST for cost in costs),
    }
    if core in spellings or not any(map(str.isascii, core)):
        own = cost_among(core, spellings)
        found |= {
            f"spelling offered {core in spellings}": None,
            "spelling cost": own,
            "spelling cost per sound": own / (sounds + 3),
            "spelling above best": own - costs[0],
            "spelling doubt": own - costs[0] + math.log(sum(math.exp(costs[0] - c) for c in costs)),
        }
    return found


def _acoustics(cut: Cut, spoken: Sequence[Word]) -> Evidence:
    heard = [word for word in cut.heard if core_of(word.text)] or list(cut.heard)
    # Doubt about a particle or a mark cannot make a phrase wrong.
    content_end = max((word.end for word in spoken if word.is_content or word.negates), default=0)
    length, telling = cut.words[-1].end - sum(len(word.text) for word in cut.heard), []
    for word in cut.heard:
        if length < content_end and word in heard:
            telling.append(word)
        length += len(word.text)
    telling = telling or heard
    surprises = [_surprise(word) for word in telling]
    sounds = max(1, sum(len(word.reading) for word in spoken))
    found: dict[str, float | None] = {
        "confidence lowest": _log(max(map(_surprise, heard))),
        "confidence lowest in content": _log(max(surprises)),
        "confidence of content": _log(sum(surprises)),
        "confidence mean": _log(fmean(surprises)),
        "confidence first": _log(surprises[0]),
        "confidence after first": _log(sum(surprises[1:])),
        "confidence last": _log(_surprise(heard[-1])),
        "rate per sound": to_seconds(cut.end - cut.start) / sounds,
        "rate of tokens": len(telling) / sounds,
    }
    if cut.preceding:
        found["pause before"] = to_seconds(max(0, cut.start - cut.preceding.end))
        found["neighbours before"] = _log(_surprise(cut.preceding))
    if cut.following:
        found["pause after"] = to_seconds(max(0, cut.following.start - cut.end))
        found["neighbours after"] = _log(_surprise(cut.following))
    rivals = [max((rival.probability for rival in w.rivals), default=0.0) for w in telling]
    found["rivals margin"] = min(w.confidence - p for w, p in zip(telling, rivals, strict=True))
    found["rivals count"] = sum(len(word.rivals) for word in telling)
    for cue in telling[0].cues:
        values = [word.cues[cue] for word in telling if cue in word.cues]
        found |= {f"cue {cue} low": min(values), f"cue {cue} high": max(values)}
    return found


def _surprise(word: Heard) -> float:
    return -math.log(min(max(word.confidence, 1e-4), 1.0))


def _log(surprise: float) -> float:
    """Most confidences crowd just under 1, where small differences still tell."""
    return math.log(surprise + 1e-3)
