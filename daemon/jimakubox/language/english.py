"""English: words by pattern, word classes by table, sounds from the CMU dictionary."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from jimakubox.language import numbers
from jimakubox.language.base import SENTENCE_MARKS, ZIPF_OF_CERTAINTY, Role, Word
from jimakubox.language.letter_to_sound import pronounce
from jimakubox.language.lexicon import Lexicon, Table

_CLASSES = {
    "determiner": "a an the this that these those my your his her its our their some any each "
    "every another such no",
    "preposition": "of in on at to for with by from about into onto over under between through "
    "during before after against among without within upon across towards toward as than like per",
    "conjunction": "and or but so because if when while although though unless until since whether "
    "nor which who whom whose what where why how",
    "pronoun": "i you he she it we they me him us them there",
    "auxiliary": "am is are was were be been being have has had do does did will would shall "
    "should can could may might must cannot",
    "particle": "not up out off",
    "filler": "uh um er erm ah eh hmm mm mmm mhm uhm",
}
_CLASS_OF = {word: name for name, words in _CLASSES.items() for word in words.split()}
_ENDINGS = {"ly": "adverb", "ing": "verb-ing", "ed": "verb-ed", "s": "content-s"}
_NEGATIONS = frozenset(
    ["no", "not", "never", "cannot", "nor", "neither", "none", "nothing", "nobody", "without"]
)
_SAID_AS = {
    "mr.": "mister", "mr": "mister", "mrs.": "missus", "mrs": "missus", "dr.": "doctor",
    "prof.": "professor", "vs.": "versus", "ok": "okay", "%": "percent", "&": "and",
}  # fmt: skip
_TOKEN = re.compile(
    r"\s*(?:(?:mrs?|ms|dr|prof|vs|e\.g|i\.e)\."
    rf"|(?P<numeral>{numbers.NUMERAL})(?P<ordinal>st|nd|rd|th)?(?![^\W_])"
    r"|[^\W_](?:[^\W_]|[\u0300-\u036f]|['’-](?=[^\W_]))*(?:-(?!\S))?|\S)(?:\s+\Z)?|\s+\Z",
    re.IGNORECASE,
)
_PIECE = re.compile(rf"({numbers.NUMERAL})|[a-z']+")
# After these a last hyphen is no break in speech: "short- and long-term", "the mid- 40s".
_AFTER_HELD_HYPHEN = re.compile(r"(?<=\w{3}-)(?:, \w+-|,? (?:and|or|to|versus)\b| \d)")
_OPENING = frozenset('([{“‘"$£€#')
_QUESTION_WORDS = frozenset(["what", "where", "why", "how", "who", "which", "when"])
_ALIKE = [
    group.split()
    for group in [
        "P B", "T D", "K G", "F V TH", "S Z SH TH", "M N NG", "L R", "CH JH SH", "B V W",
        "IH IY EH", "EH AE EY", "AA AO AH OW", "UH UW",
    ]
]  # fmt: skip
_USUAL_PHRASE = 3
_LONGEST_PHRASE = 4


class English:
    code = "en"
    space = " "
    stop_words = frozenset(_CLASS_OF) - _NEGATIONS
    connectives: frozenset[str] = frozenset()

    def __init__(self) -> None:
        self._lexicon = Lexicon(self.code)

    def words(self, text: str) -> list[Word]:
        return [self._word(match) for match in _TOKEN.finditer(text)]

    def _word(self, match: re.Match[str]) -> Word:
        plain = unicodedata.normalize("NFKC", match[0].strip()).lower().replace("’", "'")
        if match["numeral"]:
            said = numbers.in_english(match["numeral"], ordinal=bool(match["ordinal"]))
        else:
            said = _SAID_AS.get(plain, plain.replace("-", " ").strip())
        if not any(letter.isalnum() for letter in said):
            pos = "mark-opening" if plain in _OPENING and match[0] != plain else "mark"
            return Word(match[0], match.start(), plain, Role.PUNCTUATION, pos, "", plain, "")
        is_number = said.split()[0] in numbers.ENGLISH_NUMBER_WORDS or plain[0].isdigit()
        closed_class = "auxiliary" if said.endswith("n't") else _CLASS_OF.get(said.split("'")[0])
        if closed_class == "filler" and _is_abbreviation(match):
            closed_class = None
        is_cut_off = plain.endswith("-") and not _AFTER_HELD_HYPHEN.match(match.string, match.end())
        guess = next((name for end, name in _ENDINGS.items() if plain.endswith(end)), "content")
        # English function words stand by themselves, so none is Dependent in the rule's sense.
        return Word(
            text=match[0],
            start=match.start(),
            plain=plain,
            role=Role.INDEPENDENT,
            pos="number" if is_number else closed_class or guess,
            form="cut-off" if is_cut_off else "",
            lemma=said,
            reading=said,
            is_content=closed_class is None,
            is_number=is_number,
            hesitates=closed_class == "filler",
            is_nominal=closed_class is None and not is_number,
            negates=said in _NEGATIONS or said.endswith("n't"),
            is_known=is_number or all(map(self._lexicon.frequency, said.split())),
        )

    def reading(self, text: str) -> str:
        return " ".join(word.reading for word in self.words(text) if word.reading)

    def phonemes(self, text: str) -> list[str]:
        sounds: list[str] = []
        for word in self.words(text):
            letters = unicodedata.normalize("NFKD", word.reading).encode("ascii", "ignore").decode()
            is_acronym = word.text.isupper() and not self._lexicon.get(Table.SOUND, letters)
            for piece in _PIECE.finditer(letters):
                if piece[1]:
                    parts = numbers.in_english(piece[1]).split()
                else:
                    parts = [f"{letter}." for letter in piece[0]] if is_acronym else [piece[0]]
                for part in parts:
                    sounds += pronounce(part, self._lexicon)
        return sounds

    def pronunciations(self, text: str) -> list[list[str]]:
        return [self.phonemes(text)]

    def frequency(self, word: Word) -> float:
        return min(map(self._lexicon.frequency, word.reading.split()), default=0.0)

    def spellings(self, text: str, *, few: bool = False) -> dict[str, float]:
        return self._respell(text, lambda sounds: [sounds]) | {text: self._cost(text)}

    def near_spellings(self, text: str) -> dict[str, float]:
        return self._respell(text, _near_sounds)

    def _respell(
        self, text: str, vary: Callable[[list[str]], Iterable[list[str]]]
    ) -> dict[str, float]:
        """Swaps each word, and each pair of words run together, for another with its sound."""
        words = [word for word in self.words(text) if word.reading]
        singles = [(word, word) for word in words]
        found = []
        for first, last in [*singles, *pairwise(words)]:
            old = text[first.start : last.end].strip()
            head, tail = text[: first.start], text[first.start :]
            for sounds in vary(self.phonemes(old)):
                for new in self._lexicon.all(Table.HOMOPHONES, " ".join(sounds)):
                    cased = new.capitalize() if old.istitle() else new
                    found.append(head + tail.replace(old, cased, 1))
        return {spelling: self._cost(spelling) for spelling in found}

    def _cost(self, text: str) -> float:
        zipfs = map(self._lexicon.frequency, self.reading(text).split())
        return math.log(10) * sum(ZIPF_OF_CERTAINTY - zipf for zipf in zipfs)

    def opens_phrase(self, before: Sequence[Word], word: Word) -> bool:
        """Function words lead a phrase, so one begins wherever they follow a content word."""
        if not before or word.pos == "mark-opening":
            return True
        last = before[-1]
        if word.role is Role.PUNCTUATION or last.pos == "mark-opening" or word.text[0].isalnum():
            return False
        is_full = len(before) >= _LONGEST_PHRASE + (0 if last.is_content else 2)
        if last.role is Role.PUNCTUATION or is_full:
            return True
        if word.is_content or word.pos == "particle" or word.plain in ("me", "him", "us", "them"):
            return False
        return last.is_content or (word.pos == "conjunction" and last.pos != "conjunction")

    def may_be_meant(self, words: Sequence[Word]) -> bool:
        if _CLASS_OF.get(words[0].lemma) == "filler" or words[0].hesitates:
            # `_is_abbreviation` has settled it.
            return not words[0].hesitates
        # A comma is all that tells "you know the rule" from "you know, the rule".
        return all(word.reading and not word.hesitates for word in words[1:3])

    def is_complete(self, words: Sequence[Word]) -> bool:
        return words[-1].pos == "mark" or (words[-1].is_content and len(words) >= _USUAL_PHRASE)

    def ending_odds(self, words: Sequence[Word]) -> float:
        return -8.0 if words[-1].pos in ("determiner", "preposition", "conjunction") else 0.0

    def closing_mark(self, sentence: Sequence[Word]) -> str:
        if len(sentence) < 2:
            return "."
        first, second = sentence[:2]
        inverted = first.pos == "auxiliary" and second.pos in ("pronoun", "determiner")
        return (
            "?"
            if inverted or (first.plain in _QUESTION_WORDS and second.pos == "auxiliary")
            else "."
        )

    def tidy(self, text: str, before: str) -> str:
        last = before.split()[-1].lower() if before.strip() else "."
        begins_sentence = last[-1] in SENTENCE_MARKS and not last.endswith(
            ("..", ".g.", ".e.", "vs.")
        )
        if begins_sentence and text.islower() and (not before or text[0].isspace()):
            text = re.sub(r"\w", lambda letter: letter[0].upper(), text, count=1)
        return re.sub(r"\bi\b(?!\.e)", "I", text)


def _is_abbreviation(match: re.Match[str]) -> bool:
    """Spelt like a filler, as in "the ER", "a 5 Ah cell" and "the mm scale"."""
    after_digit = match.string[match.start() - 1 : match.start()].isdigit()
    is_unit = match[0].strip().lower() == "mm" or (after_digit and match[0].istitle())
    return is_unit or match[0].isupper()


def _near_sounds(sounds: list[str]) -> Iterator[list[str]]:
    """One phoneme swapped for a like one, or an ending gained or lost."""
    for at, sound in enumerate(sounds):
        for other in (other for group in _ALIKE if sound in group for other in group):
            if other != sound:
                yield [*sounds[:at], other, *sounds[at + 1 :]]
    yield sounds[:-1]
    yield from ([*sounds, ending] for ending in "SZTD")
