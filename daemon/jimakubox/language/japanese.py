"""Japanese: UniDic's short words, read by MeCab."""

import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain, islice, product
from pathlib import Path

import unidic_lite

from jimakubox.language import kana, numbers
from jimakubox.language.base import Role, Word
from jimakubox.language.conversion import Converter
from jimakubox.language.letter_to_sound import pronounce
from jimakubox.language.lexicon import Lexicon, Table
from jimakubox.language.mecab import Analyser

# Surface, part of speech, inflected form, lemma and reading. The dot guards empty last fields.
_FORMAT = r"%m\t%F-[0,1,2]\t%f[5]\t%f[7]\t%f[17]\t.\n"
_UNKNOWN_FORMAT = r"%m\t%F-[0,1,2]\t\t\t\t.\n"
_ROLES = {
    "助詞": Role.DEPENDENT, "助動詞": Role.DEPENDENT, "接頭辞": Role.PREFIX, "接尾辞": Role.SUFFIX,
    "補助記号": Role.PUNCTUATION, "空白": Role.PUNCTUATION,
}  # fmt: skip
_NOMINAL = ("名詞", "接頭辞", "接尾辞-名詞的", "接尾辞-形状詞的", "形状詞-一般", "記号")
_HELPERS = frozenset(["知れる", "事", "為", "共", "侭", "或いは", "又", "見る", "頃"])
_NEGATIONS = frozenset(["ない", "無い", "ず", "まい"])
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
_PARTICLE_SOUNDS = {"ハ": "ワ", "ヘ": "エ"}
_CHARACTER = re.compile(".[\u0300-\u036f\u3099\u309aﾞﾟ]*", re.DOTALL)
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\ud800-\udfff\ufeff]")
# MeCab's time is quadratic in a run of one script, so it gets a few sentences at a time.
_BLOCK = re.compile(".{1,400}(?:。|$)|.{400}")
_NUMERAL = re.compile(numbers.NUMERAL)
_SCRIPT_RUN = re.compile(rf"({numbers.NUMERAL})|([A-Za-z]+)|([{kana.KANJI}])|[ぁ-ゖァ-ヶー]+")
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
_RARE_ZIPF = 2.5
_LONGEST_ACRONYM = 4


