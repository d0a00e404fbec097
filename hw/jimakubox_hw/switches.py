"""The three kinds of button: a GPIO pin, a serial device and a USB foot switch."""

import fcntl
import os
import struct
import termios
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Protocol

import serial

# The chip's number differs between models and kernels; its label does not.
HEADER_CHIPS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
FOOT_SWITCH_NAMES = ("foot", "pedal", "pcsensor")
# From linux/input.h: a time, then type, code and value.
INPUT_EVENT = struct.Struct("@llHHi")
KEY_EVENT, KEY_REPEAT = 1, 2
GRAB = 0x40044590
SERIAL_BAUD = 9600


class Switch(Protocol):
    @property
    def descriptor(self) -> int | None:
        """Readable when there is a change. None if only polling can tell."""

    def read(self) -> list[bool]:
        """Changes since the last call, True for down. Never waits; `OSError` once it has gone."""

    def close(self) -> None: ...


class GpioSwitch:
    """Wired between the pin and ground."""

    def __init__(self, chip: Path, pin: int) -> None:
        import gpiod
        from gpiod.line import Bias, Direction, Edge

        settings = gpiod.LineSettings(
            direction=Direction.INPUT,
            edge_detection=Edge.BOTH,
            bias=Bias.PULL_UP,
            active_low=True,
            # Keeps out the spikes that a long lead picks up.
            debounce_period=timedelta(milliseconds=10),
        )
        try:
            self._request = gpiod.request_lines(str(chip), {pin: settings}, consumer="jimakubox")
        # What the library makes of the kernel's EINVAL and EOPNOTSUPP.
        except (ValueError, NotImplementedError) as error:
            raise OSError(str(error)) from error
        self.descriptor: int = self._request.fd

    def read(self) -> list[bool]:
        events = self._request.read_edge_events() if self._request.wait_edge_events(0) else []
        # The kernel's edges are logical, so with `active_low` a press rises.
        return [event.event_type is event.Type.RISING_EDGE for event in events]

    def close(self) -> None:
        self._request.release()


class SerialSwitch:
    """A board that sends "1" when pressed and "0" when let go, or a switch from RTS to CTS."""

    # A change of CTS wakes nobody.
    descriptor = None

    def __init__(self, path: Path) -> None:
        try:
            self._port = serial.Serial(str(path), SERIAL_BAUD, timeout=0, exclusive=True)
        # pyserial lets this through from a port that fails as it is set up, and it is no OSError.
        except termios.error as error:
            raise OSError(*error.args) from error
        # Some boards hold CTS on for good, so only a change counts.
        self._cts = self._read_cts()

    def read(self) -> list[bool]:
        changes = [byte == ord("1") for byte in self._port.read(256) if byte in b"01"]
        if (cts := self._read_cts()) != self._cts:
            self._cts = cts
            changes.append(cts)
        return changes

    def close(self) -> None:
        self._port.close()

    def _read_cts(self) -> bool:
        try:
            return bool(self._port.cts)
        except OSError:
            # Not every port has modem lines.
            return False


class FootSwitch:
    """These are keyboards with one key. Whichever key it sends is the button."""

    def __init__(self, path: Path) -> None:
        self.descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        # Keeps its keystrokes from the console; it works as a button either way.
        with suppress(OSError):
            fcntl.ioctl(self.descriptor, GRAB, 1)

    def read(self) -> list[bool]:
        try:
            events = os.read(self.descriptor, 64 * INPUT_EVENT.size)
        except BlockingIOError:
            return []
        return [
            bool(value)
            for _, _, kind, _, value in INPUT_EVENT.iter_unpack(events)
            if kind == KEY_EVENT and value != KEY_REPEAT
        ]

    def close(self) -> None:
        os.close(self.descriptor)


def find_switches(
    pin: int, serial_port: str, foot_switch: str, root: Path = Path("/")
) -> dict[str, Callable[[], Switch]]:
    """How to open each switch that is there now, by a name for people. Opening may fail."""
    found: dict[str, Callable[[], Switch]] = {}
    if pin and (chip := _header_chip(root)):
        found[f"GPIO {pin}"] = partial(GpioSwitch, chip, pin)
    if serial_port:
        found[serial_port] = partial(SerialSwitch, Path(serial_port))
    wanted = (foot_switch.casefold(),) if foot_switch else FOOT_SWITCH_NAMES
    for node in sorted(root.glob("sys/class/input/event*")):
        with suppress(OSError):
            name = (node / "device/name").read_text(errors="replace").strip()
            if any(part in name.casefold() for part in wanted):
                found[f"{name} ({node.name})"] = partial(FootSwitch, root / "dev/input" / node.name)
    return found


def _header_chip(root: Path) -> Path | None:
    for path in sorted(root.glob("dev/gpiochip*")):
        # Here, since the library is for Linux alone.
        import gpiod

        with suppress(OSError), gpiod.Chip(str(path)) as chip:
            if chip.get_info().label in HEADER_CHIPS:
                return path
    return None
