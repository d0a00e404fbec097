"""A language's word tables, in one compact trie that is mapped from disk and never parsed."""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from pathlib import Path

import marisa_trie

from jimakubox.state_files import write_whole
from jimakubox_models import trained


class Table(StrEnum):
    FREQUENCY = "f"
    SOUND = "s"
    HOMOPHONES = "h"
    LETTER_RULES = "l"


def file_name(code: str) -> str:
    return f"{code}-lexicon.marisa"


def write_lexicon(rows: Iterable[tuple[Table, str, str]], path: Path) -> None:
    trie = marisa_trie.Trie([f"{table}{key}\t{value}" for table, key, value in rows])
    write_whole(path, trie.tobytes())


class Lexicon:
    def __init__(self, code: str) -> None:
        self._trie = marisa_trie.Trie().mmap(str(trained.find(file_name(code))))
        # Every stage asks about the same few words.
        self.frequency = lru_cache(maxsize=4096)(self._frequency)
        self.get = lru_cache(maxsize=1024)(self._get)

    def all(self, table: Table, key: str) -> list[str]:
        prefix = f"{table}{key}\t"
        return [row[len(prefix) :] for row in self._trie.keys(prefix)]

    def _get(self, table: Table, key: str) -> str | None:
        rows = self.all(table, key)
        return rows[0] if rows else None

    def _frequency(self, word: str) -> float:
        return float(self._get(Table.FREQUENCY, word) or 0)
