"""Japanese text into UniDic's short words, read by MeCab."""

import re
import sys
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, chain
from pathlib import Path

import unidic_lite

from jimakubox.language import kana, numbers
from jimakubox.language.base import Role, Word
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
NOMINAL = ("名詞", "接頭辞", "接尾辞-名詞的", "接尾辞-形状詞的", "形状詞-一般", "記号")
_HELPERS = frozenset(["知れる", "事", "為", "共", "侭", "或いは", "又", "見る", "頃"])
_NEGATIONS = frozenset(["ない", "無い", "ず", "まい"])
# The dictionary has these as plain interjections, or in two pieces.
_DRAWL = re.compile("う[ーぅ]+[んむ]|え[ーぇ]+|[あそ]のー+")
_CHARACTER = re.compile(".[\u0300-\u036f\u3099\u309aﾞﾟ]*", re.DOTALL)
_UNPRINTABLE = re.compile(r"[\s\x00-\x1f\ud800-\udfff\ufeff]")
# MeCab's time is quadratic in a run of one script, so it gets a few sentences at a time.
_BLOCK = re.compile(".{1,400}(?:。|$)|.{400}")
_NUMERAL = re.compile(numbers.NUMERAL)
_SCRIPT_RUN = re.compile(rf"({numbers.NUMERAL})|([A-Za-z]+)|([{kana.KANJI}])|[ぁ-ゖァ-ヶー]+")
_LONGEST_ACRONYM = 4
_LONGEST_REMEMBERED = 24


class UniDic:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._analyser = Analyser(Path(unidic_lite.DICDIR), _FORMAT, _UNKNOWN_FORMAT, end=r"\n")
        # One stage after another asks about the same phrase.
        self._recent_words = lru_cache(maxsize=512)(self._words)
        self._entry = lru_cache(maxsize=4096)(self._read_entry)

    @cached_property
    def _english(self) -> Lexicon:
        return Lexicon("en")

    def words(self, text: str) -> list[Word]:
        if len(text) > _LONGEST_REMEMBERED:
            return self._words(text)
        return self._recent_words(text).copy()

    def _words(self, text: str) -> list[Word]:
        plain, offsets = _fold(text)
        words: list[Word] = []
        start = 0
        for end, word in self._analyse(plain):
            if word.role is Role.INDEPENDENT and words and _is_helper(words, word):
                word = word._replace(role=Role.DEPENDENT, is_content=False)
            elif word.plain[0] == "ー" and words and _DRAWL.fullmatch(words[-1].plain + word.plain):
                drawn_out = words.pop()
                start, said = drawn_out.start, drawn_out.plain + word.plain
                word = self._entry(f"{said}\t感動詞-フィラー\t\t{drawn_out.lemma}\t")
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

    def _read_entry(self, row: str) -> Word:
        surface, pos, form, lemma, reading = row.split("\t")[:5]
        role = _ROLES.get(pos.partition("-")[0], Role.INDEPENDENT)
        if not any(map(str.isalnum, surface)):
            role = Role.SUFFIX if surface in "%℃°" else Role.PUNCTUATION
        elif pos.startswith("形状詞-助動詞語幹") or surface.strip("ーっッ") == "":
            role = Role.DEPENDENT
        elif role is Role.PUNCTUATION:
            role = Role.INDEPENDENT
        is_known = bool(lemma)
        hesitates = "フィラー" in pos or bool(_DRAWL.fullmatch(surface))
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
            pos=sys.intern(pos),
            form=sys.intern(form.partition("-")[0]),
            lemma=lemma.partition("-")[0].lower() or lemma,
            reading=reading or self.sound_out(surface),
            is_content=role not in (Role.DEPENDENT, Role.PUNCTUATION) and not hesitates,
            is_number=pos.startswith("名詞-数詞"),
            negates=lemma in _NEGATIONS,
            may_help="非自立可能" in pos or lemma in _HELPERS,
            hesitates=hesitates,
            is_known=is_known or role is Role.PUNCTUATION,
            is_nominal=role is not Role.PUNCTUATION and pos.startswith(NOMINAL),
        )

    def spoken_words(self, text: str) -> list[Word]:
        # The dictionary knows how 一人 and 十二月 are said, but not 1人 and 12月.
        return self.words(_NUMERAL.sub(lambda digits: numbers.in_kanji(digits[0]), _fold(text)[0]))

    def sound_out(self, surface: str) -> str:
        """Letter-to-sound, for words that the dictionary lacks."""
        said = []
        for run in _SCRIPT_RUN.finditer(surface):
            numeral, latin, kanji = run.groups()
            if numeral:
                said.append(numbers.in_kana(numeral))
            elif kanji:
                said += self.kanji_readings(kanji)[:1]
            elif not latin:
                said.append(kana.katakana(run[0]))
            elif len(latin) == 1 or (latin.isupper() and len(latin) <= _LONGEST_ACRONYM):
                said.append(kana.spell_out(latin))
            else:
                said.append(kana.from_english(pronounce(latin.lower(), self._english)))
        return "".join(said)

    def kanji_readings(self, kanji: str) -> list[str]:
        return (self._lexicon.get(Table.SOUND, kanji) or "").split()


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
