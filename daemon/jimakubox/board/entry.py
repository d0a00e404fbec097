"""One phrase on the board, with everything that has happened to it."""

from dataclasses import dataclass
from enum import StrEnum

from jimakubox.speech import Heard, Label, Phrase


class Method(StrEnum):
    """The three displays. The room's own also decides what the editor must pass."""

    TRIAGE = "triage"
    EDITED = "edited"
    DRAFT = "draft"


class Kind(StrEnum):
    SPEECH = "speech"
    GAP = "gap"
    TYPED = "typed"
    CUE = "cue"


@dataclass(frozen=True, slots=True)
class Entry:
    """Ids give the reading order. New text takes even ids; the odd ones are for insertions.

    Times are samples since the lecture began. Texts join with nothing between them.
    """

    id: int
    raw: str
    text: str
    start: int
    end: int
    kind: Kind = Kind.SPEECH
    label: Label = Label.VALID
    risk: float = 0.0
    continues: bool = False
    candidates: tuple[str, ...] = ()
    words: tuple[Heard, ...] = ()
    dropped: bool = False
    # Dropped because one edit spanned several phrases; the first of them has the new text.
    absorbed: bool = False
    # A person has passed, typed or dropped it.
    checked: bool = False
    # The triage display shows hyphens in its place.
    held: bool = False
    # The editor who is to look at it. Every held entry has one.
    queued_for: str | None = None
    # Counts people's changes only, so a time-out never makes an edit stale.
    version: int = 0
    # The request that changed it last, so that one sent again is not done twice.
    request_id: str = ""

    @property
    def corrected(self) -> bool:
        return self.kind in (Kind.SPEECH, Kind.GAP) and self.text != self.raw

    @property
    def doubtful(self) -> bool:
        return self.kind is Kind.SPEECH and self.label is Label.CHECK and not self.checked

    def as_phrase(self) -> Phrase:
        """The entry as it now reads, for the writers of transcripts."""
        label = Label.INVALID if self.dropped else Label.CHECK if self.doubtful else Label.VALID
        return Phrase(self.text, label, self.start, self.end, self.risk, self.continues)


def next_id(last_id: int) -> int:
    """For new text after the entry `last_id`, or after 0 at the start."""
    return (last_id | 1) + 1
