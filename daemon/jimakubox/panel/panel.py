"""Works the OLED and the button from threads of their own, and joins them to the room."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from jimakubox.errors import UserError
from jimakubox.panel.drawing import draw_face
from jimakubox.panel.face import HANDOFF, RESUMED, Director, Headline, seat_of
from jimakubox.room.room import Room
from jimakubox.room.status import Fault
from jimakubox.wording import Wording
from jimakubox_hw.button import Button
from jimakubox_hw.gestures import Gesture
from jimakubox_hw.oled import Oled, blank

FRAME_EVERY_S = 0.2
SEARCH_EVERY_S = 1.0
JOIN_S = 1.0

BUTTON_BROKEN = Wording("ボタンが使えません", "The button cannot be used")
BUTTON_REMEDY = Wording(
    "{} の接続と [button] の設定を確かめてください。交代と一時停止は画面からもできます。",
    "Check {} and the [button] settings. Handoff and pause still work on screen.",
)
OLED_BROKEN = Wording("OLED に表示できません", "The OLED cannot be drawn")


class Panel:
    def __init__(self, room: Room, button: Button, oled: Oled | None) -> None:
        self.has_oled = False
        self._room, self._button, self._oled = room, button, oled
        self._director = Director()
        self._loop = asyncio.get_running_loop()
        self._broken_switches: list[str] = []

    def press(self, gesture: Gesture) -> None:
        room, headline = self._room, None
        if gesture is Gesture.SHORT:
            room.hand_off()
            headline = Headline(HANDOFF.of(room.status.language), seat_of(room.status))
        elif gesture is Gesture.LONG:
            room.set_paused(not room.paused)
            headline = None if room.paused else Headline("", RESUMED.of(room.status.language))
        else:
            room.show_pairing_code()
        self._director.acknowledge(headline, time.monotonic())

    async def watch_button(self) -> None:
        with closing(self._button):
            await _repeat_in_thread(self._poll_button)

    async def light_oled(self) -> None:
        if self._oled:
            try:
                with closing(self._oled):
                    await _repeat_in_thread(self._show_frame)
            except UserError as error:
                self._room.set_faults("oled", Fault("oled", OLED_BROKEN, error.wording))
            finally:
                self.has_oled = False

    def _poll_button(self) -> float:
        for gesture in self._button.poll(time.monotonic()):
            self._loop.call_soon_threadsafe(self.press, gesture)
        if (broken := list(self._button.errors)) != self._broken_switches:
            self._broken_switches = broken
            self._loop.call_soon_threadsafe(self._report_switches, broken)
        self._button.wait()
        return 0

    def _report_switches(self, broken: list[str]) -> None:
        remedies = (Wording(BUTTON_REMEDY.ja.format(n), BUTTON_REMEDY.en.format(n)) for n in broken)
        self._room.set_faults("button", *(Fault("button", BUTTON_BROKEN, r) for r in remedies))

    def _show_frame(self) -> float:
        assert self._oled
        # The status is a frozen value, so this thread may read it.
        frame = self._director.frame(self._room.status, time.monotonic())
        image = draw_face(frame.face, frame.shift) if self.has_oled else blank()
        self.has_oled = self._oled.show(image, frame.brightness)
        return FRAME_EVERY_S if self.has_oled else SEARCH_EVERY_S


async def _repeat_in_thread(step: Callable[[], float]) -> None:
    """Until cancelled, or until it raises. Each step returns the time to wait before the next."""
    stopped = threading.Event()

    def repeat() -> None:
        while not stopped.wait(step()):
            pass

    # Not the loop's shared pool, where these two would hold workers for the daemon's whole life.
    pool = ThreadPoolExecutor(1)
    running = asyncio.get_running_loop().run_in_executor(pool, repeat)
    pool.shutdown(wait=False)
    try:
        await asyncio.shield(running)
    finally:
        stopped.set()
        await asyncio.wait([running], timeout=JOIN_S)
