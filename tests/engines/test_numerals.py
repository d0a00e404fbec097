import pytest
from hypothesis import given
from hypothesis import strategies as st

from jimakubox.language.numbers import in_kanji
from jimakubox.recogniser.numerals import Digits
from jimakubox.speech import Heard


def heard(text):
    return [Heard(character, at, at + 1, 1 - at / 100) for at, character in enumerate(text)]


def at_once(text):
    return "".join(word.text for word in Digits().take(heard(text), "", final=True))


def one_by_one(text):
    digits, words = Digits(), []
    for at, word in enumerate(heard(text)):
        words += digits.take([word], text[at + 1 :], final=False)
    return "".join(word.text for word in [*words, *digits.take([], "", final=True)])


@pytest.mark.parametrize("rewrite", [at_once, one_by_one])
@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("二千二十三年の四月です", "2023年の4月です"),
        ("二〇二三年", "2023年"),
        ("三点一四と三点目", "3.14と3点目"),
        ("ゼロ点五パーセント", "0.5パーセント"),
        ("三万五千円と百万人", "3万5000円と100万人"),
        ("一億二千万", "1億2000万"),
        ("三分の一と第一章", "3分の1と第1章"),
        ("二と三を足すと五", "2と3を足すと5"),
        ("二次方程式と三次元", "2次方程式と3次元"),
        ("千五個", "1005個"),
    ],
)
def test_numbers_become_digits(rewrite, said, shown):
    assert rewrite(said) == shown


@pytest.mark.parametrize("rewrite", [at_once, one_by_one])
@pytest.mark.parametrize(
    "said",
    [
        "もう一度一緒に一つずつ",
        "十分に注意して",
        "一般に三角形は一時的です",
        "九州と四国と五十嵐さん",
        "数十個と何百回",
        "万一二三日かかる",
        "二三十人",
        "一石二鳥と四捨五入と二酸化炭素",
        "第三者と十二指腸",
        "千葉の八百屋",
        "ゼロから始める",
        "plain English",
    ],
)
def test_words_idioms_and_rough_counts_stay_as_they_are(rewrite, said):
    assert rewrite(said) == said


@given(st.integers(2, 10**9))
def test_no_number_changes_its_value(number):
    shown = one_by_one(f"答えは{in_kanji(str(number))}です")[3:-2]
    total = 0
    for myriad, size in [("億", 10**8), ("万", 10**4)]:
        count, _, shown = shown.rpartition(myriad)
        total += int(count or 0) * size
    assert total + int(shown or 0) == number


def test_a_number_is_as_doubtful_as_its_weakest_part():
    number, _ = Digits().take(heard("二十三人"), "", final=True)
    assert number == Heard("23", 0, 3, 0.98)


def test_two_numbers_with_a_silence_between_do_not_run_together():
    digits = Digits()
    words = digits.take(heard("十二"), "", final=True) + digits.take(heard("十三"), "", final=True)
    assert "".join(word.text for word in words) == "12、13"
