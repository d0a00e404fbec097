"""The running room's course: keeping the speller current, and learning from the editor."""

import asyncio
import contextlib
import sqlite3
from functools import partial

from jimakubox.align.sounds import Ear, get_ear
from jimakubox.course import library
from jimakubox.course.lessons import Lesson, lessons_of_entry
from jimakubox.course.speller import Speller
from jimakubox.course.terms import Term
from jimakubox.course.topic import Topic
from jimakubox.errors import UserError
from jimakubox.room.room import Edited, Room
from jimakubox.speech import Heard, Phrase
from jimakubox.store.database import StoreError

# How soon a term that `jimakubox course` adds is noticed.
POLL_SECONDS = 0.5
_MOST_ABSORBED = 40
_MANY_TERMS = 50


class Tutor:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._speller: Speller | None = None
        self._terms: list[Term] = []
        self._topic = Topic()
        self._outdated = asyncio.Event()
        self._outdated.set()
        self._loading = asyncio.Lock()
        room.respell = self._respell
        room.revisers.append(self._revise)
        room.edited.connect(self._learn)
        room.lectern.changed.connect(lambda _: self._change_subject())
        room.deleted.connect(lambda _: self._outdated.set())

    @property
    def ear(self) -> Ear:
        return get_ear(self._room.lectern.language)

    async def follow(self) -> None:
        seen = None
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(POLL_SECONDS):
                    await self._outdated.wait()
            outdated = self._outdated.is_set()
            self._outdated.clear()
            # The store reports its own trouble. Until it mends, the terms in hand will do.
            with contextlib.suppress(StoreError):
                version = await self._room.store.call(_changes_by_others)
                if outdated or version != seen:
                    await self.reload()
                seen = version

    async def reload(self) -> None:
        """Once this returns, the next phrase is spelt by what the store now holds."""
        async with self._loading:
            room, ear = self._room, self.ear
            status = room.status
            terms = await room.store.call(library.load_terms, status.course_id, status.lecture_id)
            if terms != self._terms or (self._speller and self._speller.vocabulary.ear is not ear):
                self._speller = await asyncio.to_thread(Speller, ear, terms)
                if len(terms) > len(self._terms) + _MANY_TERMS:
                    # What was heard before these materials came says nothing about them.
                    self._topic = Topic()
                # The lecture may have changed while the terms were loading.
                self._speller.topic, self._terms = self._topic, terms
                self._speller.inform(room.expected.emit)

    async def add_term(self, term: Term) -> None:
        room = self._room
        if room.status.course_id is not None:
            await room.store.call(library.add_term, room.status.course_id, term)
        elif room.status.lecture_id is not None:
            lessons = [Lesson(term.text, term.reading)]
            await room.store.call(library.save_lessons, room.status.lecture_id, None, lessons)
        else:
            raise UserError(
                "Choose a course or start the lecture, and then add the term.",
                "科目を選ぶか講義を始めてから、用語を登録してください。",
            )
        await self.reload()

    def _change_subject(self) -> None:
        self._topic = Topic()
        if self._speller:
            self._speller.topic = self._topic
            self._speller.inform(self._room.expected.emit)
        self._outdated.set()

    def _respell(self, words: tuple[Heard, ...], draft: tuple[Heard, ...]) -> tuple[Heard, ...]:
        return self._speller.respell(words, draft) if self._speller else words

    def _revise(self, phrase: Phrase) -> Phrase:
        return self._speller.revise(phrase) if self._speller else phrase

    def _learn(self, edited: Edited) -> None:
        room, lecture = self._room, self._room.lectern.lecture
        if lecture is None:
            return
        taught_before = {entry.id for entry in edited.before if entry.corrected}
        for entry in edited.after:
            later = map(room.board.get, range(entry.id + 1, entry.id + _MOST_ABSORBED))
            lessons = lessons_of_entry(self.ear, entry, filter(None, later))
            if lessons or entry.id in taught_before:
                save = partial(
                    library.save_lessons, lecture_id=lecture.id, entry_id=entry.id, lessons=lessons
                )
                room.store.write(("lessons", lecture.id, entry.id), save)
                self._outdated.set()


def _changes_by_others(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA data_version").fetchone()[0])
