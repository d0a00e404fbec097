"""Readings to print above kanji."""

import re

from jimakubox.language import Language
from jimakubox.language.kana import KANJI, hiragana

_KANJI_RUN = re.compile(f"([{KANJI}〆ヶ]+)")


def annotate(text: str, language: Language) -> list[tuple[str, str]]:
    """The text in parts, each with its reading; the reading is empty where none is needed."""
    if not _KANJI_RUN.search(text):
        return [(text, "")]
    parts: list[tuple[str, str]] = []
    for word in language.words(text):
        reading = hiragana(word.reading) if word.is_known else ""
        for base, above in _fit(word.text, reading):
            if parts and not above and not parts[-1][1]:
                base = parts.pop()[0] + base
            parts.append((base, above))
    return parts


def _fit(word: str, reading: str) -> list[tuple[str, str]]:
    """Kana in a word read as themselves, which leaves the rest of the reading to its kanji."""
    runs = [run for run in _KANJI_RUN.split(word) if run]
    pattern = "".join(
        "([ぁ-ゖー]+)" if _KANJI_RUN.match(run) else f"{re.escape(hiragana(run.strip()))}()"
        for run in runs
    )
    match = re.fullmatch(pattern, reading)
    # No reading is better than a wrong one.
    return list(zip(runs, match.groups(), strict=True)) if match else [(word, "")]
