"""The OLED's picture. It is two pixels short of the panel each way, to leave room to shift."""

from functools import lru_cache

from PIL import Image, ImageDraw

from jimakubox.board.wrapping import cells, row_ends
from jimakubox.box.fonts import load_font
from jimakubox.panel.face import METER_STEPS, Face, Headline, Overview
from jimakubox_hw.oled import blank

WIDTH, HEIGHT = 126, 62
# At 12 pixels a row holds 21 letters, which is exactly "192.168.100.100:8080" and one to spare.
SMALL, LARGEST = 12, 32
ROW_CELLS = 2 * WIDTH // SMALL
METER_PITCH = 6


@lru_cache(maxsize=32)
def draw_face(face: Face, shift: tuple[int, int] = (0, 0)) -> Image.Image:
    image = Image.new("1", (WIDTH, HEIGHT))
    if isinstance(face, Headline):
        _draw_headline(ImageDraw.Draw(image), face)
    else:
        _draw_overview(ImageDraw.Draw(image), face)
    shifted = blank()
    shifted.paste(image, shift)
    return shifted


def _draw_headline(draw: ImageDraw.ImageDraw, face: Headline) -> None:
    small = load_font(SMALL, bold=False)
    size = max(SMALL, min(LARGEST, 2 * WIDTH // max(1, cells(face.large))) // 2 * 2)
    draw.text((WIDTH // 2, 11), _fit(face.above), 255, small, "ms")
    draw.text((WIDTH // 2, 31 + size * 3 // 8), _fit(face.large), 255, load_font(size), "ms")
    draw.text((WIDTH // 2, 60), _fit(face.below), 255, small, "ms")


def _draw_overview(draw: ImageDraw.ImageDraw, face: Overview) -> None:
    small = load_font(SMALL, bold=False)
    draw.text((0, 10), _fit(face.address), 255, small, "ls")
    for step in range(METER_STEPS):
        left = step * METER_PITCH
        draw.rectangle((left, 14 if step < face.meter else 22, left + 3, 22), 255)
    draw.text((WIDTH, 23), face.delay, 255, small, "rs")
    # One character alone on the second row would look like a mistake.
    orphan = ROW_CELLS < cells(face.message) <= ROW_CELLS + 2
    end = row_ends(face.message, ROW_CELLS - 6 * orphan, set())[0]
    first, rest = face.message[:end], _fit(face.message[end:])
    if face.is_fault:
        draw.rectangle((0, 31 if rest else 46, WIDTH, HEIGHT), 255)
    ink = 0 if face.is_fault else 255
    if rest:
        draw.text((1, 44), first, ink, small, "ls")
    else:
        draw.text((0, 40), _fit(face.seat), 255, small, "ls")
    draw.text((int(face.is_fault), 58), rest or first, ink, small, "ls")


def _fit(text: str) -> str:
    """Cut to one row."""
    text = " ".join(text.split())
    if cells(text) <= ROW_CELLS:
        return text
    while cells(text) > ROW_CELLS - 2:
        text = text[:-1]
    return text + "…"
