import numpy as np
import pytest

from jimakubox.audio.files import load_audio
from jimakubox.demo import demo_recording
from jimakubox.pipeline.bookmark import Bookmark
from jimakubox.pipeline.hearing import MicrophoneState, Sound
from jimakubox.pipeline.signal_check import SignalCheck
from jimakubox.pipeline.stillness import Stillness
from jimakubox.pipeline.tape import Tape
from jimakubox.speech import Heard, Update, to_samples
from tests.listener.tones import speak

HISS = np.random.default_rng(0).standard_normal(to_samples(12)).astype(np.float32)
VOICE = speak([5] * 60, level=1.0)


@pytest.mark.parametrize(
    ("samples", "state"),
    [
        (0.2 * VOICE + 0.001 * HISS, MicrophoneState.OK),
        (0.0005 * HISS, MicrophoneState.OK),
        (0 * HISS, MicrophoneState.NO_SIGNAL),
        (0.00003 * HISS + 0.01, MicrophoneState.NO_SIGNAL),
        (0.002 * VOICE + 0.00005 * HISS, MicrophoneState.TOO_QUIET),
        (np.clip(3 * VOICE, -1, 1), MicrophoneState.CLIPPING),
        (np.r_[0.2 * VOICE, np.ones(100)], MicrophoneState.OK),
        (np.r_[0.2 * VOICE, np.zeros(to_samples(8))], MicrophoneState.OK),
        (np.r_[0 * HISS, 0.002 * HISS[: to_samples(5)]], MicrophoneState.OK),
    ],
    ids=["voice", "empty", "zeros", "offset", "faint", "overload", "knock", "gated", "switched-on"],
)
@pytest.mark.parametrize("size", [1468, 6400])
def test_signals_are_told_apart(samples, state, size):
    check = SignalCheck()
    for start in range(0, len(samples), size):
        block = samples[start : start + size]
        check.take(Sound(block, 0.0, np.abs(block).max()))
    assert check.state is state


@pytest.mark.parametrize("floor", [0, 0.001, 0.02])
def test_a_steady_room_is_still_until_somebody_speaks(floor):
    stillness, room = Stillness(), floor * HISS
    before = [stillness.take(block) for block in room.reshape(-1, 1600)]
    assert not any(before[:29]) and all(before[31:])
    speech = (room + load_audio(demo_recording("ja"))[: len(room)]).reshape(-1, 1600)
    assert not any([stillness.take(block) for block in speech][10:])


def test_the_tape_holds_exactly_the_newest_sound():
    random = np.random.default_rng(1)
    tape, whole = Tape(kept=50), np.zeros(0, np.float32)
    for _ in range(200):
        block = random.random(random.integers(0, 70), np.float32) * random.integers(2)
        tape.append(block) if block.any() else tape.append_silence(len(block))
        whole = np.r_[whole, block]
        start, end = len(whole) + random.integers(-80, 20, 2)
        assert np.array_equal(tape.read(start, end), whole[max(start, tape.start) : max(0, end)])


def word(start_s, end_s):
    return Heard("語", to_samples(start_s), to_samples(end_s), 1.0)


def test_words_heard_again_with_slightly_different_times_are_not_repeated():
    bookmark = Bookmark()
    bookmark.take(Update((word(10, 11), word(11, 12), word(12, 13))))
    assert bookmark.resume_point(to_samples(14)) == to_samples(11)
    bookmark.restart(to_samples(11))
    update = bookmark.take(Update((word(0, 1), word(1, 2.1), word(1.9, 3))))
    assert update.words == (word(13, 14),)


def test_a_long_silence_is_not_heard_again_but_an_open_draft_is():
    bookmark = Bookmark()
    bookmark.take(Update((word(1, 2),), pause=True))
    assert bookmark.resume_point(to_samples(100)) == to_samples(97)
    bookmark.take(Update(draft=(word(92, 93),)))
    assert bookmark.resume_point(to_samples(100)) == to_samples(91.5)


def test_losing_the_sound_of_an_empty_room_starts_no_caption():
    bookmark = Bookmark()
    bookmark.take(Update((word(1, 2),), pause=True))
    assert bookmark.lose(to_samples(600), to_samples(700)).gap is None
