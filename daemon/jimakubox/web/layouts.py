"""A board laid out for web viewers. Viewers with the same shape of screen share one layout."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from jimakubox.board.board import Board
from jimakubox.board.display import Piece, Style
from jimakubox.board.entry import Entry, Method
from jimakubox.board.furigana import annotate
from jimakubox.board.screen import Line, Screen
from jimakubox.language import get_language
from jimakubox.web.connection import Connection
from jimakubox.web.messages import encode

# The work of joining, and of each step back, is the same however long the lecture has run.
ENTRIES_AT_JOIN = 400
ENTRIES_PER_PAGE = 200


@dataclass(frozen=True, slots=True)
class Shape:
    # None follows the room's display.
    method: Method | None
    columns: int
    furigana: bool


class Layout:
    def __init__(self, shape: Shape, board: Board, language: str) -> None:
        self.shape = shape
        self.language = language
        self.viewers: set[Connection] = set()
        self._board = board
        self.restart()

    @property
    def method(self) -> Method:
        return self._screen.method

    def restart(self) -> None:
        method = self.shape.method or self._board.method
        self._screen = Screen(method, self.shape.columns, self._board.entries(ENTRIES_AT_JOIN))

    def broadcast(self, message: object) -> None:
        encoded = encode(message)
        for viewer in self.viewers:
            viewer.send(encoded)

    def apply(self, changed: list[Entry]) -> None:
        backlog = self._screen.backlog
        redraw = self._screen.apply(changed, self._board.now)
        if self.viewers and (redraw.lines or redraw.corrections or backlog != self._screen.backlog):
            self.broadcast(
                {
                    "type": "lines",
                    "lines": [self._line(line) for line in redraw.lines],
                    "corrections": [[c.entry_id, c.before, c.after] for c in redraw.corrections],
                    "backlog": self._screen.backlog,
                }
            )

    def snapshot(self, lecture_id: int | None) -> dict[str, Any]:
        lines = self._screen.lines()
        return {
            "type": "snapshot",
            "lecture": lecture_id,
            "method": self.method,
            "backlog": self._screen.backlog,
            **self._page(lines),
        }

    def older(self, before: int) -> dict[str, Any]:
        entries = self._board.entries(ENTRIES_PER_PAGE, before)
        lines = Screen(self.method, self.shape.columns, entries).lines()
        return {"type": "older", "before": before, **self._page(lines)}

    def _page(self, lines: list[Line]) -> dict[str, Any]:
        more = bool(lines and self._board.entries(1, before=lines[0].id))
        return {"lines": [self._line(line) for line in lines], "more": more}

    def _line(self, line: Line) -> list[Any]:
        return [line.id, [[self._piece(piece) for piece in row.pieces] for row in line.rows]]

    def _piece(self, piece: Piece) -> list[Any]:
        annotated = self.shape.furigana and piece.style is not Style.HELD
        text = _with_furigana(piece.text, self.language) if annotated else piece.text
        return [piece.entry_id, piece.style, text]


@lru_cache(maxsize=2048)
def _with_furigana(text: str, language: str) -> list[tuple[str, str]]:
    return annotate(text, get_language(language))
