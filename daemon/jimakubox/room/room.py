"""The running room. Pages, devices and course features all act through it and listen to it."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from jimakubox.board.board import Board
from jimakubox.board.edits import Edit, Insert
from jimakubox.board.entry import Entry, Method
from jimakubox.phrases.cutter import Respell
from jimakubox.pipeline.hearing import Hearing
from jimakubox.room.clock import StreamClock
from jimakubox.room.door import Door
from jimakubox.room.faults import notice_for, settings_faults
from jimakubox.room.gauges import Gauges
from jimakubox.room.interruption import Interruption
from jimakubox.room.lectern import Lectern
from jimakubox.room.saved import Saved, read_back
from jimakubox.room.signals import Signal
from jimakubox.room.silence import Silence
from jimakubox.room.status import Fault, Status
from jimakubox.settings import Settings
from jimakubox.speech import Label, Phrase, Samples
from jimakubox.store.courses import list_courses
from jimakubox.store.expiry import UNCLAIMED_KEEP_DAYS
from jimakubox.store.lectures import Lecture
from jimakubox.store.store import Store
from jimakubox.wording import Wording

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Edited:
    """An edit that was carried out. `before` lacks entries that the edit made."""

    edit: Edit
    before: tuple[Entry, ...]
    after: tuple[Entry, ...]


class Room:
    """Everything here runs on the event loop. See `wiring.py` for how to attach to it."""

    def __init__(self, settings: Settings, store: Store, saved: Saved, clock: StreamClock) -> None:
        self.settings, self.store, self.clock = settings, store, clock
        self._choices = saved.choices
        self.board = Board(self._choices.method)
        self.lectern = Lectern(self.board, store, clock, saved, settings.lang)
        self.door = Door(self.lectern, store, saved)
        self.keyring = self.door.keyring
        self.interruption = Interruption(saved.unfinished, self.lectern, self._resume, clock.now())

        self.changed: Signal[list[Entry]] = Signal()
        self.edited: Signal[Edited] = Signal()
        self.status_changed: Signal[Status] = Signal()
        # Each of the listener's reports. Its meters alone are no change of status.
        self.heard: Signal[Hearing] = Signal()
        self.draft_changed: Signal[str] = Signal()
        # A student said "I missed that", about this entry or about none in particular.
        self.missed: Signal[int | None] = Signal()
        # A few words to flash on the editors' pages.
        self.announced: Signal[Wording] = Signal()
        # Lectures were deleted, by hand or by expiry.
        self.deleted: Signal[None] = Signal()
        # Terms for the recogniser to favour, in place of the last.
        self.expected: Signal[Sequence[str]] = Signal()
        # Each recognised phrase goes through these before it reaches the board.
        self.revisers: list[Callable[[Phrase], Phrase]] = []
        # The engine's words go through this before they are cut into phrases.
        self.respell: Respell = lambda words, _: words
        # The triage in the state folder has changed. It is picked up between lectures.
        self.retrained: Signal[None] = Signal()
        # The sound between two stream times, while it is still in memory.
        self.replay: Callable[[int, int], Samples] | None = None

        self.engine = ""
        self.address = ""
        self.demo = False
        self.viewers = 0
        self.draft = ""
        self.editor_names: dict[str, str] = {}
        self._gauges, self._silence = Gauges(), Silence(clock.now())
        self._gauges.reported["settings"] = settings_faults(settings.mistakes)
        self.status = self._snapshot()
        self.lectern.changed.connect(lambda _: self.refresh())
        self.interruption.tick(clock.now())

    @classmethod
    async def open(cls, settings: Settings, store: Store, clock: StreamClock | None = None) -> Self:
        return cls(
            settings, store, await read_back(store, settings.prompter), clock or StreamClock()
        )

    @property
    def paused(self) -> bool:
        return self._choices.paused

    @property
    def room_code(self) -> str:
        return self.door.room_code

    def take(self, phrase: Phrase) -> None:
        """A recognised phrase, in stream time."""
        if self._choices.spoken_in_pause(phrase):
            return
        is_speech = phrase.label is not Label.INVALID and not phrase.is_gap
        if is_speech:
            self._silence.since = self.clock.now()
            self._gauges.note_delay(self.clock.now() - phrase.end)
        if self.lectern.lecture is None:
            if not is_speech or phrase.continues or not self._starts_on_speech:
                return
            self.lectern.start(at=phrase.start)
        expired = self.board.tick(self.lectern.now())
        phrase = self.lectern.in_lecture_time(self._revised(phrase))
        self.publish(expired + self.board.add(phrase))

    def hear(self, hearing: Hearing) -> None:
        self._gauges.hearing = hearing
        self.clock.report(hearing.now)
        self.tick()
        self.heard.emit(hearing)

    def tick(self) -> None:
        if self._silence.tick(self.clock.now(), attended=bool(self.board.seat.editors)):
            self._end()
        self.interruption.tick(self.clock.now())
        self.lectern.tick()
        self.publish(self.board.tick(self.lectern.now()))

    def edit(self, editor: str, edit: Edit, request_id: str = "") -> None:
        if isinstance(edit, Insert) and edit.after is None:
            self.start_lecture()
        before = self.board.named_by(editor, edit)
        after = self.board.edit(editor, edit, request_id)
        self.publish(after)
        if after:
            self._silence.since = self.clock.now()
            self.edited.emit(Edited(edit, tuple(before), tuple(after)))

    def publish(self, changed: list[Entry]) -> None:
        """Store and show what a call on the board returned."""
        if changed:
            self.changed.emit(changed)
            self.lectern.keep(changed)
        self.refresh()

    def hand_off(self) -> None:
        self.publish(self.board.hand_off())

    def start_lecture(self) -> None:
        self._silence = Silence(self.clock.now())
        self.lectern.start()

    def end_lecture(self) -> None:
        self._silence.since, self._silence.ended_by_hand = self.clock.now(), True
        self._end()

    def set_paused(self, paused: bool) -> None:
        if paused != self.paused:
            self._choices.set_paused(paused, self.clock.now())
            self.set_draft("")
            self._save_choices()

    def set_method(self, method: Method) -> None:
        self._choices.method = method
        self.publish(self.board.set_method(method))
        self._save_choices()

    def set_up_prompter(self, changes: Mapping[str, object]) -> None:
        self._choices.set_up_prompter(changes)
        self._save_choices()

    def set_draft(self, draft: str) -> None:
        if self.lectern.lecture is None or self.paused or self.board.manual:
            draft = ""
        if draft != self.draft:
            self.draft = draft
            self.draft_changed.emit(draft)

    def set_faults(self, source: str, *faults: Fault) -> None:
        """All that is wrong with one part, in place of what it said before. None clears it."""
        self._gauges.reported[source] = faults
        self.refresh()

    def show_pairing_code(self) -> None:
        """For a minute, or until it is used, `status.pairing_code` has a new code."""
        self.keyring.issue_pairing_code()
        self.refresh()

    async def reload_courses(self) -> None:
        self.lectern.set_courses(await self.store.call(list_courses))

    def refresh(self) -> None:
        before, self.status = self.status, self._snapshot()
        if self.status != before:
            self.status_changed.emit(self.status)

    @property
    def _starts_on_speech(self) -> bool:
        return not (self.paused or self._silence.ended_by_hand)

    def _resume(self, lecture: Lecture, entries: list[Entry]) -> None:
        self.publish(self.board.release_all())
        self._silence = Silence(self.clock.now())
        self.lectern.resume(lecture, entries, mark_gap=not self.paused)

    def _end(self) -> None:
        if self.lectern.lecture is not None:
            self.publish(self.board.release_all() + self.board.set_manual(False))
            self.set_draft("")
            self.lectern.end()

    def _revised(self, phrase: Phrase) -> Phrase:
        for revise in self.revisers:
            try:
                phrase = revise(phrase)
            except Exception:
                # An unrevised caption is better than none.
                log.exception("%r failed", revise)
        return phrase

    def _save_choices(self) -> None:
        self.store.keep_state("choices", self._choices.stored())
        self.refresh()

    def _snapshot(self) -> Status:
        board, course, lecture = self.board, self.lectern.course, self.lectern.lecture
        hearing, faults = self._gauges.hearing, self._gauges.faults(board, self.store.trouble)
        return Status(
            lecture_id=lecture.id if lecture else None,
            course_id=course.id if course else None,
            course_name=course.name if course else None,
            keep_days=course.keep_days if course else UNCLAIMED_KEEP_DAYS,
            keeps_sound=course is not None and course.keep_sound,
            language=self.lectern.language,
            method=board.method,
            paused=self.paused,
            starts_on_speech=self._starts_on_speech,
            seat=self.editor_names.get(board.seat.holder or "", board.seat.holder),
            editors=tuple(self.editor_names.get(editor, editor) for editor in board.seat.editors),
            handoffs=board.handoffs,
            away=board.away,
            manual=board.manual,
            backlog=len(board.queue()),
            hearing=hearing,
            delay_seconds=self._gauges.delay_seconds,
            faults=faults,
            notice=notice_for(self.paused, hearing, () if board.manual else faults),
            prompter=self._choices.prompter,
            address=self.address,
            room_code=self.room_code,
            pairing_code=self.keyring.pairing_code,
            demo=self.demo,
            interrupted_id=self.interruption.lecture_id,
        )
