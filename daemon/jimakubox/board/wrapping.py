"""How wide text is and where it may break. Widths are in cells: a kanji takes two, a letter one."""

import unicodedata
from functools import lru_cache

# The characters that may not start or end a line, after the W3C's rules for Japanese layout.
NO_START = frozenset(
    "、。，．・：；？！ー〜…‥）〕］｝〉》」』】’”ゝゞヽヾ々"
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶ％℃,.:;?!)]}%"
)
NO_END = frozenset("（〔［｛〈《「『【‘“￥＄([{$")


@lru_cache(maxsize=4096)
def cells(text: str) -> int:
    return sum(
        0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def may_break(before: str, after: str) -> bool:
    """Whether a row may end between these two characters."""
    if after in NO_START or before in NO_END or cells(after) == 0:
        return False
    return after.isspace() or cells(before) == 2 or cells(after) == 2


def row_ends(text: str, width: int, phrase_ends: set[int]) -> list[int]:
    """Where each row of `text` ends: between phrases if one fits, else where the rules allow."""
    ends: list[int] = []
    start = 0
    while start < len(text):
        stop, used = start, -1 if text[start] == " " else 0
        while stop < len(text) and (used := used + cells(text[stop])) <= width:
            stop += 1
        stop = max(stop, start + 1)
        if stop < len(text):
            allowed = [at for at in range(stop, start, -1) if may_break(text[at - 1], text[at])]
            between_phrases = [at for at in allowed if at in phrase_ends]
            stop = (between_phrases or allowed or [stop])[0]
        ends.append(stop)
        start = stop
    return ends
