"""A lecture's search index: its text and its sound, each as one string of bytes.

A search is a substring search, so it works at any length and across phrases. A signature of the
strings' short runs rules most lectures out unread. Each lecture has its own row, so deleting it
leaves none of the traces that a shared inverted index would keep.
"""

import re
import sqlite3
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, groupby

import numpy as np
import numpy.typing as npt

from jimakubox.align.sounds import Ear, Sound, get_ear
from jimakubox.align.tokens import words_of
from jimakubox.board.entry import Entry
from jimakubox.course.lessons import transcript_terms
from jimakubox.language import Language, Word
from jimakubox.store.lectures import Lecture, get_lecture, load_entries

SOUND_RUN = 5
# In bytes: one, two and four Japanese characters.
_TEXT_RUNS = (3, 6, 12)
_SIGNATURE_BITS = 18
_BREAK = b"\0"
_OTHER_WAYS = 4
_LONGEST_COMPOUND = 4
_NOT_A_LETTER = re.compile(r"[\W_]+")

Bits = npt.NDArray[np.intp]


def text_key(language: Language, text: str) -> bytes:
    folded = unicodedata.normalize("NFKC", text).casefold().replace("'", "").replace("’", "")
    return _NOT_A_LETTER.sub(language.space, folded).rstrip().encode(errors="replace")


@lru_cache(20_000)
def sound_key(sound: Sound) -> bytes:
    """One byte to a phoneme, and a long vowel the same as a short one."""
    return bytes(_byte(phoneme) for phoneme, _ in groupby(sound))


def _byte(phoneme: str) -> int:
    code = ord(phoneme)
    return code if code < 128 else 128 + zlib.crc32(phoneme.encode(errors="replace")) % 128


def sound_bits(key: bytes) -> Bits:
    """The bits that the signature has set if its lecture's sound holds `key`."""
    return _run_bits(key, SOUND_RUN)


def text_bits(key: bytes) -> Bits:
    begins_character = np.frombuffer(key, np.uint8) & 0xC0 != 0x80
    runs = [_run_bits(key, length) for length in _TEXT_RUNS]
    return np.concatenate([bits[begins_character[: len(bits)]] for bits in runs])


def _run_bits(key: bytes, length: int) -> Bits:
    data = np.frombuffer(key, np.uint8)
    hashes = np.zeros(max(0, len(data) - length + 1), np.uint64)
    for n in range(length):
        hashes = (hashes + data[n : n + len(hashes)]) * np.uint64(0x9E3779B97F4A7C15)
    return (hashes >> np.uint64(64 - _SIGNATURE_BITS)).astype(np.intp)


def entries_at(places: bytes, offsets: Sequence[int]) -> list[int]:
    starts, owners = np.frombuffer(places, "<u4").reshape(2, -1)
    # Given any other type, numpy would first convert all of `starts`.
    return list(owners[starts.searchsorted(np.array(offsets, "<u4"), "right") - 1].tolist())


def edges_between(word_edges: bytes, low: int, high: int) -> list[int]:
    """The offsets in the sound, from `low` to `high`, at which a word begins or ends."""
    offsets = range(max(0, low), min(high + 1, 8 * len(word_edges)))
    return [at for at in offsets if word_edges[at >> 3] & 128 >> (at & 7)]


def stale_lectures(db: sqlite3.Connection, running: int | None) -> list[int]:
    query = (
        "SELECT id FROM lectures"
        " WHERE id NOT IN (SELECT lecture_id FROM search_index) AND id IS NOT ?"
    )
    return [row["id"] for row in db.execute(query, (running,))]


def refresh_index(db: sqlite3.Connection, running: int | None = None) -> None:
    """Index each lecture that is new or has changed, and note the terms that people passed."""
    for lecture_id in stale_lectures(db, running):
        if lecture := get_lecture(db, lecture_id):
            _index(db, lecture)


