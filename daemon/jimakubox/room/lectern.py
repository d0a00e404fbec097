"""Which lecture is running: starting, resuming and ending one, and its course and language."""

import time
from dataclasses import replace
from functools import partial

from jimakubox.board.board import Board
from jimakubox.board.entry import Entry
from jimakubox.errors import UserError
from jimakubox.language import get_language
from jimakubox.room.clock import StreamClock
from jimakubox.room.saved import Saved, boot_id, end_lectures
from jimakubox.room.signals import Signal
from jimakubox.speech import to_samples
from jimakubox.store.courses import Course
from jimakubox.store.database import set_state
from jimakubox.store.lectures import Lecture, save_entry, save_lecture
from jimakubox.store.store import Store

RESTART_GAP = to_samples(2)


class Lectern:
    def __init__(
        self, board: Board, store: Store, clock: StreamClock, saved: Saved, language: str
    ) -> None:
        # The lecture started or ended, or the course or language changed. Gives `lecture`.
        self.changed: Signal[Lecture | None] = Signal()
        self.ended: Signal[Lecture] = Signal()
        self.courses = {course.id: course for course in saved.courses}
        self.lecture = saved.lecture
        # With no lecture running, these two are what the next one will have.
        self.course = self.courses.get(self.lecture.course_id or 0) if self.lecture else None
        self.language = self.lecture.language if self.lecture else language
        self._board, self._store, self._clock = board, store, clock
        self._next_id = saved.next_lecture_id
        self._winding_down: bool | None = None
        resume_at = max((entry.end + RESTART_GAP for entry in saved.entries), default=0)
        # The stream time at which the lecture's own times are zero.
        self.origin = clock.now() - resume_at
        board.load(saved.entries, resume_at)
        board.spacing = get_language(self.language).space
        if saved.stale:
            store.write("stale lectures", partial(end_lectures, lectures=saved.stale))

    def now(self) -> int:
        """The time in the lecture."""
        return self._clock.now() - self.origin

    def start(self, at: int | None = None) -> None:
        """`at` is the stream time of the speech that starts it."""
        if self.lecture is not None:
            return
        self.origin = self._clock.now() if at is None else at
        self.lecture = Lecture(self._next_id, None, self.language, time.time())
        self._next_id += 1
        self._board.load((), self.now())
        self._announce()

    def end(self) -> None:
        if self.lecture is None:
            return
        ended, self.lecture = replace(self.lecture, ended=True), None
        self._save(ended)
        # The next speech may be another class, which this course's students must not see.
        self.course = None
        self._board.load((), self.now())
        self._announce()
        self.ended.emit(ended)

    def check_course(self, course_id: int | None) -> None:
        if course_id is not None and course_id not in self.courses:
            raise UserError(
                "That course no longer exists. Choose another.",
                "その科目は削除されています。ほかの科目を選んでください。",
            )

    def choose_course(self, course_id: int | None) -> None:
        self.check_course(course_id)
        self.course = self.courses.get(course_id or 0)
        self.choose_language(self.course.language if self.course else self.language)

    def choose_language(self, language: str) -> None:
        self.language = language
        self._board.spacing = get_language(language).space
        self._announce()

    def set_courses(self, courses: list[Course]) -> None:
        self.courses = {course.id: course for course in courses}
        if self.course is not None and self.course != self.courses.get(self.course.id):
            self.course = self.courses.get(self.course.id)
            self._announce()

    def note_winding_down(self, winding_down: bool) -> None:
        if winding_down != self._winding_down:
            self._winding_down = winding_down
            boot = boot_id() if winding_down else None
            self._store.write("boot", partial(set_state, name="wound_down_in_boot", value=boot))

    def keep(self, entries: list[Entry]) -> None:
        if self.lecture is None:
            return
        for entry in entries:
            write = partial(save_entry, lecture_id=self.lecture.id, entry=entry)
            self._store.write((self.lecture.id, entry.id), write)
        self._note_time()

    def _announce(self) -> None:
        if self.lecture is not None:
            course_id = self.course.id if self.course else None
            self.lecture = replace(self.lecture, course_id=course_id, language=self.language)
            self._save(self.lecture)
        self.changed.emit(self.lecture)

    def _save(self, lecture: Lecture) -> None:
        self._store.write(("lecture", lecture.id), partial(save_lecture, lecture=lecture))
        self._note_time()

    def _note_time(self) -> None:
        self._store.write("time", partial(set_state, name="last_caption_at", value=time.time()))
