import json
import subprocess
import sys

import pytest

from jimakubox.language import get_language
from jimakubox.phrases.lines import LineCutter
from jimakubox.speech import Label


@pytest.fixture(scope="module")
def cutters():
    return {code: LineCutter(get_language(code)) for code in ("ja", "en")}


def kept(cutter, line):
    phrases = cutter.phrases(line)
    assert "".join(text for text, _ in phrases) == line
    return "".join(text for text, label in phrases if label is not Label.INVALID)


def test_bunsetsu(cutters):
    assert cutters["ja"].phrases("来週の授業では、新しい装置を使います。") == [
        (text, Label.VALID) for text in ["来週の", "授業では、", "新しい", "装置を", "使います。"]
    ]


@pytest.mark.parametrize(
    ("code", "line", "rest"),
    [
        ("ja", "えーと、今日はあのー、電流の話をします。", "今日は電流の話をします。"),
        ("ja", "えー今日はまあ電流の話をします", "今日は電流の話をします"),
        ("ja", "あの、あの建物が図書館です。", "あの建物が図書館です。"),
        ("ja", "この式は、この式は大事です。", "この式は大事です。"),
        ("ja", "電圧を電圧を測ります。", "電圧を測ります。"),
        ("ja", "けん、研究を始めます。", "研究を始めます。"),
        ("ja", "駅に、駅へ向かいます。", "駅へ向かいます。"),
        ("ja", "火曜日に、いや、水曜日に集まります。", "水曜日に集まります。"),
        ("ja", "うーん、次は、えっと電流です。", "次は、電流です。"),
        ("ja", "今日はそのーエネルギーの話です。", "今日はエネルギーの話です。"),
        ("en", "So, um, we we measure the, uh, current.", "So, we measure the, current."),
        ("en", "It is the vol- voltage.", "It is the voltage."),
    ],
)
def test_redundant_words_are_dropped(cutters, code, line, rest):
    assert kept(cutters[code], line) == rest


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("ja", "あの建物が図書館です。"),
        ("ja", "あの人はその本をこう読みました。"),
        ("ja", "結果はまあまあでした。"),
        ("ja", "一つ一つ確かめると、どんどん進みます。"),
        ("ja", "もっともっと長い長い話です。"),
        ("ja", "北山大学大学院で学びました。"),
        ("ja", "数列は1、1、2、3と続きます。"),
        ("ja", "三時に、いや、四時に始めます。"),
        ("ja", "でも、これは液体ではありません。"),
        ("ja", "ではありません"),
        ("ja", "いいえ、違います。"),
        ("ja", "あっという間に終わります。"),
        ("ja", "えを描きます。"),
        ("ja", "エーとビーを比べます。"),
        ("ja", "という本を読みました。"),
        ("en", "The gap is 5 mm, on the mm scale."),
        ("en", "The ER has a 5 Ah battery."),
        ("en", "We study short- and long-term rates in the mid- 40s."),
        ("en", "No, that is not what cells like these do."),
        ("en", "Do you know the code? It is 4 4 7."),
    ],
)
def test_content_stays(cutters, code, line):
    assert kept(cutters[code], line) == line


def test_dependent_words_with_nothing_to_continue_are_invalid(cutters):
    assert cutters["ja"].phrases("を") == [("を", Label.INVALID)]


def run(data):
    command = [sys.executable, "-m", "jimakubox", "phrases"]
    return subprocess.run(command, input=data, capture_output=True, check=False)


def test_the_command_answers_each_line_as_it_was_saved():
    lines = ["本を読む。", "", "  ", 'ﾃｽﾄ "a"\tです 😀']
    result = run("\r\n".join(lines).encode("utf-8-sig"))
    answers = [json.loads(line) for line in result.stdout.splitlines()]
    assert ["".join(phrase["text"] for phrase in answer) for answer in answers] == lines
    assert answers[0] == [{"text": "本を", "label": "valid"}, {"text": "読む。", "label": "valid"}]


@pytest.mark.parametrize(
    ("data", "remedy"),
    [("本を読む".encode("cp932"), "UTF-8"), (b"a" * 200_000, "Split")],
    ids=["other encoding", "endless line"],
)
def test_the_command_refuses_in_one_line(data, remedy):
    result = run(data)
    (message,) = result.stderr.decode().splitlines()
    assert result.returncode == 1
    assert remedy in message
