import pytest

from jimakubox.language import get_language

en = get_language("en")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("23", "twenty-three"),
        ("1984", "nineteen eighty four"),
        ("2.5%", "two point five percent"),
        ("21st", "twenty first"),
        ("Dr. Lee", "doctor Lee"),
        ("weather", "whether"),
        ("café", "cafe"),
    ],
)
def test_one_sound_however_it_is_written(one, other):
    assert en.phonemes(one) == en.phonemes(other) != []


def test_a_word_in_no_dictionary_is_sounded_out():
    (word,) = en.words("blantick")
    assert not word.is_known
    assert en.phonemes("blantick") == ["B", "L", "AE", "N", "T", "IH", "K"]


def test_an_unknown_acronym_is_spelt():
    assert en.phonemes("QZX") == ["K", "Y", "UW", "Z", "IY", "EH", "K", "S"]


def test_negation_is_never_a_stop_word():
    words = en.words("It isn’t, no, not ever")
    assert [word.plain for word in words if word.negates] == ["isn't", "no", "not"]
    assert not {"no", "not"} & en.stop_words


def test_homophones_keep_the_rest_of_the_phrase():
    assert "the Weather report" in en.spellings("the Whether report")
    assert "a lock" in en.near_spellings("a rock")


@pytest.mark.parametrize(
    ("before", "text", "tidied"),
    [("", " so i", " So I"), ("It ends.", " then", " Then"), ("say, e.g.", " water", " water")],
)
def test_sentences_begin_with_a_capital(before, text, tidied):
    assert en.tidy(text, before) == tidied


@pytest.mark.parametrize(
    ("text", "at", "meant"),
    [
        ("5 mm, or so", 1, True),
        ("the ER, or so", 1, True),
        ("5 Ah, or so", 1, True),
        ("the er, or so", 1, False),
        ("like, the rule", 0, False),
        ("like the rule", 0, True),
    ],
)
def test_an_abbreviation_is_meant_even_before_a_comma(text, at, meant):
    assert en.may_be_meant(en.words(text)[at:]) is meant
