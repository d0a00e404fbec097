"""What `jimakubox run` prints. Whoever can read the console may be let in."""

import asyncio
import contextlib
import os
import signal
import sys
from collections.abc import Iterator

from jimakubox.access import passwords
from jimakubox.access.keyring import LINK_SECONDS, PAIRING_CODE_SECONDS, Role
from jimakubox.board.entry import Entry
from jimakubox.language.base import SENTENCE_MARKS
from jimakubox.room.room import Room
from jimakubox.room.status import Fault, Status
from jimakubox.store.database import StoreError


class Console:
    def __init__(self, room: Room) -> None:
        self._room = room
        self._faults: tuple[Fault, ...] = ()
        self._room_code = room.room_code
        self._finished = False
        self._printed: set[tuple[int | None, int]] = set()
        self._sentence = ""

    async def greet(self) -> None:
        room = self._room
        if room.demo:
            _say("This is the demo: a synthetic voice reading a made-up lecture.")
        if room.lectern.lecture is not None:
            _say("Resuming the lecture that was running.")
        elif room.interruption.unfinished:
            _say("A lecture was left running. An editor can go on with it from their page.")
        if room.paused:
            _say("Captions are paused. Resume them from the editor's page or with the button.")
        _say(f"Viewer:      {room.status.viewer_url}")
        _say(f"Editor:      {self._link(Role.EDITOR)}")
        try:
            has_password = await room.store.call(passwords.stored_hash) is not None
        except StoreError:
            has_password = False
        coordinator = f"{room.address}/coordinator"
        _say(f"Coordinator: {coordinator if has_password else self._link(Role.COORDINATOR)}")
        links = "The editor's link works" if has_password else "These two links work"
        _say(f"{links} once, within {LINK_SECONDS // 60} minutes.")
        if _has_keyboard():
            _say("Press Enter to pair another editor, or Ctrl-C to stop.")
        room.status_changed.connect(self._report)
        # Real captions are never printed, since a journal would keep them past their time.
        if room.demo:
            room.changed.connect(self._caption)

    @contextlib.contextmanager
    def taking_requests(self) -> Iterator[None]:
        """Enter, or SIGUSR1 where there is no terminal, asks for an editor's pairing code."""
        loop = asyncio.get_running_loop()
        loop.add_signal_handler(signal.SIGUSR1, self._invite)
        if keyboard := _has_keyboard():
            loop.add_reader(sys.stdin, self._read_key)
        try:
            yield
        finally:
            loop.remove_signal_handler(signal.SIGUSR1)
            if keyboard:
                loop.remove_reader(sys.stdin)

    def _read_key(self) -> None:
        with contextlib.suppress(OSError):
            if _has_keyboard() and os.read(sys.stdin.fileno(), 1024):
                return self._invite()
        asyncio.get_running_loop().remove_reader(sys.stdin)
        return None

    def _invite(self) -> None:
        self._room.show_pairing_code()
        code = self._room.status.pairing_code
        _say(f"Pairing code {code}, for {PAIRING_CODE_SECONDS} s, or {self._link(Role.EDITOR)}")

    def _link(self, role: Role) -> str:
        # A fragment is never sent in a request, so a link preview cannot use the secret up.
        return f"{self._room.address}/{role.name.lower()}#{self._room.keyring.issue_link(role)}"

    def _caption(self, changed: list[Entry]) -> None:
        for entry in changed:
            key = self._room.status.lecture_id, entry.id
            if not (key in self._printed or entry.dropped or entry.version):
                self._printed.add(key)
                self._sentence += entry.text
                if entry.text[-1:] in SENTENCE_MARKS:
                    self._end_sentence()

    def _end_sentence(self) -> None:
        if self._sentence:
            _say(f"  {self._sentence.strip()}")
        self._sentence = ""

    def _report(self, status: Status) -> None:
        for fault in status.faults:
            if fault not in self._faults:
                _say(f"{fault.problem.en}. {fault.remedy.en}")
        if status.room_code != self._room_code:
            _say(f"Viewer:      {status.viewer_url}")
        if status.hearing.finished and not self._finished:
            self._finished = True
            # The feed closes the last sentence just after it reports this.
            asyncio.get_running_loop().call_soon(self._say_finished)
        self._faults, self._room_code = status.faults, status.room_code

    def _say_finished(self) -> None:
        self._end_sentence()
        _say("The recording has finished. The pages stay open until you press Ctrl-C.")


def _has_keyboard() -> bool:
    """A background job that read its terminal would be stopped."""
    try:
        return os.tcgetpgrp(0) == os.getpgrp()
    except OSError:
        return False


def _say(line: str) -> None:
    # The lecture goes on when the terminal or the pipe has gone.
    with contextlib.suppress(OSError):
        print(line, flush=True)
