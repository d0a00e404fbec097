"""The devices that are watching, which keep the lecture when its course, and so its code, changes.

They are known one by one, so that the earlier code lets nobody new in. No I/O.
"""

import time
from collections import OrderedDict
from collections.abc import Callable, Mapping

from jimakubox.access.codes import digest

# A phone that has gone to sleep is still in the room.
STILL_WATCHING_SECONDS = 30 * 60
MAX_DEVICES = 2000


class Audience:
    def __init__(
        self,
        guests: Mapping[int, Mapping[str, str]],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._clock = clock
        # By device: the room code that it came with, and when it was last seen.
        self._watching: OrderedDict[str, tuple[str, float]] = OrderedDict()
        # By lecture, then by device: the room code that it came with.
        self._guests = {lecture: dict(devices) for lecture, devices in guests.items()}

    def stored(self) -> dict[int, dict[str, str]]:
        return {lecture: dict(devices) for lecture, devices in self._guests.items()}

    def see(self, device: str, room_code: str) -> None:
        key = digest(device)
        code, _ = self._watching.pop(key, (room_code, 0))
        self._watching[key] = code, self._clock()
        if len(self._watching) > MAX_DEVICES:
            self._watching.popitem(last=False)

    def keep(self, lecture_id: int) -> None:
        """Those watching now may stay to the end of this lecture, whatever its code becomes."""
        since = self._clock() - STILL_WATCHING_SECONDS
        present = {key: code for key, (code, at) in self._watching.items() if at > since}
        self._guests[lecture_id] = present | self._guests.get(lecture_id, {})

    def is_guest(self, device: str, lecture_id: int) -> bool:
        return digest(device) in self._guests.get(lecture_id, {})

    def dismiss(self, room_code: str) -> None:
        """Those who came with this code."""
        for key in [key for key, (code, _) in self._watching.items() if code == room_code]:
            del self._watching[key]
        for lecture, devices in self._guests.items():
            self._guests[lecture] = {k: code for k, code in devices.items() if code != room_code}

    def dismiss_all(self) -> None:
        self._watching.clear()
        self._guests.clear()
