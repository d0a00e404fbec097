import numpy as np
import pytest

from jimakubox.audio.files import load_audio
from jimakubox.audio.level import NOISE_CEILING_RMS, Leveller, rms
from jimakubox.demo import demo_recording
from tests.sounds import hiss


@pytest.fixture(scope="module")
def speech():
    samples = load_audio(demo_recording("ja"))[:160_000]
    return samples * np.float32(0.1 / rms(samples))


def test_very_quiet_speech_is_lifted(speech):
    assert rms(Leveller().level(speech * np.float32(0.003))) > 0.02


def test_ordinary_speech_is_left_at_its_level(speech):
    assert rms(Leveller().level(speech)) == pytest.approx(0.1, rel=0.05)


def test_an_empty_room_stays_quiet():
    assert rms(Leveller().level(hiss(60, 0.0002))) < 1.3 * NOISE_CEILING_RMS


def test_a_sample_that_is_not_a_number_spoils_nothing_else(speech):
    damaged = speech.copy()
    damaged[100] = np.nan
    assert np.isfinite(Leveller().level(damaged)).all()


def test_a_floating_point_recording_is_brought_down_to_full_scale():
    assert rms(Leveller().level(hiss(2, 3000))) == pytest.approx(1, rel=0.1)
