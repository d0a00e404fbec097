"""Factor (c): which words are fillers, repetitions, false starts or self-repairs."""

from collections.abc import Mapping, Sequence, Set
from enum import Enum, auto
from itertools import pairwise
from pathlib import Path

from jimakubox.language import Language, Role, Word
from jimakubox.phrases.chunker import around, script_of
from jimakubox.phrases.crf import Crf

# Kept; a filler; words that the speaker abandons; an aside that says so ("sorry", いや).
KEPT, FILLER, ABANDONED, ASIDE = "K", "F", "R", "E"

# Dropping content is far worse than showing a filler, so the CRF's word alone drops only fillers.
# Abandoned words must also be seen to be said again or taken back.
_SURE_FILLER = 0.55
_SURE_REPEATED = 0.35
_SURE_ABANDONED = 0.8
_REACH = 7
_LOOK_AHEAD = 3


class Fate(Enum):
    KEEP = auto()
    DROP = auto()
    # Looks redundant, but only a person may drop it: it holds a number or a negation, say.
    DOUBT = auto()


def file_name(code: str) -> str:
    return f"{code}-redundancy.crf.xz"


def features(words: Sequence[Word], span: range) -> list[list[str]]:
    """Features for each word of `span`. The other words are its context."""
    low = max(0, span.start - _REACH)
    near = words[low : span.stop + 2 * _REACH]
    # Repeats are sought among the words that remain when marks and hesitations are left out.
    solid = [at for at, word in enumerate(near) if word.reading and not word.hesitates]
    place = {low + at: index for index, at in enumerate(solid)}
    spoken = [near[at] for at in solid]
    plains = [word.plain for word in spoken]
    items = []
    for at in span:
        a, b, c, d, e = around(words, at)
        item = [
            "bias",
            f"w-1 {b.plain}",
            f"w0 {c.plain}",
            f"w1 {d.plain}",
            f"p0 {c.pos}{c.form}",
            f"p-1,p0 {b.pos} {c.pos}",
            f"p0,p1 {c.pos} {d.pos}",
            f"w-1,w0 {b.plain} {c.plain}",
            f"w0,w1 {c.plain} {d.plain}",
            f"p-1,w0 {b.pos}{b.form} {c.plain}",
            f"w0,p1 {c.plain} {d.pos}",
            f"w-2,w-1 {a.plain} {b.plain}",
            f"w1,w2 {d.plain} {e.plain}",
            f"around {b.pos[:4]} {c.plain} {d.pos[:4]}",
            f"scripts {script_of(b.plain)} {script_of(c.plain)} {script_of(d.plain)} {c.is_known}",
        ]
        if at in place:
            index = place[at]
            item += _echoes(spoken, plains, index, words[at + 1 : at + 2 + _REACH], c)
        items.append(item)
    return items


def _echoes(
    spoken: Sequence[Word], plains: list[str], index: int, after: Sequence[Word], word: Word
) -> list[str]:
    """How what follows repeats this word and its neighbours."""
    found = []
    ahead = plains[index + 1 : index + 1 + _REACH]
    next_break = next((n for n, w in enumerate(after) if not w.reading or w.hesitates), None)
    broken = "none" if next_break is None else f"{min(next_break, 4)}{after[next_break].plain[:1]}"
    if word.plain in ahead:
        distance = ahead.index(word.plain) + 1
        left = right = 0
        while left < min(index, distance) and (
            plains[index - left - 1] == plains[index + distance - left - 1]
        ):
            left += 1
        while index + distance + right < len(plains) and (
            right < distance and plains[index + right] == plains[index + distance + right]
        ):
            right += 1
        if left + right >= distance:
            first = spoken[index - min(left, distance - 1)]
            paused = next_break is not None and next_break < distance
            found += [
                f"repeat {min(distance, 3)} {paused}",
                f"repeat,p {min(distance, 2)} {paused} {first.pos}{first.form}",
                f"repeat,w {min(distance, 2)} {first.plain}",
                f"repeat,break {min(distance, 4)} {broken}",
            ]
        else:
            found += [f"echo {distance} {left + right} {broken}", f"echo,p {distance} {word.pos}"]
    for back in range(1, min(index, 2) + 1):
        # The word before comes again right after this one: 東京に、東京へ.
        if plains[index - back] == "".join(ahead[:1]):
            found.append(f"restart {back} {broken} {word.role}")
    if ahead and _is_stump(word, spoken[index + 1]):
        found += [f"stump {broken}", f"stump,p {word.pos} {next_break == 0}"]
    return found


def _is_stump(word: Word, following: Word) -> bool:
    said = word.reading.rstrip("ッー")
    return word.plain != following.plain and following.reading.startswith(said)


