"""The board: phrases, edits, ticks and handoffs in; the entries that changed out."""

from collections.abc import Iterable
from dataclasses import replace

from jimakubox.board.edits import Edit
from jimakubox.board.entry import Entry, Kind, Method
from jimakubox.board.ledger import Ledger
from jimakubox.board.seat import Seat
from jimakubox.speech import Label, Phrase, to_samples

# Both count from the end of the phrase as spoken, not from its arrival.
HOLD_UNTOUCHED = to_samples(5)
HOLD_IN_HAND = to_samples(8)
TIME_OUTS_UNTIL_AWAY = 3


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
        self.handoffs = 0
        self.collapsed = False
        self.manual = False
        self._time_outs = 0
        self._ledger = Ledger()
        self._in_hand: dict[str, int] = {}

    def load(self, entries: Iterable[Entry], now: int) -> None:
        """Turn to another lecture, new or resumed. The editors stay as they are."""
        self.seated_at += now - self.now
        self.now = now
        self._ledger, self._in_hand, self._time_outs = Ledger(entries), {}, 0

    def get(self, entry_id: int) -> Entry | None:
        return self._ledger.get(entry_id)

    def entries(self, last: int | None = None, before: int | None = None) -> list[Entry]:
        """All the entries, or the `last` few, of those with an id below `before`."""
        return self._ledger.entries(last, before)

    def queue(self, editor: str | None = None) -> list[Entry]:
        """What waits for this editor, or for any, oldest first."""
        return [entry for entry in self._ledger.queued() if editor in (None, entry.queued_for)]

    def named_by(self, editor: str, edit: Edit) -> list[Entry]:
        """The entries that this edit would rewrite, as they stand."""
        return self._ledger.named_by(editor, edit)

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
            id=self._ledger.next_id,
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
        return [self._ledger.put(entry)]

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
        changed = self._ledger.edit(editor, edit, request_id, self.now, self.spacing)
        if editor == self.seat.holder:
            self._time_outs = 0
        return changed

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
        return [self._ledger.put(replace(e, held=False, queued_for=None)) for e in self.queue()]

    def _reseat(self, outgoing: str | None) -> list[Entry]:
        if self.seat.holder != outgoing:
            self.seated_at, self._time_outs = self.now, 0
            self.handoffs += 1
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
                changed.append(self._ledger.put(replace(entry, held=held, queued_for=editor)))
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


def _has_words(entry: Entry) -> bool:
    return any(character.isalnum() for character in entry.text)
