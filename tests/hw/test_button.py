import os
import select
import struct
import termios
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import gpiod
import pytest
import serial
from gpiod import _ext

from jimakubox_hw import button
from jimakubox_hw.button import Button
from jimakubox_hw.fakes import HandSwitch
from jimakubox_hw.gestures import Gesture, Gestures
from jimakubox_hw.switches import find_switches

SHORT, DOUBLE, LONG = Gesture.SHORT, Gesture.DOUBLE, Gesture.LONG


@pytest.mark.parametrize(
    ("edges_ms", "expected"),
    [
        ([0, 100], [SHORT]),
        ([0, 1], [SHORT]),
        ([0, 1400], [SHORT]),
        ([0, 3, 6, 9, 12, 150, 160, 170], [SHORT]),
        ([0, 100, 250, 350], [DOUBLE]),
        ([0, 100, 200, 300, 400, 500], [DOUBLE, SHORT]),
        ([0, 100, 900, 1000], [SHORT, SHORT]),
        ([0, 4000], [LONG]),
        ([0], [LONG]),
        ([0, 700, 710, 2000, 2010, 2020], [LONG]),
        ([0, 100, 200, 2500], [LONG]),
        ([0, 2000, 2200, 2300], [LONG, SHORT]),
    ],
)
def test_presses_are_told_apart_through_bounce(edges_ms, expected):
    gestures, made = Gestures(), []
    for now in range(0, 6000, 20):
        changes = [n % 2 == 0 for n, at in enumerate(edges_ms) if now - 20 < at <= now]
        made.append(gestures.take(changes, now / 1000))
    assert list(filter(None, made)) == expected


class Finger:
    """Polls a button on a clock of its own."""

    def __init__(self, root, pin=0, port="", foot_switch=""):
        self.button = Button(partial(find_switches, pin, str(port), foot_switch, root))
        self.now = 0.0

    def wait(self, seconds):
        made = []
        for _ in range(round(seconds / 0.02)):
            self.now += 0.02
            made += self.button.poll(self.now)
        return made


def test_a_serial_button_may_come_late_and_be_pulled_while_down(tmp_path):
    port = tmp_path / "ttyACM0"
    finger = Finger(tmp_path, port=port)
    finger.wait(0.1)
    assert list(finger.button.errors) == [str(port)]
    board, far_end = os.openpty()
    port.symlink_to(os.ttyname(far_end))
    finger.wait(1.1)
    assert not finger.button.errors

    def send(data):
        os.write(board, data)
        select.select([far_end], [], [], 30)

    send(b"1\r\n0\r\n")
    assert finger.wait(1) == [SHORT]
    send(b"1")
    assert finger.wait(0.1) == []
    port.unlink()
    os.close(board)
    assert finger.wait(3) == []
    assert finger.button.names == []
    os.close(far_end)


def test_a_plain_switch_across_rts_and_cts(tmp_path, monkeypatch):
    # pyserial's loopback ties CTS to RTS, which starts on, like a board that holds CTS for good.
    adapter = serial.serial_for_url("loop://", timeout=0)
    monkeypatch.setattr(serial, "Serial", lambda *_, **__: adapter)
    finger = Finger(tmp_path, port="adapter")
    assert finger.wait(3) == []
    adapter.rts = False
    assert finger.wait(1) == []
    adapter.rts = True
    assert finger.wait(2) == [LONG]


def test_a_foot_switch_is_found_by_name_and_a_keyboard_is_left_alone(tmp_path):
    (tmp_path / "dev/input").mkdir(parents=True)
    for node, name in [("event0", "Dell Keyboard"), ("event1", "PCsensor FootSwitch Keyboard")]:
        (tmp_path / f"sys/class/input/{node}/device").mkdir(parents=True)
        (tmp_path / f"sys/class/input/{node}/device/name").write_text(name + "\n")
        os.mkfifo(tmp_path / "dev/input" / node)
    finger = Finger(tmp_path)
    with (tmp_path / "dev/input/event1").open("r+b", buffering=0) as pedal:
        made = finger.wait(0.1)
        for value in (1, 2, 0, 1, 0):
            scan, key, sync = (4, 4, 458757), (1, 48, value), (0, 0, 0)
            pedal.write(b"".join(struct.pack("qqHHi", 0, 0, *e) for e in (scan, key, sync)))
            made += finger.wait(0.1)
    assert made == [DOUBLE]
    assert finger.button.names == ["PCsensor FootSwitch Keyboard (event1)"]
    finger.button.close()


def test_the_gpio_header_is_found_by_label_whatever_its_number(tmp_path, monkeypatch):
    labels = {"gpiochip0": "gpio-brcmstb@107d508500", "gpiochip4": "pinctrl-rp1"}
    events, kernel = os.pipe()
    requested = []

    class Chip:
        """The kernel's side, under gpiod's own Python classes."""

        def __init__(self, path):
            self.name = path.rpartition("/")[2]

        def get_info(self):
            return gpiod.ChipInfo(self.name, labels[self.name], 54)

        def get_line_name(self, offset):
            requested.append((self.name, offset))

        def request_lines(self, *_):
            if len(requested) == 1:
                raise ValueError("Invalid argument")
            return SimpleNamespace(
                chip_name=self.name,
                offsets=[17],
                fd=events,
                release=lambda: None,
                read_edge_events=lambda _: [
                    gpiod.EdgeEvent(kind, 0, 17, 0, 0) for kind in os.read(events, 16)
                ],
            )

        def close(self):
            pass

    monkeypatch.setattr(_ext, "Chip", Chip)
    (tmp_path / "dev").mkdir()
    for name in labels:
        (tmp_path / "dev" / name).touch()
    finger = Finger(tmp_path, pin=17)
    assert finger.wait(0.1) == []
    assert list(finger.button.errors) == ["GPIO 17"]
    assert finger.wait(1.1) == []
    os.write(kernel, bytes([_ext.EDGE_EVENT_TYPE_RISING]))
    assert finger.wait(2) == [LONG]
    assert requested == [("gpiochip4", 17)] * 2
    finger.button.close()
    os.close(events)
    os.close(kernel)


def test_a_serial_port_that_fails_as_it_is_set_up_is_reported(tmp_path, monkeypatch):
    def fail(*_):
        raise termios.error(5, "Input/output error")

    monkeypatch.setattr(termios, "tcflush", fail)
    board, far_end = os.openpty()
    finger = Finger(tmp_path, port=os.ttyname(far_end))
    finger.wait(0.1)
    assert [error.errno for error in finger.button.errors.values()] == [5]
    os.close(board)
    os.close(far_end)


def test_a_press_ends_the_wait_and_is_then_timed(monkeypatch):
    monkeypatch.setattr(button, "LONGEST_WAIT_S", 3600)
    switch = HandSwitch()
    with closing(Button(lambda: {"hand": lambda: switch})) as pressed:
        assert pressed.poll(0) == []
        switch.set(True)
        pressed.wait()
        assert pressed.poll(0.1) == []
        # Nothing more comes from the switch, so only the gesture in progress can end this one.
        pressed.wait()
        assert pressed.poll(2) == [LONG]
