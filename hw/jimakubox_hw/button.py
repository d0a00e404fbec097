"""Every switch that is plugged in, acting as the one button."""

import select
from collections.abc import Callable, Mapping
from contextlib import suppress

from jimakubox_hw.gestures import Gesture, Gestures
from jimakubox_hw.switches import Switch

SEARCH_EVERY_S = 1.0
POLL_EVERY_S = 0.02
# Stopping the daemon may take this long.
LONGEST_WAIT_S = 0.5


class Button:
    """Switches may come and go. Poll from a thread, so that a busy daemon mistimes no press."""

    def __init__(self, find: Callable[[], Mapping[str, Callable[[], Switch]]]) -> None:
        # Switches that are there or were asked for but will not open, and why.
        self.errors: dict[str, OSError] = {}
        self._find = find
        self._open: dict[str, tuple[Switch, Gestures]] = {}
        self._search_at_s = 0.0

    @property
    def names(self) -> list[str]:
        return list(self._open)

    def wait(self) -> None:
        """Until there may be a reason to poll again."""
        seconds, changes = LONGEST_WAIT_S, select.poll()
        for switch, gestures in self._open.values():
            if switch.descriptor is None or gestures.under_way:
                seconds = POLL_EVERY_S
            if switch.descriptor is not None:
                changes.register(switch.descriptor, select.POLLIN)
        changes.poll(seconds * 1000)

    def poll(self, now_s: float) -> list[Gesture]:
        if now_s >= self._search_at_s:
            self._search_at_s = now_s + SEARCH_EVERY_S
            self._search()
        made = []
        for name, (switch, gestures) in list(self._open.items()):
            try:
                gesture = gestures.take(switch.read(), now_s)
            except OSError:
                # Its gestures go with it, so one pulled out while down is no long press.
                self._close(name)
            else:
                made += [gesture] if gesture else []
        return made

    def close(self) -> None:
        for name in self.names:
            self._close(name)

    def _search(self) -> None:
        errors = {}
        for name, open_switch in self._find().items():
            if name not in self._open:
                try:
                    self._open[name] = open_switch(), Gestures()
                except OSError as error:
                    errors[name] = error
        self.errors = errors

    def _close(self, name: str) -> None:
        switch, _ = self._open.pop(name)
        with suppress(OSError):
            switch.close()
