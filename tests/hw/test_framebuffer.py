import ctypes
import fcntl
from pathlib import Path

import numpy as np
import pytest

from jimakubox_hw.framebuffer import Framebuffer, UnsupportedDisplayError

U32, U16 = ctypes.c_uint32, ctypes.c_uint16


class Variable(ctypes.Structure):
    """fb_var_screeninfo, member by member, as a check on the driver's byte offsets."""

    _fields_ = [
        *((name, U32) for name in ["xres", "yres", "xres_virtual", "yres_virtual"]),
        *((name, U32) for name in ["xoffset", "yoffset", "bits_per_pixel", "grayscale"]),
        *((name, U32 * 3) for name in ["red", "green", "blue", "transp"]),
        ("rest", U32 * 20),
    ]


class Fixed(ctypes.Structure):
    _fields_ = [
        ("id", ctypes.c_char * 16),
        ("smem_start", ctypes.c_ulong),
        *((name, U32) for name in ["smem_len", "type", "type_aux", "visual"]),
        *((name, U16) for name in ["xpanstep", "ypanstep", "ywrapstep"]),
        ("line_length", U32),
        ("mmio_start", ctypes.c_ulong),
        ("mmio_len", U32),
        ("accel", U32),
        ("rest", U16 * 3),
    ]


@pytest.fixture
def display(tmp_path, monkeypatch):
    def display(depth, red, green, blue, driver=b"vc4drmfb"):
        answers = {
            0x4600: bytes(Variable(3, 2, 3, 4, 0, 1, depth, 0, red, green, blue)),
            0x4602: bytes(Fixed(driver, line_length=20)),
        }

        def ioctl(_device, request, buffer):
            assert len(buffer) == len(answers[request])
            return answers[request]

        monkeypatch.setattr(fcntl, "ioctl", ioctl)
        (tmp_path / "fb0").write_bytes(bytes(80))
        return Framebuffer(tmp_path / "fb0")

    return display


@pytest.mark.parametrize(
    ("depth", "fields", "orange"),
    [
        (16, [(11, 5), (5, 6), (0, 5)], b"\x00\xfc"),
        (32, [(16, 8), (8, 8), (0, 8)], b"\x00\x80\xff\x00"),
        (32, [(0, 8), (8, 8), (16, 8)], b"\xff\x80\x00\x00"),
    ],
)
def test_a_pixel_lands_at_the_displays_own_place_and_format(display, depth, fields, orange):
    framebuffer = display(depth, *fields)
    geometry = framebuffer.geometry()
    framebuffer.pixels(geometry)[1:, 2:] = geometry.pack(np.array([[[255, 128, 0]]], np.uint8))
    place = 2 * 20 + 2 * len(orange)
    assert framebuffer.path.read_bytes() == (bytes(place) + orange).ljust(80, b"\0")


def test_another_driver_taking_over_is_a_change_even_in_the_same_mode(display):
    mode = 16, (11, 5), (5, 6), (0, 5)
    assert display(*mode, b"simple").geometry() != display(*mode).geometry()


def test_other_depths_are_refused(display):
    with pytest.raises(UnsupportedDisplayError):
        display(8, (0, 8), (0, 8), (0, 8)).geometry()


def test_a_device_that_is_no_framebuffer_is_an_os_error():
    with pytest.raises(OSError, match="ioctl"):
        Framebuffer(Path("/dev/null")).geometry()
