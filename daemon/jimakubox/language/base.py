"""What every language provides, and the phrase rule that they share."""

import re
from collections.abc import Sequence
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Protocol

SENTENCE_MARKS = frozenset("。？！.?!")
# On the Zipf scale: a word that was every word said, and one that few people know.
ZIPF_OF_CERTAINTY = 9
RARE_ZIPF = 2.5


class Role(StrEnum):
    """A word's part in the phrase rule. The values are the rule's alphabet."""

    INDEPENDENT = "I"
    PREFIX = "P"
    SUFFIX = "S"
    DEPENDENT = "D"
    PUNCTUATION = "."


class Word(NamedTuple):
    """One word. Texts join up to the analysed text, so a word carries the space before it."""

    text: str
    # Offset of `text` in the analysed text.
    start: int
    # Without the space, in one width and case.
    plain: str
    role: Role
    # Part of speech, from general to particular, joined by hyphens.
    pos: str
    # The inflected form's name, if the word inflects.
    form: str
    # Equal for two spellings of one word (下さい, ください) and unequal for homophones.
    lemma: str
    # Katakana in Japanese; the word as spelt out in English. Empty for punctuation.
    reading: str
    # Carries meaning of its own, so a caption that gets it wrong is wrong.
    is_content: bool = False
    is_number: bool = False
    negates: bool = False
    is_known: bool = True
    # Could be part of a technical term or a name.
    is_nominal: bool = False
    # The dictionary lists it as a sound of hesitation. Whether it is one here is for the triage.
    hesitates: bool = False
    # Independent, but inside a phrase it only helps: なら in 行わなければならない.
    may_help: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Language(Protocol):
    code: str
    # What stands between two words: nothing or a space.
    space: str
    # Lemmas too common to anchor an alignment or a search.
    stop_words: frozenset[str]
    # Runs of dependent words that can open a sentence, and so are a phrase by themselves.
    connectives: frozenset[str]

    def words(self, text: str) -> list[Word]: ...

    def reading(self, text: str) -> str: ...

    def phonemes(self, text: str) -> list[str]:
        """From the dictionary, else by letter-to-sound rules."""

    def pronunciations(self, text: str) -> list[list[str]]:
        """The few ways that a short text might be said, with `phonemes` first."""

    def frequency(self, word: Word) -> float:
        """On the Zipf scale: log10 of uses per billion words, or 0 if never seen."""

    def spellings(self, text: str, *, few: bool = False) -> dict[str, float]:
        """Ways to write what `text` sounds like, each with its negative log probability."""

    def near_spellings(self, text: str) -> dict[str, float]:
        """The same, for sounds that are one slip of the ear away."""

    def opens_phrase(self, before: Sequence[Word], word: Word) -> bool:
        """The rule of thumb for where a phrase begins, on which the trained chunker improves."""

    def may_be_meant(self, words: Sequence[Word]) -> bool:
        """Whether the first word, though it could be a filler, may mean something before the rest.

        あの in あの建物 does.
        """

    def is_complete(self, words: Sequence[Word]) -> bool:
        """Whether these words can be read as a phrase as they stand, whatever may follow."""

    def ending_odds(self, words: Sequence[Word]) -> float:
        """Log odds, for or against, that a sentence can end so. Infinite if it plainly has."""

    def closing_mark(self, sentence: Sequence[Word]) -> str:
        """The full stop or question mark for this sentence."""

    def tidy(self, text: str, before: str) -> str:
        """A recogniser's text with the punctuation and spacing that readers expect."""


class Shape(Enum):
    WHOLE = auto()
    DEPENDENT_ONLY = auto()
    BROKEN = auto()


# The study's `Dependent* Prefix* Independent+ Suffix* Dependent*`. Our dictionary's units are
# shorter than its words, so the middle may repeat: 研究|者|会議 is one compound.
_WHOLE = re.compile(r"D*(?:P*IS*)+D*")


def shape_of(words: Sequence[Word]) -> Shape:
    """Factor (a) of the triage: whether these words make a grammatical phrase."""
    roles = ""
    for word in words:
        if word.role is not Role.PUNCTUATION:
            is_tail = roles.endswith("D") and "I" in roles
            helps = is_tail and (word.may_help or word.role is Role.SUFFIX)
            roles += Role.DEPENDENT if helps else word.role
    if not roles.strip("DS"):
        return Shape.DEPENDENT_ONLY
    return Shape.WHOLE if _WHOLE.fullmatch(roles) else Shape.BROKEN
