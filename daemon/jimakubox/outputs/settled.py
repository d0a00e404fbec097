"""The board as a stream of settled text, for receivers that cannot redraw."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from jimakubox.board.entry import Entry
from jimakubox.board.turnstile import Turnstile
from jimakubox.room.room import Room
from jimakubox.store.lectures import Lecture
from jimakubox.wording import Wording

# A correction to anything older would mean nothing to someone reading along.
ENTRIES_REMEMBERED = 400

CORRECTION = Wording("［訂正：{before}→{after}］", ' [correction: "{before}" is "{after}"]')
REMOVAL = Wording("［削除：{before}］", ' [removed: "{before}"]')
INSERTION = Wording("［追加：{after}］", ' [added: "{after}"]')


@dataclass(frozen=True, slots=True)
class Revision:
    before: str
    after: str
    # All that has been sent since `before`.
    following: str

    def in_words(self, language: str) -> str:
        wording = (
            CORRECTION if self.before and self.after else REMOVAL if self.before else INSERTION
        )
        return wording.of(language).format(before=self.before.strip(), after=self.after.strip())


class SettledText:
    def __init__(self, already_sent: Iterable[Entry] = ()) -> None:
        self._sent = {entry.id: _text(entry) for entry in already_sent}
        self._turnstile = Turnstile(wait_for_editor=True, after=max(self._sent, default=0))

    def take(self, changed: Iterable[Entry]) -> list[str | Revision]:
        revised, admitted = self._turnstile.admit(changed)
        news: list[str | Revision] = []
        for entry in revised:
            before = self._sent.get(entry.id, "")
            remembered = entry.id + 1 >= min(self._sent)
            if remembered and before != _text(entry):
                following = (text for key, text in sorted(self._sent.items()) if key > entry.id)
                news.append(Revision(before, _text(entry), "".join(following)))
                self._sent[entry.id] = _text(entry)
        for entry in admitted:
            self._sent[entry.id] = _text(entry)
            news.append(_text(entry))
        for key in sorted(self._sent)[:-ENTRIES_REMEMBERED]:
            del self._sent[key]
        return [item for item in news if item]


def follow_settled_text(room: Room, receive: Callable[[str | Revision], None]) -> None:
    """From now on, through this lecture and the ones after it."""
    settled = SettledText()

    def begin(entries: list[Entry]) -> None:
        nonlocal settled
        settled = SettledText(entries)

    def take(changed: list[Entry]) -> None:
        for item in settled.take(changed):
            receive(item)

    with_each_lecture(room, begin)
    room.changed.connect(take)


def with_each_lecture(room: Room, begin: Callable[[list[Entry]], None]) -> None:
    """Now, and as a lecture starts, resumes or ends. Gives the last entries that it already has."""
    lecture_id = room.status.lecture_id

    def follow(lecture: Lecture | None) -> None:
        nonlocal lecture_id
        before, lecture_id = lecture_id, lecture.id if lecture else None
        if lecture_id != before:
            begin(room.board.entries(ENTRIES_REMEMBERED))

    begin(room.board.entries(ENTRIES_REMEMBERED))
    room.lectern.changed.connect(follow)


def _text(entry: Entry) -> str:
    return "" if entry.dropped else entry.text
