"""Decides where a sentence needs the full stop or question mark that the engine left out."""

import math
from collections.abc import Sequence

from jimakubox.language import Language, Role, Word
from jimakubox.language.base import SENTENCE_MARKS
from jimakubox.speech import to_seconds

# Added to the chunker's log odds that a sentence begins, which come from the words alone.
_ODDS_PER_SILENT_SECOND = 12.0
_LONGEST_TELLING_SILENCE_S = 0.6
_ODDS_OF_A_SPACE = 6.0
# An engine that has just written a mark would most likely have written this one too.
_ODDS_WHILE_ENGINE_PUNCTUATES = -2.0
_WORDS_IN_WHICH_ENGINE_IS_TRUSTED = 40
_WORDS_KEPT_AT_EACH_END = 5


class Sentences:
    def __init__(self, language: Language) -> None:
        self._language = language
        # The first and last few words of the sentence that is still open.
        self._open: list[Word] = []
        self._words_since_mark = _WORDS_IN_WHICH_ENGINE_IS_TRUSTED

    def add(self, shown: Sequence[Word]) -> None:
        for word in shown:
            self._words_since_mark += 1
            if word.plain in SENTENCE_MARKS:
                self._open, self._words_since_mark = [], 0
            elif self._open or word.role is not Role.PUNCTUATION:
                self._open.append(word)
        del self._open[_WORDS_KEPT_AT_EACH_END:-_WORDS_KEPT_AT_EACH_END]

    @property
    def plainly_ended(self) -> bool:
        return bool(self._open) and self._language.ending_odds(self._open) == math.inf

    def ends_before(self, word: Word, chance: float, silence: int) -> bool:
        """`chance` is the chunker's that a sentence begins at `word`."""
        odds = math.log(max(chance, 1e-9) / max(1 - chance, 1e-9))
        odds += _ODDS_PER_SILENT_SECOND * min(to_seconds(silence), _LONGEST_TELLING_SILENCE_S)
        if word.text[0].isspace() and not self._language.space:
            odds += _ODDS_OF_A_SPACE
        if self._words_since_mark < _WORDS_IN_WHICH_ENGINE_IS_TRUSTED:
            odds += _ODDS_WHILE_ENGINE_PUNCTUATES
        return bool(self._open) and odds + self._language.ending_odds(self._open) > 0

    def close(self) -> str:
        """The mark to add, or nothing if the text already ends in one."""
        sentence = self._open
        if not sentence or (not sentence[-1].reading and sentence[-1].plain not in '」』)"”'):
            return ""
        self._open = []
        return self._language.closing_mark(sentence)
