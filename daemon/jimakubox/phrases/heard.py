"""Dividing an engine's words at any character, since its words are not the dictionary's."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from jimakubox.speech import Heard, Rival


def text_of(heard: Iterable[Heard]) -> str:
    return "".join(word.text for word in heard)


def divide(heard: Sequence[Heard], characters: int) -> tuple[tuple[Heard, ...], tuple[Heard, ...]]:
    """The first so many characters, and the rest."""
    for index, word in enumerate(heard):
        if characters <= 0:
            return tuple(heard[:index]), tuple(heard[index:])
        if characters < len(word.text):
            head, tail = _halves(word, characters)
            return (*heard[:index], head), (tail, *heard[index + 1 :])
        characters -= len(word.text)
    return tuple(heard), ()


def _halves(word: Heard, at: int) -> tuple[Heard, Heard]:
    """Time is shared evenly. A rival goes to the half that it would change, if it is only one."""
    head, tail = word.text[:at], word.text[at:]
    middle = word.start + (word.end - word.start) * at // len(word.text)
    for_head = tuple(
        Rival(rival.text.removesuffix(tail), rival.probability)
        for rival in word.rivals
        if rival.text.endswith(tail)
    )
    for_tail = tuple(
        Rival(rival.text.removeprefix(head), rival.probability)
        for rival in word.rivals
        if rival.text.startswith(head)
    )
    return (
        replace(word, text=head, end=middle, rivals=for_head),
        replace(word, text=tail, start=middle, rivals=for_tail),
    )
