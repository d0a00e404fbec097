import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from PIL import ImageOps

from jimakubox.board.display import Piece, Style
from jimakubox.board.screen import Row
from jimakubox.box.fonts import runs
from jimakubox.box.hotspot import Hotspot
from jimakubox.prompter.painter import Painter
from jimakubox.prompter.scene import Banner, Card, Invitation, Scene
from jimakubox.settings import PrompterSettings
from jimakubox_hw.fakes import FileFramebuffer

LOOK = PrompterSettings()


def row(text, style=Style.PLAIN):
    return Row((Piece(1, text, style),))


ROWS = tuple(row(f"{n}行目の字幕です") for n in range(20))
CARD = Card((Invitation("読む", "http://10.42.0.1:8080/#ABCD2345", ("一", "二")),), "注意" * 200)


@pytest.fixture
def display(tmp_path):
    def display(look=LOOK, size=(640, 360), depth=32, padding=0):
        framebuffer = FileFramebuffer.create(tmp_path / "fb0", *size, depth, padding)
        return framebuffer, Painter(framebuffer, framebuffer.geometry(), look)

    return display


@pytest.fixture
def picture(display):
    def picture(body, look=LOOK, **shape):
        framebuffer, painter = display(look, **shape)
        painter.paint(Scene(look, body))
        return framebuffer.picture()

    return picture


def test_sixteen_bits_with_a_padded_stride_look_like_thirty_two(picture):
    full = np.asarray(picture(ROWS), int)
    assert full.max() == 255
    assert np.abs(np.asarray(picture(ROWS, depth=16, padding=192)) - full).max() <= 8


def test_flips_and_rotation_turn_the_same_picture(picture):
    upright = picture(ROWS)
    assert picture(ROWS, replace(LOOK, flip_horizontal=True)) == ImageOps.mirror(upright)
    assert picture(ROWS, replace(LOOK, flip_vertical=True)) == ImageOps.flip(upright)
    clockwise = upright.rotate(-90, expand=True)
    assert picture(ROWS, replace(LOOK, rotation=90), size=(360, 640)) == clockwise


def test_an_overlong_row_is_squeezed_inside_the_margins_not_cut(picture):
    look = replace(LOOK, margin_percent=10)
    left, top, right, _ = picture((row("あ" * 30 + "終"),), look).getbbox()
    assert left >= 64 and top >= 36 and 560 < right <= 576
    assert picture((row("あ" * 30 + "終"),), look) != picture((row("あ" * 30 + "了"),), look)


def test_styles_differ_by_more_than_colour(picture):
    def shape(style):
        return (np.asarray(picture((row("固有値", style),))).max(axis=2) > 0).sum(axis=1) > 0

    plain = shape(Style.PLAIN).sum()
    assert shape(Style.CORRECTED).sum() > plain < shape(Style.DOUBTFUL).sum()


def test_only_what_changed_is_written_and_the_result_is_a_fresh_drawing(display, picture):
    scenes = [CARD, ROWS[:2], ROWS[:3], ROWS[:9], ROWS[:10], CARD, ROWS[:1]]
    expected = [picture(body) for body in scenes]
    framebuffer, painter = display()
    written = []
    for body, fresh in zip(scenes, expected, strict=True):
        written.append(painter.paint(Scene(LOOK, body)))
        assert framebuffer.picture() == fresh
        assert painter.paint(Scene(LOOK, body)) == 0
    assert written[4] == painter.rows * written[2]


@pytest.mark.parametrize("body", [CARD, ROWS])
def test_a_screen_that_the_console_has_cleared_is_drawn_again(display, body):
    framebuffer, painter = display()
    scene = Scene(LOOK, body, (ROWS[0], Banner("一時停止")))
    painter.paint(scene)
    drawn = framebuffer.picture()
    framebuffer.pixels(framebuffer.shape)[:] = 0
    painter.paint(scene)
    assert framebuffer.picture() == drawn


@pytest.mark.parametrize("size", [(320, 240), (1920, 480), (480, 1920)])
@pytest.mark.parametrize(("columns", "margin"), [(8, 0), (8, 30), (40, 30)])
def test_every_allowed_setting_fits_odd_displays(display, size, columns, margin):
    look = replace(LOOK, columns=columns, margin_percent=margin)
    framebuffer, painter = display(look, size)
    for body in (CARD, ROWS):
        painter.paint(Scene(look, body, (ROWS[0], Banner("字幕を一時停止しています" * 3))))
    assert painter.rows >= 2
    assert framebuffer.picture().getbbox()


def test_a_character_that_the_font_lacks_comes_from_another():
    fonts = {text: font.getname()[0] for text, font in runs("表ソ𠮷é", 20)}
    assert fonts == {"表ソ": "BIZ UDGothic", "𠮷": "Noto Sans CJK JP", "é": "BIZ UDGothic"}


@pytest.mark.skipif(not shutil.which("zbarimg"), reason="no QR reader")
def test_the_qr_codes_can_be_read_off_the_screen(picture, tmp_path):
    wifi = Invitation("Wi-Fi", Hotspot("jimakubox-1a2b", "k7m2;9xw4").qr_text, ())
    picture(Card((wifi, *CARD.invitations)), size=(1280, 720), depth=16).save(tmp_path / "s.png")
    read = subprocess.check_output(["zbarimg", "-q", "--nodbus", "--raw", tmp_path / "s.png"])
    assert sorted(read.decode().split()) == [
        r"WIFI:T:WPA;S:jimakubox-1a2b;P:k7m2\;9xw4;;",
        "http://10.42.0.1:8080/#ABCD2345",
    ]
