"""A 128 x 64 OLED on I2C, through luma.oled. A frame takes 0.1 s, so call this from a thread."""

from collections.abc import Callable
from typing import Any, Protocol

import smbus2
from luma.core.error import Error as LumaError
from luma.core.interface.serial import i2c
from luma.oled.device import sh1106, ssd1306
from PIL.Image import Image, new

SIZE = (128, 64)
DRIVERS = {"ssd1306": ssd1306, "sh1106": sh1106}
COMMAND = 0x00
NO_OPERATION = 0xE3


class Bus(Protocol):
    def write_i2c_block_data(self, address: int, register: int, data: list[int], /) -> None: ...
    def close(self) -> None: ...


class Oled:
    """May be absent, and may come and go."""

    def __init__(
        self, driver: str, bus: int, address: int, open_bus: Callable[[int], Bus] = smbus2.SMBus
    ) -> None:
        # Why the last frame was not shown.
        self.error: Exception | None = None
        self._driver = DRIVERS[driver]
        self._number = bus
        self._address = address
        self._open_bus = open_bus
        self._bus: Bus | None = None
        self._device: Any = None
        self._shown: tuple[bytes, int] | None = None

    def show(self, image: Image, brightness: int) -> bool:
        """Whether a panel is there. Brightness runs to 255, and 0 switches the panel off.

        Call this often even with no change: a panel that lost power must be noticed while it is
        away, because it comes back blank and answers as if nothing had happened.
        """
        try:
            self._bus = self._bus or self._open_bus(self._number)
            self._bus.write_i2c_block_data(self._address, COMMAND, [NO_OPERATION])
            # Only now that it has answered: luma keeps every device that was ever built.
            self._device = self._device or self._driver(i2c(self._bus, address=self._address))
            self._draw(image, brightness)
        except (OSError, LumaError) as error:
            self.error = error
            self._let_go()
        else:
            self.error = None
        return self.error is None

    def close(self) -> None:
        if self._device:
            self.show(blank(), 0)
        self._let_go()

    def _draw(self, image: Image, brightness: int) -> None:
        old_pixels, old_brightness = self._shown or (None, None)
        if (pixels := image.tobytes()) != old_pixels:
            self._device.display(image)
        if brightness != old_brightness:
            self._device.contrast(brightness)
            (self._device.show if brightness else self._device.hide)()
        self._shown = pixels, brightness

    def _let_go(self) -> None:
        if self._device:
            # Or luma's exit hook would write to a bus that has been closed.
            self._device.persist = True
        if self._bus:
            self._bus.close()
        self._bus = self._device = self._shown = None


def blank() -> Image:
    return new("1", SIZE)
