"""Whatever order things happen in, every screen ends up with the same text."""

from contextlib import closing, suppress
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from jimakubox.board.board import HOLD_IN_HAND, Board
from jimakubox.board.edits import Accept, Drop, Insert, Replace, StaleEditError, Undo
from jimakubox.board.entry import Method
from jimakubox.board.screen import Screen
from jimakubox.speech import Label, Phrase, to_samples
from jimakubox.store.database import open_stand_in
from jimakubox.store.lectures import Lecture, load_entries, save_entry, save_lecture

editors = st.sampled_from(["aki", "ren", "sora"])
places = st.integers(0, 50)


class Page:
    """Knows only the lines that it was sent."""

    def __init__(self, method, columns, board):
        self.screen = Screen(method, columns, board.entries())
        self.lines = {line.id: line for line in self.screen.lines()}

    def apply(self, changed, now):
        self.lines |= {line.id: line for line in self.screen.apply(changed, now).lines}

    def text(self):
        return "".join(row.text for _, line in sorted(self.lines.items()) for row in line.rows)


class Lectures(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.board = Board()
        self.pages = [Page(method, 6, self.board) for method in Method]
        self.db = open_stand_in(Path("nowhere"))
        save_lecture(self.db, Lecture(1, None, "ja", 0))
        self.heard, self.in_flight, self.done, self.count = [], [], [], 0

    def word(self, length=2):
        """Every text is different, so a doubled one shows."""
        self.count += 1
        return chr(0x4E00 + self.count) * length

    def publish(self, changed):
        for page in self.pages:
            page.apply(changed, self.board.now)
        for entry in changed:
            save_entry(self.db, 1, entry)

    @rule(
        label=st.sampled_from([*Label, Label.CHECK]), continues=st.booleans(), n=st.integers(1, 9)
    )
    def phrase(self, label, continues, n):
        self.heard.append(self.word(n))
        now = self.board.now
        self.publish(self.board.add(Phrase(self.heard[-1], label, now, now, continues=continues)))

    @rule(seconds=st.sampled_from([0.5, 3, 5, 9]))
    def tick(self, seconds):
        self.publish(self.board.tick(self.board.now + to_samples(seconds)))

    @rule(editor=editors, event=st.sampled_from(["join", "join", "leave", "hand_off", "touch"]))
    def seat(self, editor, event):
        self.publish(getattr(self.board, event)(editor))

    @rule(change=st.sampled_from(["hand_off", "manual", "collapsed", *Method]), on=st.booleans())
    def control(self, change, on):
        if change == "hand_off":
            self.publish(self.board.hand_off())
        elif isinstance(change, Method):
            self.publish(self.board.set_method(change))
        else:
            self.publish(getattr(self.board, f"set_{change}")(on))

    @precondition(lambda self: self.board.entries())
    @rule(editor=editors, at=places, span=st.integers(1, 3), kind=st.integers(0, 5))
    def compose(self, editor, at, span, kind):
        entries = self.board.entries()
        chosen = entries[at % len(entries) :][:span]
        seen = {entry.id: entry.version for entry in chosen}
        if editor in self.board.seat.editors:
            self.publish(self.board.touch(editor, chosen[0].id))
        text = self.word(3 * span)
        edits = [Accept(seen), Drop(seen), Replace(seen, text), Insert(text, chosen[0].id)]
        self.in_flight.append((editor, [*edits, Insert(text), Undo()][kind], text))

    @precondition(lambda self: self.in_flight)
    @rule(at=places)
    def arrive(self, at):
        editor, edit, request = self.in_flight.pop(at % len(self.in_flight))
        before = self.board.entries()
        unseen = any(self.board.get(i).version != v for i, v in getattr(edit, "seen", {}).items())
        with suppress(StaleEditError):
            self.publish(self.board.edit(editor, edit, request))
            self.done.append((editor, edit, request))
        if unseen:
            assert self.board.entries() == before
        elif isinstance(edit, Replace | Insert):
            assert self.text().count(edit.text) == 1

    @precondition(lambda self: self.done)
    @rule(at=places)
    def arrive_again(self, at):
        assert self.board.edit(*self.done[at % len(self.done)]) == []

    @rule(method=st.sampled_from(Method), columns=st.integers(4, 20))
    def reconnect(self, method, columns):
        self.pages = [*self.pages[-5:], Page(method, columns, self.board)]

    @rule()
    def restart(self):
        text, now, self.board = self.text(), self.board.now, Board(self.board.method)
        self.board.load(load_entries(self.db, 1), now)
        assert self.text() == text
        self.pages = [Page(method, 6, self.board) for method in Method]
        self.done = []

    def text(self):
        return "".join(entry.text for entry in self.board.entries() if not entry.dropped)

    @invariant()
    def nothing_heard_is_lost_or_doubled(self):
        assert [entry.raw for entry in self.board.entries() if entry.raw] == self.heard

    @invariant()
    def nothing_waits_too_long_or_for_someone_absent(self):
        for entry in self.board.entries():
            assert entry.queued_for in (None, *self.board.seat.editors)
            if entry.held or (entry.queued_for and self.board.method is not Method.EDITED):
                assert entry.queued_for and self.board.now < entry.end + HOLD_IN_HAND

    def teardown(self):
        with closing(self.db):
            self.tick(8)
            if waiting := self.board.queue():
                assert self.board.method is Method.EDITED
                self.publish(self.board.edit("aki", Accept({e.id: e.version for e in waiting})))
            assert {page.text() for page in self.pages} == {self.text()}


TestLectures = Lectures.TestCase
TestLectures.settings = settings(max_examples=80, stateful_step_count=60)
