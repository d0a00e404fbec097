"""Japanese: sounds, spellings, and where phrases and sentences end."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice, product

from jimakubox.language import kana
from jimakubox.language.base import RARE_ZIPF, Role, Word
from jimakubox.language.conversion import Converter
from jimakubox.language.lexicon import Lexicon
from jimakubox.language.unidic import NOMINAL, UniDic

_STOP_WORDS = """
    の に は を が と で も へ や か ね よ て ば から まで より だ です ます た れる られる
    為る 有る 居る 成る 言う 事 物 此れ 其れ 彼れ 此の 其の 彼の 様 為 あの えー えーと まあ
"""
_CONNECTIVES = """
    で でも では じゃ じゃあ だから ですから だが ですが が けど けれど けれども だけど ですけど
    なので ですので なのに だって なら ならば だったら でしたら だと
"""
# Others are often half a word: しか of しかし, or ませ with its negation still to come.
_PLAIN_ENDINGS = frozenset(
    [
        *"がをにはのでともてへやばたん",
        "から",
        "まで",
        "より",
        "けど",
        "って",
        "です",
        "ます",
        "ない",
    ]
)
# Fillers, but for a case particle after them: えを描く, あっという間.
_ALSO_WORDS = frozenset(["あ", "い", "う", "え", "お", "ま", "あっ"])
_PARTICLE_SOUNDS = {"ハ": "ワ", "ヘ": "エ"}
_KANJI = re.compile(f"[{kana.KANJI}]")
_POLITE_END = re.compile(
    r"(です|ます|ました|でした|ません|ましょう|でしょう|ください|下さい|なさい)(か|ね|よ|よね|かね)?$"
)
_ASKS = re.compile(r"(?<!そうです)(?<!と)(?<!ん)(か|かね|かな|かしら|っけ)$|ませんか$")
_LATIN = "[0-9A-Za-z]"
_TIDYING = [
    (re.compile(pattern), mark)
    for pattern, mark in [
        (r"\?", "？"),
        ("!", "！"),
        (r"(?<![0-9]),|,(?![0-9])", "、"),
        (rf"(?<!{_LATIN})(?<!\.)\.(?!\.)", "。"),
        (rf"(?<!{_LATIN})\s+|\s+(?!{_LATIN})", ""),
    ]
]
_READINGS = 4
_PATHS = 30
_FEW_PATHS = 4


class Japanese:
    code = "ja"
    space = ""
    stop_words = frozenset(_STOP_WORDS.split())
    connectives = frozenset(_CONNECTIVES.split())

    def __init__(self) -> None:
        self._lexicon = Lexicon(self.code)
        self._dictionary = UniDic(self._lexicon)
        self._readings = lru_cache(maxsize=16)(self._find_readings)

    @cached_property
    def _converter(self) -> Converter:
        return Converter()

    def words(self, text: str) -> list[Word]:
        return self._dictionary.words(text)

    def reading(self, text: str) -> str:
        return "".join(word.reading for word in self._dictionary.spoken_words(text))

    def phonemes(self, text: str) -> list[str]:
        said = (
            _PARTICLE_SOUNDS.get(word.reading, word.reading)
            if word.role is Role.DEPENDENT
            else word.reading
            for word in self._dictionary.spoken_words(text)
        )
        return kana.phonemes_of("".join(said))

    def pronunciations(self, text: str) -> list[list[str]]:
        others = (kana.phonemes_of(kana.katakana(way)) for way in self._readings(text)[1:])
        return [list(way) for way in dict.fromkeys(map(tuple, [self.phonemes(text), *others]))]

    def frequency(self, word: Word) -> float:
        return self._lexicon.frequency(word.plain)

    def spellings(self, text: str, *, few: bool = False) -> dict[str, float]:
        first, *others = self._readings(text)
        costs = self._converter.convert(first, _FEW_PATHS if few else _PATHS) if first else {}
        for reading in others[-1:] if few else others:
            _keep_cheapest(costs, self._converter.convert(reading, _FEW_PATHS))
        return costs

    def near_spellings(self, text: str) -> dict[str, float]:
        costs: dict[str, float] = {}
        readings = self._readings(text)
        for reading in dict.fromkeys([readings[0], readings[-1]]):
            for near in kana.near_sounds(reading):
                _keep_cheapest(costs, self._converter.convert(near, 1))
        return costs

    def _find_readings(self, text: str) -> list[str]:
        """Ways to read a text, in hiragana: the dictionary's first, kanji by kanji last.

        A misspelt compound falls apart into single kanji and rare names, which the dictionary
        reads as it would alone: 政績 as セイ and イサオ.
        """
        choices = []
        for word in self._dictionary.spoken_words(text):
            ways = [word.reading]
            is_loose = len(word.plain) == 1 or self.frequency(word) < RARE_ZIPF
            if is_loose and not word.is_number and _KANJI.search(word.plain):
                letters = (
                    self._dictionary.kanji_readings(one) or [self._dictionary.sound_out(one)]
                    for one in word.plain
                )
                ways += map("".join, islice(product(*letters), 2))
            choices.append(ways)
        usual = ["".join(ways) for ways in islice(product(*map(dict.fromkeys, choices)), _READINGS)]
        by_kanji = "".join(ways[min(1, len(ways) - 1)] for ways in choices)
        ordered = [usual[0], *(way for way in usual[1:] if way != by_kanji), by_kanji]
        return [kana.hiragana(way) for way in dict.fromkeys(ordered)]

    def opens_phrase(self, before: Sequence[Word], word: Word) -> bool:
        if not before or "括弧開" in word.pos:
            return True
        last = before[-1]
        if word.role not in (Role.INDEPENDENT, Role.PREFIX):
            return False
        if last.role is Role.PREFIX or "括弧開" in last.pos or last.plain == "・":
            return False
        after_noun = last.pos.startswith(("名詞", "接尾辞-名詞的", "記号"))
        joins_noun = word.pos.startswith(("名詞", "記号")) or word.lemma in ("為る", "出来る")
        return not (after_noun and joins_noun)

    def may_be_meant(self, words: Sequence[Word]) -> bool:
        word, following = words[0], words[1].pos if words[1:] else ""
        if following == "助詞-格助詞" and word.plain in _ALSO_WORDS:
            return True
        if word.plain == "エーと":
            # Before more katakana it is "A and": エーとビー.
            return all(other.plain == other.reading for other in words[1:2])
        if word.plain in ("あの", "その", "この"):
            return not following or following.startswith((*NOMINAL, "形容詞", "動詞"))
        return word.plain in ("こう", "ああ", "そう") and following.startswith("動詞")

    def is_complete(self, words: Sequence[Word]) -> bool:
        word = words[-1]
        if word.role is Role.PUNCTUATION:
            return word.plain in "、。?!」』)"
        return word.role is Role.DEPENDENT and word.plain in _PLAIN_ENDINGS

    def ending_odds(self, words: Sequence[Word]) -> float:
        before, last = words[-2:][0], words[-1]
        if _POLITE_END.search("".join(word.plain for word in words[-5:])):
            return math.inf
        if last.pos == "助詞-終助詞":
            return 3.0
        if (
            last.plain == "だ"
            and kana.hiragana(before.reading) == before.plain
            and before.is_content
            and not before.may_help
        ):
            # The dictionary finds a copula in any name that is written in kana: ほん|だ.
            return -8.0
        if last.form in ("終止形", "連体形", "命令形", "意志推量形"):
            return 1.0
        return -1.0 if last.is_nominal or not last.reading else -8.0

    def closing_mark(self, sentence: Sequence[Word]) -> str:
        ending = "".join(word.plain for word in sentence[-5:])
        return "？" if _ASKS.search(ending) and sentence[-1].role is Role.DEPENDENT else "。"

    def tidy(self, text: str, before: str) -> str:
        # The character before decides whether a leading space or point stays.
        lead = before[-1:] if re.fullmatch(_LATIN, before[-1:]) else ""
        text = lead + text
        for pattern, mark in _TIDYING:
            text = pattern.sub(mark, text)
        return text[len(lead) :]


def _keep_cheapest(costs: dict[str, float], more: Mapping[str, float]) -> None:
    for text, cost in more.items():
        costs[text] = min(cost, costs.get(text, cost))
