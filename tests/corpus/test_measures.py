from itertools import combinations

import pytest

from jimakubox.corpus.clips import load_clips
from jimakubox.corpus.lecture import Sentence
from jimakubox.evaluation.accuracy import bootstrap, error_rate, errors_by_sentence, letters
from jimakubox.evaluation.delay import delays
from jimakubox.speech import to_samples


def test_errors_count_letters_and_digits_only():
    assert error_rate("成績は、１０点。", "政績は10点", "ja") == pytest.approx(1 / 6)
    assert error_rate("It's a well-known rock.", " its a well known Iraq", "en") == 0.2


def test_errors_are_charged_to_their_sentence():
    counts = errors_by_sentence(["あいう。", "えお。"], "あいうえかき", "ja")
    assert counts == [(0, 3), (2, 2)]


def test_the_interval_widens_when_errors_belong_to_few_speakers():
    counts = [(5, 10)] * 10 + [(0, 10)] * 90
    by_few = bootstrap(counts, [str(at // 10) for at in range(100)])
    by_all = bootstrap(counts, [str(at % 10) for at in range(100)])
    assert by_few.value == by_all.value == 0.05
    assert by_few.high - by_few.low > 0.1 > by_all.high - by_all.low


def test_delay_is_over_correct_characters_spread_evenly():
    sentence = Sentence("あいうえ。", "a", to_samples(1), to_samples(5))
    arrivals = [(to_samples(3), "あい"), (to_samples(7), "かえ。")]
    assert delays([sentence], arrivals).tolist() == [1.5, 0.5, 2.5]


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_the_parts_share_no_speaker_or_sentence(corpus, lang):
    parts = [load_clips(corpus, lang, part) for part in ("train", "dev", "test")]
    for one, other in combinations(parts, 2):
        assert not {letters(clip.text) for clip in one} & {letters(clip.text) for clip in other}
        assert {clip.speaker for clip in one} & {clip.speaker for clip in other} <= {"unknown"}
    assert sum(clip.seconds for clip in parts[2]) > 600
    assert not any("_nc" in str(clip.audio) for part in parts for clip in part)
