"""Lets entries through in reading order, for whatever shows text only once and in turn."""

from collections.abc import Iterable

from jimakubox.board.entry import Entry


class Turnstile:
    """With `wait_for_editor`, an entry that is queued holds back all those after it."""

    def __init__(self, *, wait_for_editor: bool, after: int = 0) -> None:
        self._wait_for_editor = wait_for_editor
        self._last_through = after
        self._waiting: dict[int, Entry] = {}

    @property
    def backlog(self) -> int:
        return sum(not entry.dropped for entry in self._waiting.values())

    def admit(self, changed: Iterable[Entry]) -> tuple[list[Entry], list[Entry]]:
        """The changes to what has been through already, and the entries that go through now."""
        revised, admitted = [], []
        for entry in changed:
            if entry.id > self._last_through:
                self._waiting[entry.id] = entry
            else:
                revised.append(entry)
        for entry_id in sorted(self._waiting):
            if self._wait_for_editor and self._waiting[entry_id].queued_for is not None:
                break
            admitted.append(self._waiting.pop(entry_id))
            self._last_through = entry_id
        return revised, admitted
