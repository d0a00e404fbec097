import weakref

import pytest

from jimakubox.align.sounds import get_ear
from jimakubox.course.lessons import Lesson, lessons_from
from jimakubox.course.speller import Speller
from jimakubox.course.terms import Origin, Term
from jimakubox.demo import demo_script
from jimakubox.pipeline.captioner import Captioner
from jimakubox.speech import Label, Phrase, Update
from tests.align.speaking import in_english, spoken, text_of


def speller(lang, *terms):
    return Speller(get_ear(lang), [Term(t, count=5) if isinstance(t, str) else t for t in terms])


def revised(speller, words):
    text = "".join(word.text for word in words)
    return speller.revise(Phrase(text, Label.VALID, 0, words[-1].end, words=tuple(words)))


@pytest.mark.parametrize(
    ("term", "heard", "text"),
    [
        ("固有値", "子?|有地?|を", "固有値を"),
        ("調和振動子", "調和|振動|誌?|の", "調和振動子の"),
        ("ハミルトニアン", "ハミルトリアン?|が", "ハミルトニアンが"),
        (Term("帰無仮説", "きむかせつ", 5), "キム?|仮設?|は", "帰無仮説は"),
    ],
)
def test_a_sure_match_is_fixed_and_what_was_heard_stays_on_offer(term, heard, text):
    phrase = revised(speller("ja", term), words := spoken(heard))
    assert (phrase.text, phrase.label) == (text, Label.VALID)
    assert text_of(words) in phrase.candidates


def test_english_keeps_its_spaces_and_its_plural():
    phrase = revised(speller("en", "eigenvalue"), in_english("the I? gun? values?"))
    assert phrase.text == " the eigenvalues"


def test_a_term_cut_across_phrases_is_fixed_before_the_cut():
    course = speller("ja", "線形代数")
    language = get_ear("ja").language
    captioner = Captioner(language, "whisper-small", respell=course.respell, revise=course.revise)
    phrases = captioner.take(
        Update(tuple(spoken("今日|は|線?|経?|台数?|を|学びます。")), pause=True)
    )
    assert text_of(phrases + captioner.flush()) == "今日は線形代数を学びます。"


def test_the_start_of_a_longer_word_is_left_until_it_is_whole():
    words = tuple(spoken("ハミルトリア?"))
    assert speller("ja", "ハミルトニアン").respell(words, ()) == words


@pytest.mark.parametrize(
    ("lang", "terms", "heard"),
    [
        ("ja", ["講演"], "公園|で"),
        ("ja", ["公正", "校正"], "公正?|な"),
        ("ja", ["固有値問題"], "固有?|値?|の"),
        ("ja", ["散会"], "3?|回?"),
        ("ja", ["案内"], "あわ?|ない?"),
        ("en", ["eigenvalue"], " eigenvalues?"),
        ("en", ["plastocyanin"], " plastocyanin?"),
        ("en", ["dehydrogenase"], " a?| dehydrogenase?| is?"),
        ("en", ["diagonalize"], " diagonalized?"),
        ("en", ["knot theory"], " not?| theory?"),
    ],
)
def test_these_are_never_changed_unseen(lang, terms, heard):
    words = spoken(heard)
    assert revised(speller(lang, *terms), words).text.strip() == text_of(words)


def test_a_term_that_the_triage_took_for_an_error_is_put_back():
    words = tuple(in_english("of porins?"))
    course = speller("en", Term("porins", origin=Origin.TYPED))
    phrase = course.revise(Phrase(" of porous.", Label.VALID, 0, 1, words=words))
    assert (phrase.text, phrase.label) == (" of porins.", Label.CHECK)
    assert phrase.candidates == (" of porous.",)


@pytest.mark.parametrize("more", [30, 400])
def test_a_list_reaches_the_engine_only_while_the_lecture_is_about_it(more):
    fillers = [Term(f"架空語{chr(0x4E00 + n)}") for n in range(more)]
    course = speller("ja", Term("対角化", origin=Origin.TYPED), "固有値", "線形代数", *fillers)
    given = []
    course.inform(lambda terms: given.append(len(terms)))
    revised(course, spoken("線形代数の|固有値と|対角化"))
    for _ in range(150):
        revised(course, spoken("酵母と|香辛料"))
    assert given == [1, more + 3, 1]


def test_a_glossary_is_not_forced_onto_other_speech():
    cooking = speller("ja", "酵母", "香辛料", "行者ニンニク", "昆布出汁", "主菜", "鶏卵", "金平糖")
    for line in demo_script("ja").splitlines():
        phrase = revised(cooking, spoken(line))
        assert (phrase.text, phrase.label) == (line, Label.VALID)


@pytest.mark.parametrize(
    ("lang", "before", "after", "lessons"),
    [
        ("ja", "子有地を", "固有値を", [("固有値", "子有地")]),
        ("ja", "明日の公園は", "明日の講演は", [("講演", "公園")]),
        ("ja", "調和振動しの", "調和振動子の", [("調和振動子", "調和振動し")]),
        ("ja", "それを", "固有値を", [("固有値", "")]),
        ("ja", "固有値が", "固有値を", []),
        ("ja", "行きます", "行きません", []),
        ("en", " in a rock today", " in Iraq today", [("Iraq", "a rock")]),
        ("en", " the matrix", " The matrix.", []),
    ],
)
def test_what_a_correction_teaches(lang, before, after, lessons):
    assert lessons_from(get_ear(lang), before, after) == [Lesson(*pair) for pair in lessons]


def test_a_learned_mishearing_is_fixed_unless_it_is_an_ordinary_word():
    course = speller(
        "ja",
        Term("固有値", origin=Origin.LEARNED, heard_as=("小遊里",)),
        Term("講演", origin=Origin.LEARNED, heard_as=("公園",)),
    )
    assert revised(course, spoken("小|遊里|は")).text == "固有値は"
    doubtful = revised(course, spoken("公園?|は"))
    assert (doubtful.text, doubtful.label, doubtful.candidates[0]) == (
        "公園は",
        Label.CHECK,
        "講演は",
    )


def test_a_vocabulary_that_is_replaced_goes_at_once():
    """Every correction makes a new one, and a long-running daemon seldom collects cycles."""
    course = speller("ja", "固有値")
    assert course.matches(spoken("子?|有地?|を"))
    vocabulary = weakref.ref(course.vocabulary)
    del course
    assert vocabulary() is None