def _index(db: sqlite3.Connection, lecture: Lecture) -> None:
    ear = get_ear(lecture.language)
    entries = load_entries(db, lecture.id)
    shown = [entry for entry in entries if not entry.dropped]
    spaced = ((e.text if e.continues else ear.language.space + e.text, e.id) for e in shown)
    text, text_places = _joined((text_key(ear.language, text), owner) for text, owner in spaced)
    words = list(_sounds(ear, shown))
    # A word may lie across phrases, and a match is traced by its first and its last byte.
    sound, sound_places = _joined(
        part for key, first, last in words for part in ((key[:-1], first), (key[-1:], last))
    )
    edges = np.zeros(len(sound) + 1, np.bool_)
    edges[[0, *accumulate(len(key) for key, *_ in words)]] = True
    signature = np.zeros(1 << _SIGNATURE_BITS, np.bool_)
    signature[text_bits(text)] = signature[sound_bits(sound)] = True
    terms = transcript_terms(ear.language, shown)
    with db:
        db.execute(
            "REPLACE INTO search_index SELECT id, ?, ?, ?, ?, ?, ? FROM lectures WHERE id = ?",
            (
                *(np.packbits(signature).tobytes(), sound, np.packbits(edges).tobytes()),
                *(text, text_places, sound_places, lecture.id),
            ),
        )
        # The write has taken the lock, so this sees any edit made while the index was built.
        now = "SELECT count(*), total(version) FROM entries WHERE lecture_id = ?"
        if tuple(db.execute(now, (lecture.id,)).fetchone()) != (
            len(entries),
            sum(entry.version for entry in entries),
        ):
            db.rollback()
            return
        db.execute("DELETE FROM transcript_terms WHERE lecture_id = ?", (lecture.id,))
        db.executemany(
            "INSERT INTO transcript_terms VALUES (?, ?, ?)",
            ((lecture.id, term.text, term.count) for term in terms),
        )


def _sounds(ear: Ear, entries: Sequence[Entry]) -> Iterator[tuple[bytes, int, int]]:
    """Of each word, with the ids of the entries in which it begins and ends."""
    edges = np.array([*accumulate(len(entry.text) for entry in entries)])
    words = [w for w in words_of(ear.language, "".join(e.text for e in entries)) if w.reading]
    firsts = [entries[n].id for n in edges.searchsorted([word.start for word in words], "right")]
    lasts = [entries[n].id for n in edges.searchsorted([word.end for word in words])]
    yield from zip((sound_key(ear.of(word)) for word in words), firsts, lasts, strict=True)
    # After the lecture as the dictionary reads it come the other readings of its compounds.
    for nominal, group in groupby(enumerate(words), key=lambda pair: pair[1].is_nominal):
        numbers, run = zip(*group, strict=True)
        for other in _other_ways(ear, run) if nominal else ():
            first, last = firsts[numbers[0]], lasts[numbers[-1]]
            yield _BREAK, first, first
            yield sound_key(other), first, last


def _other_ways(ear: Ear, run: Sequence[Word]) -> list[Sound]:
    spelling = "".join(word.plain for word in run)
    if len(spelling) < 2 or len(run) > _LONGEST_COMPOUND or spelling.isascii():
        return []
    usual = "".join(map(ear.of, run))
    return [sound for sound in ear.ways_to_say(spelling)[:_OTHER_WAYS] if sound != usual]


def _joined(pieces: Iterable[tuple[bytes, int]]) -> tuple[bytes, bytes]:
    """The string, and its places: a row of the offsets at which phrases begin, and one of ids."""
    keys, owners = [], []
    for owner, run in groupby(pieces, key=lambda piece: piece[1]):
        if key := b"".join(part for part, _ in run):
            keys.append(key)
            owners.append(owner)
    starts = [0, *accumulate(map(len, keys))]
    # The last place is the end of the string.
    return b"".join(keys), np.array([starts, [*owners, 0]], "<u4").tobytes()
