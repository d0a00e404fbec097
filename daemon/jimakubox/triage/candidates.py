"""Whole-phrase replacements, from the engine's rival tokens and from words that sound the same."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from jimakubox.language import Language, Word
from jimakubox.phrases.cutter import Cut
from jimakubox.triage.evidence import core_of
from jimakubox.triage.scorer import Evidence

MOST_CANDIDATES = 5
_MOST_OF_A_KIND = {"same": 6, "near": 3, "rival": 6}


class Option(NamedTuple):
    text: str
    evidence: Evidence
    # Only such a one may ever be put in with no person looking.
    keeps_numbers_and_negation: bool


def file_name(code: str) -> str:
    return f"{code}-candidates.crf.xz"


def options(language: Language, cut: Cut, spellings: Mapping[str, float]) -> list[Option]:
    """Everything worth ranking, each with the evidence to rank it by."""
    core = core_of(cut.text)
    if not core:
        return []
    best = min(spellings.values(), default=0.0)
    sources = {
        "same": {text: cost - best for text, cost in spellings.items()},
        "near": {text: cost - best for text, cost in language.near_spellings(core).items()},
        "rival": _rivals(cut),
    }
    chosen = [
        text
        for kind, costs in sources.items()
        for text in sorted(costs.keys() - {core, ""}, key=lambda t: (costs[t], t))[
            : _MOST_OF_A_KIND[kind]
        ]
    ]
    own = language.words(core)
    doubts = _doubt_by_character(cut, core)
    found = []
    for text in dict.fromkeys(chosen):
        words = language.words(text)
        costs = {kind: costs[text] for kind, costs in sources.items() if text in costs}
        evidence: dict[str, float | None] = {f"from {' '.join(costs)}": None}
        evidence |= {f"cost {kind}": cost for kind, cost in costs.items()}
        evidence |= _comparison(language, own, words)
        evidence |= _change(core, text, doubts)
        if "same" in costs:
            evidence["cost of best per character"] = best / (len(text) + 2)
        whole = cut.text.replace(core, text, 1)
        found.append(Option(whole, evidence, _weighty(own) == _weighty(words)))
    return found


def _rivals(cut: Cut) -> dict[str, float]:
    """Each rival in its word's place, with how much less likely the engine found it, in nats."""
    texts = [word.text for word in cut.heard]
    costs: dict[str, float] = {}
    for at, word in enumerate(cut.heard):
        for rival in word.rivals:
            text = core_of("".join([*texts[:at], rival.text, *texts[at + 1 :]]))
            cost = math.log(max(word.confidence, 1e-6) / max(rival.probability, 1e-6))
            costs[text] = min(cost, costs.get(text, cost))
    return costs


def _doubt_by_character(cut: Cut, core: str) -> list[float]:
    doubts = [1 - word.confidence for word in cut.heard for _ in word.text]
    lead = max(0, "".join(word.text for word in cut.heard).find(core))
    return (doubts[lead:] + [0.0] * len(core))[: len(core)]


def _change(core: str, text: str, doubts: list[float]) -> Evidence:
    """A good candidate changes what the engine doubted, and little else."""
    edits = Levenshtein.editops(core, text)
    changed = {min(edit.src_pos, len(core) - 1) for edit in edits}
    return {
        "change size": len(edits),
        "change share": len(edits) / len(core),
        "change length": len(text) - len(core),
        "change most doubt": max(doubts[at] for at in changed),
        "change least doubt": min(doubts[at] for at in changed),
        "change doubt left": max(
            (d for at, d in enumerate(doubts) if at not in changed), default=0
        ),
    }


def _comparison(language: Language, own: list[Word], words: list[Word]) -> Evidence:
    before, after = ([language.frequency(w) for w in side if w.is_content] for side in (own, words))
    old, new = ([w.lemma for w in side if w.is_content] for side in (own, words))
    frames = [[w.plain for w in side if not w.is_content] for side in (own, words)]
    sounds = ["".join(w.reading for w in side) for side in (own, words)]
    kinds = [
        next((w.pos.partition("-")[0] for w in side[::-1] if w.is_content), "")
        for side in (own, words)
    ]
    return {
        "words rarest": min(after, default=7),
        "words rarest gain": min(after, default=7) - min(before, default=7),
        "words surprise": sum(7 - zipf for zipf in after),
        "words surprise gain": sum(7 - zipf for zipf in before) - sum(7 - zipf for zipf in after),
        "words content": len(after),
        "words content gain": len(after) - len(before),
        "words sound distance": Levenshtein.distance(*sounds),
        f"words same lemmas {old == new}": None,
        f"words same frame {frames[0] == frames[1]}": None,
        f"words same kind {kinds[0] == kinds[1]}": None,
        f"words ends in content {own[-1].is_content} {words[-1].is_content}": None,
        f"words known {all(w.is_known for w in words)}": None,
    }


def _weighty(words: list[Word]) -> list[str]:
    return [word.lemma for word in words if word.is_number or word.negates]
