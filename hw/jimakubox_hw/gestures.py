"""From a button's ups and downs to short, double and long presses."""

from enum import StrEnum

# Contacts that close again within this time have bounced.
BOUNCE_S = 0.04
DOUBLE_WITHIN_S = 0.4
LONG_S = 1.5


class Gesture(StrEnum):
    SHORT = "short"
    DOUBLE = "double"
    LONG = "long"


class Gestures:
    def __init__(self) -> None:
        self._presses = 0
        self._down = False
        self._down_at = 0.0
        self._up_at = 0.0
        # The present hold has had its effect, so letting go means nothing.
        self._spent = False

    @property
    def under_way(self) -> bool:
        """Whether time alone could make a gesture."""
        return self._presses > 0

    def take(self, changes: list[bool], now_s: float) -> Gesture | None:
        """Call often, with or without changes. A long press fires while it is still held."""
        for down in changes:
            if down and not self._down:
                if not self._presses or now_s - self._up_at >= BOUNCE_S:
                    self._presses += 1
                    self._down_at, self._spent = now_s, False
            elif self._down and not down:
                self._up_at = now_s
            self._down = down
        if self._down:
            if not self._spent and now_s - self._down_at >= LONG_S:
                self._spent = True
                return Gesture.LONG
            return None
        wait_s = DOUBLE_WITHIN_S if self._presses == 1 and not self._spent else BOUNCE_S
        if not self._presses or now_s - self._up_at < wait_s:
            return None
        presses, self._presses = self._presses, 0
        return None if self._spent else Gesture.SHORT if presses == 1 else Gesture.DOUBLE
