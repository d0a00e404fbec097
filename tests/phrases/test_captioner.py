"""The captioner with its real models, fed as an engine would feed it."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jimakubox.language import get_language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.speech import GAP_MARK, Heard, Label, Update, to_samples

CHARACTER = to_samples(0.14)


def heard(text, at=0, step=CHARACTER):
    return tuple(
        Heard(letter, (at + n) * step, (at + n + 1) * step, 0.99) for n, letter in enumerate(text)
    )


def captioner(code="ja", **options):
    return Captioner(get_language(code), "whisper-small", **options)


def stream(text, size, lookahead=6, code="ja"):
    box, phrases = captioner(code), []
    words = heard(text, step=CHARACTER if code == "ja" else CHARACTER // 3)
    for at in range(0, len(words), size):
        phrases += box.take(Update(words[at : at + size], words[at + size : at + size + lookahead]))
    return phrases + box.flush()


def shown(phrases):
    """What a reader sees, with each continuation joined to its phrase."""
    texts = []
    for phrase in phrases:
        if phrase.label is not Label.INVALID:
            texts.append((texts.pop() if phrase.continues else "") + phrase.text)
    return texts


def texts(phrases):
    return [phrase.text for phrase in phrases]


@pytest.mark.parametrize("size", [1, 2, 3, 5, 100])
def test_the_same_phrases_whole_or_in_pieces(size):
    phrases = stream("えーと今日は気体の温度を測りますこれは平均ではありません分かりましたか", size)
    assert shown(phrases) == [
        "今日は", "気体の", "温度を", "測ります。",
        "これは", "平均ではありません。", "分かりましたか？",
    ]  # fmt: skip
    assert all(one.end <= other.start for one, other in pairwise(phrases))


@pytest.mark.parametrize("size", [1, 4, 100])
def test_english_comes_in_short_phrases(size):
    text = " Um, the the pressure of a gas doesn't depend on its colour."
    assert shown(stream(text, size, lookahead=20, code="en")) == [
        " The pressure", " of a gas", " doesn't depend", " on its colour.",
    ]  # fmt: skip


PIECES = [
    "温度",
    "は",
    "ではありません",
    "3.5",
    "ない",
    "えー",
    "、",
    "。",
    " ",
    "GPU",
    "二十",
    "です",
]


@settings(max_examples=60)
@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(PIECES), st.booleans())))
def test_no_word_is_lost_and_no_number_dropped_whatever_the_draft_said(steps):
    box, phrases, at = captioner(), [], 0
    for text, guess, pause in steps:
        phrases += box.take(Update(heard(text, at), heard(guess, at + len(text)), pause))
        at += len(text)
    phrases += box.flush()
    released = "".join(word.text for phrase in phrases for word in phrase.words)
    said = "".join(text for text, _, _ in steps)
    assert [c for c in released if c.isalnum()] == [c for c in said if c.isalnum()]
    dropped = "".join(phrase.text for phrase in phrases if phrase.label is Label.INVALID)
    assert not set(dropped) & set("35二十")


def test_a_phrase_goes_once_the_draft_shows_the_next():
    box = captioner()
    assert box.take(Update(heard("明日"), heard("の", 2))) == []
    assert box.draft == "明日の"
    assert texts(captioner().take(Update(heard("とても"), heard("大きい", 3)))) == ["とても"]


def test_a_phrase_that_ends_in_a_particle_need_not_wait():
    assert texts(captioner().take(Update(heard("温度を")))) == ["温度を"]


def test_half_a_negation_waits_for_the_rest():
    box = captioner()
    assert box.take(Update(heard("測りませ"), heard("ん", 4))) == []
    assert texts(box.take(Update(heard("ん", 4), pause=True))) == ["測りません。"]


def test_a_late_negation_continues_its_phrase_even_after_a_pause():
    box = captioner()
    (first,) = box.take(Update(heard("液体"), pause=True))
    (late,) = box.take(Update(heard("ではありません", 9), pause=True))
    assert (first.text, first.continues) == ("液体", False)
    assert (late.text, late.continues) == ("ではありません。", True)
    assert late.label is not Label.INVALID


def test_a_decimal_point_is_not_a_full_stop():
    assert (
        "".join(shown(stream("長さは3.5メートルです", 1, lookahead=0))) == "長さは3.5メートルです。"
    )


def test_the_engines_late_mark_is_not_doubled():
    box = captioner()
    phrases = box.take(Update(heard("始めます"), pause=True))
    phrases += box.take(Update(heard("。次に", 8), pause=True))
    assert shown(phrases) == ["始めます。", "次に"]


def test_a_long_compound_is_not_held_to_its_end():
    text = "国際宇宙科学技術研究開発推進機構設立準備委員会"
    box, waited = captioner(), []
    for at in range(len(text)):
        phrases = box.take(Update(heard(text[at], at), heard(text[at + 1 : at + 4], at + 1)))
        waited += [(at + 1) * CHARACTER - phrase.start for phrase in phrases]
    assert len(waited) > 1
    assert max(waited) <= to_samples(1.2) + CHARACTER


def test_a_repeat_that_was_only_in_the_draft_drops_nothing():
    box = captioner()
    phrases = box.take(Update(heard("これは、"), heard("これは", 4)))
    phrases += box.take(Update(heard("こちらです", 4), pause=True))
    assert shown(phrases) == ["これは、", "こちらです。"]


def test_a_repeat_of_what_is_already_shown_is_dropped_instead():
    box = captioner()
    phrases = box.take(Update(heard("温度が、"), pause=True))
    phrases += box.take(Update(heard("温度が上がります", 8), pause=True))
    assert shown(phrases) == ["温度が、", "上がります。"]


def test_a_gap_follows_the_words_before_it():
    word, gap = captioner().take(Update(heard("気体"), gap=(16_000, 64_000)))
    assert word.text == "気体"
    assert (gap.text, gap.label, gap.start, gap.end) == (GAP_MARK, Label.CHECK, 16_000, 64_000)


def test_keep_all_drops_nothing():
    phrases = captioner(keep_all=True).take(Update(heard("えー、温度を"), pause=True))
    assert "".join(shown(phrases)) == "えー、温度を"


def test_a_course_can_respell_across_a_cut_and_is_believed():
    def respell(pending, draft):
        if "".join(word.text for word in pending).startswith("子有地"):
            return (Heard("固有値", 0, pending[2].end, 1.0, cues={"trusted": 1.0}), *pending[3:])
        return pending

    (phrase,) = captioner(respell=respell).take(Update(heard("子有地を"), pause=True))
    assert (phrase.text, phrase.label) == ("固有値を", Label.VALID)


def test_a_lone_grunt_does_not_negate_the_phrase_before():
    box = captioner()
    phrases = box.take(Update(heard("それは知ら"), pause=True))
    phrases += box.take(Update(heard("ん", at=100), pause=True))
    assert "ん" not in "".join(shown(phrases))
    assert shown(stream("それは知らん", 1))[-1] == "知らん。"
