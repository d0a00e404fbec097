"""The real model, on synthetic speech and, where the corpus is at hand, on real speech."""

import numpy as np
import pytest

from jimakubox.audio.files import load_audio
from jimakubox.corpus.clips import load_clips
from jimakubox.corpus.lecture import build_lecture
from jimakubox.demo import demo_recording, demo_script
from jimakubox.evaluation.accuracy import error_rate, letters
from jimakubox.evaluation.delay import delays
from jimakubox.pipeline.recording import SimulatedClock, recognise
from jimakubox.recogniser.registry import open_engine
from jimakubox.recogniser.voice import FRAME, VoiceDetector
from jimakubox.recogniser.whisper import guesses
from jimakubox.recogniser.whisper.reader import WhisperReader
from jimakubox.recogniser.whisper.tree import Node, Prediction, Reading
from jimakubox.speech import to_samples
from jimakubox_models.whisper.network import Network
from tests import sounds


def listen(engine, samples, lang="ja", live=False):
    """Computing is free, so a loaded machine gets the same result."""
    clock = SimulatedClock(slowdown=0)
    return [
        (clock.now, u) for u in recognise([samples], open_engine(engine, lang), clock, live=live)
    ]


def text_of(updates):
    return "".join(word.text for _, update in updates for word in update.words)


@pytest.fixture(scope="module")
def demo():
    return load_audio(demo_recording("ja"))


@pytest.fixture(scope="module")
def opening(demo):
    return demo[: to_samples(10)]


@pytest.fixture
def everything_is_a_voice(monkeypatch):
    real = VoiceDetector.probabilities
    monkeypatch.setattr(VoiceDetector, "probabilities", lambda *given: real(*given) * 0 + 1)


def test_words_have_times_confidence_and_rivals(whisper_small, opening):
    updates = listen(whisper_small, opening, live=True)
    words = [word for _, update in updates for word in update.words]
    times = [time for word in words for time in (word.start, word.end)]
    assert times == sorted(times)
    assert all(word.end <= now for now, update in updates for word in update.words)
    assert all(0 <= word.confidence <= 1 for word in words)
    assert any(word.rivals for word in words)
    assert any(update.words and not update.pause for _, update in updates)


def test_guessing_ahead_saves_calls_of_the_decoder(whisper_small, opening, monkeypatch):
    calls, decode = [], Network.decode
    monkeypatch.setattr(Network, "decode", lambda *given: calls.append(1) or decode(*given))
    guessed = text_of(listen(whisper_small, opening, live=True))
    with_guesses = len(calls)
    monkeypatch.setattr(guesses, "MOST_TOKENS", 0)
    plain = text_of(listen(whisper_small, opening, live=True))
    assert with_guesses < len(calls) - with_guesses
    # Not exactly: the tokens of one call share an 8-bit scale.
    assert error_rate(plain, guessed, "ja") < 0.2


def test_speech_that_whisper_stops_believing_in_leaves_a_gap(whisper_base, demo, monkeypatch):
    real, deaf_from = WhisperReader._search, to_samples(2)

    def search(reader, track, end, paused):
        readings = real(reader, track, end, paused)
        if end < deaf_from:
            return readings
        reader._window.no_speech = 1.0
        return [Reading(Node(-1, b"", None, Prediction([], 0, 0, 0, 1)), 1.0)]

    monkeypatch.setattr(WhisperReader, "_search", search)
    voiced = VoiceDetector().probabilities(demo) > 0.5
    unbroken = demo[: len(voiced) * FRAME].reshape(-1, FRAME)[voiced].ravel()
    updates = listen(whisper_base, unbroken[: to_samples(5)], live=True)
    assert text_of(updates) and any(update.gap for _, update in updates)


def test_english(whisper_small):
    updates = listen(whisper_small, load_audio(demo_recording("en")), "en")
    assert error_rate(demo_script("en"), text_of(updates), "en") < 0.15


def test_speech_with_no_pause_loses_nothing_at_window_cuts(whisper_small, demo):
    voiced = VoiceDetector().probabilities(demo) > 0.5
    unbroken = demo[: len(voiced) * FRAME].reshape(-1, FRAME)[voiced].ravel()
    updates = listen(whisper_small, np.tile(unbroken, 2))
    assert error_rate(demo_script("ja") * 2, text_of(updates), "ja") < 0.17
    assert not any(update.gap for _, update in updates)


@pytest.mark.parametrize("gain", [1, 0.002])
def test_the_first_words_after_a_long_silence_are_kept(whisper_small, opening, gain):
    samples = np.concatenate([sounds.silence(40), opening * np.float32(gain)])
    heard = letters(text_of(listen(whisper_small, samples)))
    assert heard.startswith(("みなさんこんにちは", "皆さんこんにちは"))


@pytest.mark.parametrize("sound", ["silence", "hiss", "hum", "music", "applause"])
def test_no_text_comes_from_what_is_not_speech(whisper_small, sound):
    updates = listen(whisper_small, getattr(sounds, sound)(60), live=True)
    assert not any(update.words or update.draft or update.gap for _, update in updates)


@pytest.mark.parametrize("lang", ["ja", "en"])
def test_nor_does_it_when_the_voice_detector_is_fooled(whisper_small, everything_is_a_voice, lang):
    noises = [sound(9) for sound in (sounds.hiss, sounds.hum, sounds.music, sounds.applause)]
    assert text_of(listen(whisper_small, np.concatenate(noises), lang)) == ""


def test_babble_gives_no_stock_phrase(whisper_small, corpus):
    babble = load_audio(corpus / "acoustics" / "noise" / "coffee-shop.ogg")
    assert text_of(listen(whisper_small, babble * (0.06 / babble.std()), live=True)) == ""


def test_real_speech_is_captioned_accurately_and_soon(whisper_small, corpus):
    lecture = build_lecture(load_clips(corpus, "ja", "dev")[::12])
    updates = listen(whisper_small, lecture.samples, live=True)
    spoken = "".join(sentence.text for sentence in lecture.sentences)
    arrivals = [(now, word.text) for now, update in updates for word in update.words]
    assert error_rate(spoken, text_of(updates), "ja") < 0.2
    assert np.median(delays(lecture.sentences, arrivals)) < 1.5
