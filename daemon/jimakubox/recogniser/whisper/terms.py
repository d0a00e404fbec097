"""A course's terms as a language model over bytes, to be mixed with Whisper's own."""

from collections.abc import Sequence

# Log-probability earned by each character of a term, and by a whole term at most. It is paid by
# the byte, from the second on (the third for Latin), so that a rare first kanji stays in the beam.
PER_CHARACTER = 1.5
PER_LATIN_LETTER = 0.5
MOST = 5.0
LONGEST = 60


class TermModel:
    """A reading earns credit as it spells a term, and loses it again if it leaves off part-way.

    The credit is bounded, so it can settle a spelling but cannot outweigh what was said.
    """

    def __init__(self, terms: Sequence[str] = ()) -> None:
        self._whole: set[bytes] = set()
        self._credit: dict[bytes, float] = {}
        self.refused = []
        for term in terms:
            spelling = term.encode()
            if len(term) < 2 or len(spelling) > LONGEST:
                self.refused.append(term)
                continue
            self._whole.add(spelling)
            rate = PER_LATIN_LETTER if term.isascii() else PER_CHARACTER / 3
            free = 2 if term.isascii() else 1
            for length in range(1, len(spelling) + 1):
                self._credit[spelling[:length]] = min(MOST, rate * max(0, length - free))
        self._longest = max(map(len, self._whole), default=0)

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

    def _open(self, text: bytes) -> bytes:
        """The longest end of the text that begins a term."""
        for length in range(min(len(text), self._longest), 0, -1):
            if text[-length:] in self._credit:
                return text[-length:]
        return b""

    def _total(self, text: bytes) -> float:
        """Credit for the terms in the text, longest first, and for one begun at its end."""
        total, start = 0.0, 0
        while start < len(text):
            if text[start:] in self._credit:
                return total + self._credit[text[start:]]
            end, found = start + 1, b""
            while text[start:end] in self._credit:
                found = text[start:end] if text[start:end] in self._whole else found
                end += 1
            total += self._credit.get(found, 0.0)
            start += len(found) or 1
        return total
