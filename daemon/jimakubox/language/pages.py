"""Keeps the dictionaries' share of this process's resident memory small.

MeCab maps a dictionary from disk, and every page near a lookup then counts as this process's:
over 200 MB within minutes. They are handed back often, and stay in the system's cache.
"""

import ctypes
import mmap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

# A quarter of the pages go back after so many characters are looked up. All at once would make the
# resident size peak, and each release has a cost of its own. Fewer costs time; more costs memory.
_SHARES = 4
_CHARACTERS_A_SHARE = 250
_MAPS = Path("/proc/self/maps")


class _Pages:
    def __init__(self) -> None:
        # The number of pages at each address.
        self._spans: dict[int, int] = {}
        self._owners: list[object] = []
        self._characters = self._turn = 0
        self._keepers = 0
        self._madvise = ctypes.CDLL(None).madvise

    def watch(self, folder: Path, owner: object) -> None:
        """Takes charge of the read-only mappings that `owner` has made of the folder's files."""
        # Were they ever unmapped, a release could wipe whatever had taken their place.
        self._owners.append(owner)
        inside = bytes(folder.resolve()) + b"/"
        lines = _MAPS.read_bytes().splitlines() if _MAPS.exists() else []
        for span, access, *_, path in (line.split(maxsplit=5) for line in lines):
            if access == b"r--s" and path.startswith(inside):
                first, end = (int(address, 16) for address in span.split(b"-"))
                self._spans = self._spans | {first: (end - first) // mmap.PAGESIZE}

    def note_lookup(self, characters: int) -> None:
        self._characters += characters
        if self._characters >= _CHARACTERS_A_SHARE and not self._keepers:
            due, self._characters = divmod(self._characters, _CHARACTERS_A_SHARE)
            for _ in range(min(due, _SHARES)):
                self._turn = (self._turn + 1) % _SHARES
                self._release(self._turn)

    def _release(self, share: int) -> None:
        for address, pages in self._spans.items():
            start, end = (pages * n // _SHARES * mmap.PAGESIZE for n in (share, share + 1))
            self._madvise(
                ctypes.c_void_p(address + start), ctypes.c_size_t(end - start), mmap.MADV_DONTNEED
            )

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
