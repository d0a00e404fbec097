from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jimakubox.align.captions import Cue
from jimakubox.align.merge import merge
from jimakubox.align.sounds import get_ear
from jimakubox.align.transcript import new_words, phrases_of, spread_terms
from jimakubox.course.lessons import Lesson
from jimakubox.demo import demo_script
from jimakubox.pipeline.captioner import Captioner
from jimakubox.speech import GAP_MARK, Label, Rival, to_samples
from tests.align.speaking import WORD, in_english, spoken, text_of


def merged(lang, heard, *cues):
    cues = [Cue(cue) if isinstance(cue, str) else cue for cue in cues]
    return merge(get_ear(lang), heard, cues, heard[-1].end if heard else 0).words


def test_names_land_at_the_moment_they_were_said():
    heard = in_english("the troops in a? rock? posted it on you? to? last night")
    words = merged("en", heard, "The troops in Iraq posted on YouTube")
    assert text_of(words) == "The troops in Iraq posted it on YouTube last night"
    iraq = next(word for word in words if "Iraq" in word.text)
    assert (iraq.start, iraq.end) == (3 * WORD, 5 * WORD)


def test_a_word_that_the_captioner_left_out_survives_beside_a_corrected_one():
    heard = spoken("今日|は|行列|の|子?|有地?|について|詳しく|話します。")
    assert text_of(merged("ja", heard, "今日は固有値について話します。")) == (
        "今日は行列の固有値について詳しく話します。"
    )


@pytest.mark.parametrize(("mark", "wins"), [("", "spend"), ("?", "send")])
def test_a_slip_overrides_only_a_doubtful_recogniser(mark, wins):
    heard = in_english(f"councils will spend{mark} more money this year")
    words = merged("en", heard, "councils will send more money this year")
    assert text_of(words) == f"councils will {wins} more money this year"


@pytest.mark.parametrize(("rival", "wins"), [(" would", "would"), (" wall", "will")])
def test_a_typed_word_counts_for_more_if_the_recogniser_nearly_wrote_it(rival, wins):
    heard = in_english("councils will spend more money this year")
    heard[1] = replace(heard[1], confidence=0.7, rivals=(Rival(rival, 0.2),))
    words = merged("en", heard, "councils would spend more money this year")
    assert text_of(words) == f"councils {wins} spend more money this year"


def test_a_negation_that_the_captioner_dropped_is_kept():
    heard = in_english("this matrix is not symmetric today")
    assert "is not symmetric" in text_of(merged("en", heard, "this matrix is symmetric today"))


def test_captions_fill_speech_that_the_recogniser_missed():
    heard = in_english("first we draw circles ... then we shade them")
    words = merged("en", heard, "first we draw circles around every point then we shade them")
    assert text_of(words) == "first we draw circles around every point then we shade them"
    assert all(4 * WORD <= word.start <= heard[4].start for word in words[4:7])


def test_a_passage_of_the_script_that_was_skipped_stays_out():
    heard = in_english("first we draw circles then we shade them")
    skipped = "remember that last winter everybody struggled with compasses and rulers"
    words = merged("en", heard, f"first we draw circles {skipped} then we shade them")
    assert text_of(words) == text_of(heard)


@pytest.mark.parametrize("offset_s", [4, 36_000])
def test_the_caption_clock_may_be_offset(offset_s):
    heard = in_english("we measured the I? can? values? of every matrix")
    cue = Cue("we measured the eigenvalues of every matrix", (to_samples(offset_s),) * 2)
    assert text_of(merged("en", heard, cue)) == cue.text


def test_a_lecture_that_repeats_itself_is_still_aligned():
    script = demo_script("ja").replace("\n", "")
    misheard = script.replace("固有値", "|小有地?|").replace("。", "。|")
    heard = [w for w in spoken(misheard * 30) if w.text]
    assert text_of(merged("ja", heard, *[script] * 30)) == script * 30


def test_captions_of_something_else_are_not_used():
    heard = in_english(demo_script("en"))
    other = Cue("Whisk three eggs with sugar, fold in the flour and bake until golden. " * 9)
    assert merge(get_ear("en"), heard, [other], heard[-1].end) == (heard, False)


WORDS = st.lists(
    st.sampled_from(
        ["a", "the", "rock", "Iraq", "not", "42", "matrix,", "(", "%", "spend?", "...", "é"]
    )
)


@settings(max_examples=60)
@given(WORDS, WORDS)
def test_times_never_run_backwards(heard, typed):
    words = merged("en", in_english(" ".join(heard)), " ".join(typed))
    assert all(word.start <= word.end for word in words)
    assert all(one.end <= other.start for one, other in pairwise(words))


def test_a_term_goes_where_the_captioner_left_it_out():
    heard = spoken("まず|ハミルトリアン?|を|書きます。|次|に|ハミルトリアン?|を|微分|します。")
    cues = [Cue("まずハミルトニアンを書きます。次に微分します。")]
    words = spread_terms(get_ear("ja"), merged("ja", heard, *cues), cues)
    assert text_of(words) == "まずハミルトニアンを書きます。次にハミルトニアンを微分します。"


def test_phrases_and_new_words():
    ear = get_ear("ja")
    heard = spoken("今日|は|子?|有地?|の|話|です。|...|次|に|進みます。")
    words = merged("ja", heard, "今日は固有値の話です。次に進みます。")
    captioner = Captioner(ear.language, "whisper-small", keep_all=True)
    phrases = phrases_of(captioner, words, [(7 * WORD, heard[7].start)])
    assert text_of(phrases) == f"今日は固有値の話です。{GAP_MARK}次に進みます。"
    assert {phrase.label for phrase in phrases if not phrase.is_gap} == {Label.VALID}
    assert new_words(ear, heard, phrases) == [Lesson("固有値", "子有地")]
