"""Kana: between the two syllabaries, to phonemes, and from English sounds."""

import re
from collections.abc import Iterator, Sequence

_TO_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}
_TO_HIRAGANA = {katakana: hiragana for hiragana, katakana in _TO_KATAKANA.items()}

KANJI = "々㐀-鿿豈-﫿𠀀-𲎯"

_VOWELS = "aiueo"
_ROWS = {
    "": "アイウエオ", "k": "カキクケコ", "g": "ガギグゲゴ", "s": "サシスセソ", "z": "ザジズゼゾ",
    "t": "タチツテト", "d": "ダヂヅデド", "n": "ナニヌネノ", "h": "ハヒフヘホ", "b": "バビブベボ",
    "p": "パピプペポ", "m": "マミムメモ", "y": "ヤイユエヨ", "r": "ラリルレロ", "w": "ワイウエオ",
}  # fmt: skip
_SOUNDS = {
    kana: (consonant, vowel)
    for consonant, row in reversed(_ROWS.items())
    for kana, vowel in zip(row, _VOWELS, strict=True)
} | {
    "シ": ("sh", "i"), "ジ": ("j", "i"), "チ": ("ch", "i"), "ヂ": ("j", "i"), "ツ": ("ts", "u"),
    "ヅ": ("z", "u"), "フ": ("f", "u"), "ヴ": ("b", "u"), "ヲ": ("", "o"), "ヰ": ("", "i"),
    "ヱ": ("", "e"), "ヶ": ("k", "a"), "ン": ("N", ""), "ッ": ("Q", ""),
}  # fmt: skip
_SMALL = dict(zip("ァィゥェォャュョ", "aiueoauo", strict=True))
_MORA = re.compile("([ァ-ヶー])([ァィゥェォャュョ]?)")


def katakana(text: str) -> str:
    return text.translate(_TO_KATAKANA)


def hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def phonemes_of(kana: str) -> list[str]:
    """A long vowel is its vowel twice, however it is spelt: コウ, コオ and コー are all k o o."""
    sounds: list[str] = []
    for large, small in _MORA.findall(kana):
        last = sounds[-1] if sounds else ""
        if large == "ー":
            consonant, vowel = "", last if last in _VOWELS else ""
        elif not small and (last, large) in (("o", "ウ"), ("e", "イ")):
            consonant, vowel = "", last
        else:
            consonant, vowel = _SOUNDS.get(large, ("", _SMALL.get(large, "")))
        if small:
            if small in "ャュョ" and consonant not in ("sh", "j", "ch"):
                consonant += "y"
            consonant = consonant or {"u": "w", "i": "y"}.get(vowel, "")
            vowel = _SMALL[small]
        sounds += filter(None, (consonant, vowel))
    return sounds


# Kana that a recogniser takes for one another, in hiragana.
_NEAR = [
    *zip("かきくけこさしすせそたちつてとはひふへほばびぶべぼ",
         "がぎぐげござじずぜぞだじずでどばびぶべぼぱぴぷぺぽ", strict=True),
    *zip("だでどなにぬねのしつあいえおゅ", "られろまみむめもちすはひへほょ", strict=True),
    ("し", "ひ"), ("き", "ち"), ("ず", "づ"), ("ず", "す"),
]  # fmt: skip
_NEIGHBOURS: dict[str, list[str]] = {}
for _one, _other in _NEAR:
    _NEIGHBOURS.setdefault(_one, []).append(_other)
    _NEIGHBOURS.setdefault(_other, []).append(_one)


def near_sounds(reading: str) -> Iterator[str]:
    """Hiragana readings one slip away: voicing, a like consonant, or a mora's length."""
    for at, kana in enumerate(reading):
        head, tail = reading[:at], reading[at + 1 :]
        for other in _NEIGHBOURS.get(kana, ()):
            yield head + other + tail
        if at and kana in "ういーっん":
            yield head + tail
        if kana in "ょゅこごそぞとどのほぼもよろくすふゆ" and not tail.startswith("う"):
            yield f"{head}{kana}う{tail}"
        elif kana in "けげせぜてでねへべめれ" and not tail.startswith("い"):
            yield f"{head}{kana}い{tail}"


_LETTERS = [
    "エー", "ビー", "シー", "ディー", "イー", "エフ", "ジー", "エイチ", "アイ", "ジェー", "ケー",
    "エル", "エム", "エヌ", "オー", "ピー", "キュー", "アール", "エス", "ティー", "ユー", "ブイ",
    "ダブリュー", "エックス", "ワイ", "ゼット",
]  # fmt: skip
_ENGLISH_VOWELS = {
    "AA": "o", "AE": "a", "AH": "a", "AO": "oー", "AW": "aウ", "AY": "aイ", "EH": "e", "ER": "aー",
    "EY": "eー", "IH": "i", "IY": "iー", "OW": "oー", "OY": "oイ", "UH": "u", "UW": "uー",
}  # fmt: skip
# Each consonant's kana before a, i, u, e, o, and then with no vowel after it.
_ENGLISH_CONSONANTS = {
    name: [*_ROWS[row], _ROWS[row][2]]
    for name, row in {
        "": "", "K": "k", "G": "g", "S": "s", "TH": "s", "Z": "z", "DH": "z", "HH": "h", "B": "b",
        "V": "b", "P": "p", "M": "m", "Y": "y", "L": "r", "W": "w",
    }.items()
} | {
    name: kana.split()
    for name, kana in {
        "T": "タ ティ トゥ テ ト ト", "D": "ダ ディ ドゥ デ ド ド",
        "F": "ファ フィ フ フェ フォ フ",
        "N": "ナ ニ ヌ ネ ノ ン", "R": "ラ リ ル レ ロ ー", "NG": "ンガ ンギ ング ンゲ ンゴ ング",
        "SH": "シャ シ シュ シェ ショ シュ", "CH": "チャ チ チュ チェ チョ チ",
        "JH": "ジャ ジ ジュ ジェ ジョ ジ", "ZH": "ジャ ジ ジュ ジェ ジョ ジュ",
    }.items()
}  # fmt: skip


def spell_out(letters: str) -> str:
    """GPU becomes ジーピーユー."""
    return "".join(_LETTERS[ord(letter) - ord("a")] for letter in letters.lower())


def from_english(phonemes: Sequence[str]) -> str:
    """Roughly how a Japanese speaker says an English word, given its ARPAbet phonemes."""
    kana, consonant = [], ""
    for phoneme in phonemes:
        if vowel := _ENGLISH_VOWELS.get(phoneme):
            kana.append(_ENGLISH_CONSONANTS[consonant][_VOWELS.index(vowel[0])] + vowel[1:])
            consonant = ""
        else:
            kana.append(_ENGLISH_CONSONANTS[consonant][-1] if consonant else "")
            consonant = phoneme
    return "".join(kana) + (_ENGLISH_CONSONANTS[consonant][-1] if consonant else "")
