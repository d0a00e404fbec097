"""English pronunciations: the dictionary's, else rules learned from it.

A rule gives the sound of one letter between given neighbours. The widest rule that fits wins.
"""

from collections.abc import Callable

from jimakubox.language.lexicon import Lexicon, Table

# Letters to the left and right that a rule looks at, narrowest first.
WINDOWS = ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 3), (3, 3))
_EDGE = "###"


def contexts(word: str, at: int) -> list[str]:
    """The keys of the rules that could apply to one letter, narrowest first."""
    padded, at = _EDGE + word + _EDGE, at + len(_EDGE)
    return [padded[at - left : at + right + 1] for left, right in WINDOWS]


def by_rule(word: str, rule: Callable[[str], str | None]) -> list[str]:
    sounds: list[str] = []
    for at in range(len(word)):
        fitting = (rule(context) for context in reversed(contexts(word, at)))
        sounds += next((sound for sound in fitting if sound is not None), "").split()
    return sounds


def pronounce(word: str, lexicon: Lexicon) -> list[str]:
    """ARPAbet phonemes, without stress, for one word in lower case."""
    if listed := lexicon.get(Table.SOUND, word):
        return listed.split()
    return by_rule(word, lambda context: lexicon.get(Table.LETTER_RULES, context))
