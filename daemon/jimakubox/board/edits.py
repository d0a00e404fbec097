"""What an editor can ask of the board, and what each request does to the entries it names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from jimakubox.board.entry import Entry, Kind

# The entries that a request is about: id, and the version that the editor saw.
Seen = Mapping[int, int]


@dataclass(frozen=True, slots=True)
class Accept:
    """Show these as they stand. This also restores dropped ones."""

    seen: Seen


@dataclass(frozen=True, slots=True)
class Drop:
    seen: Seen


@dataclass(frozen=True, slots=True)
class Replace:
    seen: Seen
    text: str


@dataclass(frozen=True, slots=True)
class Insert:
    """New text after an entry (0 for the very start), or with `None` at the end."""

    text: str
    after: int | None = None
    kind: Kind = Kind.TYPED


@dataclass(frozen=True, slots=True)
class Undo:
    """Take back this editor's last change."""


Edit = Accept | Drop | Replace | Insert | Undo


class StaleEditError(Exception):
    """The entries are not as the editor saw them. Nothing was changed."""


def rewrite(edit: Accept | Drop | Replace, entries: Sequence[Entry], spacing: str) -> list[Entry]:
    match edit:
        case Accept():
            return [replace(entry, dropped=False, absorbed=False) for entry in entries]
        case Replace(text=text) if text.strip():
            first, *others = entries
            # A continuation such as "n't" stays joined to its word.
            lead = spacing if first.text[:1].isspace() or not first.continues else ""
            if text.strip() == first.text.strip():
                text = first.text
            elif text.strip() == first.raw.strip():
                text = first.raw
            else:
                text = lead + text.strip()
            return [
                replace(first, text=text, dropped=False, absorbed=False),
                *(replace(entry, dropped=True, absorbed=True) for entry in others),
            ]
        case _:
            return [replace(entry, dropped=True) for entry in entries]
