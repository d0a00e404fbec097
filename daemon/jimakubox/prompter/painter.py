"""Puts scenes on a framebuffer, touching only the bands of it that have changed."""

import numpy as np

from jimakubox.board.screen import Row
from jimakubox.prompter.drawing import LINE_PITCH, Pen, draw_banner, draw_card, draw_row
from jimakubox.prompter.scene import Banner, Card, Scene
from jimakubox.settings import PrompterSettings
from jimakubox_hw.framebuffer import Framebuffer, Geometry, Pixels

NOTE_SIZE = 0.6
# So that very large captions on a small screen still leave room for two rows and the notes.
LEAST_HEIGHT_EMS = LINE_PITCH * (2 + 2 * NOTE_SIZE) + 0.1

# What is in a band, and the band's height.
Content = tuple[Row | Banner | Card | None, int]


class Picture:
    def __init__(self, pixels: Pixels) -> None:
        self.pixels = pixels
        self._brightest = np.unravel_index(pixels.argmax(), pixels.shape)

    def is_wiped_from(self, band: Pixels) -> bool:
        """The text console clears the screen when it is switched to, or loads its font at boot.

        One pixel is enough to tell, and a display's memory is slow to read.
        """
        return bool(self.pixels[self._brightest] and not band[self._brightest])


class Painter:
    """For one geometry and one look. Make another when either changes."""

    def __init__(self, framebuffer: Framebuffer, geometry: Geometry, look: PrompterSettings):
        self.geometry, self.look = geometry, look
        screen = framebuffer.pixels(geometry)
        # Views of the same memory, so everything below draws upright and knows of no mirror.
        upright = np.rot90(screen, look.rotation // 90)
        upright = upright[:: -1 if look.flip_vertical else 1, :: -1 if look.flip_horizontal else 1]
        top, left = (side * look.margin_percent // 100 for side in upright.shape)
        self._canvas = upright[top : upright.shape[0] - top, left : upright.shape[1] - left]
        height, self._width = self._canvas.shape
        em = max(2, min(self._width // look.columns, int(height / LEAST_HEIGHT_EMS)))
        self._pen, self._note_pen = Pen(look, em), Pen(look, int(em * NOTE_SIZE))
        self._body_height = height - 2 * self._note_pen.row_height
        # How many rows of captions fit.
        self.rows = max(1, self._body_height // self._pen.row_height)
        self._shown: dict[int, Content] = {}
        self._pictures: dict[Content, Picture] = {}
        screen[:] = 0

    def paint(self, scene: Scene) -> int:
        """Returns the number of pixels written."""
        bands = self._bands(scene)
        # Kept while on the screen, so that scrolling draws one new row and copies the others.
        self._pictures = {
            content: self._pictures[content]
            if content in self._pictures
            else Picture(self._draw(content))
            for content in set(bands.values())
        }
        written = 0
        for top, content in bands.items():
            band, picture = self._canvas[top : top + content[1]], self._pictures[content]
            if self._shown.get(top) != content or picture.is_wiped_from(band):
                band[:] = picture.pixels
                written += band.size
        self._shown = bands
        return written

    def _bands(self, scene: Scene) -> dict[int, Content]:
        """By their top edges."""
        pitch, note_pitch = self._pen.row_height, self._note_pen.row_height
        bands: dict[int, Content] = {}
        if isinstance(scene.body, Card):
            bands[0] = scene.body, self.rows * pitch
        else:
            rows = scene.body[-self.rows :]
            for index in range(self.rows):
                bands[index * pitch] = rows[index] if index < len(rows) else None, pitch
        for index, note in enumerate(scene.notes):
            bands[self._body_height + index * note_pitch] = note, note_pitch
        return bands

    def _draw(self, content: Content) -> Pixels:
        thing, height = content
        pen = self._pen if height == self._pen.row_height else self._note_pen
        match thing:
            case Row():
                image = draw_row(thing, pen, self._width)
            case Banner():
                image = draw_banner(thing, pen, self._width)
            case Card():
                image = draw_card(thing, self.look, (self._width, height))
            case None:
                return np.zeros((height, self._width), self.geometry.pixel_type)
        return self.geometry.pack(np.asarray(image))
