"""MeCab over one dictionary, with its memory kept small."""

import shlex
from pathlib import Path

import fugashi

# A dictionary is mapped from disk, and each page that a lookup touches then counts as ours: over
# 200 MB in a lecture. Opening it afresh hands the pages back to the system's cache.
_CHARACTERS_PER_OPENING = 2000


class Analyser:
    def __init__(
        self, dictionary: Path, row_format: str, unknown_format: str, end: str = ""
    ) -> None:
        options = ["-r", "/dev/null", "-d", str(dictionary), "-O", ""]
        self._options = shlex.join(
            [*options, "-F", row_format, "-U", unknown_format, "-E", end or r"\n"]
        )
        self._tagger = fugashi.GenericTagger(self._options)
        self._characters = 0

    def best(self, text: str) -> list[str]:
        """One row for each word of the best analysis."""
        return [row for row in self._for(text).parse(text).split("\n") if row]

    def several(self, text: str, count: int) -> str:
        """The best few analyses, one after another."""
        return str(self._for(text).nbest(text, count))

    def _for(self, text: str) -> fugashi.GenericTagger:
        self._characters += len(text)
        if self._characters > _CHARACTERS_PER_OPENING:
            self._tagger, self._characters = fugashi.GenericTagger(self._options), 0
        return self._tagger
