"""Numbers as they are said, so that 23, 二十三 and twenty-three can be compared."""

import re

# Longer runs of digits are codes, and are said digit by digit.
_MOST_DIGITS = 15

_KANJI_DIGITS = "〇一二三四五六七八九"
_KANA = {
    "三百": "サンビャク", "六百": "ロッピャク", "八百": "ハッピャク", "三千": "サンゼン",
    "八千": "ハッセン", "一兆": "イッチョウ", "〇": "ゼロ", "一": "イチ", "二": "ニ", "三": "サン",
    "四": "ヨン", "五": "ゴ", "六": "ロク", "七": "ナナ", "八": "ハチ", "九": "キュウ",
    "十": "ジュウ", "百": "ヒャク", "千": "セン", "万": "マン", "億": "オク", "兆": "チョウ",
    "点": "テン",
}  # fmt: skip
_KANA_PATTERN = re.compile("|".join(_KANA))

_SMALL = [
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten",
    "eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen",
    "nineteen",
]  # fmt: skip
_TENS = ["", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
_ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth",
    "nine": "ninth", "twelve": "twelfth",
}  # fmt: skip
ENGLISH_NUMBER_WORDS = frozenset([*_SMALL, *_TENS[2:], *_SCALES])

NUMERAL = r"[0-9]{1,40}(?:,[0-9]{3}(?![0-9])){0,9}(?:\.[0-9]{1,40})?"


def _is_code(digits: str) -> bool:
    return digits.startswith("0") or len(digits) > _MOST_DIGITS


def in_kanji(numeral: str) -> str:
    """'1,200.5' becomes 千二百点五."""
    whole, _, fraction = numeral.replace(",", "").partition(".")
    said = _kanji_digits(whole) if _is_code(whole) else _kanji_integer(int(whole))
    return f"{said}点{_kanji_digits(fraction)}" if fraction else said


def in_kana(numeral: str) -> str:
    return _KANA_PATTERN.sub(lambda match: _KANA[match[0]], in_kanji(numeral))


def _kanji_digits(digits: str) -> str:
    return "".join(_KANJI_DIGITS[int(digit)] for digit in digits)


def _kanji_integer(number: int) -> str:
    for name, size in zip("兆億万千百十", (10**12, 10**8, 10**4, 1000, 100, 10), strict=True):
        if number >= size:
            count, rest = divmod(number, size)
            head = "" if count == 1 and size < 10**4 else _kanji_integer(count)
            return head + name + _kanji_integer(rest)
    return _KANJI_DIGITS[number] if number else ""


def in_english(numeral: str, *, ordinal: bool = False) -> str:
    """'1,200.5' becomes 'one thousand two hundred point five'; '1984' is said as a year."""
    whole, _, fraction = numeral.replace(",", "").partition(".")
    if _is_code(whole):
        said = [_SMALL[int(digit)] for digit in whole]
    elif re.fullmatch(r"(1[1-9]|20)[1-9][0-9]", numeral):
        said = _english_integer(int(whole[:2])) + _english_integer(int(whole[2:]))
    else:
        said = _english_integer(int(whole))
    if fraction:
        said += ["point", *(_SMALL[int(digit)] for digit in fraction)]
    if ordinal:
        said[-1] = _ORDINALS.get(said[-1], re.sub("y$", "ie", said[-1]) + "th")
    return " ".join(said)


def _english_integer(number: int) -> list[str]:
    for name, size in _SCALES.items():
        if number >= size:
            return [*_english_integer(number // size), name, *_english_integer(number % size)]
    if number >= len(_SMALL):
        return [_TENS[number // 10], *_english_integer(number % 10)]
    return [_SMALL[number]] if number else []
