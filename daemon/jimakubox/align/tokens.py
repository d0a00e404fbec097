"""Both sides of an alignment, cut into the same dictionary words."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from jimakubox.align.sounds import Ear, Sound
from jimakubox.language import Language, Role, Word
from jimakubox.speech import Heard, Rival

# The analyser's time and memory are only small on short texts.
_PASSAGE = re.compile(r".{1,800}\Z|.{1,800}[。？！\n]|.{1,800}(?=\s)|.{1,800}", re.DOTALL)


class Token(NamedTuple):
    word: Word
    sound: Sound
    # The punctuation that follows the word.
    tail: str
    start: int
    end: int
    confidence: float
    rivals: tuple[Rival, ...]


def words_of(language: Language, text: str) -> Iterator[Word]:
    """The words of a text of any length."""
    for passage in _PASSAGE.finditer(text):
        offset = passage.start()
        for word in language.words(passage[0]):
            yield Word(word.text, word.start + offset, *word[2:]) if offset else word


def tokens_of(ear: Ear, pieces: Sequence[Heard]) -> list[Token]:
    """Each word takes its time from the pieces that it lies in, and their lowest confidence."""
    pieces = [piece for piece in pieces if piece.text]
    edges = [0, *accumulate(len(piece.text) for piece in pieces)]

    def time_at(offset: int, index: int) -> int:
        piece = pieces[index]
        return piece.start + (piece.end - piece.start) * (offset - edges[index]) // len(piece.text)

    tokens: list[Token] = []
    opening = ""
    for word in words_of(ear.language, "".join(piece.text for piece in pieces)):
        if word.role is Role.PUNCTUATION:
            if tokens and not opening and not _opens(word.text):
                tokens[-1] = tokens[-1]._replace(tail=tokens[-1].tail + word.text)
            else:
                opening += word.text
            continue
        first, last = bisect_right(edges, word.start) - 1, bisect_right(edges, word.end - 1) - 1
        confidence, rivals = pieces[first].confidence, pieces[first].rivals
        for piece in pieces[first + 1 : last + 1]:
            confidence, rivals = min(confidence, piece.confidence), rivals + piece.rivals
        start, end = time_at(word.start, first), time_at(word.end, last)
        sound = ear.of(word)
        if opening:
            word = word._replace(text=opening + word.text, start=word.start - len(opening))
        tokens.append(Token(word, sound, "", start, max(start, end), confidence, rivals))
        opening = ""
    return tokens


def ways_of(ear: Ear, token: Token) -> tuple[Sound, ...]:
    """The wrong kanji are often read wrongly too: 子有地 was heard as こゆうち, not こありち."""
    return tuple(dict.fromkeys([token.sound, *ear.ways_to_say(token.word.plain)]))


def _opens(mark: str) -> bool:
    return mark.strip() in tuple("「『（(【[［“‘$£€") or mark in (' "', " '")
