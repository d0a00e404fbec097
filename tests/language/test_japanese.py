import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jimakubox.errors import UserError
from jimakubox.language import Shape, get_language, shape_of

ja = get_language("ja")


@settings(max_examples=150)
@given(st.text() | st.text("あの建物ですｶﾞ１2.,% \t\n\0A。ー"), st.sampled_from(["ja", "en"]))
def test_words_join_up_to_any_text(text, code):
    language = get_language(code)
    words = language.words(text)
    assert "".join(word.text for word in words) == text
    assert all(word.text and text[word.start : word.end] == word.text for word in words)
    language.phonemes(text)
    language.spellings(text[:20])
    language.near_spellings(text[:20])


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("ガイド", "ｶﾞｲﾄﾞ"),
        ("ガイド", "カ\u3099イト\u3099"),
        ("23個", "二十三個"),
        ("１２月", "じゅうにがつ"),
        ("1人", "ひとり"),
        ("3.5", "さんてんご"),
        ("1,800", "せんはっぴゃく"),
        ("公園", "こーえん"),
        ("GPU", "ジーピーユー"),
        ("Python", "パイソン"),
    ],
)
def test_one_sound_however_it_is_written(one, other):
    assert ja.phonemes(one) == ja.phonemes(other) != []


def test_particles_are_sounded_as_said():
    assert ja.phonemes("本は") == ["h", "o", "N", "w", "a"]


def test_a_spelling_keeps_its_lemma_and_a_homophone_does_not():
    def lemmas(text):
        return [word.lemma for word in ja.words(text)]

    assert lemmas("読んで下さい") == lemmas("読んでください")
    assert lemmas("公園") != lemmas("講演")


def test_a_number_is_one_word():
    assert [word.text for word in ja.words("約1,200.5メートル") if word.is_number] == ["1,200.5"]


@pytest.mark.parametrize("text", ["測らない", "水ではありません", "測らず", "高くなかった"])
def test_negation_is_seen(text):
    assert sum(word.negates for word in ja.words(text)) == 1


def test_a_misspelt_compound_finds_its_word():
    spellings = ja.spellings("政績が")
    assert min(spellings, key=spellings.get) == "成績が"


def test_a_near_sound_finds_its_word():
    assert "学校で" in ja.near_spellings("格好で")


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("お手紙を", Shape.WHOLE),
        ("研究者会議では", Shape.WHOLE),
        ("読んでいません。", Shape.WHOLE),
        ("をも", Shape.DEPENDENT_ONLY),
        ("本を読む", Shape.BROKEN),
    ],
)
def test_the_phrase_rule(text, shape):
    assert shape_of(ja.words(text)) is shape


@pytest.mark.parametrize(
    ("before", "text", "tidied"),
    [
        ("", " いいですか?", "いいですか？"),
        ("", "まず,次に.", "まず、次に。"),
        ("", "1,000から3.5まで", "1,000から3.5まで"),
        ("Monte", " Carlo 法", " Carlo法"),
        ("約3", ".5倍", ".5倍"),
    ],
)
def test_tidying(before, text, tidied):
    assert ja.tidy(text, before) == tidied


def test_an_unknown_language_is_refused():
    with pytest.raises(UserError, match="ja or en"):
        get_language("fr")
