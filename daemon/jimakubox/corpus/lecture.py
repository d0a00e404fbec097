"""Joining clips into a lecture whose every sentence has a known time."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from jimakubox.audio.files import load_audio
from jimakubox.audio.level import Leveller, rms
from jimakubox.corpus.clips import Clip
from jimakubox.errors import UserError
from jimakubox.recogniser.voice import FRAME, VoiceDetector
from jimakubox.speech import Samples, to_samples

SPEECH_RMS = 0.06
GAPS_S = (0.05, 0.8)
TRIM_MARGIN = to_samples(0.05)


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    speaker: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Lecture:
    samples: Samples
    sentences: tuple[Sentence, ...]


@dataclass(frozen=True, slots=True)
class Room:
    response: Samples
    noise: Samples
    noise_down_db: float = 15


def load_room(corpus: Path, index: int = 0) -> Room:
    """One of the corpus's measured rooms, with one of its noises. The first has babble."""
    responses = sorted(corpus.glob("acoustics/rir*/*.wav"))
    noises = sorted(corpus.glob("acoustics/noise/*"), key=lambda path: "coffee" not in path.name)
    if not responses or not noises:
        raise UserError(f"{corpus} has no room. Add acoustics/rir/*.wav and acoustics/noise/*.")
    return Room(
        load_audio(responses[index % len(responses)]), load_audio(noises[index % len(noises)])
    )


def build_lecture(
    clips: Sequence[Clip],
    seed: int = 0,
    room: Room | None = None,
    *,
    gaps_s: tuple[float, float] = GAPS_S,
    shuffle: bool = True,
) -> Lecture:
    """Trim, level, shuffle and join the clips."""
    chance = random.Random(seed)
    order = chance.sample(clips, len(clips)) if shuffle else clips
    detector = VoiceDetector()
    pieces, sentences, position = [], [], 0
    for clip in order:
        gap = np.zeros(to_samples(chance.uniform(*gaps_s)), np.float32)
        speech = _trimmed(_sound_of(clip), detector)
        pieces += [gap, speech * (SPEECH_RMS / max(rms(speech), 1e-6))]
        start = position + len(gap)
        position = start + len(speech)
        sentences.append(Sentence(clip.text, clip.speaker, start, position))
    samples = np.concatenate([*pieces, np.zeros(to_samples(1), np.float32)])
    if room:
        samples = _played_in(room, samples)
    return Lecture(samples.clip(-1, 1), tuple(sentences))


def _sound_of(clip: Clip) -> Samples:
    samples = load_audio(clip.audio)
    if clip.start is None:
        return samples
    return samples[to_samples(clip.start) : to_samples(clip.start + clip.seconds)]


def _trimmed(samples: Samples, detector: VoiceDetector) -> Samples:
    detector.reset()
    voiced = np.flatnonzero(detector.probabilities(Leveller().level(samples)) > 0.5)
    if not voiced.size:
        return samples
    # The detector answers a frame or two after a voice starts.
    start = max(0, (voiced[0] - 2) * FRAME - TRIM_MARGIN)
    return samples[start : (voiced[-1] + 1) * FRAME + TRIM_MARGIN]


def _played_in(room: Room, samples: Samples) -> Samples:
    size = 1 << (len(samples) + len(room.response)).bit_length()
    echoed = np.fft.irfft(np.fft.rfft(samples, size) * np.fft.rfft(room.response, size))
    # The direct sound keeps its time, so that sentence times stay true.
    direct = np.abs(room.response).argmax()
    wet = echoed[direct : direct + len(samples)].astype(np.float32)
    noise = np.resize(room.noise, len(wet))
    level = rms(samples)
    return wet * (level / rms(wet)) + noise * (level / rms(noise) / 10 ** (room.noise_down_db / 20))
