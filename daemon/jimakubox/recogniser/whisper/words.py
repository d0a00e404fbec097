"""From tokens to words with times, confidence and rivals."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from jimakubox.recogniser.whisper.tree import Node, Reading, bare
from jimakubox.speech import Heard, Rival

MOST_RIVALS = 6
LEAST_RIVAL = 0.004
# Runs of these are one word here, since their spelling is chosen as a whole.
RUN = re.compile(r"[一-鿿々]{2}|[ァ-ヺー]{2}|[A-Za-z0-9'\-]{2}|[0-9][.,][0-9]")


def group(path: Sequence[Node]) -> list[list[Node]]:
    """Tokens by word. A character that is still incomplete at the end is left out."""
    words: list[list[Node]] = []
    waiting: list[Node] = []
    for node in path:
        waiting.append(node)
        text = spell(waiting)
        if text.endswith("\ufffd"):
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


def spell(nodes: Sequence[Node]) -> str:
    return b"".join(node.piece for node in nodes).decode(errors="replace")


def chance_of(node: Node, pieces: Sequence[bytes]) -> float:
    """The token's probability, with the model's doubts about punctuation set aside."""
    own = bare(node.piece)
    if not own:
        return 1.0
    options = [(bare(pieces[row]), math.exp(log)) for row, log in node.origin.options]
    marks = sum(chance for text, chance in options if not text)
    same = sum(chance for text, chance in options if text == own)
    return min(1.0, same / max(1e-6, 1 - marks))


def support(word: Sequence[Node], readings: Sequence[Reading]) -> float:
    """The chance, over all the readings, of the text up to the end of this word."""
    text = bare(word[-1].text())
    return sum(r.chance for r in readings if bare(r.last.text()).startswith(text))


def describe(
    word: Sequence[Node], start: int, end: int, pieces: Sequence[bytes]
) -> Heard:
    confidence = math.prod(chance_of(node, pieces) for node in word)
    return Heard(spell(word).replace("\ufffd", ""), start, max(start, end), confidence)


def rivals_of(
    word: Sequence[Node], readings: Sequence[Reading], pieces: Sequence[bytes]
) -> tuple[Rival, ...]:
    """What the other readings have in the word's place, then what one other token would make."""
    best, text = readings[0].last.text().decode(errors="ignore"), spell(word)
    end = len(word[-1].text().decode(errors="ignore"))
    chances: dict[str, float] = Counter()
    for reading in readings[1:]:
        if reading.chance >= LEAST_RIVAL:
            other = reading.last.text().decode(errors="ignore")
            chances[_counterpart(best, other, end - len(text), end)] += reading.chance
    for index, node in enumerate(word):
        before, after = (b"".join(n.piece for n in part) for part in (word[:index], word[index + 1 :]))
        for row, log_chance in node.origin.options:
            other = (before + pieces[row] + after).decode(errors="replace")
            chances.setdefault(other, math.exp(log_chance) / 2)
    rivals = [
        Rival(other, chance)
        for other, chance in chances.items()
        if chance >= LEAST_RIVAL
        and "\ufffd" not in other
        and bare(other.encode()) not in (b"", bare(text.encode()))
    ]
    return tuple(sorted(rivals, key=lambda rival: -rival.probability)[:MOST_RIVALS])


def _counterpart(text: str, other: str, start: int, end: int) -> str:
    """The part of `other` that stands where `text[start:end]` does."""
    place, kept = 0, []
    for edit in Levenshtein.opcodes(text, other):
        for offset in range(edit.dest_end - edit.dest_start):
            # An insertion goes with the character after it.
            place = edit.src_start + (0 if edit.tag == "insert" else offset)
            if start <= place < end:
                kept.append(other[edit.dest_start + offset])
    return "".join(kept)
