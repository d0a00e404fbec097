"""Telling how long the box was off, which a Pi that reaches no time server cannot.

A Pi 5's own clock is not asked: without its optional battery it starts afresh at each power-on.
"""

import time
from dataclasses import dataclass
from pathlib import Path

from jimakubox.store.expiry import trusted_time

BOOT_ID = Path("/proc/sys/kernel/random/boot_id")


@dataclass(frozen=True, slots=True)
class Moment:
    boot: str
    # Seconds since that boot, counting any suspension. Setting the clock does not move it.
    uptime: float
    # Unix seconds, if a time server has set the clock.
    trusted: float | None

    def since(self, earlier: "Moment") -> float | None:
        """In seconds, or None if there is no telling."""
        if self.boot == earlier.boot:
            return self.uptime - earlier.uptime
        if self.trusted is None or earlier.trusted is None or self.trusted < earlier.trusted:
            return None
        return self.trusted - earlier.trusted


def this_moment() -> Moment:
    return Moment(BOOT_ID.read_text(), time.clock_gettime(time.CLOCK_BOOTTIME), trusted_time())
