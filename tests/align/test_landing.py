import pytest

from jimakubox.align.landing import find_landings
from jimakubox.align.sounds import get_ear
from tests.align.speaking import spoken


def landings(lang, typed, script):
    return find_landings(get_ear(lang), typed, spoken(script))


@pytest.mark.parametrize(
    ("lang", "typed", "script", "phrases", "text"),
    [
        ("ja", "固有値", "この|行列の|子有地を|求めます。", (2, 3), "固有値を"),
        ("ja", "固有値", "行列の|小|誘致を|求めます。", (1, 3), "固有値を"),
        ("ja", "対角化", "まず|「退学化」を|試します。", (1, 2), "「対角化」を"),
        ("ja", "講演", "明日の|公園は|中止です。", (1, 2), "講演は"),
        ("en", "eigenvalues", " Find the| I can| values.| Then stop.", (1, 3), " eigenvalues."),
        ("en", "Iraq", " The war| in a rock| has ended.", (1, 2), " in Iraq"),
    ],
)
def test_the_word_lands_on_what_sounds_like_it(lang, typed, script, phrases, text):
    best = landings(lang, typed, script)[0]
    assert ((best.first, best.stop), best.text) == (phrases, text)


@pytest.mark.parametrize("typed", ["", "。", "レポート", "固有値", "来週は休講になります"])
def test_nothing_lands_on_unlike_or_already_right_text(typed):
    assert landings("ja", typed, "この|行列の|固有値を|求めます。") == []


def test_the_doubtful_then_the_recent_place_comes_first():
    assert [at.first for at in landings("ja", "講演", "公園と|公園と|公園と")] == [2, 1, 0]
    assert landings("ja", "講演", "公園と?|公園と|公園と")[0].first == 0
