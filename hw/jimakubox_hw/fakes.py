"""Stand-ins for the lowest layer of each device. The real drivers run on top of them."""

import errno
import socket
from collections import deque
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np
from PIL import Image

from jimakubox_hw import oled
from jimakubox_hw.framebuffer import (
    FIXED_INFO,
    GET_FIXED_INFO,
    VARIABLE_INFO,
    Framebuffer,
    Geometry,
)

FIELDS = {16: ((11, 5), (5, 6), (0, 5)), 32: ((16, 8), (8, 8), (0, 8))}


@dataclass(frozen=True)
class FileFramebuffer(Framebuffer):
    """A plain file that answers the two ioctls."""

    shape: Geometry

    @classmethod
    def create(cls, path: Path, width: int, height: int, depth: int, padding: int = 0) -> Self:
        stride = width * depth // 8 + padding
        path.write_bytes(bytes(stride * height))
        return cls(path, Geometry(width, height, depth, stride, FIELDS[depth]))

    def picture(self) -> Image.Image:
        return Image.fromarray(self.shape.unpack(self.pixels(self.shape)))

    def _ask(self, device: BinaryIO, request: int, size: int) -> bytes:
        shape = self.shape
        if request == GET_FIXED_INFO:
            return FIXED_INFO.pack(shape.driver, shape.stride)
        area = shape.width, shape.height, shape.left, shape.top
        return VARIABLE_INFO.pack(*area, shape.depth, *chain(*shape.fields))


class OledChip:
    """An I2C bus with an SSD1306 or SH1106 on it, as far as luma uses their commands."""

    def __init__(self, driver: str = "ssd1306", address: int = 0x3C) -> None:
        self._address = address
        # The SH1106 has 132 columns with the glass in the middle, and never wraps to a new page.
        self._paged = driver == "sh1106"
        self._first_column = 2 if self._paged else 0
        self._operands = dict.fromkeys((0x81, 0x8D, 0xA8, 0xD3, 0xD5, 0xD9, 0xDA, 0xDB), 1)
        self._operands |= {} if self._paged else {0x20: 1, 0x21: 2, 0x22: 2}
        self.plug()

    def plug(self) -> None:
        self.present = True
        self.lit = False
        self.contrast = 0
        self.bytes_drawn = 0
        self._memory = [bytearray(132) for _ in range(8)]
        self._page = self._column = 0

    def picture(self) -> Image.Image:
        if not self.lit:
            return oled.blank()
        glass = np.array(self._memory, np.uint8)[:, self._first_column :][:, : oled.SIZE[0]]
        return Image.fromarray(np.unpackbits(glass, axis=0, bitorder="little").astype(bool))

    def write_i2c_block_data(self, address: int, register: int, data: list[int], /) -> None:
        if not self.present or address != self._address:
            raise OSError(errno.EIO, "No answer on the bus")
        if register == oled.COMMAND:
            self._obey(deque(data))
            return
        self.bytes_drawn += len(data)
        for byte in data:
            self._memory[self._page][self._column % 132] = byte
            self._column += 1
            if self._column == oled.SIZE[0] and not self._paged:
                self._page, self._column = (self._page + 1) % 8, 0

    def close(self) -> None:
        pass

    def _obey(self, stream: deque[int]) -> None:
        while stream:
            command = stream.popleft()
            operands = [stream.popleft() for _ in range(self._operands.get(command, 0))]
            if command in (0xAE, 0xAF):
                self.lit = command == 0xAF
            elif command == 0x81:
                self.contrast = operands[0]
            elif command == 0x21 and operands:
                self._column = operands[0]
            elif command == 0x22 and operands:
                self._page = operands[0]
            elif 0xB0 <= command <= 0xB7:
                self._page = command - 0xB0
            elif command <= 0x0F:
                self._column = self._column & 0xF0 | command
            elif command <= 0x1F:
                self._column = self._column & 0x0F | (command & 0x0F) << 4


class HandSwitch:
    """A switch that is worked by calling `set`, from any thread."""

    def __init__(self) -> None:
        self._hand, self._contacts = socket.socketpair()
        self._hand.setblocking(False)
        self._contacts.setblocking(False)
        self.descriptor = self._contacts.fileno()

    def set(self, down: bool) -> None:
        self._hand.send(bytes([down]))

    def read(self) -> list[bool]:
        try:
            return list(map(bool, self._contacts.recv(64)))
        except BlockingIOError:
            return []

    def close(self) -> None:
        self._hand.close()
        self._contacts.close()
