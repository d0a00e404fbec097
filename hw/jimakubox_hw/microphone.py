"""The microphone receiver, through PyAudio, in the device's own format.

PortAudio can hang for good when a USB device loses power, so use this only in a process that
something else can kill.
"""

import os
import queue
import time
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import pyaudio

BLOCK_S = 0.1
# Past this the callback waits, the device overflows, and the next block says so.
BLOCKS_QUEUED = 100
# `hw:` devices do not resample, and nearly every USB receiver runs at the first of these.
RATES = (48_000, 44_100, 16_000)
# ALSA's plug-ins claim 32 or 128 channels; a real receiver has at most a few.
MOST_REAL_CHANNELS = 8

DeviceInfo = Mapping[str, Any]


class NoMicrophoneError(Exception):
    """There is no device to open. The text says what was looked for and what was found."""


@dataclass(frozen=True, slots=True)
class Block:
    """Interleaved 16-bit samples."""

    pcm: bytes
    # `time.monotonic()` at the first sample.
    began: float
    # The device overflowed, so sound is missing before this block.
    after_loss: bool


class Microphone:
    def __init__(self, name: str, rate: int, channels: int) -> None:
        self.name, self.rate, self.channels = name, rate, channels
        # How many of the device's blocks are joined into one, to wake the reader less often.
        self.batch = 1
        self._waiting: list[Block] = []
        self._blocks: queue.Queue[Block] = queue.Queue(BLOCKS_QUEUED)

    def read(self) -> Block:
        """Waits for ever if the device goes, since ALSA often reports nothing."""
        return self._blocks.get()

    def deliver(self, pcm: bytes, _frames: int, _times: object, flags: int) -> tuple[None, int]:
        """PortAudio calls this, from a thread of its own."""
        block = Block(pcm, time.monotonic() - BLOCK_S, bool(flags & pyaudio.paInputOverflow))
        if block.after_loss and self._waiting:
            self._pass_on()
        self._waiting.append(block)
        if len(self._waiting) >= self.batch:
            self._pass_on()
        return None, pyaudio.paContinue

    def _pass_on(self) -> None:
        self._blocks.put(replace(self._waiting[0], pcm=b"".join(b.pcm for b in self._waiting)))
        self._waiting.clear()


def choose_device(devices: Sequence[DeviceInfo], wanted: str) -> DeviceInfo:
    """By name, never by index: card numbers change with each replugging."""
    inputs = [device for device in devices if device["maxInputChannels"] > 0]
    for part in [wanted] if wanted else ["usb", "default", ""]:
        matches = [device for device in inputs if _plain(part) in _plain(device["name"])]
        if matches:
            # An exact name first: "default" is also part of "sysdefault".
            return min(matches, key=lambda device: _plain(device["name"]) != _plain(part))
    if not inputs:
        raise NoMicrophoneError("No microphone was found.")
    names = ", ".join(device["name"] for device in inputs)
    raise NoMicrophoneError(f'No microphone has "{wanted}" in its name. Found: {names}.')


def _plain(name: str) -> str:
    """A name may have been typed in full width, or pasted with a no-break space."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


@contextmanager
def open_microphone(wanted: str = "") -> Iterator[Microphone]:
    """PortAudio lists devices only as it starts, so each call starts it afresh."""
    with _muted_stderr():
        audio = pyaudio.PyAudio()
    try:
        devices = [audio.get_device_info_by_index(i) for i in range(audio.get_device_count())]
        with _muted_stderr():
            microphone = _open(audio, choose_device(devices, wanted))
        yield microphone
    finally:
        audio.terminate()


def _open(audio: pyaudio.PyAudio, device: DeviceInfo) -> Microphone:
    offered = device["maxInputChannels"]
    channels = offered if offered <= MOST_REAL_CHANNELS else 2
    refusal = None
    for rate in dict.fromkeys([*RATES, int(device["defaultSampleRate"])]):
        microphone = Microphone(device["name"], rate, channels)
        try:
            audio.open(
                rate=rate,
                channels=channels,
                format=pyaudio.paInt16,
                input=True,
                input_device_index=device["index"],
                frames_per_buffer=round(rate * BLOCK_S),
                stream_callback=microphone.deliver,
            )
        except OSError as error:
            refusal = error
        else:
            return microphone
    raise NoMicrophoneError(f"{device['name']} cannot be opened: {refusal}.")


@contextmanager
def _muted_stderr() -> Iterator[None]:
    """ALSA prints a screenful about devices that were never wanted, at every search."""
    kept = os.dup(2)
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
