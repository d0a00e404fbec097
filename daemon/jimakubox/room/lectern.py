"""Which lecture is running: starting, resuming and ending one, and its course and language."""

import time
from dataclasses import asdict, replace
from functools import partial

from jimakubox.board.board import Board
from jimakubox.board.entry import Entry
from jimakubox.board.sequel import sequel
from jimakubox.errors import UserError
from jimakubox.language import get_language
from jimakubox.room.clock import StreamClock
from jimakubox.room.moments import this_moment
from jimakubox.room.saved import Saved
from jimakubox.room.signals import Signal
from jimakubox.speech import GAP_MARK, Phrase, shifted, to_samples
from jimakubox.store.courses import Course
from jimakubox.store.lectures import Lecture, end_lecture, remove_lecture, save_entry, save_lecture
from jimakubox.store.store import Store

# A quiet lecture is still alive. Each note of it is a write to the card.
ALIVE_EVERY = to_samples(30)


class Lectern:
    def __init__(
        self, board: Board, store: Store, clock: StreamClock, saved: Saved, language: str
    ) -> None:
        # The lecture started or ended, or the course or language changed. Gives `lecture`.
        self.changed: Signal[Lecture | None] = Signal()
        self.ended: Signal[Lecture] = Signal()
        self.courses = {course.id: course for course in saved.courses}
        self.lecture: Lecture | None = None
        # With no lecture running, these two are what the next one will have.
        self.course: Course | None = None
        self.language = language
        # The stream time at which the lecture's own times are zero.
        self.origin = clock.now()
        self._board, self._store, self._clock = board, store, clock
        self._next_id = saved.next_lecture_id
        self._alive_at = 0
        board.spacing = get_language(language).space
        for lecture in saved.stale:
            self.close(lecture)

    @property
    def lecture_id(self) -> int:
        """Of the running lecture, or else of the next."""
        return self.lecture.id if self.lecture else self._next_id

    def now(self) -> int:
        """The time in the lecture."""
        return self._clock.now() - self.origin

    def in_lecture_time(self, phrase: Phrase) -> Phrase:
        start, end = (max(0, at - self.origin) for at in (phrase.start, phrase.end))
        return replace(phrase, start=start, end=end, words=shifted(phrase.words, -self.origin))

    def start(self, at: int | None = None) -> None:
        """`at` is the stream time of the speech that starts it."""
        if self.lecture is not None:
            return
        self.origin = self._clock.now() if at is None else at
        self.lecture = Lecture(self._next_id, None, self.language, time.time())
        self._next_id += 1
        self._board.load((), self.now())
        self._announce()

    def resume(self, lecture: Lecture, entries: list[Entry], *, mark_gap: bool) -> None:
        """Go on with an earlier lecture. The one that is running, if any, becomes its end."""
        mark = get_language(lecture.language).space + GAP_MARK if mark_gap else ""
        added, begins = sequel(entries, self._board.entries(), mark)
        if self.lecture is None:
            self.origin = self._clock.now()
        else:
            remove = partial(remove_lecture, lecture_id=self.lecture.id)
            self._store.write(("joined", self.lecture.id), remove)
        self.origin -= begins
        self.lecture, self.course = lecture, self.courses.get(lecture.course_id or 0)
        self._board.load(entries + added, self.now())
        self.keep(added)
        self.choose_language(lecture.language)

    def end(self) -> None:
        if self.lecture is None:
            return
        ended = self.lecture
        # The next speech may be another class, which this course's students must not see.
        self.lecture = self.course = None
        self._board.load((), self.now())
        self._announce()
        self.close(ended)
        self.ended.emit(replace(ended, ended=True))

    def close(self, lecture: Lecture) -> None:
        """Mark as ended a lecture that is not running."""
        self._store.write(("ended", lecture.id), partial(end_lecture, lecture_id=lecture.id))

    def tick(self) -> None:
        if self.lecture is not None and self._clock.now() - self._alive_at >= ALIVE_EVERY:
            self._note_alive()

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

    def keep(self, entries: list[Entry]) -> None:
        if self.lecture is None:
            return
        for entry in entries:
            write = partial(save_entry, lecture_id=self.lecture.id, entry=entry)
            self._store.write((self.lecture.id, entry.id), write)

    def _announce(self) -> None:
        if self.lecture is not None:
            course_id = self.course.id if self.course else None
            self.lecture = replace(self.lecture, course_id=course_id, language=self.language)
            save = partial(save_lecture, lecture=self.lecture)
            self._store.write(("lecture", self.lecture.id), save)
            self._note_alive()
        self.changed.emit(self.lecture)

    def _note_alive(self) -> None:
        self._alive_at = self._clock.now()
        self._store.keep_state("last_alive", asdict(this_moment()))
