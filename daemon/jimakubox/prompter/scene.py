"""What the prompter shows, as a value: the daemon composes it and the child paints it."""

from dataclasses import dataclass

from jimakubox.board.screen import Row
from jimakubox.settings import PrompterSettings


@dataclass(frozen=True, slots=True)
class Invitation:
    """A QR code, and the same thing in words."""

    title: str
    code: str
    lines: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Card:
    """Shown in place of captions until there are some."""

    invitations: tuple[Invitation, ...]
    small_print: str = ""


@dataclass(frozen=True, slots=True)
class Banner:
    """Dark on light, so that it cannot be taken for speech."""

    text: str


Note = Row | Banner | None


@dataclass(frozen=True, slots=True)
class Scene:
    look: PrompterSettings
    body: tuple[Row, ...] | Card = ()
    # Two lines of smaller text under the body. They have their own place, so captions never move.
    notes: tuple[Note, Note] = (None, None)
