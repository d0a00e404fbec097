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
from dataclasses import dataclass
from typing import Any

import pyaudio

BLOCK_S = 0.05
# Past this the callback waits, the device overflows, and the next block says so.
BLOCKS_QUEUED = 200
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


@dataclass(frozen=True)
class Microphone:
    name: str
    rate: int
    channels: int
    _blocks: "queue.Queue[Block]"

    def read(self) -> Block:
        """Waits for ever if the device goes, since ALSA often reports nothing."""
        return self._blocks.get()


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
    blocks: queue.Queue[Block] = queue.Queue(BLOCKS_QUEUED)

    def deliver(pcm: bytes, _frames: int, _times: object, flags: int) -> tuple[None, int]:
        overflowed = bool(flags & pyaudio.paInputOverflow)
        blocks.put(Block(pcm, time.monotonic() - BLOCK_S, overflowed))
        return None, pyaudio.paContinue

    offered = device["maxInputChannels"]
    channels = offered if offered <= MOST_REAL_CHANNELS else 2
    refusal = None
    for rate in dict.fromkeys([*RATES, int(device["defaultSampleRate"])]):
        try:
            audio.open(
                rate=rate,
                channels=channels,
                format=pyaudio.paInt16,
                input=True,
                input_device_index=device["index"],
                frames_per_buffer=round(rate * BLOCK_S),
                stream_callback=deliver,
            )
        except OSError as error:
            refusal = error
        else:
            return Microphone(device["name"], rate, channels, blocks)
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
