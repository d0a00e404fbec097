"""A stored lecture as a transcript: written out, or corrected afterwards."""

import html
import io
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TextIO

from jimakubox import transcript_formats
from jimakubox.align.sounds import get_ear
from jimakubox.board.edits import Replace, rewrite
from jimakubox.board.entry import Entry
from jimakubox.course.lessons import lessons_of_entry
from jimakubox.course.library import save_lessons
from jimakubox.errors import UserError
from jimakubox.language.base import SENTENCE_MARKS
from jimakubox.speech import to_samples, to_seconds
from jimakubox.store.courses import list_courses
from jimakubox.store.lectures import Lecture, get_lecture, load_entries, read_entries, save_entry

FORMATS = ("txt", "srt", "vtt", "html", "jsonl")
MAX_PHRASE_CHARACTERS = 1000

NOTICES = {
    "ja": "この字幕は、その場で授業を伝えるために音声認識で作られたものです。"
    "誤りや抜けがあり、発言をそのまま記録したものではありません。",
    "en": "These captions were made by speech recognition, to follow the lecture as it happened. "
    "They have errors and omissions, and are not a verbatim record.",
}
_UNTITLED = {"ja": "講義", "en": "Lecture"}
_PARAGRAPH = to_samples(20)
_LONG_PAUSE = to_samples(4)
PRINT_STYLE = """
body { font: 11pt/1.8 "BIZ UDPGothic", "Hiragino Sans", "Noto Sans CJK JP", sans-serif;
  max-width: 44em; margin: 2em auto; padding: 0 1em; color: #000; background: #fff; }
h1 { font-size: 1.4em; }
aside { border: 1px solid; padding: .5em 1em; font-size: .9em; }
p { display: grid; grid-template-columns: 5em 1fr; break-inside: avoid; overflow-wrap: anywhere; }
time { color: #555; font-variant-numeric: tabular-nums; }
@page { margin: 20mm; }
"""


@dataclass(frozen=True, slots=True)
class Transcript:
    lecture: Lecture
    title: str
    entries: Sequence[Entry]


def load_transcript(db: sqlite3.Connection, lecture_id: int) -> Transcript:
    lecture = _lecture(db, lecture_id)
    return Transcript(lecture, title_of(db, lecture), load_entries(db, lecture_id))


def _lecture(db: sqlite3.Connection, lecture_id: int) -> Lecture:
    lecture = get_lecture(db, lecture_id)
    if lecture is None:
        raise UserError(
            f"There is no lecture {lecture_id}. See `jimakubox export --list`.",
            f"講義 {lecture_id} はありません。消去された可能性があります。",
        )
    return lecture


def title_of(db: sqlite3.Connection, lecture: Lecture) -> str:
    names = {course.id: course.name for course in list_courses(db)}
    name = names.get(lecture.course_id or 0, _UNTITLED[lecture.language])
    return f"{name} {time.strftime('%Y-%m-%d %H:%M', time.localtime(lecture.started_at))}"


def clock_time(samples: int) -> str:
    minutes, seconds = divmod(int(to_seconds(samples)), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"


def paragraphs(entries: Sequence[Entry]) -> Iterator[list[Entry]]:
    """Of the phrases that are shown. One ends at a long pause, or with a sentence once long."""
    paragraph: list[Entry] = []
    for entry in (entry for entry in entries if not entry.dropped):
        if paragraph and not entry.continues:
            length = entry.start - paragraph[0].start
            closed = paragraph[-1].text.rstrip()[-1:] in SENTENCE_MARKS
            if entry.start - paragraph[-1].end > _LONG_PAUSE or length > _PARAGRAPH * (
                3 - 2 * closed
            ):
                yield paragraph
                paragraph = []
        paragraph.append(entry)
    if paragraph:
        yield paragraph


def export(transcript: Transcript, form: str, out: TextIO, *, notice: bool = True) -> None:
    """Subtitles in srt have nowhere to put a notice, and jsonl is for programs."""
    note = NOTICES[transcript.lecture.language] if notice else ""
    if form == "html":
        out.write(_printable(transcript, note))
        return
    body = io.StringIO()
    shown = [entry.as_phrase() for entry in transcript.entries if not entry.absorbed]
    transcript_formats.write(shown, form, body)
    text = body.getvalue()
    if note and form == "txt":
        text = f"{note}\n\n{text}"
    elif note and form == "vtt":
        text = text.replace("WEBVTT\n", f"WEBVTT\n\nNOTE {note}\n", 1)
    out.write(text)


def _printable(transcript: Transcript, note: str) -> str:
    title = html.escape(transcript.title)
    rows = (
        f"<p><time>{clock_time(paragraph[0].start)}</time>"
        f"<span>{html.escape(''.join(entry.text for entry in paragraph).strip())}</span></p>\n"
        for paragraph in paragraphs(transcript.entries)
    )
    return (
        f'<!doctype html>\n<html lang="{transcript.lecture.language}">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n<style>{PRINT_STYLE}</style>\n<h1>{title}</h1>\n"
        f"{f'<aside>{note}</aside>' if note else ''}\n{''.join(rows)}</html>\n"
    )


def correct(
    db: sqlite3.Connection, lecture_id: int, entry_id: int, text: str, version: int | None = None
) -> Entry:
    """Empty text drops the phrase. The course learns from this as from a live correction."""
    lecture = _lecture(db, lecture_id)
    with closing(read_entries(db, lecture_id, entry_id)) as entries:
        entry = next(entries, None)
        absorbed = list(takewhile(lambda other: other.absorbed, entries))
    if entry is None or entry.id != entry_id:
        raise UserError(
            f"Lecture {lecture_id} has no phrase {entry_id}. Search for it again.",
            "その語句はありません。ページを再読み込みしてください。",
        )
    if version not in (None, entry.version):
        raise UserError(
            "Someone else has changed that phrase. Reload the page to see it.",
            "ほかの人が先に変更しました。ページを再読み込みして確かめてください。",
        )
    text = " ".join(text.split())
    if len(text) > MAX_PHRASE_CHARACTERS or not text.isprintable():
        raise UserError(
            f"Give at most {MAX_PHRASE_CHARACTERS} printable characters.",
            f"表示できる文字で{MAX_PHRASE_CHARACTERS}文字以内にしてください。",
        )
    ear = get_ear(lecture.language)
    (entry,) = rewrite(Replace({entry.id: entry.version}, text), [entry], ear.language.space)
    entry = replace(entry, checked=True, version=entry.version + 1)
    save_entry(db, lecture_id, entry)
    save_lessons(db, lecture_id, entry.id, lessons_of_entry(ear, entry, absorbed))
    return entry
