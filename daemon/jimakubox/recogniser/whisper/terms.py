"""A course's terms as a language model over bytes, interpolated with Whisper's own.

Wherever a word may begin, the probability of the tokens that follow is

    (1 - w) * p_whisper + w * p_course,  where  p_course = p_whisper * in_course / in_general

Whisper's probability holds both the sound and its idea of ordinary text. The course's side keeps
the first and swaps the second, since a model that cannot hear writes its terms over any speech.
Every reading has the factor (1 - w) * p_whisper, so the search only adds the log of the rest.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

LONGEST = 60
# How surprising each character of a term is in general text, in nats.
KANJI, KANA, LATIN = 8.5, 5.0, 1.8
# Bounds in_course / in_general, so that a long term cannot outweigh what was said.
MOST_RATIO = 1000.0
# A list is taken to be part of a longer one, or the terms of a short one would be too likely.
UNLISTED_TERMS = 300
# The share of words that are terms, in a lecture on the course's subject.
ON_TOPIC = 0.15
BYTES_A_WORD = 5
WORDS_REMEMBERED = 1000
# The weight starts as if this many terms had been heard, at the usual rate.
PRIOR_TERMS = 3


class TermModel:
    """A reading earns credit as it spells a term, and loses it again if it leaves off part-way."""

    def __init__(self, terms: Sequence[str] = ()) -> None:
        self.refused: list[str] = []
        # in_course / in_general, for each term and for each beginning of one.
        self._whole: dict[bytes, float] = {}
        self._begun: dict[bytes, float] = defaultdict(float)
        self._share = 1 / (len(terms) + UNLISTED_TERMS)
        for term in terms:
            if len(term) < 2 or len(term.encode()) > LONGEST:
                self.refused.append(term)
                continue
            for spelling in {term, term[0].upper() + term[1:]}:
                self._add(spelling)
        self._longest = max(map(len, self._whole), default=0)
        self._due_a_word = ON_TOPIC * self._share * len(terms)
        self._heard = self._due = 0.0
        self._settled = b""
        self.weight = ON_TOPIC

    def _add(self, spelling: str) -> None:
        text, ratio = b"", self._share
        for character in spelling:
            surprise = LATIN if character < "ぁ" else KANA if character <= "ヿ" else KANJI
            # Byte by byte, so that a rare first kanji, which is several tokens, stays in the beam.
            for byte in (encoded := character.encode()):
                text += bytes([byte])
                ratio *= math.exp(surprise / len(encoded))
                self._begun[text] += ratio
        self._whole[text] = ratio

    def note(self, settled: bytes) -> None:
        """Lowers the weight while the lecture has fewer of the terms than it would on the topic."""
        if not self._whole:
            return
        words = len(settled) / BYTES_A_WORD
        kept = math.exp(-words / WORDS_REMEMBERED)
        self._heard, self._due = self._heard * kept, self._due * kept + self._due_a_word * words
        for byte in settled:
            self._settled = (self._settled + bytes([byte]))[-LONGEST:]
            begun = self._open(self._settled)
            ratio = max((self._whole.get(begun[n:], 0.0) for n in range(len(begun))), default=0.0)
            # A short term counts for little, since any lecture might have it.
            self._heard += 1 - math.exp(-self._credit(ratio))
        self.weight = ON_TOPIC * min(1.0, (self._heard + PRIOR_TERMS) / (self._due + PRIOR_TERMS))

    def gain(self, tail: bytes, piece: bytes) -> float:
        """The change in credit from writing `piece` after `tail`."""
        if not self._whole:
            return 0.0
        start = len(tail) - len(self._open(tail))
        return self._total((tail + piece)[start:]) - self._total(tail[start:])

    def unearned(self, tail: bytes) -> float:
        """The credit for a term that `tail` has begun but not finished."""
        begun = self._open(tail)
        return self._total(begun) - self._total(begun + b"\0") if begun else 0.0

    def _credit(self, ratio: float) -> float:
        return math.log1p(self.weight / (1 - self.weight) * min(ratio, MOST_RATIO))

    def _open(self, text: bytes) -> bytes:
        """The longest end of the text that begins a term."""
        for length in range(min(len(text), self._longest), 0, -1):
            if text[-length:] in self._begun:
                return text[-length:]
        return b""

    def _total(self, text: bytes) -> float:
        """Credit for the terms in the text, longest first, and for one begun at its end."""
        total, start = 0.0, 0
        while start < len(text):
            if text[start:] in self._begun:
                return total + self._credit(self._begun[text[start:]])
            end, found = start + 1, b""
            while text[start:end] in self._begun:
                found = text[start:end] if text[start:end] in self._whole else found
                end += 1
            total += self._credit(self._whole.get(found, 0.0))
            start += len(found) or 1
        return total
