"""Kanji numerals as digits, where a reader expects them: 二十三年 but not 二酸化炭素."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from jimakubox.language import Role, Word, get_language
from jimakubox.speech import Heard

DIGITS = dict(zip("〇一二三四五六七八九零", "01234567890", strict=True))
UNITS = {"千": 1000, "百": 100, "十": 10}
_DIGIT = f"(?:[{''.join(DIGITS)}]|ゼロ)"
_BELOW_MYRIAD = "(?=[一二三四五六七八九十百千])" + "".join(
    f"(?:[一二三四五六七八九]?{unit})?" for unit in [*UNITS, ""]
)
# Myriads stay, as in print: 3万5000. Two digits in a row are a range (二三日), and so stay kanji.
_COUNTED = "".join(f"(?:{_BELOW_MYRIAD}{myriad})?" for myriad in ["兆", "億", "万", ""])
NUMBER = re.compile(f"(?:{_DIGIT}{{3,}}|{_DIGIT}|(?!点){_COUNTED})(?:点{_DIGIT}+)?")
ANY_NUMERAL = re.compile(f"{_DIGIT}|[十百千万億兆]")
UNFINISHED = re.compile(f"(?:{_DIGIT}|[十百千万億兆点ゼ])$")

# Measures that the dictionary does not list as counters.
MEASURES = frozenset(
    ["次", "次元", "乗", "対", "章", "節", "項", "月", "階", "割", "問", "限", "行", "列"]
)
# With any other counter, 一 is mostly part of an idiom: もう一度, 一種の, 一通り.
MEASURES_OF_ONE = MEASURES | {"年", "時", "時間", "分", "秒", "週間", "個", "円", "倍", "番目"}
NEVER_AFTER_DIGITS = frozenset(["つ", "石", "者", "間", "方", "重"])
CONTEXT = 6
# Words. No real number is longer, so past this nothing is held back for its sake.
LONGEST_NUMBER = 32


class Digits:
    """Rewrites a stream of settled words, holding back a number until it has ended."""

    def __init__(self) -> None:
        self.held: tuple[Heard, ...] = ()
        self._before = ""
        self._last_character = ""

    def take(self, settled: Sequence[Heard], following: str, *, final: bool) -> tuple[Heard, ...]:
        words = (*self.held, *settled)
        count = len(words)
        while count and not final and UNFINISHED.search(_joined(words[:count][-2:])):
            count -= 1
        count = len(words) if len(words) - count > LONGEST_NUMBER else count
        words, self.held = words[:count], words[count:]
        if not words:
            return ()
        text = _joined(words)
        after = (_joined(self.held) + following)[:CONTEXT]
        words = _rewritten(words, list(_numbers(self._before, text, after)))
        if self._last_character.isdigit() and words[0].text[0].isdigit():
            words = (replace(words[0], text=f"、{words[0].text}"), *words[1:])
        self._before = "" if final else (self._before + text)[-CONTEXT:]
        self._last_character = words[-1].text[-1]
        return words


def _numbers(before: str, text: str, after: str) -> Iterator[tuple[int, int, str]]:
    """Each span of `text` that should be digits, and the digits."""
    if not ANY_NUMERAL.search(text):
        return
    words = get_language("ja").words(before + text + after)
    first = 0
    while first < len(words):
        last = first
        while _continues_number(words, first, last):
            last += 1
        if last > first:
            start, end = words[first].start - len(before), words[last - 1].end - len(before)
            number = "".join(word.text for word in words[first:last])
            inside = start >= 0 and end <= len(text)
            if inside and NUMBER.fullmatch(number) and _reads_as_digits(number, words[last:]):
                yield start, end, _in_digits(number)
        first = max(last, first + 1)


def _continues_number(words: Sequence[Word], first: int, index: int) -> bool:
    if index == len(words):
        return False
    if words[index].text == "点" and first < index < len(words) - 1:
        return re.match(_DIGIT, words[index + 1].text) is not None and words[index + 1].is_number
    return words[index].is_number


def _reads_as_digits(number: str, rest: Sequence[Word]) -> bool:
    if number == "ゼロ":
        return False
    if not rest or rest[0].role in (Role.DEPENDENT, Role.PUNCTUATION):
        return True
    after = rest[0]
    if after.text in NEVER_AFTER_DIGITS:
        return False
    if len(number) > 1 or re.fullmatch("[ァ-ー]+", after.text):
        return True
    if number == "一":
        return after.text in MEASURES_OF_ONE
    return after.text in MEASURES_OF_ONE or "助数詞" in after.pos or after.role is Role.SUFFIX


def _in_digits(number: str) -> str:
    def value(group: re.Match[str]) -> str:
        written = group[0].translate(str.maketrans(DIGITS))
        if written.isdigit():
            return written
        terms = re.findall(r"(\d?)([千百十])|(\d)", written)
        return str(sum(int(n or ones or 1) * UNITS.get(unit, 1) for n, unit, ones in terms))

    return re.sub("[^兆億万点]+", value, number.replace("ゼロ", "〇")).replace("点", ".")


def _rewritten(words: Sequence[Heard], spans: list[tuple[int, int, str]]) -> tuple[Heard, ...]:
    """The words of one number become one word, as doubtful as the most doubtful of them."""
    text, result, offset, first = _joined(words), [], 0, 0
    group_start = 0
    for index, word in enumerate(words):
        offset += len(word.text)
        if any(start < offset < end for start, end, _ in spans):
            continue
        group, written = words[first : index + 1], text[group_start:offset]
        for start, end, digits in reversed(spans):
            if group_start <= start < offset:
                written = written[: start - group_start] + digits + written[end - group_start :]
        confidence = min(member.confidence for member in group)
        result.append(replace(group[0], text=written, end=word.end, confidence=confidence))
        first, group_start = index + 1, offset
    return tuple(result)


def _joined(words: Sequence[Heard]) -> str:
    return "".join(word.text for word in words)
