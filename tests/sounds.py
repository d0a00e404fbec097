"""Synthetic sounds that are not speech."""

import numpy as np

RATE = 16_000


def _times(seconds):
    return np.arange(int(seconds * RATE)) / RATE


def _at_level(samples, level):
    return (samples * level / samples.std()).astype(np.float32)


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def hiss(seconds, level=0.003):
    return _at_level(np.random.default_rng(1).normal(size=int(seconds * RATE)), level)


def hum(seconds):
    time = _times(seconds)
    return _at_level(sum(np.sin(2 * np.pi * 50 * n * time) / n for n in range(1, 12)), 0.05)


def applause(seconds):
    chance, samples = np.random.default_rng(2), np.zeros(int(seconds * RATE) + 800)
    for start in chance.integers(0, seconds * RATE, int(seconds * 40)):
        clap = np.convolve(chance.normal(size=800), np.hanning(chance.integers(4, 14)), "same")
        samples[start : start + 800] += clap * np.exp(-np.arange(800) / 120)
    return _at_level(samples, 0.08)


def music(seconds):
    """A tune with vibrato, in the range of a voice, over chords."""
    chance, time, notes = np.random.default_rng(3), _times(0.4), []
    for beat in range(int(seconds / 0.4)):
        root = 110 * 2 ** ([0, 5, 7, 0][beat // 4 % 4] / 12)
        pitch = 220 * 2 ** (chance.choice([0, 2, 4, 7, 9, 12]) / 12)
        phase = 2 * np.pi * pitch * time + 1.2 * np.sin(2 * np.pi * 5.5 * time)
        tune = sum(np.sin(n * phase) / n for n in range(1, 10)) * np.hanning(len(time)) ** 0.3
        chord = sum(np.sin(2 * np.pi * root * ratio * time) for ratio in (1, 1.26, 1.5))
        notes.append(tune + 0.4 * chord * np.exp(-3 * time))
    return _at_level(np.concatenate(notes), 0.08)
