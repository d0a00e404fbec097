"""Copying the room's sound into the store, while the lecture's course keeps sound."""

import asyncio
from collections import deque
from dataclasses import dataclass
from functools import partial

from jimakubox.archive.sound import encode, save_sound
from jimakubox.room.room import Room
from jimakubox.room.status import Status
from jimakubox.speech import Samples, to_samples

# The most that pulling the plug can lose.
PIECE = to_samples(10)


@dataclass(frozen=True, slots=True)
class _Take:
    lecture_id: int
    # The stream time of the lecture's zero.
    origin: int


class Recorder:
    """It records exactly while the screens say so: never in a pause, and never in arrears."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._take: _Take | None = None
        self._reached = 0
        self._announced = room.status.keeps_sound
        self._pieces: deque[tuple[int, int, Samples]] = deque()
        self._added = asyncio.Event()
        room.status_changed.connect(self._follow)
        room.heard.connect(lambda _: self._follow(room.status))
        self._follow(room.status)

    async def save_for_ever(self) -> None:
        while True:
            await self._added.wait()
            self._added.clear()
            while self._pieces:
                # It stays in the queue while it is encoded, so that `finish` cannot miss it.
                opus = await asyncio.to_thread(encode, self._pieces[0][2])
                self._save(*self._pieces.popleft(), opus)

    def finish(self) -> None:
        self._copy(self._room.status.hearing.now)
        for lecture_id, start, samples in self._pieces:
            self._save(lecture_id, start, samples, encode(samples))

    def _follow(self, status: Status) -> None:
        now, origin = status.hearing.now, self._room.lectern.origin
        wanted = status.keeps_sound and not status.paused
        take = _Take(status.lecture_id, origin) if wanted and status.lecture_id else None
        if take != self._take:
            self._copy(now)
            # Speech starts a lecture a moment after it began, with the screens already saying so.
            just_started = self._announced and self._take is None and now - origin < PIECE
            self._take, self._reached = take, max(self._reached, origin if just_started else now)
        elif now - self._reached >= PIECE:
            self._copy(now)
        self._announced = wanted

    def _copy(self, now: int) -> None:
        if self._take and self._room.replay and now > self._reached:
            samples = self._room.replay(self._reached, now)
            # With the disk refusing, pieces would pile up in memory for the rest of the lecture.
            if len(samples) and self._room.store.trouble is None:
                start = now - len(samples) - self._take.origin
                self._pieces.append((self._take.lecture_id, start, samples))
                self._added.set()
            self._reached = now

    def _save(self, lecture_id: int, start: int, samples: Samples, opus: bytes) -> None:
        end = start + len(samples)
        save = partial(save_sound, lecture_id=lecture_id, start=start, end=end, opus=opus)
        self._room.store.write(("sound", lecture_id, start), save)
