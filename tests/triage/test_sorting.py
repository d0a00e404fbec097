"""The shipped error models and ranker, on words as an engine gives them."""

import pytest

from jimakubox.errors import UserError
from jimakubox.language import get_language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.speech import Heard, Label, Rival, Update, to_samples
from jimakubox.training.adapt import adapt

ENGINES = ["whisper-small", "an-engine-with-no-model"]


def say(captioner, *words, at=0):
    """Each word is its text, or its text, confidence and rivals."""
    heard = []
    for word in words:
        text, confidence, *rivals = (word, 0.999) if isinstance(word, str) else word
        end = at + to_samples(0.2) * len(text)
        heard.append(Heard(text, at, end, confidence, tuple(Rival(r, 0.2) for r in rivals)))
        at = end
    return captioner.take(Update(tuple(heard), pause=True))


def japanese(engine="whisper-small", **options):
    return Captioner(get_language("ja"), engine, **options)


@pytest.mark.parametrize("engine", ENGINES)
def test_sure_common_words_are_shown_and_a_doubted_rarity_is_checked(engine):
    today, odd, use = say(
        japanese(engine), "今日", "は", ("ヌ", 0.2), ("ポロ", 0.3), "を", "使います"
    )
    assert (today.label, odd.label, use.label) == (Label.VALID, Label.CHECK, Label.VALID)
    assert today.candidates == ()
    assert odd.risk > 0.5 > today.risk


def test_a_misspelt_word_is_put_right_or_offered_first():
    phrase, _ = say(japanese(), ("政", 0.4), ("績", 0.5), "が", "上がる")
    assert "成績が" in (phrase.text, *phrase.candidates[:1])


def test_keep_all_offers_but_never_respells():
    phrase, _ = say(japanese(keep_all=True), ("政", 0.4), ("績", 0.5), "が", "上がる")
    assert (phrase.text, phrase.candidates[0]) == ("政績が", "成績が")


def test_candidates_are_whole_phrases_from_rivals_and_homophones():
    (phrase,) = say(japanese(check_share=1, keep_all=True), ("講演", 0.4, "学校"), "で", "。")
    assert {"学校で。", "公園で。"} <= set(phrase.candidates)
    assert len(set(phrase.candidates)) == len(phrase.candidates) <= 5
    assert phrase.text not in phrase.candidates


def test_a_number_is_never_changed_unasked():
    (phrase,) = say(japanese(), ("7", 0.05, "1"), ("孤", 0.05, "個"), "を")
    assert phrase.text.startswith("7")


def test_english_candidates_keep_their_space():
    captioner = Captioner(get_language("en"), "whisper-small", check_share=1, keep_all=True)
    (phrase,) = say(captioner, " The", (" flower", 0.3, " floor"))
    assert {" The flour", " The floor"} <= set(phrase.candidates)


def test_the_setting_can_send_nothing_or_everything():
    words = "今日", "は", ("ヌ", 0.2), ("ポロ", 0.3), "を"
    assert {p.label for p in say(japanese(check_share=0), *words)} == {Label.VALID}
    assert {p.label for p in say(japanese(check_share=1), *words)} == {Label.CHECK}


@pytest.mark.parametrize(("word", "collapsed"), [(("ヌポロ", 0.15), True), ("水", False)])
def test_collapse(word, collapsed):
    captioner = japanese()
    for second in range(0, 80, 2):
        say(captioner, word, "を", word, "に", at=to_samples(second))
    assert captioner.collapsed is collapsed


def test_a_doubted_rarity_stays_doubted_when_the_engine_grows_sure_of_it():
    primed = japanese(keep_all=True)
    (first,) = say(primed, ("古有地", 0.1, "固有地", "子有地"), "を")
    (again,) = say(primed, ("古有地", 0.999), "が", at=to_samples(2))
    (fresh,) = say(japanese(keep_all=True), ("古有地", 0.999), "が")
    assert first.label is again.label is Label.CHECK
    assert again.risk > fresh.risk + 0.2


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "ja-chunker.crf.xz").write_bytes(b"not a model")
    with pytest.raises(UserError, match=r"ja-chunker\.crf\.xz.*jimakubox train"):
        japanese(models=tmp_path)


TERM = ("ベルレ", 0.3), ("法", 0.4), "を"


def test_a_term_that_editors_keep_accepting_stops_being_checked(tmp_path):
    captioner = japanese(keep_all=True)
    phrases = [p for n in range(40) for p in say(captioner, *TERM, at=to_samples(2 * n))]
    assert phrases[0].label is Label.CHECK
    report = adapt("ja", "whisper-small", [[(p, p.text) for p in phrases]], tmp_path)
    assert report.kept
    assert report.loss_after < report.loss_before
    assert say(japanese(models=tmp_path), *TERM)[0].label is Label.VALID


def test_lessons_that_later_phrases_contradict_are_not_kept(tmp_path):
    captioner = japanese(keep_all=True)
    phrases = [p for n in range(42) for p in say(captioner, *TERM, at=to_samples(2 * n))]
    edited = [(p, p.text if n < 28 else "電子を") for n, p in enumerate(phrases)]
    assert adapt("ja", "whisper-small", [edited[:28] * 2], tmp_path).kept
    assert not adapt("ja", "whisper-small", [edited], tmp_path).kept
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("odds", ["[1]", '{"法": NaN}', '{"法": 1e9}', '{"法": "high"}'])
def test_damaged_lessons_change_nothing(tmp_path, odds):
    (tmp_path / "ja-lessons-whisper-small.json").write_text(f'{{"values": {odds}}}')
    assert say(japanese(models=tmp_path), *TERM) == say(japanese(), *TERM)


def test_the_first_token_of_another_word_is_not_offered():
    phrase = say(japanese(check_share=1), ("皆さん", 0.3, "み"))[0]
    assert phrase.candidates
    assert not {"み", "見", "未"} & set(phrase.candidates)
