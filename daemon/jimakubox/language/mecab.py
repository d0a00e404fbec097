"""MeCab over one dictionary."""

import shlex
from pathlib import Path

import fugashi

from jimakubox.language.pages import dictionary_pages


class Analyser:
    def __init__(self, dictionary: Path, row_format: str, unknown_format: str, end: str) -> None:
        """The formats are MeCab's own: for a word, for an unknown word, and for the end."""
        options = ["-r", "/dev/null", "-d", str(dictionary), "-O", ""]
        options += ["-F", row_format, "-U", unknown_format, "-E", end]
        self._tagger = fugashi.GenericTagger(shlex.join(options))
        dictionary_pages.watch(dictionary, self._tagger)

    def rows(self, text: str, analyses: int = 1) -> list[str]:
        """A row for each word of the best few analyses, one analysis after another."""
        dictionary_pages.note_lookup(len(text))
        # Asking for several makes MeCab keep every path, which takes far longer.
        found = self._tagger.nbest(text, analyses) if analyses > 1 else self._tagger.parse(text)
        return list(filter(None, found.split("\n")))
