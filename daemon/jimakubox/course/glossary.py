"""Finding the terms and readings in a table, however an office or an IME laid it out."""

import csv
import html
import io
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from rapidfuzz.distance import Indel

from jimakubox.errors import UserError
from jimakubox.language import get_language

MAX_TERM_CHARACTERS = 60
MAX_COLUMNS = 50

_TERM_HEADING = re.compile(
    r"(専門|登録)?(用語|単語|語句|語彙|表記)名?|見出し語?|キーワード|名称|漢字"
    r"|(technical |key ?)?(term|word)s?|phrase|spelling|written form|surface"
)
_READING_HEADING = re.compile(
    r"(読み?|よみ|ヨミ)(方|かた|がな|仮名|ガナ)?|ふりがな|フリガナ|振り仮名|かな|カナ|発音"
    r"|readings?|yomi|furigana|kana|pronunciation|sounds like"
)
_KANA = re.compile(r"[ぁ-ゖァ-ヺー・ =]+")
_HIRAGANA = re.compile(r"[ぁ-ゖヴー ]+")
# A lone # at the head of a table numbers its rows.
_COMMENT = re.compile(r"\s*(!|//|#(?![\t,;])|sep=|```)")
# An IME's "reading" of these is a typing shortcut, and nobody says a face.
_SHORTCUT = "短縮よみ"
_NOT_WORDS = {"顔文字", "抑制単語"}
# What pasting from a web page, a note or a terminal leaves in a cell.
_MARKUP = re.compile(r"</?(?:[biu]|em|strong|span|br)(?: [^<>]*)?/?>|\*\*|\x1b\[[\d;]*m")
# 固有値(eigenvalue) and 帰無仮説(きむかせつ), but not O(n) or 酸化鉄(III).
_GLOSS = re.compile(r"(?<=\w\w) ?\((?:[A-Za-z][a-z]{3}[A-Za-z -]*|(?P<reading>[ぁ-ゖー]+))\)$")
_SAMPLE_ROWS = 200
_MOST_TITLE_ROWS = 5
_ROWS_READ_OUT = 20

Row = Sequence[str]


@dataclass(frozen=True, slots=True)
class Entry:
    text: str
    # Empty when the dictionary's reading is to be used.
    reading: str = ""


def tidy(cell: str) -> str:
    plain = unicodedata.normalize("NFKC", cell)
    return " ".join("".join(c for c in plain if unicodedata.category(c) != "Cf").split())


def is_word_list(text: str) -> bool:
    """MS-IME, ATOK and Google IME all write reading, tab, word, into a file named .txt."""
    if text.lstrip().lower().startswith(("!microsoft ime", "!!atok", "!!dicut")):
        return True
    rows = [line for line in _lines(text)[:_SAMPLE_ROWS] if line.strip()]
    cells = [[tidy(cell).strip('"') for cell in re.split("[\t,;]", row)] for row in rows]
    listed = [any(map(_KANA.fullmatch, row)) and sum(map(bool, row)) > 1 for row in cells]
    return 2 * sum(listed) > len(rows)


def _lines(text: str) -> list[str]:
    return [line for line in text.split("\n") if not _COMMENT.match(line)]


