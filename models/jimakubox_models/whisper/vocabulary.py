"""Whisper's tokens as bytes, and those that each language may write."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

LANGUAGES = ("ja", "en")

# Latin words in a Japanese lecture are names and acronyms; others can still be spelt in pieces.
WRITABLE = {
    "ja": re.compile(
        r" ?[　-〃々-〇〜ぁ-ヿ一-鿿！？％]*| ?[0-9]+|[.,?!%+\-/&']| ?[A-Z][A-Za-z]*| ?[a-z]{1,4}"
    ),
    "en": re.compile(r" ?[A-Za-z0-9'.,?!%$&\-é]*"),
}
# UTF-8 lead bytes of kana and kanji, which the rarer characters are split after.
JAPANESE_PIECE = re.compile(rb" ?[\x80-\xbf]*(?:[\xe3-\xe9\xef][\x80-\xbf]{0,2})*")


@dataclass(frozen=True, slots=True)
class Vocabulary:
    """One language's output layer: row i writes `pieces[i]` and is Whisper's token `ids[i]`.

    The rows after the pieces write nothing: the end of text, no speech, and each language.
    """

    ids: list[int]
    pieces: list[bytes]
    opening: list[int]

    @property
    def end(self) -> int:
        return len(self.pieces)

    @property
    def no_speech(self) -> int:
        return self.end + 1

    def save(self, path: Path) -> None:
        pieces = [piece.hex() for piece in self.pieces]
        path.write_text(json.dumps([self.ids, pieces, self.opening]))

    @classmethod
    def load(cls, path: Path) -> "Vocabulary":
        ids, pieces, opening = json.loads(path.read_bytes())
        return cls(ids, [bytes.fromhex(piece) for piece in pieces], opening)


def build_vocabulary(source: Path, lang: str) -> Vocabulary:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    special = {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    end, no_timestamps = special["<|endoftext|>"], special["<|notimestamps|>"]
    # The file spells each byte as a printable character, moving the others up from 256.
    printable = [*range(33, 127), *range(161, 173), *range(174, 256)]
    moved = sorted(set(range(256)) - set(printable))
    byte_of = {chr(byte): byte for byte in printable}
    byte_of |= {chr(256 + index): byte for index, byte in enumerate(moved)}
    tokens = {
        token: piece
        for spelling, token in tokenizer["model"]["vocab"].items()
        if token < end and _writable(piece := bytes(byte_of[char] for char in spelling), lang)
    }
    languages = [token for name, token in special.items() if re.fullmatch(r"<\|\w{2,3}\|>", name)]
    opening = ["<|startoftranscript|>", f"<|{lang}|>", "<|transcribe|>", "<|notimestamps|>"]
    return Vocabulary(
        # Checkpoints differ on the no-speech token's name, but not on its place.
        ids=[*tokens, end, no_timestamps - 1, *languages],
        pieces=list(tokens.values()),
        opening=[special[name] for name in opening],
    )


def _writable(piece: bytes, lang: str) -> bool:
    try:
        return bool(piece and WRITABLE[lang].fullmatch(piece.decode()))
    except UnicodeDecodeError:
        return lang == "ja" and bool(JAPANESE_PIECE.fullmatch(piece))
