"""Whole-phrase replacements, from the engine's rival tokens and from words that sound the same."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from jimakubox.language import Language
from jimakubox.phrases.cutter import Cut
from jimakubox.phrases.heard import text_of
from jimakubox.triage.evidence import LONGEST_RESPELT, core_of, cost_among
from jimakubox.triage.scorer import Evidence

MOST_CANDIDATES = 5
_MOST_RANKED = 10
_MOST_RIVALS = 5
_SMALL_CHANGE = 2
# In nats. They only choose what the trained ranker gets to see.
_NEAR_COST = 4.0
_RESPELLING_COST = 1.5
_RIVAL_CREDIT = 2.0


class _Route(NamedTuple):
    """How a candidate was found, and how unlikely it is by the sound and as text."""

    kind: str
    hearing: float
    spelling: float

    @property
    def total(self) -> float:
        return self.hearing + self.spelling


class _Profile(NamedTuple):
    """What the ranker compares a phrase and a candidate by."""

    # These three are of the content words: the last one's part of speech is `kind`.
    zipfs: list[float]
    lemmas: list[str]
    kind: str
    # The other words.
    frame: list[str]
    reading: str
    ends_in_content: bool
    is_known: bool
    # Numbers and negations.
    weighty: list[str]


class Option(NamedTuple):
    text: str
    evidence: Evidence
    # Only such a one may ever be put in with no person looking.
    is_modest: bool


def file_name(code: str) -> str:
    return f"{code}-candidates.crf.xz"


def options(language: Language, cut: Cut, spellings: Mapping[str, float]) -> list[Option]:
    """Everything worth ranking, each with the evidence to rank it by."""
    core = core_of(cut.text)
    if not 0 < len(core) <= LONGEST_RESPELT:
        return []
    found = _search(language, cut, core, spellings)
    own_cost = cost_among(core, spellings)
    ranked = sorted(found.keys() - {core, ""}, key=lambda text: (found[text].total, text))
    ranked = ranked[:_MOST_RANKED]
    least = min([own_cost, *(found[text].total for text in ranked)])
    mass = sum(math.exp(least - cost) for cost in [own_cost, *(found[t].total for t in ranked)])
    own, doubts = _profile(language, core), _doubt_by_character(cut, core)
    result = []
    for text in ranked:
        profile, route = _profile(language, text), found[text]
        surprise = route.total - least + math.log(mass)
        evidence: dict[str, float | None] = {
            f"from {route.kind}": None,
            f"from {route.kind}, for a known spelling {core in spellings}": None,
            f"hearing cost {route.kind}": route.hearing,
            "spelling gain": own_cost - route.spelling,
            "spelling cost": route.spelling,
            "spelling cost per character": route.spelling / (len(text) + 2),
            "surprise": math.log(surprise + 0.01),
            f"surprise {route.kind}": surprise,
            "doubt": max(doubts),
        }
        evidence |= _comparison(own, profile)
        evidence |= _change(core, text, doubts)
        whole = cut.text.replace(core, text, 1)
        # A word that no dictionary has may be the very term that is being taught.
        is_plain = route.kind == "same" and own.is_known
        is_modest = is_plain or Levenshtein.distance(core, text) <= _SMALL_CHANGE
        result.append(Option(whole, evidence, is_modest and own.weighty == profile.weighty))
    return result


def _search(
    language: Language, cut: Cut, core: str, spellings: Mapping[str, float]
) -> dict[str, _Route]:
    """The cheapest route to each text."""
    routes = [(text, _Route("same", 0.0, cost)) for text, cost in spellings.items()]
    near = language.near_spellings(core)
    routes += [(text, _Route("near", _NEAR_COST, cost)) for text, cost in near.items()]
    rivals, sounds = _rivals(cut), len(language.reading(core))
    for rival in sorted(rivals.keys() - {core, ""}, key=lambda t: (rivals[t], t))[:_MOST_RIVALS]:
        if 2 * len(language.reading(rival)) < sounds:
            # It is only the first token of some other word: み for 皆さん.
            continue
        # A rival has often the right sound and, like the word that it lost to, a wrong spelling.
        ways, hearing = language.spellings(rival, few=True), rivals[rival]
        routes += [
            (text, _Route("respelt", hearing + _RESPELLING_COST, cost))
            for text, cost in ways.items()
        ]
        routes.append((rival, _Route("rival", hearing - _RIVAL_CREDIT, cost_among(rival, ways))))
    return dict(sorted(routes, key=lambda pair: -pair[1].total))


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
    lead = max(0, text_of(cut.heard).find(core))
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


def _profile(language: Language, text: str) -> _Profile:
    words = language.words(text)
    content = [word for word in words if word.is_content]
    return _Profile(
        zipfs=[language.frequency(word) for word in content],
        lemmas=[word.lemma for word in content],
        kind=content[-1].pos.partition("-")[0] if content else "",
        frame=[word.plain for word in words if not word.is_content],
        reading="".join([word.reading for word in words]),
        ends_in_content=words[-1].is_content,
        is_known=all(word.is_known for word in words),
        weighty=[word.lemma for word in words if word.is_number or word.negates],
    )


def _comparison(old: _Profile, new: _Profile) -> Evidence:
    rarest, surprise = min(new.zipfs, default=7), sum(7 - zipf for zipf in new.zipfs)
    return {
        "words rarest": rarest,
        "words rarest gain": rarest - min(old.zipfs, default=7),
        "words surprise": surprise,
        "words surprise gain": sum(7 - zipf for zipf in old.zipfs) - surprise,
        "words content": len(new.zipfs),
        "words content gain": len(new.zipfs) - len(old.zipfs),
        "words sound distance": Levenshtein.distance(old.reading, new.reading),
        f"words same lemmas {old.lemmas == new.lemmas}": None,
        f"words same frame {old.frame == new.frame}": None,
        f"words same kind {old.kind == new.kind}": None,
        f"words ends in content {old.ends_in_content} {new.ends_in_content}": None,
        f"words known {new.is_known}": None,
    }