class Redundancy:
    def __init__(self, language: Language, path: Path) -> None:
        self._language = language
        self._crf = Crf(path)

    def fates(self, words: Sequence[Word], span: range, starts: Set[int]) -> list[Fate]:
        """What to do with each word of `span`. Abandoned words begin only at one of `starts`."""
        # A slip is known by the "sorry" after it, which may lie beyond the span.
        wider = range(span.start, min(len(words), span.stop + _LOOK_AHEAD))
        kept, filler, aside = self._crf.chances(features(words, wider), KEPT, FILLER, ASIDE)
        doubt = {at: 1 - chance for at, chance in zip(wider, kept, strict=True)}
        for at in reversed(span[1:]):
            # A compound is abandoned whole, though the CRF may doubt only its end: 火曜|日.
            if at not in starts and words[at].is_nominal and words[at - 1].is_nominal:
                doubt[at - 1] = max(doubt[at - 1], doubt[at])
        asides = {at for at, chance in zip(wider, aside, strict=True) if chance > 0.5}
        fates = dict.fromkeys(wider, Fate.KEEP)
        for at, chance in zip(wider, filler, strict=True):
            is_attached = words[at].role is Role.DEPENDENT and fates.get(at - 1) is not Fate.DROP
            # The CRF learned from whole sentences, which seldom end in one, as a live pause does.
            trails_off = at == len(words) - 1 and words[at].hesitates and len(words[at].plain) > 1
            if (
                (chance > _SURE_FILLER or trails_off)
                and not is_attached
                and self._may_be_filler(words, at)
            ):
                fates[at] = Fate.DROP
        spoken = [
            at
            for at in range(span.start, min(len(words), wider.stop + _REACH))
            if words[at].reading and fates.get(at) is not Fate.DROP
        ]
        index = 0
        while index < len(spoken) and spoken[index] < span.stop:
            ahead, length = spoken[index : index + 2 * _REACH + 2], 0
            if ahead[0] in starts:
                length, fate = _abandoned(words, ahead, doubt, asides)
                fates.update(dict.fromkeys(ahead[:length], fate))
            index += length or 1
        return [fates[at] for at in span]

    def _may_be_filler(self, words: Sequence[Word], at: int) -> bool:
        word = words[at]
        return not (
            word.is_number or word.negates or self._language.may_be_meant(words[at : at + 3])
        )


def _abandoned(
    words: Sequence[Word], spoken: Sequence[int], doubt: Mapping[int, float], asides: Set[int]
) -> tuple[int, Fate]:
    """How many of the first `spoken` words the speaker gave up on, and what to do with them."""
    said = [words[at] for at in spoken]
    if said[0].form == "cut-off" and doubt[spoken[0]] > _SURE_REPEATED:
        return 1, _fate(said[:1], said[1:3])
    best, best_excess, total = (0, Fate.KEEP), 0.0, 0.0
    for length, (at, following) in enumerate(pairwise(spoken[: _REACH + 2]), 1):
        total += doubt.get(at, 0.0)
        if total - length * _SURE_REPEATED <= best_excess:
            continue
        run, after = said[:length], said[length : 2 * length + 1]
        if _is_said_again(run, after, broke_off=following > at + 1):
            best, best_excess = (length, _fate(run, after)), total - length * _SURE_REPEATED
        elif at in asides and following not in asides and spoken[0] not in asides:
            # A repair goes whole or not at all. Without its "sorry", a slip would read as meant.
            slip = [word for word, place in zip(run, spoken, strict=False) if place not in asides]
            ends = [word.plain for word in after[: len(slip) + 1]]
            is_parallel = slip[0].plain == ends[0] or slip[-1].plain in ends
            if total - length * _SURE_ABANDONED > best_excess:
                best = length, _fate(run, after) if is_parallel else Fate.DOUBT
                best_excess = total - length * _SURE_ABANDONED
    return best


def _is_said_again(run: Sequence[Word], after: Sequence[Word], *, broke_off: bool) -> bool:
    """Whether the speaker started over, so that nothing is lost with `run`."""
    again = [word.plain for word in after[: len(run) + 1]]
    if [word.plain for word in run] == again[: len(run)]:
        # One noun twice running is more often a compound: 大学|大学|院.
        return broke_off or len(run) > 1 or not run[0].is_nominal
    if len(run) == 1:
        return broke_off and _is_stump(run[0], after[0])
    lost = [w for w in run if w.is_content and w.plain not in again and w.form != "cut-off"]
    return (broke_off or run[-1].form == "cut-off") and run[0].plain == again[0] and not lost


def _fate(run: Sequence[Word], after: Sequence[Word]) -> Fate:
    said_again = {word.lemma for word in after}
    is_weighty = any(w.is_number or (w.negates and w.lemma not in said_again) for w in run)
    return Fate.DOUBT if is_weighty else Fate.DROP
