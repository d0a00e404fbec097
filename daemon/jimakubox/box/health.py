"""The supply, the heat, and systemd's watchdog."""

import asyncio
import math
import time
from pathlib import Path

from jimakubox.pipeline.hearing import Hearing, RecogniserState
from jimakubox.room.room import Room
from jimakubox.room.status import Fault
from jimakubox.wording import Wording
from jimakubox_hw.power import THROTTLING_CELSIUS, Power, read_power
from jimakubox_hw.service import notify

CHECK_EVERY_S = 1.0
# A dip lasts a moment, and must stay on the screens long enough to be read.
UNDER_VOLTAGE_SHOWN_S = 60.0
COOLED_CELSIUS = THROTTLING_CELSIUS - 5
# Long enough for the listener to try everything that it can do about a stall.
STALL_S = 60.0

UNDER_VOLTAGE = Fault(
    "under-voltage",
    Wording("電圧が不足しています", "Under-voltage"),
    Wording(
        "公式の電源（Pi 5 は 27 W、Pi 4 は 15 W）を使ってください。",
        "Use the official power supply: 27 W for a Pi 5, 15 W for a Pi 4.",
    ),
)
TOO_HOT = Fault(
    "too-hot",
    Wording("本体が高温です", "The box is too hot"),
    Wording(
        "通気口をふさがず、ファンが回っているか確かめてください。",
        "Uncover its vents and check that the fan turns. Heat slows the captions.",
    ),
)


class PowerWatch:
    def __init__(self) -> None:
        self._dipped_at_s = -math.inf
        self._hot = False

    def faults(self, power: Power, now_s: float) -> list[Fault]:
        if power.under_voltage:
            self._dipped_at_s = now_s
        self._hot = (power.celsius or 0) >= (COOLED_CELSIUS if self._hot else THROTTLING_CELSIUS)
        dipped = now_s - self._dipped_at_s < UNDER_VOLTAGE_SHOWN_S
        return [UNDER_VOLTAGE] * dipped + [TOO_HOT] * self._hot


class Progress:
    """Whether sound is still passing through the pipeline."""

    def __init__(self, now_s: float) -> None:
        self._last = Hearing()
        self._moved_at_s = now_s

    def is_alive(self, hearing: Hearing, now_s: float) -> bool:
        # A restart would not mend a damaged model or hurry a slow one, only hide the message.
        excused = hearing.recogniser in (RecogniserState.STARTING, RecogniserState.FAILED)
        if hearing.heard > self._last.heard or (excused and hearing.now > self._last.now):
            self._moved_at_s = now_s
        self._last = hearing
        return now_s - self._moved_at_s < STALL_S


async def watch_power(room: Room, root: Path) -> None:
    watch = PowerWatch()
    while (power := read_power(root)) != Power(None, None):
        room.set_faults("power", *watch.faults(power, time.monotonic()))
        await asyncio.sleep(CHECK_EVERY_S)


async def feed_watchdog(room: Room) -> None:
    await room_served(room)
    notify("READY=1")
    progress = Progress(time.monotonic())
    while True:
        if progress.is_alive(room.status.hearing, time.monotonic()):
            problems = "; ".join(fault.problem.en for fault in room.status.faults)
            notify(f"WATCHDOG=1\nSTATUS={problems or 'Listening'}")
        await asyncio.sleep(CHECK_EVERY_S)


async def room_served(room: Room) -> None:
    """The room has an address from when its pages are served."""
    while not room.address:
        await asyncio.sleep(0.05)
