"""Keeps the tape running: from the capture child while there is one, with silence otherwise."""

import asyncio
import logging
import math
import time
from dataclasses import replace

from jimakubox.children.child import Child, ChildLostError, start_child
from jimakubox.errors import UserError
from jimakubox.pipeline.hearing import (
    Absent,
    Ended,
    MicrophoneState,
    Opened,
    Recording,
    Sound,
    Source,
)
from jimakubox.pipeline.signal_check import SignalCheck
from jimakubox.pipeline.tape import Tape
from jimakubox.speech import to_samples, to_seconds

STREAM_PATIENCE_S = 1.0
OPENING_PATIENCE_S = 2.0
OPENING_CPU_S = 10.0
# So that a child which dies as it starts cannot take a whole core.
LEAST_LIFE_S = 1.0
# The sound card and the resampler each hold back a little sound, which may be from the pause.
IN_TRANSIT_S = 0.15

log = logging.getLogger(__name__)


class Capture:
    def __init__(self, source: Source, tape: Tape, grown: asyncio.Event) -> None:
        self.detail = ""
        # Why a recording could not be played to its end.
        self.error: UserError | None = None
        self._source = source
        self._tape = tape
        self._grown = grown
        self._outage: MicrophoneState | None = MicrophoneState.STARTING
        self._signal = SignalCheck()
        # Moments on `time.monotonic()`: the end of the tape, and the end of the last pause.
        self._taped_until = time.monotonic()
        self._private_until = -math.inf

    @property
    def state(self) -> MicrophoneState:
        return self._outage or self._signal.state

    @property
    def level(self) -> float:
        return 0.0 if self._outage else self._signal.level

    @property
    def paused(self) -> bool:
        return self._private_until == math.inf

    def pause(self) -> None:
        if not self.paused:
            self._private_until = math.inf
            self._signal = SignalCheck()
            self._tape.cut()
            self._grown.set()

    def resume(self) -> None:
        if self.paused:
            self._private_until = time.monotonic() + IN_TRANSIT_S

    def keep_time(self) -> None:
        """Call often. With no sound coming, silence keeps the stream clock running."""
        if self._outage in (MicrophoneState.NO_DEVICE, MicrophoneState.ENDED):
            self._tape_silence(until=time.monotonic())

    async def run(self) -> None:
        while self._outage is not MicrophoneState.ENDED:
            started = time.monotonic()
            try:
                async with start_child("jimakubox.pipeline.capture_process") as child:
                    child.send(self._source)
                    await self._follow(child)
            except ChildLostError as error:
                if self._outage is not MicrophoneState.NO_DEVICE:
                    log.warning("Capture %s; starting it again", error)
                if not isinstance(self._source, Recording):
                    self._break_off(MicrophoneState.NO_DEVICE, "The microphone stopped sending.")
                await asyncio.sleep(started + LEAST_LIFE_S - time.monotonic())
            except UserError as error:
                self.error = error
                self._break_off(MicrophoneState.ENDED, str(error))

    async def _follow(self, child: Child) -> None:
        # A stream that hangs may spin, so only a recording is excused for being busy.
        allowance_s = OPENING_CPU_S if isinstance(self._source, Recording) else 0.0
        message = None
        while not isinstance(message, Ended):
            if isinstance(message, Sound):
                message = await child.receive(STREAM_PATIENCE_S, allowance_s)
            else:
                message = await child.receive(OPENING_PATIENCE_S, OPENING_CPU_S)
            match message:
                case Opened(name):
                    opened = name
                case Sound():
                    self.detail = opened
                    self._take(message)
                case Absent(reason):
                    self._break_off(MicrophoneState.NO_DEVICE, reason)
                case Ended():
                    self._break_off(MicrophoneState.ENDED, self.detail)

    def _take(self, sound: Sound) -> None:
        self._outage = None
        if sound.after_loss:
            self._tape.cut(lost=not self.paused)
            # Or every later time would be early by as much as was lost.
            self._tape_silence(until=sound.began)
        # By when it was spoken, not when it arrived: a block may cross the end of a pause.
        private_s = min(self._private_until - sound.began, to_seconds(len(sound.samples)))
        private = to_samples(max(0.0, private_s))
        if private:
            self._tape.append_silence(private)
        else:
            self._signal.take(sound)
        self._tape.append(sound.samples[private:])
        if isinstance(self._source, Recording):
            self._source = replace(self._source, start=self._source.start + len(sound.samples))
        self._taped_until = sound.began + to_seconds(len(sound.samples))
        self._grown.set()

    def _tape_silence(self, until: float) -> None:
        missing = max(0, to_samples(until - self._taped_until))
        self._tape.append_silence(missing)
        self._taped_until += to_seconds(missing)
        self._grown.set()

    def _break_off(self, outage: MicrophoneState, detail: str) -> None:
        if self._outage is None:
            self._tape.cut(lost=outage is MicrophoneState.NO_DEVICE and not self.paused)
            self._signal = SignalCheck()
        self._outage, self.detail = outage, detail
        self.keep_time()
