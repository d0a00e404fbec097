"""One lecture's entries in reading order, and the versioned edits that people make to them."""

from bisect import bisect_left, insort
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from jimakubox.board.edits import Edit, Insert, Seen, StaleEditError, Undo, rewrite
from jimakubox.board.entry import Entry, next_id

UNDO_DEPTH = 50
# Older entries let go of the engine's words, which would otherwise be most of a lecture's memory.
ENTRIES_WITH_WORDS = 400

# The entries before an edit, and the version at which it left each.
Step = tuple[list[Entry], dict[int, int]]


class Ledger:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        """Nothing that is given here waits for an editor any longer."""
        self._entries = {
            e.id: replace(e, held=False, queued_for=None) if e.queued_for else e for e in entries
        }
        self._order = sorted(self._entries)
        self._queued: set[int] = set()
        self._undo: dict[str, deque[Step]] = {}
        self._requests = {entry.request_id for entry in self._entries.values()}

    @property
    def next_id(self) -> int:
        return next_id(self._order[-1] if self._order else 0)

    def get(self, entry_id: int) -> Entry | None:
        return self._entries.get(entry_id)

    def entries(self, last: int | None, before: int | None) -> list[Entry]:
        stop = len(self._order) if before is None else bisect_left(self._order, before)
        start = 0 if last is None else max(0, stop - last)
        return [self._entries[entry_id] for entry_id in self._order[start:stop]]

    def queued(self) -> list[Entry]:
        return [self._entries[entry_id] for entry_id in sorted(self._queued)]

    def named_by(self, editor: str, edit: Edit) -> list[Entry]:
        if isinstance(edit, Insert):
            return []
        if isinstance(edit, Undo):
            steps = self._undo.get(editor)
            return [self._entries[entry.id] for entry in steps[-1][0]] if steps else []
        return [self._entries[key] for key in sorted(edit.seen) if key in self._entries]

    def put(self, entry: Entry) -> Entry:
        if entry.id not in self._entries:
            insort(self._order, entry.id)
            old = self._entries.get(entry.id - 2 * ENTRIES_WITH_WORDS)
            if old is not None and old.words:
                self._entries[old.id] = replace(old, words=())
        self._entries[entry.id] = entry
        if entry.queued_for is None:
            self._queued.discard(entry.id)
        else:
            self._queued.add(entry.id)
        return entry

    def edit(self, editor: str, edit: Edit, request_id: str, now: int, spacing: str) -> list[Entry]:
        if request_id and request_id in self._requests:
            return []
        undo = self._undo.setdefault(editor, deque(maxlen=UNDO_DEPTH))
        if isinstance(edit, Undo):
            changed = self._undone(undo)
        else:
            if isinstance(edit, Insert):
                before, changed = self._inserted(edit, now, spacing)
            else:
                before = self._as_seen(edit.seen)
                changed = rewrite(edit, before, spacing)
            changed = [replace(entry, checked=True) for entry in changed]
            if before:
                undo.append((before, {entry.id: entry.version + 1 for entry in before}))
        self._requests.add(request_id)
        return [
            self.put(
                replace(
                    e, held=False, queued_for=None, version=e.version + 1, request_id=request_id
                )
            )
            for e in changed
        ]

    def _as_seen(self, seen: Seen) -> list[Entry]:
        entries = [self._entries.get(entry_id) for entry_id in sorted(seen)]
        current = [e for e in entries if e is not None and e.version == seen[e.id]]
        if not current or len(current) != len(seen):
            raise StaleEditError
        return current

    def _inserted(self, edit: Insert, now: int, spacing: str) -> tuple[list[Entry], list[Entry]]:
        if not edit.text.strip():
            return [], []
        text = spacing + edit.text.strip()
        if edit.after is None:
            entry_id, at = self.next_id, now
        elif edit.after == 0:
            entry_id, at = 1, 0
        elif edit.after in self._entries:
            entry_id, at = edit.after | 1, self._entries[edit.after].end
        else:
            raise StaleEditError
        slot = self.get(entry_id) or Entry(entry_id, "", "", at, at, edit.kind, dropped=True)
        text = text if slot.dropped else slot.text + text
        return [slot], [replace(slot, text=text, dropped=False, absorbed=False)]

    def _undone(self, undo: deque[Step]) -> list[Entry]:
        if not undo:
            return []
        before, left_at = undo.pop()
        self._as_seen(left_at)
        # The undoing has a version of its own, which this editor's earlier steps must now expect.
        for _, earlier in undo:
            for entry in before:
                if earlier.get(entry.id) == entry.version:
                    earlier[entry.id] = left_at[entry.id] + 1
        return [replace(entry, version=left_at[entry.id]) for entry in before]
