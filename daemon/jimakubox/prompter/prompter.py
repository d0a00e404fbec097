"""Keeps the prompter's child running, and showing the room, whenever there is a display."""

import asyncio
import logging
import os
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, suppress

from jimakubox.board.entry import Entry
from jimakubox.board.screen import Screen
from jimakubox.box.hotspot import Hotspot
from jimakubox.children.child import Child, ChildLostError, start_child
from jimakubox.errors import UserError
from jimakubox.prompter.composing import compose, compose_stopped
from jimakubox.prompter.scene import Scene
from jimakubox.room.room import Room
from jimakubox.room.status import Fault, Status
from jimakubox.wording import Wording
from jimakubox_hw.framebuffer import Framebuffer

# An unchanged scene is sent this often. It draws nothing, but finds a frozen child or a new mode.
CHECK_EVERY_S = 1.0
PATIENCE_S = 1.0
# The first scene waits for the child's libraries to load.
STARTING_CPU_S, PAINTING_CPU_S = 10.0, 2.0
RETRY_S = 5.0
ENTRIES_REDRAWN = 400
BROKEN = Wording("プロンプターに表示できません", "The prompter cannot be drawn")

log = logging.getLogger(__name__)


def start_painter() -> AbstractAsyncContextManager[Child]:
    # glibc would return each row's megabyte to the kernel, and faulting it in again takes as
    # long as the drawing. See mallopt(3).
    return start_child(
        "jimakubox.prompter.prompter_process",
        MALLOC_MMAP_THRESHOLD_="4000000",
        MALLOC_TRIM_THRESHOLD_="12000000",
    )


class Prompter:
    def __init__(
        self,
        room: Room,
        framebuffer: Framebuffer,
        hotspot: Hotspot | None,
        has_oled: Callable[[], bool],
    ) -> None:
        self._room, self._framebuffer = room, framebuffer
        self._hotspot, self._has_oled = hotspot, has_oled
        self._changed = asyncio.Event()
        self._rows = 1
        self._layout: object = None
        self._follow(room.status)
        room.status_changed.connect(self._follow)
        room.changed.connect(self._apply)
        room.draft_changed.connect(lambda _: self._changed.set())

    async def run(self) -> None:
        while True:
            started = time.monotonic()
            # A Pi that boots with no display has no framebuffer until one is plugged in.
            if os.access(self._framebuffer.path, os.W_OK):
                try:
                    await self._run_a_child()
                except ChildLostError as error:
                    log.warning("The prompter %s; starting it again", error)
                except UserError as error:
                    self._room.set_faults("prompter", Fault("prompter", BROKEN, error.wording))
                    await asyncio.sleep(RETRY_S)
            else:
                self._room.set_faults("prompter")
            await asyncio.sleep(started + CHECK_EVERY_S - time.monotonic())

    async def _run_a_child(self) -> None:
        async with start_painter() as child:
            child.send(self._framebuffer)
            try:
                await self._keep_painting(child)
            except asyncio.CancelledError:
                # Captions left on the glass would look like a lecturer who had gone quiet.
                with suppress(ChildLostError, UserError):
                    await self._say_stopped(child)
                raise

    async def _keep_painting(self, child: Child) -> None:
        shown, check_at = None, 0.0
        while True:
            self._changed.clear()
            scene = self._scene()
            if scene != shown or time.monotonic() >= check_at:
                child.send(scene)
                rows = await child.receive(PATIENCE_S, PAINTING_CPU_S if shown else STARTING_CPU_S)
                if shown is None:
                    self._room.set_faults("prompter")
                shown, check_at = scene, time.monotonic() + CHECK_EVERY_S
                if rows != self._rows:
                    self._rows = rows
                    continue
            with suppress(TimeoutError):
                async with asyncio.timeout(check_at - time.monotonic()):
                    await self._changed.wait()

    async def _say_stopped(self, child: Child) -> None:
        child.send(compose_stopped(self._room.status))
        # This ends the child once it has painted, and so the wait.
        child.send(None)
        while True:
            await child.receive(PATIENCE_S, PAINTING_CPU_S)

    def _scene(self) -> Scene:
        room = self._room
        view = self._screen.view(self._rows, room.board.now)
        return compose(
            room.status, view, room.draft, self._hotspot, show_pairing=not self._has_oled()
        )

    def _follow(self, status: Status) -> None:
        layout = status.lecture_id, status.method, status.prompter.columns
        if layout != self._layout:
            self._layout = layout
            entries = self._room.board.entries(ENTRIES_REDRAWN)
            self._screen = Screen(status.method, status.prompter.columns, entries)
        self._changed.set()

    def _apply(self, changed: list[Entry]) -> None:
        self._screen.apply(changed, self._room.board.now)
        self._changed.set()
