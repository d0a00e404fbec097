"""What every engine promises, checked on each one's real library."""

from itertools import pairwise

import numpy as np
import pytest

from jimakubox.recogniser.registry import open_engine
from jimakubox.speech import to_samples


@pytest.fixture(scope="module", params=["whisper_base", "korean_vosk", "tiny_transducer"])
def opened(request):
    """One engine serves all the tests, as one serves a whole day."""
    return Fed(open_engine(request.getfixturevalue(request.param), "ja"))


@pytest.fixture
def engine(opened):
    opened.engine.flush()
    opened.engine.expect([])
    return opened


class Fed:
    def __init__(self, engine):
        self.engine = engine
        self.now = 0

    def hear(self, samples, sizes=(3200,), spare=True):
        """Checks each update as it comes."""
        updates, at = [], 0
        while at < len(samples):
            for size in sizes:
                block, at = samples[at : at + size], at + size
                self.now += len(block)
                updates += self.checked(self.engine.hear(block, spare=spare))
        return updates

    def flush(self):
        return self.checked(self.engine.flush())

    def checked(self, updates):
        for update in updates:
            for word in (*update.words, *update.draft):
                assert word.text and 0 <= word.confidence <= 1
                assert 0 <= word.start <= word.end <= self.now + to_samples(0.1)
        return updates


def words_in(updates):
    return [word for update in updates for word in update.words]


def test_words_come_in_order_while_the_speech_goes_on(engine, speech):
    began = engine.now
    live = engine.hear(speech[: to_samples(6)])
    words = words_in(live + engine.flush())
    assert len(words_in(live)) >= 3
    assert any(update.draft for update in live)
    assert began <= words[0].start < began + to_samples(2)
    assert words[-1].end > began + to_samples(4)
    assert all(before.end <= after.start for before, after in pairwise(words))


def test_a_flush_settles_everything_once(engine, speech):
    engine.hear(speech[: to_samples(2.5)], spare=False)
    flushed = engine.flush()
    assert words_in(flushed)
    assert not flushed[-1].draft
    assert not words_in(engine.flush() + engine.hear(np.zeros(to_samples(2), np.float32)))


def test_a_pause_settles_words_even_with_no_cpu_to_spare_and_odd_blocks(engine, speech):
    sound = np.pad(speech[: to_samples(3)], (0, to_samples(2)))
    updates = engine.hear(sound, sizes=(0, 1, 511, 7001), spare=False)
    assert words_in(updates)
    assert updates[-1].pause
    assert not words_in(engine.flush())


def test_silence_hiss_and_hum_give_nothing(engine):
    times = np.arange(to_samples(4)) / 16_000
    hiss = np.random.default_rng(0).normal(0, 0.02, len(times))
    sound = np.concatenate([0 * times, hiss, 0.1 * np.sin(2 * np.pi * 50 * times)])
    updates = engine.hear(sound.astype(np.float32)) + engine.flush()
    assert not any(update.words or update.draft or update.gap for update in updates)


def test_any_terms_are_taken_or_handed_back_and_none_is_forced(engine, speech):
    terms = ["深海魚", "a/b", ":1", "#", "@x", "𠮷野", "", " ", "two words"]
    assert set(engine.engine.expect(terms)) <= set(terms)
    words = words_in(engine.hear(speech[: to_samples(3)], spare=False) + engine.flush())
    assert words
    assert "深海魚" not in "".join(word.text for word in words)
