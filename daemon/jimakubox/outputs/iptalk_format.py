"""IPtalk's datagrams, as its author's manual for the 9i and 9s series describes them."""

import re
import unicodedata

from jimakubox.language.base import SENTENCE_MARKS
from jimakubox.outputs.settled import Revision

DISPLAY_PORT = 6711
REPLACE_PORT = 6739
PORTS_PER_CHANNEL = 100
# A longer message can hang the receiver.
MAX_BYTES = 250
ENCODING = "cp932"
LINE_BREAK = "$改行$".encode(ENCODING)
MISSING_CHARACTER = "〓"

# `$` marks its reserved words, a backtick its display codes, and a comma its fields.
_DISARMED = str.maketrans("$`,", "＄｀，")
_NEAREST = str.maketrans("—–𠮷¥·", "―-吉￥・")
# This line makes the receiver clear its screen.
_REDRAW_SIGNAL = re.compile("(?<=[<＜]エラー)(?=[>＞])")
_NOT_TEXT = re.compile(r"\$(?:改行|clear|null)\$|`.?")

Datagram = tuple[int, bytes]


def datagrams(item: str | Revision, language: str) -> list[Datagram]:
    """Each with its port on channel 1."""
    if isinstance(item, Revision):
        before, after = sendable(item.before.strip()), sendable(item.after.strip())
        # No ticker, the last occurrence, no colour.
        order = f"{before},{after},false,1,8".encode(ENCODING)
        is_last = before not in sendable(item.following)
        if before and after and is_last and len(order) <= MAX_BYTES:
            return [(REPLACE_PORT, order)]
        item = item.in_words(language)
    parts = _split(sendable(item))
    if item[-1] in SENTENCE_MARKS:
        parts.append(LINE_BREAK)
    return [(DISPLAY_PORT, part) for part in parts]


def typed_lines(received: list[bytes]) -> list[str]:
    """The new text in datagrams that came together. A redraw of the screen holds none."""
    texts = [payload.decode(ENCODING, errors="ignore") for payload in received]
    if any(map(_REDRAW_SIGNAL.search, texts)):
        return []
    return [line for text in texts if (line := _NOT_TEXT.sub("", text).strip())]


def sendable(text: str) -> str:
    """Text that IPtalk can encode, and will not take for a command."""
    narrowed = "".join(map(_encodable, unicodedata.normalize("NFC", text).translate(_NEAREST)))
    return _REDRAW_SIGNAL.sub(" ", narrowed.translate(_DISARMED))


def _encodable(character: str) -> str:
    unaccented = "".join(
        part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part)
    )
    for spelling in (character, unaccented):
        try:
            spelling.encode(ENCODING)
        except UnicodeEncodeError:
            continue
        return spelling if spelling.isprintable() else " "
    return MISSING_CHARACTER


def _split(text: str) -> list[bytes]:
    parts = [b""]
    for character in text:
        encoded = character.encode(ENCODING)
        if len(parts[-1]) + len(encoded) > MAX_BYTES:
            parts.append(b"")
        parts[-1] += encoded
    return [part for part in parts if part]
