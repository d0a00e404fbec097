"""Pictures of one row, one banner or the idle card."""

from dataclasses import dataclass

import segno
from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont

from jimakubox.board.display import Piece, Style
from jimakubox.board.screen import Row
from jimakubox.board.wrapping import row_ends
from jimakubox.box.fonts import load_font, runs
from jimakubox.prompter.scene import Banner, Card, Invitation
from jimakubox.settings import PrompterSettings

LINE_PITCH = 1.3
# Okabe and Ito's yellow, sky blue and orange stay distinct for colour-blind readers.
COLOURS = {
    Style.PLAIN: "#FFFFFF",
    Style.DOUBTFUL: "#FFFFFF",
    Style.HELD: "#A0A0A0",
    Style.DRAFT: "#A0A0A0",
    Style.CUE: "#56B4E9",
}
CORRECTION_COLOURS = {"yellow": "#F0E442", "red": "#FF5050"}
BANNER_COLOUR = "#E69F00"
SMALL_PRINT_ROWS = 3


@dataclass(frozen=True)
class Pen:
    look: PrompterSettings
    # The width of a kanji, in pixels.
    em: int

    @property
    def font(self) -> FreeTypeFont:
        return load_font(self.em, self.look.font)

    @property
    def row_height(self) -> int:
        return round(self.em * LINE_PITCH)

    @property
    def baseline(self) -> int:
        # A kanji's square stands 0.88 em above the baseline. Underlines take the room below it.
        return round(self.em * 0.97)


def draw_row(row: Row, pen: Pen, width: int) -> Image.Image:
    """Measured here, not taken from `row.squeeze`: a font draws α and … wider than a letter."""
    stretches = [
        (text, font, piece.style, round(font.getlength(text)))
        for piece in row.pieces
        for text, font in runs(piece.text.replace("\n", " "), pen.em, pen.look.font)
    ]
    natural = sum(length for *_, length in stretches)
    image = Image.new("RGB", (max(width, natural), pen.row_height))
    draw = ImageDraw.Draw(image)
    left = 0
    for text, font, style, length in stretches:
        colour = COLOURS.get(style) or CORRECTION_COLOURS[pen.look.corrections]
        draw.text((left, pen.baseline), text, colour, font, anchor="ls")
        indent = round(pen.font.getlength(" ")) if text.startswith(" ") else 0
        _underline(draw, pen, style, colour, left + indent, left + length)
        left += length
    return image.resize((width, pen.row_height), Image.Resampling.BILINEAR)


def draw_banner(banner: Banner, pen: Pen, width: int) -> Image.Image:
    needed = round(pen.font.getlength(banner.text)) + pen.em
    image = Image.new("RGB", (max(width, needed), pen.row_height), BANNER_COLOUR)
    middle = image.width / 2, pen.row_height / 2 + 0.38 * pen.em
    ImageDraw.Draw(image).text(middle, banner.text, "black", pen.font, anchor="ms")
    return image.resize((width, pen.row_height), Image.Resampling.BILINEAR)


def draw_card(card: Card, look: PrompterSettings, size: tuple[int, int]) -> Image.Image:
    image = Image.new("RGB", size)
    width, height = size
    if card.small_print:
        pen = Pen(look, max(1, min(width // 24, height // 22)))
        ends = row_ends(card.small_print, 2 * (width // pen.em), set())[:SMALL_PRINT_ROWS]
        height -= len(ends) * pen.row_height
        for index, (start, end) in enumerate(zip([0, *ends], ends, strict=False)):
            place = 0, height + index * pen.row_height + pen.baseline
            text = card.small_print[start:end].strip()
            ImageDraw.Draw(image).text(place, text, BANNER_COLOUR, pen.font, anchor="ls")
    count = len(card.invitations)
    across = width >= height
    cell = (width // count, height) if across else (width, height // count)
    for index, invitation in enumerate(card.invitations):
        place = (index * cell[0], 0) if across else (0, index * cell[1])
        image.paste(_draw_invitation(invitation, look, cell), place)
    return image


def _draw_invitation(
    invitation: Invitation, look: PrompterSettings, size: tuple[int, int]
) -> Image.Image:
    image = Image.new("RGB", size)
    width, height = size
    pen = Pen(look, max(1, min(width // 13, height // 14)))
    modules = [list(row) for row in segno.make_qr(invitation.code).matrix_iter(border=4)]
    code = Image.new("1", (len(modules), len(modules)))
    code.putdata([0 if dark else 255 for row in modules for dark in row])
    room = min(width - pen.em, height - (len(invitation.lines) + 2) * pen.row_height)
    side = code.width * max(1, room // code.width)
    top = pen.row_height + pen.em // 4
    image.paste(code.resize((side, side), Image.Resampling.NEAREST), ((width - side) // 2, top))
    tops = [0, *(top + side + pen.em // 3 + n * pen.row_height for n in range(9))]
    for text, top in zip([invitation.title, *invitation.lines], tops, strict=False):
        length = max(1, min(width, round(pen.font.getlength(text))))
        row = draw_row(Row((Piece(0, text, Style.PLAIN),)), pen, length)
        image.paste(row, ((width - length) // 2, top))
    return image


def _underline(
    draw: ImageDraw.ImageDraw, pen: Pen, style: Style, colour: str, left: int, right: int
) -> None:
    """Colour is never the only sign: a correction has a line under it, and a doubt has dots."""
    weight = max(1, pen.em // 18)
    top = round(pen.em * 1.16)
    if style is Style.CORRECTED and right > left:
        draw.rectangle((left, top, right - 1, top + weight - 1), colour)
    elif style is Style.DOUBTFUL:
        for dot in range(left + weight, right - weight, 4 * weight):
            draw.rectangle((dot, top, dot + weight - 1, top + weight - 1), COLOURS[Style.DRAFT])