def rows_of(name: str, text: str) -> list[list[str]]:
    lines = _lines(text)
    sample = [re.sub(r'"[^"]*"', "", line) for line in lines[:_SAMPLE_ROWS] if line.strip()]
    delimiter = max("\t;,|", key=lambda mark: sum(mark in line for line in sample))
    if delimiter in ";|" and 3 * sum(delimiter in line for line in sample) < len(sample):
        delimiter = ","
    try:
        source = io.StringIO("\n".join(lines))
        rows = list(csv.reader(source, delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise _unclosed_quote(name) from error
    if any(cell.count("\n") > 1 and cell.count(delimiter) > 1 for cell in (rows or [[]])[-1][-1:]):
        raise _unclosed_quote(name)
    return rows


def _unclosed_quote(name: str) -> UserError:
    return UserError(
        f"{name} has a quotation mark that is never closed. Close it or remove it.",
        f"{name} に閉じていない引用符があります。閉じるか削除してください。",
    )


def entries_of_sheets(sheets: Sequence[Sequence[Row]]) -> tuple[Entry, ...]:
    """Beside a sheet that is plainly a glossary, one that has no heading or reading is a note."""
    found = [(entries_of(rows), _by_headings(_tidied(rows))) for rows in sheets if rows]
    plain = [entries for entries, headed in found if headed or any(e.reading for e in entries)]
    return tuple(entry for entries in plain or [e for e, _ in found] for entry in entries)


def _tidied(table: Sequence[Row]) -> list[list[str]]:
    cells = ([cell and tidy(html.unescape(_MARKUP.sub("", cell))) for cell in row] for row in table)
    rows = [row for row in cells if any(row)]
    width = max((n + 1 for row in rows for n, cell in enumerate(row) if cell), default=0)
    width = min(width, MAX_COLUMNS)
    return [(row + [""] * width)[:width] for row in rows]


def entries_of(table: Sequence[Row]) -> tuple[Entry, ...]:
    if not (rows := _tidied(table)):
        return ()
    first, term, reading = _by_headings(rows) or _by_content(rows)
    if term is None:
        return ()
    entries = []
    for row in rows[first:]:
        text, said = row[term], "" if reading is None else row[reading]
        if first and row == rows[first - 1]:
            continue
        if gloss := _GLOSS.search(text):
            text, said = text[: gloss.start()], said or gloss["reading"] or ""
        rest = [cell.rstrip("$*") for column, cell in enumerate(row) if column != term]
        if _is_term(text) and not _NOT_WORDS.intersection(rest):
            entries.append(Entry(text, "" if _SHORTCUT in rest else said))
    return tuple(entries)


def _is_term(cell: str) -> bool:
    return len(cell) <= MAX_TERM_CHARACTERS and cell.isprintable() and any(map(str.isalpha, cell))


def _by_headings(rows: Sequence[Row]) -> tuple[int, int | None, int | None] | None:
    for number, row in enumerate(rows[:20]):
        # A heading may carry a hint, as in 読み(ひらがな).
        headings = [re.sub(r"\(.*\)|[*:]", "", cell).strip().casefold() for cell in row]
        term, reading = (
            next((n for n, heading in enumerate(headings) if pattern.fullmatch(heading)), None)
            for pattern in (_TERM_HEADING, _READING_HEADING)
        )
        if term is not None and reading is not None:
            return number + 1, term, reading
        if (term, reading) != (None, None) and number <= max(
            _title_rows(rows), _depth_allowed(row)
        ):
            _, guessed_term, guessed_reading = _by_content(rows[number + 1 :] or rows)
            if term is None:
                return number + 1, guessed_term, reading
            return number + 1, term, None if guessed_reading == term else guessed_reading
    return None


def _depth_allowed(row: Row) -> int:
    """How far down a lone heading may stand. 単語 or "word" further down could be a term."""
    return _MOST_TITLE_ROWS if "".join(row).casefold() in ("用語", "term", "terms") else 0


def _by_content(rows: Sequence[Row]) -> tuple[int, int | None, int | None]:
    first = _title_rows(rows)
    sample = rows[first : first + _SAMPLE_ROWS]

    def columns(test: Callable[[str], object]) -> list[int]:
        cells = ([cell for cell in column if cell] for column in zip(*sample, strict=True))
        return [n for n, c in enumerate(cells) if sum(map(bool, map(test, c))) > 0.6 * len(c)]

    worded = columns(_is_term)
    kana = columns(_HIRAGANA.fullmatch) or columns(_KANA.fullmatch)[::-1]
    reading = kana[0] if kana and len(worded) > 1 else None
    others = [column for column in worded if column != reading]
    if reading is not None and len(others) > 1:
        others.sort(key=lambda column: _fit(sample, column, reading), reverse=True)
    return first, next(iter(others), None), reading


def _fit(rows: Sequence[Row], column: int, reading: int) -> tuple[float, bool]:
    """How well a column goes with the readings. Parts of speech and comments do not, and repeat."""
    read = get_language("ja").reading
    alike = fmean(
        Indel.normalized_similarity(
            *(read(row[n][:MAX_TERM_CHARACTERS]) for n in (column, reading))
        )
        for row in rows[:_ROWS_READ_OUT]
    )
    return alike if alike > 0.4 else 0.0, 2 * len({row[column] for row in rows}) > len(rows)


def _title_rows(rows: Sequence[Row]) -> int:
    """How many rows at the top fill one cell, above a table whose rows mostly fill more."""
    filled = [sum(map(bool, row)) for row in rows[:_SAMPLE_ROWS]]
    if 2 * sum(count > 1 for count in filled) < len(filled):
        return 0
    return next(number for number, count in enumerate(filled) if count > 1)
