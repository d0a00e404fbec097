"""Reading human captions: SubRip, WebVTT, or untimed text such as a typist's log or a script."""

import html
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from jimakubox.errors import UserError
from jimakubox.speech import to_samples
from jimakubox.text_files import MEGABYTE, decode, read_bytes

MAX_BYTES = 5 * MEGABYTE

_TIME = r"(?:(\d{1,3}):)?(\d{1,2}):(\d{1,2})(?:[.,:](\d{1,3}))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-+\s?>\s*{_TIME}")
_VTT_BLOCK = re.compile(r"(NOTE|STYLE|REGION)(\s|$)")
_RUBY = re.compile(r"<rt(?:\.[^<>]*)?>[^<]*(</rt>)?")
# WebVTT's tags, and SubRip's, which come in either case and also in braces.
_MARKUP = re.compile(
    r"</?(?:[ibucv]|font|lang|ruby)(?:[ \t.][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}|\{/?[ibu]\}",
    re.IGNORECASE,
)
# A clock time or a speaker's name at the head of a line, as note-takers write them.
_LINE_HEAD = re.compile(r"^(?:\[?\d\d?:\d\d:\d\d\]?\s*|>>\s*|[^\s／、。]{1,8}／)+")
_HALF_WIDTH_KANA = re.compile("[\uff61-\uff9f]+")


@dataclass(frozen=True, slots=True)
class Cue:
    text: str
    # When the caption was on screen, if the file says.
    span: tuple[int, int] | None = None


def read_captions(path: Path) -> list[Cue]:
    cues = parse_captions(path.name, decode(path.name, read_bytes(path, MAX_BYTES)))
    if not any(character.isalnum() for cue in cues for character in cue.text):
        raise UserError(f"{path.name} holds no captions. Give an srt, vtt or plain text file.")
    return cues


def parse_captions(name: str, text: str) -> list[Cue]:
    lines = [line.strip() for line in text.split("\n")]
    timings = {n: match for n, line in enumerate(lines) if (match := _TIMING.match(_nfkc(line)))}
    if not timings and not lines[0].startswith("WEBVTT"):
        return [Cue(clean) for line in lines if (clean := _clean(line))]
    for number, line in enumerate(lines):
        if "-->" in line and line[0].isdigit() and number not in timings:
            raise UserError(
                f"{name}, line {number + 1}: cannot read the times. "
                "Write them as 00:01:02,500 --> 00:01:04,000."
            )

    cues = []
    shown: list[str] = []
    starts = list(timings)
    for first, following in zip(starts, [*starts[1:], None], strict=False):
        body = _body(lines[first + 1 : following], followed=following is not None)
        # Roll-up captions repeat the lines that are still on screen.
        fresh = body[len(shown) :] if body[: len(shown)] == shown != body else body
        if len(shown) > 1 and body[: len(shown) - 1] == shown[1:]:
            fresh = body[len(shown) - 1 :]
        shown = body
        times = timings[first].groups()
        if fresh:
            cues.append(Cue("\n".join(fresh), (_samples(*times[:4]), _samples(*times[4:]))))
    return sorted(cues, key=lambda cue: cue.span or (0, 0))


def _body(lines: list[str], *, followed: bool) -> list[str]:
    """A cue's own lines, without comments or the next cue's number or name."""
    if followed and lines and (lines[-1].isdigit() or lines[-2:-1] == [""]):
        lines = lines[:-1]
    body = []
    for before, line in zip([None, *lines], lines, strict=False):
        if before == "" and _VTT_BLOCK.match(line):
            break
        body.append(_clean(html.unescape(_MARKUP.sub("", _RUBY.sub("", line)))))
    return [line for line in body if line]


def _clean(line: str) -> str:
    line = _HALF_WIDTH_KANA.sub(lambda kana: _nfkc(kana[0]), unicodedata.normalize("NFC", line))
    visible = "".join(c for c in line if unicodedata.category(c) not in ("Cf", "Cc") or c == "\t")
    return " ".join(_LINE_HEAD.sub("", visible).split())


def _nfkc(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _samples(hours: str | None, minutes: str, seconds: str, fraction: str | None) -> int:
    whole = int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)
    return to_samples(whole + float(f"0.{fraction or 0}"))
