"""MeCab over one dictionary, with its memory kept small."""

import ctypes
import mmap
import shlex
from pathlib import Path

import fugashi

# MeCab maps a dictionary from disk, and every page near a lookup then counts as this process's:
# over 200 MB within minutes. They are handed back often, and stay in the system's cache.
_CHARACTERS_BETWEEN_RELEASES = 400
_MAPS = Path("/proc/self/maps")


class Analyser:
    def __init__(self, dictionary: Path, row_format: str, unknown_format: str, end: str) -> None:
        """The formats are MeCab's own: for a word, for an unknown word, and for the end."""
        options = ["-r", "/dev/null", "-d", str(dictionary), "-O", ""]
        options += ["-F", row_format, "-U", unknown_format, "-E", end]
        self._tagger = fugashi.GenericTagger(shlex.join(options))
        self._mapped = _mappings_of(dictionary)
        self._madvise = ctypes.CDLL(None).madvise
        self._characters = 0

    def rows(self, text: str, analyses: int = 1) -> list[str]:
        """A row for each word of the best few analyses, one analysis after another."""
        self._count(text)
        # Asking for several makes MeCab keep every path, which takes far longer.
        found = self._tagger.nbest(text, analyses) if analyses > 1 else self._tagger.parse(text)
        return [row for row in found.split("\n") if row]

    def _count(self, text: str) -> None:
        self._characters += len(text)
        if self._characters > _CHARACTERS_BETWEEN_RELEASES:
            self._characters = 0
            for start, end in self._mapped:
                self._madvise(
                    ctypes.c_void_p(start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED
                )


def _mappings_of(folder: Path) -> list[tuple[int, int]]:
    """The addresses of the folder's read-only mappings, which fugashi keeps for good."""
    rows = (
        [line.split(maxsplit=5) for line in _MAPS.read_bytes().splitlines()]
        if _MAPS.exists()
        else []
    )
    inside = bytes(folder.resolve()) + b"/"
    spans = [row[0].split(b"-") for row in rows if row[1] == b"r--s" and row[-1].startswith(inside)]
    return [(int(start, 16), int(end, 16)) for start, end in spans]
