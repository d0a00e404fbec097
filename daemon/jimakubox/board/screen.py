"""The board laid out for one display and width. The prompter and the web viewer both draw this.

An entry stays on the line where it first appeared. A line that a correction makes too long is
squeezed, and past a limit takes another row, so no other line ever re-wraps.
"""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate

from jimakubox.board.display import Piece, Style, piece_of
from jimakubox.board.entry import Entry, Method
from jimakubox.board.turnstile import Turnstile
from jimakubox.board.wrapping import NO_END, NO_START, cells, row_ends
from jimakubox.language.base import SENTENCE_MARKS
from jimakubox.speech import to_samples

LINES_KEPT = 200
# Text may be drawn this much narrower than its natural width.
NARROWEST_SQUEEZE = 0.75
CORRECTION_SHOWN = to_samples(12)


@dataclass(frozen=True, slots=True)
class Row:
    pieces: tuple[Piece, ...]
    # Draw the row at this share of its natural width, so that it fits.
    squeeze: float = 1.0

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass(frozen=True, slots=True)
class Line:
    """Nearly always one row. Its id is that of its first entry."""

    id: int
    rows: tuple[Row, ...]


@dataclass(frozen=True, slots=True)
class Correction:
    """A change to text that had been shown. `before` is empty if it could not be read till now."""

    entry_id: int
    before: str
    after: str
    at: int
    # How far up the screen its line was then. It had scrolled off a screen with this many rows.
    rows_below: int


@dataclass(frozen=True, slots=True)
class Redraw:
    lines: tuple[Line, ...]
    corrections: tuple[Correction, ...]


@dataclass(frozen=True, slots=True)
class View:
    """What fits on a screen with no scrollback, top row first."""

    rows: tuple[Row, ...]
    corrections: tuple[Correction, ...]
    # Phrases that the `edited` display is still waiting for.
    backlog: int


class Screen:
    """`columns` counts full-width characters."""

    def __init__(self, method: Method, columns: int, entries: Iterable[Entry] = ()) -> None:
        self.method = method
        self._width = 2 * columns
        self._firsts: list[int] = []
        self._pieces: dict[int, dict[int, Piece]] = {}
        self._lines: dict[int, Line] = {}
        self._turnstile = Turnstile(wait_for_editor=method is Method.EDITED)
        self._corrections: deque[Correction] = deque(maxlen=8)
        self.apply(entries, now=0)

    @property
    def backlog(self) -> int:
        return self._turnstile.backlog

    def lines(self) -> list[Line]:
        return [self._lines[first] for first in self._firsts]

    def view(self, rows: int, now: int) -> View:
        shown = [row for first in self._firsts[-rows:] for row in self._lines[first].rows]
        corrections = tuple(
            correction
            for correction in self._corrections
            if correction.rows_below >= rows and now - correction.at < CORRECTION_SHOWN
        )
        return View(tuple(shown[-rows:]), corrections, self.backlog)

    def apply(self, changed: Iterable[Entry], now: int) -> Redraw:
        """Take the entries that the board changed."""
        touched: set[int] = set()
        revised, admitted = self._turnstile.admit(changed)
        corrections = [c for entry in revised if (c := self._revise(entry, now, touched))]
        touched.update(map(self._place, admitted))
        for first in touched:
            self._lines[first] = Line(first, self._rows(first))
        redrawn = tuple(self._lines[first] for first in sorted(touched))
        for first in self._firsts[:-LINES_KEPT]:
            del self._pieces[first], self._lines[first]
        del self._firsts[:-LINES_KEPT]
        self._corrections.extend(corrections)
        return Redraw(redrawn, tuple(corrections))

    def _place(self, entry: Entry) -> int:
        if not self._firsts or not self._belongs_on_last_line(entry):
            self._firsts.append(entry.id)
            self._pieces[entry.id] = {}
        self._pieces[self._firsts[-1]][entry.id] = piece_of(entry, self.method)
        return self._firsts[-1]

    def _belongs_on_last_line(self, entry: Entry) -> bool:
        line = "".join(piece.text for piece in self._ordered(self._firsts[-1])).lstrip()
        if entry.dropped or not line:
            return True
        used = cells(line)
        needed = used + cells(entry.text)
        if entry.text[:1] in NO_START or line[-1] in NO_END:
            return True
        if entry.continues:
            # Squeezing text that is being read is worth it only for a letter or two.
            return needed <= self._width + 4
        if line[-1] in SENTENCE_MARKS and 2 * used >= self._width:
            return False
        return needed <= self._width

    def _revise(self, entry: Entry, now: int, touched: set[int]) -> Correction | None:
        new = piece_of(entry, self.method)
        index = bisect_right(self._firsts, entry.id) - 1
        if index < 0 and entry.id + 1 == self._firsts[0]:
            index = 0
        if index < 0:
            # Long gone from this screen, so what the student read is no longer known exactly.
            old = Piece(entry.id, entry.raw, Style.PLAIN)
            rows_below = LINES_KEPT
        else:
            pieces = self._pieces[self._firsts[index]]
            old = pieces.get(entry.id, Piece(entry.id, "", Style.PLAIN))
            if new == old:
                return None
            pieces[entry.id] = new
            touched.add(self._firsts[index])
            rows_below = sum(len(self._lines[first].rows) for first in self._firsts[index + 1 :])
        before = "" if old.style is Style.HELD else old.text
        if before == new.text or new.style is Style.HELD:
            return None
        return Correction(entry.id, before.strip(), new.text.strip(), now, rows_below)

    def _ordered(self, first: int) -> list[Piece]:
        return [piece for _, piece in sorted(self._pieces[first].items()) if piece.text]

    def _rows(self, first: int) -> tuple[Row, ...]:
        pieces = self._ordered(first)
        text = "".join(piece.text for piece in pieces)
        natural = cells(text.lstrip())
        if natural * NARROWEST_SQUEEZE <= self._width:
            return (Row(_cut(pieces, 0, len(text)), min(1.0, self._width / max(natural, 1))),)
        ends = row_ends(text, self._width, set(accumulate(len(p.text) for p in pieces)))
        return tuple(Row(_cut(pieces, *span)) for span in zip([0, *ends], ends, strict=False))


def _cut(pieces: list[Piece], start: int, stop: int) -> tuple[Piece, ...]:
    """The pieces between two offsets in their joined text, with no space at the row's start."""
    row: list[Piece] = []
    offset = 0
    for piece in pieces:
        text = piece.text[max(0, start - offset) : max(0, stop - offset)]
        offset += len(piece.text)
        if text := text if row else text.lstrip():
            row.append(piece if text == piece.text else replace(piece, text=text))
    return tuple(row)
