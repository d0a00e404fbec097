"""The search and the settling rule, on predictions written out by hand."""

import math

import pytest

from jimakubox.recogniser.settling import Evidence, History, count_settled
from jimakubox.recogniser.whisper.phantoms import believed
from jimakubox.recogniser.whisper.search import Search
from jimakubox.recogniser.whisper.terms import TermModel
from jimakubox.recogniser.whisper.tree import Node, Prediction
from jimakubox.recogniser.whisper.words import group, rivals, spell

END = None
STEP = 3200


def search(after, terms=(), horizon=10**9, voiced=0.0, focus=lambda text: 0.5):
    """`after(text)` gives each next token's probability. Returns the readings and the pieces."""
    pieces = []

    def row(token):
        pieces.append(token if isinstance(token, bytes) else token.encode())
        return len(pieces) - 1

    def predict(nodes):
        for node in nodes:
            text = spell(node.path())
            chances = after(text) or {END: 1}
            options = [(row(token), math.log(p)) for token, p in chances.items() if token]
            ending = math.log(chances.get(END, 1e-6))
            node.prediction = Prediction(options, ending, 0, node.time + STEP, focus(text))

    def voiced_seconds(start, end):
        return max(0, min(end / 16000, voiced) - start / 16000)

    root = Node(-1, b"", None, Prediction([], 0, 0, 0, 1))
    found = Search(pieces, TermModel(terms), horizon, 100, voiced_seconds).run(root, predict)
    return found, pieces


def best(*given, **options):
    return spell(search(*given, **options)[0][0].last.path())


HOMOPHONES = {
    "": {"政": 0.6, "成": 0.4},
    "政": {"績": 0.3, "府": 0.1},
    "成": {"績": 0.9},
    "政績": {"が": 1},
    "成績": {"が": 1},
}.get


def test_a_later_token_can_overturn_the_likeliest_first_one():
    readings, pieces = search(HOMOPHONES)
    words = group(readings[0].last.path())
    assert [spell(word) for word in words] == ["成績", "が"]
    assert rivals(words[0], readings, pieces)[0].text == "政績"


def test_nothing_is_written_past_the_horizon():
    assert best(HOMOPHONES, horizon=3 * STEP) == "成績"


def test_a_term_settles_a_spelling_but_is_not_forced_on_other_speech():
    assert best(HOMOPHONES, terms=["政績"]) == "政績が"
    assert best({"": {"犬": 0.999, "政": 0.001}, "政": {"績": 0.01}}.get, terms=["政績"]) == "犬"


def test_the_weight_of_the_terms_follows_the_topic():
    model = TermModel(["固有値", *(f"架空語{chr(0x4E00 + n)}" for n in range(49))])

    def credit_after(sentence):
        for character in sentence * 100:
            model.note(character.encode())
        return model.gain(b"", "固有値".encode())

    at_first = credit_after("")
    assert credit_after("今日は天気が良いので、洗濯をしてから買い物に行きます。") < at_first - 1
    assert credit_after("この行列の固有値を求めましょう。") == at_first


def test_a_character_does_not_go_round_for_ever():
    text = best(lambda text: {"船": 0.999, END: 1e-3} if text else {"炎上": 1})
    assert text.count("船") < 7


def test_a_phrase_does_not_go_round_for_ever():
    assert best(lambda text: {"そうですね": 0.99, END: 1e-3}, voiced=9).count("そうですね") <= 3


@pytest.mark.parametrize("number", ["約100000000円", "is 1,000,000,000,000", "は0.000001秒"])
def test_a_number_may_repeat_its_digits(number):
    assert best({number[:at]: {number[at]: 1} for at in range(len(number))}.get) == number


def test_it_does_not_stop_at_a_full_stop_with_speech_still_to_write():
    after = {"": {"はい。": 1}, "はい。": {END: 0.95, "次": 0.05}, "はい。次": {"です": 1}}.get
    assert best(after, voiced=0.3) == "はい。"
    assert best(after, voiced=1.2) == "はい。次です"


def test_a_character_split_over_tokens_is_one_word():
    first, rest = "績".encode()[:2], "績".encode()[2:]
    readings, _ = search({"": {first: 1}, "\ufffd": {rest: 1}}.get)
    assert [spell(word) for word in group(readings[0].last.path())] == ["績"]


def test_a_sign_off_is_kept_only_when_it_was_heard():
    after = {
        "": {"以上です": 1},
        "以上です": {"ご清聴": 1},
        "以上ですご清聴": {"ありがとう": 1},
    }.get
    for late_focus, kept in ((0.02, "以上です"), (0.4, "以上ですご清聴ありがとう")):
        readings, _ = search(after, focus=lambda text, late=late_focus: late if text else 0.5)
        assert "".join(map(spell, believed(group(readings[0].last.path()), 0.0))) == kept


def word(text, age_s, confidence, agreed=1):
    return Evidence(text, age_s, confidence, 1.0, agreed, 0)


@pytest.mark.parametrize(
    ("words", "paused", "count"),
    [
        ([word("行列", 0.5, 0.99, 0), word("の", 0.3, 0.99, 0)], False, 2),
        ([word("の", 0.9, 0.99), word("固有", 0.5, 0.99)], False, 1),
        ([word("子有地", 0.9, 0.2), word("は", 0.5, 0.99)], False, 0),
        ([word("子有地", 1.9, 0.2, 0), word("は", 1.5, 0.99)], False, 2),
        ([word("子有地", 0.3, 0.2), word("。", 0.2, 1)], True, 1),
    ],
)
def test_sure_words_settle_at_once_and_doubtful_ones_wait(words, paused, count):
    assert count_settled(words, paused=paused) == count


def test_history_follows_the_text_as_it_is_settled():
    history = History()
    history.add("", "行列の子有")
    history.add("", "行列の固有値")
    history.add("行列の", "固有値は")
    assert (history.agreed("固有"), history.changes("固有")) == (2, 1)