class Japanese:
    code = "ja"
    space = ""
    stop_words = frozenset(_STOP_WORDS.split())
    connectives = frozenset(_CONNECTIVES.split())

    def __init__(self) -> None:
        self._analyser = Analyser(Path(unidic_lite.DICDIR), _FORMAT, _UNKNOWN_FORMAT, end=r"\n")

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.code)

    @cached_property
    def _english(self) -> Lexicon:
        return Lexicon("en")

    @cached_property
    def _converter(self) -> Converter:
        return Converter()

    def words(self, text: str) -> list[Word]:
        plain, offsets = _fold(text)
        words: list[Word] = []
        start = 0
        for end, word in self._analyse(plain):
            if word.role is Role.INDEPENDENT and words and _is_helper(words, word):
                word = word._replace(role=Role.DEPENDENT, is_content=False)
            words.append(Word(text[start : offsets[end]], start, *word[2:]))
            start = offsets[end]
        if start < len(text):
            last = words.pop() if words else Word("", 0, "", Role.PUNCTUATION, "空白", "", "", "")
            words.append(last._replace(text=text[last.start :]))
        return words

    def _analyse(self, plain: str) -> Iterator[tuple[int, Word]]:
        """Each word and where it ends. MeCab would split 3.5 and 1,000 at their marks."""
        at = end = 0
        for row in chain.from_iterable(map(self._analyser.rows, _BLOCK.findall(plain))):
            word = self._entry(row)
            begin = plain.index(word.text, at)
            at = begin + len(word.text)
            if at <= end:
                continue
            if begin < end:
                word = self._entry(f"{plain[end:at]}\t名詞-普通名詞-一般\t\t\t")
            elif numeral := _NUMERAL.match(plain, begin):
                word = _numeral(numeral[0])
                if numeral.end() < at:
                    yield numeral.end(), word
                    word = self._entry(f"{plain[numeral.end() : at]}\t名詞-普通名詞-一般\t\t\t")
                else:
                    end = numeral.end()
                    yield end, word
                    continue
            end = at
            yield end, word

    @lru_cache(maxsize=4096)  # noqa: B019  There is one Japanese, and it lives as long as we do.
    def _entry(self, row: str) -> Word:
        surface, pos, form, lemma, reading = row.split("\t")[:5]
        role = _ROLES.get(pos.partition("-")[0], Role.INDEPENDENT)
        if not any(map(str.isalnum, surface)):
            role = Role.SUFFIX if surface in "%℃°" else Role.PUNCTUATION
        elif pos.startswith("形状詞-助動詞語幹") or surface.strip("ーっッ") == "":
            role = Role.DEPENDENT
        elif role is Role.PUNCTUATION:
            role = Role.INDEPENDENT
        is_known = bool(lemma)
        if "固有名詞" in pos or not is_known:
            # UniDic gives a name its reading for a lemma, which would make 佐藤 and 左藤 one word.
            lemma = surface
        if surface == "%":
            lemma = reading = "パーセント"
        elif role is Role.PUNCTUATION:
            reading = ""
        return Word(
            text=surface,
            start=0,
            plain=surface.lower(),
            role=role,
            pos=pos,
            form=form.partition("-")[0],
            lemma=lemma.partition("-")[0].lower() or lemma,
            reading=reading or self._sound_out(surface),
            is_content=role not in (Role.DEPENDENT, Role.PUNCTUATION) and "フィラー" not in pos,
            is_number=pos.startswith("名詞-数詞"),
            negates=lemma in _NEGATIONS,
            may_help="非自立可能" in pos or lemma in _HELPERS,
            hesitates="フィラー" in pos,
            is_known=is_known or role is Role.PUNCTUATION,
            is_nominal=role is not Role.PUNCTUATION and pos.startswith(_NOMINAL),
        )

    def _sound_out(self, surface: str) -> str:
        """Letter-to-sound, for words that the dictionary lacks."""
        said = []
        for run in _SCRIPT_RUN.finditer(surface):
            numeral, latin, kanji = run.groups()
            if numeral:
                said.append(numbers.in_kana(numeral))
            elif kanji:
                said += self._kanji_readings(kanji)[:1]
            elif not latin:
                said.append(kana.katakana(run[0]))
            elif len(latin) == 1 or (latin.isupper() and len(latin) <= _LONGEST_ACRONYM):
                said.append(kana.spell_out(latin))
            else:
                said.append(kana.from_english(pronounce(latin.lower(), self._english)))
        return "".join(said)

    def _kanji_readings(self, kanji: str) -> list[str]:
        return (self._lexicon.get(Table.SOUND, kanji) or "").split()

    def reading(self, text: str) -> str:
        return "".join(word.reading for word in self._spoken_words(text))

    def phonemes(self, text: str) -> list[str]:
        said = (
            _PARTICLE_SOUNDS.get(word.reading, word.reading)
            if word.role is Role.DEPENDENT
            else word.reading
            for word in self._spoken_words(text)
        )
        return kana.phonemes_of("".join(said))

    def pronunciations(self, text: str) -> list[list[str]]:
        others = (kana.phonemes_of(kana.katakana(way)) for way in self._readings(text)[1:])
        return [list(way) for way in dict.fromkeys(map(tuple, [self.phonemes(text), *others]))]

    def _spoken_words(self, text: str) -> list[Word]:
        # The dictionary knows how 一人 and 十二月 are said, but not 1人 and 12月.
        return self.words(_NUMERAL.sub(lambda digits: numbers.in_kanji(digits[0]), _fold(text)[0]))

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

    @lru_cache(maxsize=16)  # noqa: B019
    def _readings(self, text: str) -> list[str]:
        """Ways to read a text, in hiragana: the dictionary's first, kanji by kanji last.

        A misspelt compound falls apart into single kanji and rare names, which the dictionary
        reads as it would alone: 政績 as セイ and イサオ.
        """
        choices = []
        for word in self._spoken_words(text):
            ways = [word.reading]
            is_loose = len(word.plain) == 1 or self.frequency(word) < _RARE_ZIPF
            if is_loose and not word.is_number and _KANJI.search(word.plain):
                letters = (
                    self._kanji_readings(one) or [self._sound_out(one)] for one in word.plain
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
        if word.plain in ("あの", "その", "この"):
            return following.startswith((*_NOMINAL, "形容詞", "動詞"))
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


def _fold(text: str) -> tuple[str, Sequence[int]]:
    """The text as the dictionary spells it, and the offset in `text` of each character of that."""
    if unicodedata.is_normalized("NFKC", text):
        return _UNPRINTABLE.sub(" ", text), range(len(text) + 1)
    characters = _CHARACTER.findall(text)
    folded = [unicodedata.normalize("NFKC", character) for character in characters]
    plain = "".join(
        new if len(new) == 1 else old[0] for old, new in zip(characters, folded, strict=True)
    )
    return _UNPRINTABLE.sub(" ", plain), [0, *accumulate(map(len, characters))]


def _keep_cheapest(costs: dict[str, float], more: Mapping[str, float]) -> None:
    for text, cost in more.items():
        costs[text] = min(cost, costs.get(text, cost))


def _numeral(digits: str) -> Word:
    lemma, reading = numbers.in_kanji(digits), numbers.in_kana(digits)
    word = Word(digits, 0, digits, Role.INDEPENDENT, "名詞-数詞", "", lemma, reading)
    return word._replace(is_content=True, is_number=True, is_nominal=True)


def _is_helper(before: Sequence[Word], word: Word) -> bool:
    """Whether this word only helps the one before: ている, ではありません, 高くない."""
    if "非自立可能" not in word.pos:
        return False
    last = before[-1]
    if last.plain in ("は", "も") and len(before) > 1 and word.lemma in ("有る", "無い", "居る"):
        last = before[-2]
    if last.pos == "助詞-接続助詞":
        return last.plain in ("て", "で")
    is_adverbial = last.form == "連用形" and last.plain.endswith("く")
    is_predicate = is_adverbial or last.plain in ("で", "じゃ")
    return is_predicate and word.lemma in ("有る", "無い", "御座る")
