import pytest

from jimakubox.evaluation.wrongness import Judge
from jimakubox.language import get_language


def verdicts(code, reference, phrases):
    return Judge(get_language(code), [reference]).verdicts(phrases.split("|"))


@pytest.mark.parametrize(
    ("code", "reference", "phrases", "wrong"),
    [
        ("ja", "成績を見てください", "成績を|見て下さい。", []),
        ("ja", "成績を見てください", "政績を|見てください", [0]),
        ("ja", "成績を見てください", "せいせきを|みてください", []),
        ("ja", "風邪が治る", "風が|治る", [0]),
        ("ja", "学生が来る", "学が|来る", [0]),
        ("ja", "佐藤さんが来る", "左藤さんが|来る", [0]),
        ("ja", "水を飲む", "水は|飲む", []),
        ("ja", "水を飲む", "冷たい|水を|飲む", [0]),
        ("ja", "二十三人が一人ずつ来た", "23人が|1人ずつ|来た", []),
        ("ja", "二十三人が来た", "二十人が|来た", [0]),
        ("ja", "15個ある", "5個|ある", [0]),
        ("ja", "水を飲みません", "水を|飲みます", [1]),
        ("ja", "水を飲みます", "水を|飲みません", [1]),
        ("ja", "水を飲まない人", "水を|飲む|人", [1]),
        ("en", "we saw twenty three cells", " We saw| 23 cells.", []),
        ("en", "the weather is fine", " The whether| is fine", [0]),
        ("en", "a cell is not an organ", " the cell| is an organ", [1]),
        ("en", "it can divide", " it can't divide", [0]),
        ("en", "every one of the cells", " everyone| of the cell", [1]),
    ],
)
def test_wrong_phrases(code, reference, phrases, wrong):
    assert [at for at, v in enumerate(verdicts(code, reference, phrases)) if v.wrong] == wrong


def test_omissions_are_counted_and_are_not_wrong_phrases():
    found = verdicts("ja", "赤いボールペンで書く", "赤い|書く")
    assert not any(verdict.wrong for verdict in found)
    assert sum(verdict.omitted for verdict in found) > 0


def test_a_filler_is_noise():
    assert [v.is_noise for v in verdicts("ja", "水を飲む", "水を|えーと|飲む")] == [
        False,
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("instead", "right"),
    [("成績が", True), ("聖蹟が", False), ("が", False), ("せいせきが", False)],
)
def test_a_candidate_is_right_only_if_it_says_the_word(instead, right):
    judge, texts = Judge(get_language("ja"), ["今年は成績が上がる"]), ["今年は", "政績が", "上がる"]
    assert judge.would_be_right(texts, judge.verdicts(texts), 1, instead) is right
