"""The readings under consideration, as a tree of tokens."""

import re
from dataclasses import dataclass, field

PUNCTUATION = re.compile(rb"(?:[ .,?!]|\xe3\x80[\x80-\x82]|\xef\xbc[\x81\x9f])")


def bare(text: bytes) -> bytes:
    return PUNCTUATION.sub(b"", text)


@dataclass(frozen=True, slots=True)
class Prediction:
    """What the model makes of the token after a node."""

    # The likeliest rows of the vocabulary with their log-probabilities, best first.
    options: list[tuple[int, float]]
    ending: float
    entropy: float
    # The stream time that it attends to, and how much of its attention is there.
    time: int
    focus: float


@dataclass(eq=False, slots=True)
class Node:
    """A token after a path of others. The root is the last settled token."""

    row: int
    piece: bytes
    parent: "Node | None"
    # The prediction that proposed this token.
    origin: Prediction
    score: float = 0.0
    rows: tuple[int, ...] = ()
    # Everything written in this window up to here, but no more than its last few words.
    tail: bytes = b""
    prediction: Prediction | None = None
    children: "list[Node] | None" = field(default=None, repr=False)

    @property
    def time(self) -> int:
        return self.origin.time

    def path(self) -> "list[Node]":
        """From just after the root to here."""
        return [*self.parent.path(), self] if self.parent else []


@dataclass(frozen=True, slots=True)
class Reading:
    """One way of writing everything that is not yet settled."""

    last: Node
    chance: float
