import numpy as np
import pytest
from PIL import Image

from jimakubox_hw.fakes import OledChip
from jimakubox_hw.oled import Oled

PICTURE = Image.fromarray(np.random.default_rng(0).random((64, 128)) < 0.5)


@pytest.fixture(params=["ssd1306", "sh1106"])
def panel(request):
    chip = OledChip(request.param)
    return chip, Oled(request.param, 1, 0x3C, lambda _: chip)


def test_a_picture_reaches_the_glass_and_is_not_sent_twice(panel):
    chip, oled = panel
    assert oled.show(PICTURE, 200)
    assert chip.picture().tobytes() == PICTURE.tobytes()
    drawn = chip.bytes_drawn
    oled.show(PICTURE, 20)
    assert (chip.bytes_drawn, chip.contrast) == (drawn, 20)
    oled.close()
    assert not chip.lit


def test_a_panel_that_is_pulled_and_put_back_is_started_again(panel):
    chip, oled = panel
    oled.show(PICTURE, 200)
    chip.present = False
    assert not oled.show(PICTURE, 200)
    chip.plug()
    assert oled.show(PICTURE, 200)
    assert chip.picture().tobytes() == PICTURE.tobytes()


def test_a_missing_bus_is_an_absent_panel():
    oled = Oled("ssd1306", 9999, 0x3C)
    assert not oled.show(PICTURE, 200)
    assert isinstance(oled.error, FileNotFoundError)
