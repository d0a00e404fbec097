"""Searching past lectures: by the text, by the same sound, and by a sound that is close."""

import sqlite3
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

import numpy as np
import numpy.typing as npt
from rapidfuzz.distance import Levenshtein

from jimakubox.align.sounds import get_ear
from jimakubox.archive.index import (
    SOUND_RUN,
    Bits,
    edges_between,
    entries_at,
    refresh_index,
    sound_bits,
    sound_key,
    text_bits,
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

    def __init__(self, data: bytes, bits_of: Callable[[bytes], Bits] = sound_bits) -> None:
        self.data = data
        bits = bits_of(data)
        self._bytes, self._masks = bits >> 3, int.from_bytes(bytes(128 >> n for n in bits & 7))

    def may_be_in(self, signature: npt.NDArray[np.uint8]) -> bool:
        held = int.from_bytes(signature[self._bytes].tobytes())
        return bool(self.data) and held & self._masks == self._masks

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
        self.text = _Key(key, text_bits)
        usual = b"".join(sound_key(ear.of(word)) for word in language.words(text))
        ways = dict.fromkeys([usual, *map(sound_key, ear.ways_to_say(text)[:2])])
        self.sounds = [_Key(way) for way in ways if len(way) >= _FEWEST_PHONEMES]
        self.whole = usual
        # A close match that differs in one place has one of its halves exactly.
        half = max(SOUND_RUN, len(usual) // 2)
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
    read: dict[str, bytes] = {}

    def column(name: str) -> bytes:
        if name not in read:
            with db.blobopen("search_index", name, lecture_id, readonly=True) as blob:
                read[name] = blob.read()
        return read[name]

    signature = np.frombuffer(column("signature"), np.uint8)
    texts, sounds, halves = (
        [key for key in keys if key.may_be_in(signature)]
        for keys in ([query.text], query.sounds, query.halves)
    )
    found: dict[int, tuple[int, int, How]] = {}

    def note(places: str, start: int, end: int, how: How) -> None:
        first, last = entries_at(column(places), [start, end - 1])
        if first not in found and last not in found:
            found[first] = found[last] = (first, max(first, last), how)

    for key in texts:
        for at in key.find_in(column("text")):
            note("text_places", at, at + len(key.data), How.TEXT)
    for key in sounds:
        for at in key.find_in(column("sound")):
            edges, end = column("word_edges"), at + len(key.data)
            if edges_between(edges, at, at) and edges_between(edges, end, end):
                note("sound_places", at, end, How.SOUND)
    whole, edits = query.whole, int(_MOST_EDITS * len(query.whole))
    for key in halves:
        sound = column("sound")
        for at in key.find_in(sound):
            start = at if key is query.halves[0] else max(0, at + len(key.data) - len(whole))
            end = start + len(whole)
            if Levenshtein.distance(whole, sound[start:end], score_cutoff=edits + 1) > edits + 1:
                continue
            starts, ends = (
                edges_between(column("word_edges"), near - edits, near + edits)
                for near in (start, end)
            )
            spans = [
                (Levenshtein.distance(whole, sound[a:b]), a, b)
                for a in starts
                for b in ends
                if b"\0" not in sound[a:b]
            ]
            if spans and min(spans)[0] <= edits:
                note("sound_places", *min(spans)[1:], How.CLOSE)
    return sorted(set(found.values()))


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
