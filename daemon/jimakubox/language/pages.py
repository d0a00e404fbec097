"""Keeps the dictionaries' share of this process's resident memory small.

MeCab maps a dictionary from disk, and every page near a lookup then counts as this process's:
over 200 MB within minutes. They are handed back often, and stay in the system's cache.
"""

import ctypes
import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

# Each page goes back once in so many characters looked up. Fewer costs time; more costs memory.
_CHARACTERS_A_ROUND = 1000
# They go a slice at a time, so that the resident size is level and has no peaks.
_SLICE_BYTES = 8 << 20
_MAPS = Path("/proc/self/maps")


class _Pages:
    def __init__(self) -> None:
        self._slices: list[tuple[int, int]] = []
        self._turns = count()
        self._slices_due = 0.0
        self._keepers = 0
        self._madvise = ctypes.CDLL(None).madvise

    def watch(self, folder: Path) -> None:
        """Takes charge of the folder's read-only mappings, which must never be unmapped."""
        inside = bytes(folder.resolve()) + b"/"
        lines = _MAPS.read_bytes().splitlines() if _MAPS.exists() else []
        for span, access, *_, path in (line.split(maxsplit=5) for line in lines):
            if access == b"r--s" and path.startswith(inside):
                first, end = (int(address, 16) for address in span.split(b"-"))
                starts = range(first, end, _SLICE_BYTES)
                self._slices += [(start, min(_SLICE_BYTES, end - start)) for start in starts]

    def note_lookup(self, characters: int) -> None:
        slices = len(self._slices)
        self._slices_due = min(slices, self._slices_due + slices * characters / _CHARACTERS_A_ROUND)
        while self._slices_due >= 1 and not self._keepers:
            self._slices_due -= 1
            start, size = self._slices[next(self._turns) % slices]
            self._madvise(ctypes.c_void_p(start), ctypes.c_size_t(size), mmap.MADV_DONTNEED)

    @contextmanager
    def kept(self) -> Iterator[None]:
        """For a long text that someone waits for: mapping pages again takes a third of the time."""
        self._keepers += 1
        try:
            yield
        finally:
            self._keepers -= 1
            self.note_lookup(0)


dictionary_pages = _Pages()
