"""The Linux framebuffer as an array of pixels. Structure offsets are from linux/fb.h, 64-bit."""

import fcntl
import mmap
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import numpy.typing as npt

GET_VARIABLE_INFO, VARIABLE_INFO_BYTES = 0x4600, 160
GET_FIXED_INFO, FIXED_INFO_BYTES = 0x4602, 80
# Visible width and height; the offset of that area; depth; red, green and blue fields.
VARIABLE_INFO = struct.Struct("=2I8x2II4x2I4x2I4x2I")
# The driver's name, and the stride.
FIXED_INFO = struct.Struct("=16s32xI")

Pixels = npt.NDArray[Any]
Colours = npt.NDArray[np.uint8]


class UnsupportedDisplayError(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Geometry:
    width: int
    height: int
    depth: int
    stride: int
    # The offset and length in bits of red, green and blue.
    fields: tuple[tuple[int, int], ...]
    left: int = 0
    top: int = 0
    # At boot the firmware's framebuffer gives way to the real driver's, perhaps of the same shape.
    driver: bytes = b""

    @property
    def pixel_type(self) -> np.dtype[Any]:
        return np.dtype(f"=u{self.depth // 8}")

    def pack(self, colours: Colours) -> Pixels:
        """From (y, x, RGB) to this display's own pixels."""
        pixels = np.zeros(colours.shape[:2], self.pixel_type)
        for channel, (offset, length) in enumerate(self.fields):
            pixels |= (colours[..., channel] >> (8 - length)).astype(self.pixel_type) << offset
        return pixels

    def unpack(self, pixels: Pixels) -> Colours:
        channels = [
            (pixels >> offset & (1 << length) - 1) * 255 // ((1 << length) - 1)
            for offset, length in self.fields
        ]
        return np.stack(channels, axis=-1).astype(np.uint8)


@dataclass(frozen=True)
class Framebuffer:
    """Holds nothing open. Its methods raise `OSError` while the device is absent."""

    path: Path

    def geometry(self) -> Geometry:
        with self.path.open("rb") as device:
            variable = self._ask(device, GET_VARIABLE_INFO, VARIABLE_INFO_BYTES)
            fixed = self._ask(device, GET_FIXED_INFO, FIXED_INFO_BYTES)
        driver, stride = FIXED_INFO.unpack_from(fixed)
        width, height, left, top, depth, *bits = VARIABLE_INFO.unpack_from(variable)
        fields = tuple(zip(bits[::2], bits[1::2], strict=True))
        if depth not in (16, 32) or not all(0 < length <= 8 for _, length in fields):
            raise UnsupportedDisplayError(f"{self.path} is not in 16-bit or 32-bit colour.")
        return Geometry(width, height, depth, stride, fields, left, top, driver.rstrip(b"\0"))

    def pixels(self, geometry: Geometry) -> Pixels:
        """The visible area as (y, x). Writing to it draws; it is unmapped when let go."""
        size = geometry.pixel_type.itemsize
        with self.path.open("r+b", buffering=0) as device:
            memory = mmap.mmap(device.fileno(), geometry.stride * (geometry.top + geometry.height))
        return np.ndarray(
            (geometry.height, geometry.width),
            geometry.pixel_type,
            memory,
            offset=geometry.top * geometry.stride + geometry.left * size,
            strides=(geometry.stride, size),
        )

    def _ask(self, device: BinaryIO, request: int, size: int) -> bytes:
        return fcntl.ioctl(device, request, bytes(size))
