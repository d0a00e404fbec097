"""The Japanese typeface of the prompter and the OLED."""

from functools import lru_cache
from itertools import groupby
from pathlib import Path

from PIL import ImageFont

from jimakubox.errors import UserError

# BIZ UD was designed for readers with low vision, and its letters are exactly half a kanji wide,
# as the board's line breaking assumes. The first face in Noto's collection is the Japanese one.
BOLD = (
    "/usr/share/fonts/truetype/bizud-gothic/BIZUDGothic-Bold.ttf",
    "/usr/share/fonts/opentype/noto/NotoSansCJK-Bold.ttc",
)
REGULAR = tuple(path.replace("Bold", "Regular") for path in BOLD)
PROBE_SIZE = 12
NO_CHARACTER = "\uffff"


@lru_cache(maxsize=16)
def load_font(size: int, path: str = "", *, bold: bool = True) -> ImageFont.FreeTypeFont:
    installed = (known for known in (BOLD if bold else REGULAR) if Path(known).exists())
    if not (path := path or next(installed, "")):
        raise UserError(
            "No Japanese font is installed. Install fonts-morisawa-bizud-gothic.",
            "日本語フォントがありません。fonts-morisawa-bizud-gothic を入れてください。",
        )
    try:
        return ImageFont.FreeTypeFont(path, max(1, size), layout_engine=ImageFont.Layout.BASIC)
    except OSError as error:
        raise UserError(
            f"{path} is not a font. Correct or remove [prompter] font.",
            f"{path} はフォントではありません。[prompter] の font を直すか、消してください。",
        ) from error


def runs(text: str, size: int, path: str = "") -> list[tuple[str, ImageFont.FreeTypeFont]]:
    """The text in stretches, each with a font that has its characters if any font does.

    BIZ UD lacks some that names need, such as 𠮷, and all of Korean and simplified Chinese.
    """
    return [
        ("".join(characters), load_font(size, font))
        for font, characters in groupby(text, lambda character: _font_for(character, path))
    ]


@lru_cache(maxsize=8192)
def _font_for(character: str, preferred: str) -> str:
    for path in (preferred, *(known for known in BOLD if Path(known).exists())):
        font = load_font(PROBE_SIZE, path)
        # Pillow cannot say what a font holds, but draws all that it lacks as the same box.
        if bytes(font.getmask(character)) != bytes(font.getmask(NO_CHARACTER)):
            return path
    return preferred
