"""Whether to go on with the lecture that was running when the box last stopped.

Next week's class must not be added to it, nor shown to its students. So it goes on only when a
clock shows that the break was short, or an editor says so. Until then it is set aside, and speech
starts a lecture of its own, which is joined to it if it does go on.
"""

from collections.abc import Callable

from jimakubox.board.entry import Entry
from jimakubox.room.lectern import Lectern
from jimakubox.room.moments import this_moment
from jimakubox.room.saved import Unfinished
from jimakubox.speech import to_samples
from jimakubox.store.lectures import Lecture

# Longer than a Pi takes to start, and shorter than the break between two classes.
SHORT_BREAK_SECONDS = 5 * 60
LONG_BREAK_SECONDS = 30 * 60
OFFERED_FOR = to_samples(15 * 60)


class Interruption:
    def __init__(
        self,
        unfinished: Unfinished | None,
        lectern: Lectern,
        resume: Callable[[Lecture, list[Entry]], None],
        now: int,
    ) -> None:
        self.unfinished = unfinished
        self._lectern, self._resume = lectern, resume
        self._offered_until = now + OFFERED_FOR
        lectern.ended.connect(lambda _: self.give_up())
        # An editor who chooses a course is starting a class of its own.
        lectern.changed.connect(lambda _: self.give_up() if lectern.course else None)

    @property
    def lecture_id(self) -> int | None:
        return self.unfinished.lecture.id if self.unfinished else None

    def tick(self, now: int) -> None:
        """Asked again and again, since a time server answers only some time after the start."""
        if self.unfinished is None:
            return
        if now > self._offered_until:
            self.give_up()
        elif (last_alive := self.unfinished.last_alive) is not None:
            self._judge(this_moment().since(last_alive))

    def witness(self, lecture_id: int, seconds: float) -> None:
        """An editor's device was in this lecture so long ago, by its own clock."""
        if lecture_id == self.lecture_id and seconds <= SHORT_BREAK_SECONDS:
            self.go_on()

    def go_on(self) -> None:
        unfinished, self.unfinished = self.unfinished, None
        # A course that has been deleted meanwhile took the lecture with it.
        if unfinished and unfinished.lecture.course_id in (None, *self._lectern.courses):
            self._resume(unfinished.lecture, unfinished.entries)

    def give_up(self) -> None:
        unfinished, self.unfinished = self.unfinished, None
        if unfinished:
            self._lectern.close(unfinished.lecture)

    def _judge(self, seconds: float | None) -> None:
        if seconds is not None and seconds <= SHORT_BREAK_SECONDS:
            self.go_on()
        elif seconds is not None and seconds > LONG_BREAK_SECONDS:
            self.give_up()
