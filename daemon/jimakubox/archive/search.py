"""Searching past lectures: by the text, by the same sound, and by a sound that is close."""

import sqlite3
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from rapidfuzz.distance import Levenshtein

from jimakubox.align.sounds import get_ear
from jimakubox.archive.index import (
    RUN,
    Places,
    bits_of,
    places_in,
    refresh_index,
    sound_key,
    text_key,
)
from jimakubox.errors import UserError
from jimakubox.store.lectures import Lecture, list_lectures

MAX_QUERY_CHARACTERS = 100
# Anything shorter sounds like too many other things.
_FEWEST_PHONEMES = 4
_FEWEST_PHONEMES_FOR_CLOSE = 9
_MOST_EDITS = 0.23
_CONTEXT_ENTRIES = 4


class How(StrEnum):
    TEXT = "text"
    SOUND = "sound"
    CLOSE = "close"


@dataclass(frozen=True, slots=True)
class Hit:
    lecture: Lecture
    entry_id: int
    start: int
    how: How
    before: str
    # The whole phrases that the match lies in.
    text: str
    after: str


class _Key:
    """Bytes to look for, and the bits that a lecture's signature must have if it holds them."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._bits = [(bit >> 3, 128 >> (bit & 7)) for bit in bits_of(data).tolist()]

    def may_be_in(self, signature: sqlite3.Blob) -> bool:
        return bool(self.data) and all(signature[at] & mask for at, mask in self._bits)

    def find_in(self, haystack: bytes) -> Iterator[int]:
        at = haystack.find(self.data)
        while at >= 0:
            yield at
            at = haystack.find(self.data, at + 1)


class _Query:
    def __init__(self, text: str, code: str) -> None:
        ear = get_ear(code)
        language = ear.language
        key = text_key(language, language.space + text)
        self.text = _Key(key)
        usual = b"".join(sound_key(ear.of(word)) for word in language.words(text))
        ways = dict.fromkeys([usual, *map(sound_key, ear.ways_to_say(text)[:2])])
        self.sounds = [_Key(way) for way in ways if len(way) >= _FEWEST_PHONEMES]
        self.whole = usual
        # A close match that differs in one place has one of its halves exactly.
        half = max(RUN, len(usual) // 2)
        enough = len(usual) >= _FEWEST_PHONEMES_FOR_CLOSE
        self.halves = [_Key(usual[:half]), _Key(usual[-half:])] if enough else []


def search(
    db: sqlite3.Connection,
    text: str,
    courses: Collection[int] | None = None,
    limit: int = 50,
    running: int | None = None,
) -> list[Hit]:
    """Newest lecture first, and within it in order of time. `courses` of None means them all."""
    if not any(map(str.isalnum, text)) or len(text) > MAX_QUERY_CHARACTERS:
        raise UserError(
            f"Search for a word or phrase of 1 to {MAX_QUERY_CHARACTERS} characters.",
            f"1〜{MAX_QUERY_CHARACTERS}文字のことばで検索してください。記号だけでは探せません。",
        )
    refresh_index(db, running)
    query_in = cache(lambda code: _Query(text.strip(), code))
    hits: list[Hit] = []
    db.execute("BEGIN")
    try:
        indexed = {row[0] for row in db.execute("SELECT lecture_id FROM search_index")} - {running}
        for lecture in list_lectures(db):
            if lecture.id in indexed and (courses is None or lecture.course_id in courses):
                found = _matches(db, lecture.id, query_in(lecture.language))
                hits += [_hit(db, lecture, *match) for match in found[: limit - len(hits)]]
                if len(hits) >= limit:
                    break
    finally:
        db.rollback()
    return hits


def _matches(db: sqlite3.Connection, lecture_id: int, query: _Query) -> list[tuple[int, int, How]]:
    """The first and last entry of each match."""

    @cache
    def column(name: str) -> bytes:
        with db.blobopen("search_index", name, lecture_id, readonly=True) as blob:
            return blob.read()

    with db.blobopen("search_index", "signature", lecture_id, readonly=True) as signature:
        texts, sounds, halves = (
            [key for key in keys if key.may_be_in(signature)]
            for keys in ([query.text], query.sounds, query.halves)
        )
    found: dict[int, tuple[int, int, How]] = {}

    def note(places: Places, start: int, end: int, how: How) -> None:
        first, last = places[1][places[0].searchsorted([start, end - 1], "right") - 1].tolist()
        if first not in found and last not in found:
            found[first] = found[last] = (first, max(first, last), how)

    for key in texts:
        for at in key.find_in(column("text")):
            note(places_in(column("text_places")), at, at + len(key.data), How.TEXT)
    for key in sounds:
        for at in key.find_in(column("sound")):
            places, end = places_in(column("sound_places")), at + len(key.data)
            if _word_edges(places, at, at) and _word_edges(places, end, end):
                note(places, at, end, How.SOUND)
    whole, edits = query.whole, int(_MOST_EDITS * len(query.whole))
    for key in halves:
        sound = column("sound")
        for at in key.find_in(sound):
            start = at if key is query.halves[0] else max(0, at + len(key.data) - len(whole))
            end = start + len(whole)
            if Levenshtein.distance(whole, sound[start:end], score_cutoff=edits + 1) > edits + 1:
                continue
            places = places_in(column("sound_places"))
            spans = [
                (Levenshtein.distance(whole, sound[a:b]), a, b)
                for a in _word_edges(places, start - edits, start + edits)
                for b in _word_edges(places, end - edits, end + edits)
                if b"\0" not in sound[a:b]
            ]
            if spans and min(spans)[0] <= edits:
                note(places, *min(spans)[1:], How.CLOSE)
    return sorted(set(found.values()))


def _word_edges(places: Places, low: int, high: int) -> list[int]:
    first, stop = places[0].searchsorted([max(0, low), high + 1])
    return list(places[0][first:stop].tolist())


def _hit(db: sqlite3.Connection, lecture: Lecture, first: int, last: int, how: How) -> Hit:
    # Recognised phrases take every other id.
    reach = 2 * _CONTEXT_ENTRIES
    rows = db.execute(
        "SELECT id, text, start FROM entries"
        " WHERE lecture_id = ? AND id BETWEEN ? AND ? AND NOT dropped ORDER BY id",
        (lecture.id, first - reach, last + reach),
    ).fetchall()
    start = next(row["start"] for row in rows if row["id"] == first)
    before, text, after = (
        "".join(row["text"] for row in rows if low <= row["id"] <= high)
        for low, high in ((0, first - 1), (first, last), (last + 1, last + reach))
    )
    return Hit(lecture, first, start, how, before.lstrip(), text, after)
