import pytest

from jimakubox.language import get_language
from jimakubox.pipeline.captioner import Captioner
from jimakubox.speech import Heard, Label, Update, to_samples


def shown(*runs):
    """Each run of speech is followed by a pause."""
    captioner, phrases = Captioner(get_language("ja"), "whisper-small"), []
    for second, text in enumerate(runs):
        word = Heard(text, to_samples(second), to_samples(second + 0.5), 0.95)
        phrases += captioner.take(Update((word,), pause=True))
    return "".join(p.text for p in phrases + captioner.flush() if p.label is not Label.INVALID)


@pytest.mark.parametrize("filler", ["えーと", "えっと", "ええと", "えーっと", "うーん", "あのー"])
def test_a_filler_that_trails_off_is_dropped(filler):
    assert shown("これは", filler, "建物です") == "これは建物です。"


@pytest.mark.parametrize("word", ["あの", "その", "エーと"])
def test_what_may_be_meant_stays_across_a_pause(word):
    assert word in shown("これは", word, "ビルです")
