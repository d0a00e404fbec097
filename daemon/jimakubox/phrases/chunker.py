"""Where phrases and sentences begin, by a CRF over words."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from jimakubox.language import Language, Role, Word
from jimakubox.language.base import RARE_ZIPF
from jimakubox.phrases.crf import Crf

INSIDE, PHRASE, SENTENCE = "I", "B", "S"

# Stands for whatever lies beyond the text that is known so far.
EDGE = Word("", 0, "#", Role.PUNCTUATION, "#", "", "#", "")
# How far the rule of thumb looks back for the start of the phrase.
_LOOK_BACK = 6


def file_name(code: str) -> str:
    return f"{code}-chunker.crf.xz"


@lru_cache(maxsize=4096)
def script_of(plain: str) -> str:
    """The Unicode blocks, roughly, of a word's first and last characters."""
    ends = plain[:1] + plain[-1:]
    return "".join("9" if c.isdigit() else chr(ord("a") + _block(ord(c))) for c in ends)


def _block(code: int) -> int:
    return sum(code >= edge for edge in (0x80, 0x3040, 0x30A0, 0x3100))


def around(words: Sequence[Word], at: int) -> Sequence[Word]:
    """A word with the two on each side of it."""
    if 2 <= at < len(words) - 2:
        return words[at - 2 : at + 3]
    return [words[i] if 0 <= i < len(words) else EDGE for i in range(at - 2, at + 3)]


def features(language: Language, words: Sequence[Word], span: range) -> list[list[str]]:
    """Features for the boundary before each word of `span`. The other words are its context."""
    items = []
    opened = max(0, span.start - _LOOK_BACK)
    for at in range(opened, span.stop):
        by_rule = language.opens_phrase(words[max(opened, at - _LOOK_BACK) : at], words[at])
        if by_rule:
            opened = at
        if at < span.start:
            continue
        a, b, c, d, e = around(words, at)
        last, this = b.pos + b.form, c.pos + c.form
        # A misspelt compound falls into rare scraps, which must not be taken for phrases.
        rare = [language.frequency(word) < RARE_ZIPF for word in (b, c)]
        script = script_of(c.plain)[:1]
        items.append(
            [
                f"rule {by_rule}",
                f"rule,roles {by_rule}{b.role}{c.role}{d.role}",
                f"w-2 {a.plain}",
                f"w-1 {b.plain}",
                f"w0 {c.plain}",
                f"w1 {d.plain}",
                f"l0 {c.lemma}",
                f"p-1 {last}",
                f"p0 {this}",
                f"p1 {d.pos}",
                f"p-1,p0 {last} {c.pos}",
                f"p-2,p-1,p0 {a.pos} {b.pos} {c.pos}",
                f"p-1,p0,p1 {b.pos} {c.pos} {d.pos}",
                f"p0,p1,p2 {c.pos} {d.pos} {e.pos}",
                f"w-1,p0 {b.plain} {c.pos}",
                f"p-1,l0 {last} {c.lemma}",
                f"w-1,l0 {b.plain} {c.lemma}",
                f"w-2,w-1 {a.plain} {b.plain}",
                f"w-2,w-1,l0 {a.plain} {b.plain} {c.lemma}",
                f"p-2,w-1 {a.pos} {b.plain}",
                f"w0,w1 {c.plain} {d.plain}",
                f"w0,p1 {c.plain} {d.pos}",
                f"w-1,w0,w1 {b.plain} {c.plain} {d.plain}",
                f"scripts {script_of(b.plain)} {script_of(c.plain)} {c.text[0].isspace()}",
                f"lengths {min(len(b.plain), 3)} {min(len(c.plain), 3)} {b.pos[:2]} {c.pos[:2]}",
                f"rarity {rare[0]}{len(b.plain) == 1} {rare[1]}{script} {b.pos[:2]}",
                f"end-1,p0 {b.plain[-1:]} {c.pos[:2]}",
            ]
        )
    return items


class Chunker:
    def __init__(self, language: Language, path: Path) -> None:
        self._language = language
        self._crf = Crf(path)

    def chances(self, words: Sequence[Word], span: range) -> list[tuple[float, float]]:
        """For each word of `span`, the chances that it begins a phrase, and a sentence."""
        items = features(self._language, words, span)
        inside, sentence = self._crf.chances(items, INSIDE, SENTENCE)
        return [(1 - within, begins) for within, begins in zip(inside, sentence, strict=True)]
