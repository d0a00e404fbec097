"""From a pass's tokens to words, with their evidence and rivals."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from jimakubox.recogniser.whisper.tree import Node, Reading, bare
from jimakubox.speech import Rival

Word = list[Node]

MOST_RIVALS = 6
LEAST_RIVAL = 0.004
# Runs of these are one word here, since their spelling is chosen as a whole.
RUN = re.compile(r"[一-鿿々]{2}|[ァ-ヺー]{2}|[A-Za-z0-9'\-]{2}|[0-9][.,][0-9]")
BROKEN = "\ufffd"


def spell(nodes: Sequence[Node]) -> str:
    return b"".join(node.piece for node in nodes).decode(errors="replace")


def spoken(nodes: Sequence[Node]) -> str:
    """The text without its punctuation and spaces."""
    return bare(b"".join(node.piece for node in nodes)).decode(errors="ignore")


def group(path: Sequence[Node]) -> list[Word]:
    """Tokens by word. A character that is still incomplete at the end is left out."""
    words: list[Word] = []
    waiting: Word = []
    for node in path:
        waiting.append(node)
        text = spell(waiting)
        if text.endswith(BROKEN):
            continue
        if words and RUN.fullmatch(spell(words[-1])[-1] + text[0]):
            words[-1] += waiting
        elif len(words) > 1 and RUN.fullmatch(spell(words[-2])[-1] + spell(words[-1]) + text[0]):
            separator = words.pop()
            words[-1] += separator + waiting
        else:
            words.append(waiting)
        waiting = []
    return words


def confidence(word: Word, pieces: Sequence[bytes]) -> float:
    """The word's probability, with the model's doubts about punctuation set aside."""
    chance = 1.0
    for node in word:
        if own := bare(node.piece):
            options = [(bare(pieces[row]), math.exp(log)) for row, log in node.origin.options]
            marks = sum(share for text, share in options if not text)
            same = sum(share for text, share in options if text == own)
            chance *= min(1.0, same / max(1e-6, 1 - marks))
    return chance


def support(word: Word, readings: Sequence[Reading]) -> float:
    """The chance, over all the readings, of the text up to the end of this word."""
    text = spoken(word[-1].path())
    return sum(r.chance for r in readings if spoken(r.last.path()).startswith(text))


def rivals(word: Word, readings: Sequence[Reading], pieces: Sequence[bytes]) -> tuple[Rival, ...]:
    """What the other readings have in the word's place, and what one other token would make."""
    best, end = spell(readings[0].last.path()), len(spell(word[-1].path()))
    start = end - len(spell(word))
    chances: dict[str, float] = defaultdict(float)
    for reading in readings[1:]:
        if reading.chance >= LEAST_RIVAL:
            chances[_counterpart(best, spell(reading.last.path()), start, end)] += reading.chance
    own = [node.piece for node in word]
    for index, node in enumerate(word):
        for row, log_chance in node.origin.options:
            other = b"".join([*own[:index], pieces[row], *own[index + 1 :]])
            # Halved, since the search has not seen how well the rest follows from it.
            chances.setdefault(other.decode(errors="replace"), math.exp(log_chance) / 2)
    found = [
        Rival(text, min(1.0, chance))
        for text, chance in chances.items()
        if chance >= LEAST_RIVAL
        and BROKEN not in text
        and bare(text.encode()).decode() not in ("", spoken(word))
    ]
    return tuple(sorted(found, key=lambda rival: -rival.probability)[:MOST_RIVALS])


def _counterpart(text: str, other: str, start: int, end: int) -> str:
    """The part of `other` that stands where `text[start:end]` does."""
    kept = []
    for edit in Levenshtein.opcodes(text, other):
        for offset in range(edit.dest_end - edit.dest_start):
            # An insertion goes with the character after it.
            place = edit.src_start + (0 if edit.tag == "insert" else offset)
            if start <= place < end:
                kept.append(other[edit.dest_start + offset])
    return "".join(kept)
