"""What a student sees of one entry under each display."""

from dataclasses import dataclass
from enum import StrEnum

from jimakubox.board.entry import Entry, Kind, Method
from jimakubox.board.wrapping import cells


class Style(StrEnum):
    PLAIN = "plain"
    # Hyphens that keep the place of a phrase under check.
    HELD = "held"
    # Grey: the draft display's text that the editor has yet to pass.
    DRAFT = "draft"
    # Shown unchecked although the triage doubted it. It carries a discreet mark.
    DOUBTFUL = "doubtful"
    # Yellow and underlined.
    CORRECTED = "corrected"
    # Not speech: laughter, a video, a gap.
    CUE = "cue"


@dataclass(frozen=True, slots=True)
class Piece:
    """An entry's text, or the part of it that is on one row."""

    entry_id: int
    text: str
    style: Style


def piece_of(entry: Entry, method: Method) -> Piece:
    """A dropped entry gives a piece with no text."""
    if entry.dropped:
        return Piece(entry.id, "", Style.PLAIN)
    if entry.held and method is Method.TRIAGE:
        return Piece(entry.id, "".join(map(_hyphen, entry.text)), Style.HELD)
    return Piece(entry.id, entry.text, _style(entry, method))


def _hyphen(character: str) -> str:
    # As wide as what it hides, so that nothing moves when the phrase is released.
    if character.isspace():
        return character
    return "－" if cells(character) == 2 else "-"


def _style(entry: Entry, method: Method) -> Style:
    if entry.queued_for is not None and method is Method.DRAFT:
        return Style.DRAFT
    if entry.corrected:
        return Style.CORRECTED
    if entry.kind in (Kind.CUE, Kind.GAP):
        return Style.CUE
    return Style.DOUBTFUL if entry.doubtful else Style.PLAIN
