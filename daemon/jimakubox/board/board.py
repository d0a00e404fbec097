"""The board: phrases, edits, ticks and handoffs in; the entries that changed out."""

from bisect import bisect_left, insort
from collections import deque
from collections.abc import Iterable
from dataclasses import replace

from jimakubox.board.edits import Edit, Insert, Seen, StaleEditError, Undo, rewrite
from jimakubox.board.entry import Entry, Kind, Method
from jimakubox.board.seat import Seat
from jimakubox.speech import Label, Phrase, to_samples

# Both count from the end of the phrase as spoken, not from its arrival.
HOLD_UNTOUCHED = to_samples(5)
HOLD_IN_HAND = to_samples(8)
TIME_OUTS_UNTIL_AWAY = 3
UNDO_DEPTH = 50
# Older entries let go of the engine's words, which would otherwise be most of a lecture's memory.
ENTRIES_WITH_WORDS = 400

# The entries before an edit, and the version at which it left each.
Step = tuple[list[Entry], dict[int, int]]


class Board:
    """Each event returns the entries that it changed, in reading order.

    `spacing` is what the language puts before typed text: a space, or nothing.
    """

    def __init__(self, method: Method = Method.TRIAGE, spacing: str = "") -> None:
        self.method = method
        self.spacing = spacing
        self.seat = Seat()
        self.now = 0
        self.seated_at = 0
        self.collapsed = False
        self.manual = False
        self._time_outs = 0
        self._entries: dict[int, Entry] = {}
        self._order: list[int] = []
        self._queue: set[int] = set()
        self._in_hand: dict[str, int] = {}
        self._undo: dict[str, deque[Step]] = {}
        self._requests: set[str] = set()

    def load(self, entries: Iterable[Entry], now: int) -> None:
        """Turn to another lecture, new or resumed. The editors stay as they are."""
        self.seated_at += now - self.now
        self.now = now
        self._entries = {e.id: replace(e, held=False, queued_for=None) for e in entries}
        self._order = sorted(self._entries)
        self._requests = {entry.request_id for entry in self._entries.values()}
        self._queue, self._in_hand, self._undo = set(), {}, {}
        self._time_outs = 0

    def get(self, entry_id: int) -> Entry | None:
        return self._entries.get(entry_id)

    def entries(self, last: int | None = None, before: int | None = None) -> list[Entry]:
        """All the entries, or the `last` few, of those with an id below `before`."""
        stop = len(self._order) if before is None else bisect_left(self._order, before)
        start = 0 if last is None else max(0, stop - last)
        return [self._entries[entry_id] for entry_id in self._order[start:stop]]

    def queue(self, editor: str | None = None) -> list[Entry]:
        """What waits for this editor, or for any, oldest first."""
        waiting = (self._entries[entry_id] for entry_id in sorted(self._queue))
        return [entry for entry in waiting if editor in (None, entry.queued_for)]

    def named_by(self, editor: str, edit: Edit) -> list[Entry]:
        """The entries that this edit would rewrite, as they stand."""
        if isinstance(edit, Insert):
            return []
        if isinstance(edit, Undo):
            steps = self._undo.get(editor)
            return [self._entries[entry.id] for entry in steps[-1][0]] if steps else []
        return [self._entries[key] for key in sorted(edit.seen) if key in self._entries]

    @property
    def away(self) -> bool:
        """The seat is taken, but its holder has let phrase after phrase run out."""
        return self._time_outs >= TIME_OUTS_UNTIL_AWAY

    @property
    def holding(self) -> bool:
        return self.seat.holder is not None and not (self.away or self.collapsed or self.manual)

    def deadline(self, entry: Entry) -> int:
        return entry.end + (HOLD_IN_HAND if entry.id in self._in_hand.values() else HOLD_UNTOUCHED)

    def add(self, phrase: Phrase) -> list[Entry]:
        entry = Entry(
            id=self._next_id(),
            raw=phrase.text,
            text=phrase.text,
            start=phrase.start,
            end=phrase.end,
            kind=Kind.GAP if phrase.is_gap else Kind.SPEECH,
            label=phrase.label,
            risk=phrase.risk,
            continues=phrase.continues,
            candidates=phrase.candidates,
            words=phrase.words,
            dropped=phrase.label is Label.INVALID or self.manual,
        )
        if entry.continues and not entry.dropped:
            entry = self._continued(entry)
        if self.holding and not entry.dropped and entry.kind is Kind.SPEECH and _has_words(entry):
            held = entry.doubtful and self.now < self.deadline(entry)
            if held or self.method is Method.EDITED:
                entry = replace(entry, held=held, queued_for=self.seat.holder)
        self._forget_words()
        return [self._put(entry)]

    def tick(self, now: int) -> list[Entry]:
        self.now = max(self.now, now)
        return self._settle()

    def touch(self, editor: str, entry_id: int | None = None) -> list[Entry]:
        """The editor is at work: on this entry, or with `None` on none in particular."""
        if editor == self.seat.holder:
            self._time_outs = 0
        if entry_id is None:
            self._in_hand.pop(editor, None)
        else:
            self._in_hand[editor] = entry_id
        return self._settle()

    def edit(self, editor: str, edit: Edit, request_id: str = "") -> list[Entry]:
        """Raises `StaleEditError` rather than overwrite a change that the editor has not seen."""
        if request_id and request_id in self._requests:
            return []
        undo = self._undo.setdefault(editor, deque(maxlen=UNDO_DEPTH))
        if isinstance(edit, Undo):
            changed = self._undone(undo)
        else:
            if isinstance(edit, Insert):
                before, changed = self._inserted(edit)
            else:
                before = self._as_seen(edit.seen)
                changed = rewrite(edit, before, self.spacing)
            changed = [replace(entry, checked=True) for entry in changed]
            if before:
                undo.append((before, {entry.id: entry.version + 1 for entry in before}))
        self._requests.add(request_id)
        if editor == self.seat.holder:
            self._time_outs = 0
        return [
            self._put(
                replace(
                    e, held=False, queued_for=None, version=e.version + 1, request_id=request_id
                )
            )
            for e in changed
        ]

    def join(self, editor: str) -> list[Entry]:
        outgoing = self.seat.holder
        self.seat.join(editor)
        return self._reseat(outgoing)

    def leave(self, editor: str) -> list[Entry]:
        outgoing = self.seat.holder
        self.seat.leave(editor)
        self._in_hand.pop(editor, None)
        return self._reseat(outgoing)

    def hand_off(self, to: str | None = None) -> list[Entry]:
        """Give the seat to the next editor, or to this one. Alone, stand down or sit again."""
        outgoing = self.seat.holder
        if to is None:
            self.seat.hand_off()
        else:
            self.seat.take(to)
        return self._reseat(outgoing)

    def set_method(self, method: Method) -> list[Entry]:
        self.method = method
        return self._settle()

    def set_collapsed(self, collapsed: bool) -> list[Entry]:
        self.collapsed = collapsed
        return self._settle()

    def set_manual(self, manual: bool) -> list[Entry]:
        """While the editor types everything, recognised phrases arrive dropped."""
        self.manual = manual and self.seat.holder is not None
        return self._settle()

    def release_all(self) -> list[Entry]:
        return [self._put(replace(entry, held=False, queued_for=None)) for entry in self.queue()]

    def _reseat(self, outgoing: str | None) -> list[Entry]:
        if self.seat.holder != outgoing:
            self.seated_at, self._time_outs = self.now, 0
            # With nobody to type, recognition is better than an empty screen.
            self.manual = self.manual and self.seat.holder is not None
            if outgoing in self.seat.editors and self.seat.holder is not None:
                # The phrase in focus is in hand even if it has not been touched yet.
                mine = [entry.id for entry in self.queue(outgoing)]
                if mine and self._in_hand.get(outgoing) not in mine:
                    self._in_hand[outgoing] = mine[0]
        return self._settle()

    def _settle(self) -> list[Entry]:
        """Bring every waiting entry in line with the time and the seat."""
        waiting = self.queue()
        if self.method is not Method.EDITED:
            self._time_outs += sum(
                entry.held
                and self.now >= self.deadline(entry)
                and entry.queued_for == self.seat.holder
                and entry.id not in self._in_hand.values()
                for entry in waiting
            )
        changed = []
        for entry in waiting:
            editor = self._editor_for(entry)
            held = entry.held and editor is not None and self.now < self.deadline(entry)
            if not held and self.method is not Method.EDITED:
                editor = None
            if (held, editor) != (entry.held, entry.queued_for):
                changed.append(self._put(replace(entry, held=held, queued_for=editor)))
        return changed

    def _editor_for(self, entry: Entry) -> str | None:
        if self.collapsed or self.manual:
            return None
        in_hand = self._in_hand.get(entry.queued_for or "") == entry.id
        if in_hand and self.now < self.deadline(entry):
            return entry.queued_for
        return self.seat.holder if self.holding else None

    def _continued(self, entry: Entry) -> Entry:
        """Late words cannot safely follow a phrase that is no longer what was recognised."""
        recent = self.entries(last=20)[::-1]
        if not _has_words(entry):
            shown = next((e for e in recent if not e.dropped), None)
            closed = shown is None or shown.kind is Kind.CUE or shown.text[-1:] in "、。？！,.?!"
            return replace(entry, dropped=closed)
        previous = next((e for e in recent if e.kind is Kind.SPEECH), None)
        if previous is not None and (previous.dropped or previous.corrected):
            return replace(entry, label=Label.CHECK)
        return entry

    def _as_seen(self, seen: Seen) -> list[Entry]:
        entries = [self._entries.get(entry_id) for entry_id in sorted(seen)]
        current = [e for e in entries if e is not None and e.version == seen[e.id]]
        if not current or len(current) != len(seen):
            raise StaleEditError
        return current

    def _inserted(self, edit: Insert) -> tuple[list[Entry], list[Entry]]:
        if not edit.text.strip():
            return [], []
        text = self.spacing + edit.text.strip()
        if edit.after is None:
            entry_id, at = self._next_id(), self.now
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

    def _next_id(self) -> int:
        return (self._order[-1] | 1) + 1 if self._order else 2

    def _put(self, entry: Entry) -> Entry:
        if entry.id not in self._entries:
            insort(self._order, entry.id)
        self._entries[entry.id] = entry
        if entry.queued_for is None:
            self._queue.discard(entry.id)
        else:
            self._queue.add(entry.id)
        return entry

    def _forget_words(self) -> None:
        old = self._entries.get(self._next_id() - 2 * ENTRIES_WITH_WORDS)
        if old is not None and old.words:
            self._entries[old.id] = replace(old, words=())


def _has_words(entry: Entry) -> bool:
    return any(character.isalnum() for character in entry.text)
