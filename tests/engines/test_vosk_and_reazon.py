import numpy as np
import pytest

from jimakubox.errors import UserError
from jimakubox.recogniser import vosk
from jimakubox.recogniser.agreeing import AgreeingReader
from jimakubox.recogniser.reazon import Transducer
from jimakubox.recogniser.registry import open_engine
from jimakubox.recogniser.track import Track
from jimakubox.recogniser.voice import FRAME
from jimakubox.speech import Heard, to_samples
from jimakubox_models.published import VOSK_FILES, model_folder
from tests.engines.transducer import KANA, RIVALS


def voiced(samples):
    track = Track()
    track.add(samples, np.ones(len(samples) // FRAME, np.float32))
    return track


def read_through(decoder, track, step_s=0.4):
    """One run of speech with no pause in it."""
    reader, updates = AgreeingReader(decoder), []
    for end in range(to_samples(step_s), track.end, to_samples(step_s)):
        updates += reader.read(track, end, paused=False)
    return updates + reader.read(track, track.end, paused=True) + reader.close()


def text_of(updates):
    return "".join("".join(w.text for w in u.words) + "[gap]" * bool(u.gap) for u in updates)


@pytest.fixture
def transducer(tiny_transducer):
    return Transducer(model_folder(tiny_transducer, "ja"), 1)


def test_streaming_over_many_windows_equals_one_reading_of_the_whole(transducer, speech):
    track = voiced(speech[: to_samples(40)])
    whole = transducer.decode(track, 0, track.end, final=True)
    updates = read_through(transducer, track)
    assert len(whole) > 200
    assert text_of(updates) == "".join(word.text for word in whole)
    streamed = [word.start for update in updates for word in update.words]
    assert streamed == pytest.approx([word.start for word in whole], abs=to_samples(0.05))


def test_token_times_leave_out_the_padding_and_confidence_is_the_models(transducer):
    tone = 0.3 * np.sin(2 * np.pi * 500 * np.arange(8000) / 16_000)
    track = voiced(np.pad(tone, to_samples(3)).astype(np.float32))
    first = transducer.decode(track, to_samples(2), track.end, final=True)[0]
    assert first.start == pytest.approx(to_samples(3), abs=to_samples(0.08))
    # The model scores each kana one above its rival.
    assert first.confidence == pytest.approx(np.e / (np.e + 1), abs=0.01)


def test_a_hotword_wins_a_close_call_and_unspellable_terms_are_handed_back(transducer, speech):
    track = voiced(speech[: to_samples(3)])

    def text():
        return "".join(word.text for word in transducer.decode(track, 0, track.end, final=True))

    plain = text()
    term = plain[:2].translate(str.maketrans(KANA, RIVALS))
    assert transducer.expect([term, "固有値", "尾/宇"]) == ["固有値", "尾/宇"]
    assert text().startswith(term)
    transducer.expect([])
    assert text() == plain


class Script:
    """A model that writes a character every 0.2 s, a little early or late, except for blanks."""

    def __init__(self, text):
        self.text = text
        self.random = np.random.default_rng(0)

    def decode(self, track, start, end, *, final):
        assert end - start < to_samples(13)
        times = np.arange(len(self.text)) * 3200 + self.random.integers(0, 1500, len(self.text))
        return [
            Heard(character, int(time), int(time) + 2400, 0.9)
            for character, time in zip(self.text, times, strict=True)
            if character != " " and start <= time < end
        ]


def read_script(text):
    return text_of(read_through(Script(text), voiced(np.zeros(3200 * len(text) + 2000, "f"))))


def test_unsteady_times_neither_drop_nor_double_a_character():
    text = "ここではいいえとはいをはっきりいいますもももすももも" * 6
    assert read_script(text) == text


@pytest.mark.parametrize("blanks", [10, 20, 200])
def test_speech_that_the_model_passes_over_is_marked(blanks):
    first, *_, last = read_script("これは" + " " * blanks + "ではありません").split("[gap]")
    assert (first, last) == ("これは", "ではありません")


def test_a_number_that_arrives_in_pieces_is_one_number():
    assert read_script("ことしは二千二十三年で三万五千人です") == "ことしは2023年で3万5000人です"


def test_vosk_keeps_time_through_window_cuts_and_new_recognisers(korean_vosk, speech, monkeypatch):
    monkeypatch.setattr(vosk, "RECOGNISER_LIFE", to_samples(2))
    track = voiced(speech[: to_samples(13)])
    decoder = vosk.VoskDecoder(vosk.load_model(model_folder(korean_vosk, "en")), " ")
    words = [word for update in read_through(decoder, track, 0.8) for word in update.words]
    assert all(word.text.startswith(" ") for word in words)
    assert {word.start // to_samples(2) for word in words} >= set(range(6))
    assert min(word.confidence for word in words) < 0.9 < max(word.confidence for word in words)


def test_vosk_words_without_a_real_confidence_are_doubtful():
    def word(text, **more):
        return {"word": text, "start": 1.0, "end": 1.5, **more}

    result = [word("a", conf=0.8), word("b"), word("c", conf=529.0), word("[unk]", conf=1.0)]
    heard = vosk.words_of({"result": result}, 100, "")
    assert [(w.text, w.confidence) for w in heard] == [("a", 0.8), ("b", 0.0), ("c", 0.0)]
    assert heard[0].start == 16_100
    assert vosk.words_of({"text": ""}, 0, "") == []


def test_a_wrong_or_damaged_folder_is_a_one_line_error(tmp_path):
    with pytest.raises(UserError, match=r"has no tokens\.txt"):
        open_engine(f"reazonspeech:{tmp_path}", "ja")
    for name in VOSK_FILES:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    with pytest.raises(UserError, match="is damaged"):
        open_engine(f"vosk:{tmp_path}", "ja")
    with pytest.raises(UserError, match="no model for --lang en"):
        open_engine("reazonspeech", "en")
