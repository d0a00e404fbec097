"""Writing phrases as text, JSON lines or subtitles, as they come."""

import html
import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TextIO

from jimakubox.language.base import SENTENCE_MARKS
from jimakubox.speech import Label, Phrase, to_samples, to_seconds

FORMATS = ("txt", "jsonl", "vtt", "srt")

# In half-width columns: two subtitle lines' worth.
CUE_COLUMNS = 76
CUE_LENGTH = to_samples(7)
CUE_PAUSE = to_samples(1.5)
SHORTEST_CUE = to_samples(0.8)
# A cue with less room than this could not be read, so it shares the next one's.
LEAST_ROOM = to_samples(0.3)
COLUMNS_READ_A_SECOND = 16
LINE_COLUMNS = 400


def write(phrases: Iterable[Phrase], form: str, out: TextIO) -> None:
    if form == "vtt":
        out.write("WEBVTT\n\n")
    for text in _entries(phrases, form):
        out.write(text)
        out.flush()


def json_line(phrase: Phrase, emitted: int | None = None) -> str:
    times = {"start": phrase.start, "end": phrase.end, "emitted": emitted}
    seconds = {name: round(to_seconds(t), 3) for name, t in times.items() if t is not None}
    return json.dumps({"text": phrase.text, "label": phrase.label, **seconds}, ensure_ascii=False)


def _entries(phrases: Iterable[Phrase], form: str) -> Iterator[str]:
    if form == "jsonl":
        yield from (json_line(phrase) + "\n" for phrase in phrases)
    elif form == "txt":
        yield from (_flat(line.text) + "\n" for line in _joined(phrases, LINE_COLUMNS, None))
    else:
        for number, cue in enumerate(_readable(_joined(phrases, CUE_COLUMNS, CUE_LENGTH)), 1):
            times = f"{_timestamp(cue.start)} --> {_timestamp(cue.end)}"
            if form == "vtt":
                yield f"{times}\n{html.escape(_flat(cue.text), quote=False)}\n\n"
            else:
                # SRT has no escapes, so its markup characters become their full-width twins.
                text = _flat(cue.text).translate(str.maketrans("<>{}", "＜＞｛｝"))
                yield f"{number}\n{times.replace('.', ',')}\n{text}\n\n"


def _joined(phrases: Iterable[Phrase], columns: int, length: int | None) -> Iterator[Phrase]:
    """Shown phrases, joined up to a sentence end, a long pause or the limits."""
    line: Phrase | None = None
    for phrase in phrases:
        if phrase.label is Label.INVALID or not phrase.text.strip():
            continue
        if line is None:
            line = phrase
            continue
        text = line.text + phrase.text
        full = (
            _columns(text) > columns
            or (length is not None and phrase.end - line.start > length)
            or phrase.start - line.end > CUE_PAUSE
        )
        if not phrase.continues and (full or line.text.rstrip()[-1:] in SENTENCE_MARKS):
            yield line
            line = phrase
        else:
            line = _together(line, phrase)
    if line:
        yield line


def _readable(cues: Iterator[Phrase]) -> Iterator[Phrase]:
    """In order and apart, each long enough to read where the next leaves it room.

    Typed text has no length, and its time is that of the typing, by which the speech that is
    shown after it may have begun already.
    """
    cue, shown_until = next(cues, None), 0
    while cue:
        following = next(cues, None)
        start = max(cue.start, shown_until)
        if following and following.start - start < LEAST_ROOM:
            cue = _together(cue, following)
            continue
        reading = to_samples(_columns(cue.text) / COLUMNS_READ_A_SECOND)
        end = max(cue.end, start + SHORTEST_CUE, start + reading)
        shown_until = min(end, following.start) if following else end
        yield replace(cue, start=start, end=shown_until)
        cue = following


def _together(first: Phrase, second: Phrase) -> Phrase:
    start, end = min(first.start, second.start), max(first.end, second.end)
    return replace(first, text=first.text + second.text, start=start, end=end)


def _columns(text: str) -> int:
    return sum(1 if char.isascii() else 2 for char in text)


def _flat(text: str) -> str:
    return " ".join(text.split())


def _timestamp(time: int) -> str:
    seconds, milliseconds = divmod(round(to_seconds(time) * 1000), 1000)
    return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}.{milliseconds:03}"
