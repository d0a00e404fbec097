"""Who is let into the room: its keyring and its audience, kept in step with the lecture."""

from jimakubox.access.audience import Audience
from jimakubox.access.keyring import Keyring
from jimakubox.room.lectern import Lectern
from jimakubox.room.saved import Saved
from jimakubox.store.store import Store


class Door:
    def __init__(self, lectern: Lectern, store: Store, saved: Saved) -> None:
        self._lectern, self._store = lectern, store
        self.keyring = saved.keyring or Keyring({})
        self._audience = Audience(
            {saved.unfinished.lecture.id: saved.guests} if saved.unfinished else {}
        )
        # How many pages are open on the strength of an earlier code.
        self.guests = 0
        self._running = False
        lectern.changed.connect(lambda _: self._follow_lecture())
        if not saved.keyring:
            self.save()

    @property
    def room_code(self) -> str:
        return self._lectern.course.room_code if self._lectern.course else self.keyring.room_code

    def room_codes(self) -> list[str]:
        courses = self._lectern.courses.values()
        return [self.keyring.room_code, *(course.room_code for course in courses)]

    def is_guest(self, device: str) -> bool:
        return self._audience.is_guest(device, self._lectern.lecture_id)

    def see_viewer(self, device: str) -> None:
        self._audience.see(device, self.room_code)

    def retire(self, course_id: int | None, room_code: str) -> None:
        """For a code that is being changed. If it is the present one, all need the new one."""
        course = self._lectern.course
        if course_id == (course.id if course else None):
            self.dismiss_guests()
        else:
            self._audience.dismiss(room_code)
            self._save_guests()

    def dismiss_guests(self) -> None:
        self._audience.dismiss_all()
        self._save_guests()

    def save(self) -> None:
        self._store.keep_state("keyring", self.keyring.stored())

    def _follow_lecture(self) -> None:
        was_running, self._running = self._running, self._lectern.lecture is not None
        if was_running and not self._running:
            self.dismiss_guests()
        else:
            self._audience.keep(self._lectern.lecture_id)
            self._save_guests()

    def _save_guests(self) -> None:
        self._store.keep_state("guests", self._audience.stored())
