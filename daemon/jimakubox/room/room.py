"""The running room. Pages, devices and course features all act through it and listen to it."""

import logging
import statistics
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from jimakubox.access.keyring import Keyring
from jimakubox.board.board import Board
from jimakubox.board.edits import Edit, Insert
from jimakubox.board.entry import Entry, Method
from jimakubox.phrases.cutter import Respell
from jimakubox.pipeline.hearing import Hearing, MicrophoneState
from jimakubox.room.choices import Choices
from jimakubox.room.clock import StreamClock
from jimakubox.room.faults import (
    COLLAPSED,
    STORE_FAULTS,
    hearing_faults,
    notice_for,
    settings_fault,
)
from jimakubox.room.lectern import Lectern
from jimakubox.room.saved import Saved, read_back
from jimakubox.room.signals import Signal
from jimakubox.room.status import Fault, Status
from jimakubox.settings import Settings
from jimakubox.speech import GAP_MARK, Label, Phrase, Samples, to_samples, to_seconds
from jimakubox.store.courses import list_courses
from jimakubox.store.database import set_state
from jimakubox.store.expiry import UNCLAIMED_KEEP_DAYS
from jimakubox.store.store import Store
from jimakubox.wording import Wording

log = logging.getLogger(__name__)

SILENCE_ENDS_LECTURE = to_samples(15 * 60)
# An editor who stays connected through an exercise or a test has not gone home.
SILENCE_ENDS_ATTENDED_LECTURE = to_samples(60 * 60)
SILENCE_ALLOWS_NEXT_LECTURE = to_samples(2 * 60)
# The silence after which people are probably packing up, by whether the microphone is off.
WINDING_DOWN = {False: to_samples(5 * 60), True: to_samples(20)}
MICROPHONE_OFF = (MicrophoneState.NO_SIGNAL, MicrophoneState.NO_DEVICE)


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
        self.keyring = Keyring(saved.keyring)
        self._choices = Choices(saved.choices, settings.prompter)
        self.board = Board(self._choices.method)
        self.lectern = Lectern(self.board, store, clock, saved, settings.lang)

        self.changed: Signal[list[Entry]] = Signal()
        self.edited: Signal[Edited] = Signal()
        self.status_changed: Signal[Status] = Signal()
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
        self._hearing = Hearing()
        self.editor_names: dict[str, str] = {}
        self._faults = {"settings": tuple(map(settings_fault, settings.problems[:5]))}
        self._delays: deque[float] = deque(maxlen=9)
        self._handoffs, self._seat_holder = 0, self.board.seat.holder
        self._last_speech = clock.now()
        self._pause = range(0)
        self._ended_by_hand = False
        self.status = self._snapshot()
        self.lectern.changed.connect(lambda _: self.refresh())
        if not saved.keyring:
            self.save_keyring()
        if saved.entries and not (self.paused or saved.entries[-1].raw.strip() == GAP_MARK):
            mark = self.board.spacing + GAP_MARK
            gap = Phrase(mark, Label.VALID, saved.entries[-1].end, self.board.now)
            self.publish(self.board.add(gap))

    @classmethod
    async def open(cls, settings: Settings, store: Store, clock: StreamClock | None = None) -> Self:
        return cls(settings, store, await read_back(store), clock or StreamClock())

    @property
    def paused(self) -> bool:
        return self._choices.paused

    @property
    def room_code(self) -> str:
        return self.lectern.course.room_code if self.lectern.course else self.keyring.room_code

    def take(self, phrase: Phrase) -> None:
        """A recognised phrase, in stream time."""
        if self._spoken_in_pause(phrase):
            return
        is_speech = phrase.label is not Label.INVALID and not phrase.is_gap
        if is_speech:
            self._last_speech = self.clock.now()
            self._delays.append(max(0.0, to_seconds(self.clock.now() - phrase.end)))
        if self.lectern.lecture is None:
            if not is_speech or phrase.continues or self.paused or self._ended_by_hand:
                return
            self.lectern.start(at=phrase.start)
        expired = self.board.tick(self.lectern.now())
        phrase = _shifted(self._revised(phrase), self.lectern.origin)
        self.publish(expired + self.board.add(phrase))

    def hear(self, hearing: Hearing) -> None:
        self._hearing = hearing
        self.clock.report(hearing.now)
        self.refresh()

    def tick(self) -> None:
        silence = self.clock.now() - self._last_speech
        attended = bool(self.board.seat.editors)
        if not attended or silence > SILENCE_ALLOWS_NEXT_LECTURE:
            self._ended_by_hand = False
        if silence > (SILENCE_ENDS_ATTENDED_LECTURE if attended else SILENCE_ENDS_LECTURE):
            self._end()
        switched_off = self._hearing.microphone in MICROPHONE_OFF and not self.paused
        self.lectern.note_winding_down(silence > WINDING_DOWN[switched_off])
        self.publish(self.board.tick(self.lectern.now()))

    def edit(self, editor: str, edit: Edit, request_id: str = "") -> None:
        if isinstance(edit, Insert) and edit.after is None:
            self.start_lecture()
        before = self.board.named_by(editor, edit)
        after = self.board.edit(editor, edit, request_id)
        self.publish(after)
        if after:
            self._last_speech = self.clock.now()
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
        self._last_speech, self._ended_by_hand = self.clock.now(), False
        self.lectern.start()

    def end_lecture(self) -> None:
        """The talk that follows a lecture does not start another while an editor is there."""
        self._last_speech, self._ended_by_hand = self.clock.now(), True
        self._end()

    def set_paused(self, paused: bool) -> None:
        if paused != self.paused:
            now = self.clock.now()
            self._pause = range(now, now) if paused else range(self._pause.start, now)
            self._choices.paused = paused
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
        self._faults[source] = faults
        self.refresh()

    def show_pairing_code(self) -> None:
        """For a minute, or until it is used, `status.pairing_code` has a new code."""
        self.keyring.issue_pairing_code()
        self.refresh()

    def save_keyring(self) -> None:
        self.store.write("keyring", partial(set_state, name="keyring", value=self.keyring.stored()))
        self.refresh()

    async def reload_courses(self) -> None:
        self.lectern.set_courses(await self.store.call(list_courses))

    def refresh(self) -> None:
        if self.board.seat.holder != self._seat_holder:
            self._handoffs, self._seat_holder = self._handoffs + 1, self.board.seat.holder
        status = self._snapshot()
        if status != self.status:
            self.status = status
            self.status_changed.emit(status)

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

    def _spoken_in_pause(self, phrase: Phrase) -> bool:
        # The last words before a pause are still on their way when it begins, and are kept.
        began_in_pause = phrase.start >= self._pause.start
        return began_in_pause and (self.paused or phrase.end <= self._pause.stop)

    def _save_choices(self) -> None:
        self.store.write(
            "choices", partial(set_state, name="choices", value=self._choices.stored())
        )
        self.refresh()

    def _snapshot(self) -> Status:
        board, course, lecture = self.board, self.lectern.course, self.lectern.lecture
        faults = hearing_faults(self._hearing)
        faults += [fault for others in self._faults.values() for fault in others]
        if board.collapsed and not board.manual:
            faults.append(COLLAPSED)
        if self.store.trouble is not None:
            faults.append(STORE_FAULTS[self.store.trouble])
        delay = round(statistics.median(self._delays), 1) if self._delays else None
        return Status(
            lecture_id=lecture.id if lecture else None,
            course_id=course.id if course else None,
            course_name=course.name if course else None,
            keep_days=course.keep_days if course else UNCLAIMED_KEEP_DAYS,
            keeps_sound=course is not None and course.keep_sound,
            language=self.lectern.language,
            method=board.method,
            paused=self.paused,
            starts_on_speech=not (self.paused or self._ended_by_hand),
            seat=self.editor_names.get(board.seat.holder or "", board.seat.holder),
            editors=tuple(self.editor_names.get(editor, editor) for editor in board.seat.editors),
            handoffs=self._handoffs,
            away=board.away,
            manual=board.manual,
            backlog=len(board.queue()),
            hearing=self._hearing,
            delay_seconds=delay,
            faults=tuple(faults),
            notice=notice_for(self.paused, self._hearing, () if board.manual else faults),
            prompter=self._choices.prompter,
            address=self.address,
            room_code=self.room_code,
            pairing_code=self.keyring.pairing_code,
            demo=self.demo,
        )


def _shifted(phrase: Phrase, origin: int) -> Phrase:
    def at(stream_time: int) -> int:
        return max(0, stream_time - origin)

    words = tuple(replace(w, start=at(w.start), end=at(w.end)) for w in phrase.words)
    return replace(phrase, start=at(phrase.start), end=at(phrase.end), words=words)
