"""The collapse alarm on the start of the test lectures, spoilt in ways that it was not tuned on.

python -m bench.collapse CORPUS
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np

from jimakubox.corpus.cache import recognised
from jimakubox.corpus.clips import load_clips
from jimakubox.corpus.lecture import SPEECH_RMS, Lecture, build_lecture, load_room
from jimakubox.evaluation.alarm import alarm_table
from jimakubox.language import get_language
from jimakubox.recogniser.registry import DEFAULT_ENGINE
from jimakubox.speech import SAMPLE_RATE, to_samples

CLIPS = 55


def rubbed(lecture: Lecture, times: float) -> Lecture:
    """Synthetic cloth: dull noise so many times the voice, in strokes, half of the time."""
    chance, length, stroke = np.random.default_rng(0), len(lecture.samples), to_samples(0.3)
    spectrum = np.fft.rfft(chance.normal(size=length))
    noise = np.fft.irfft(spectrum / (1 + np.fft.rfftfreq(length, 1 / SAMPLE_RATE) / 800), length)
    strokes = np.outer(chance.random(length // stroke + 1) < 0.5, np.hanning(stroke)).ravel()
    cloth = noise * strokes[:length] * (times * SPEECH_RMS / noise.std())
    return replace(lecture, samples=(lecture.samples + cloth).clip(-1, 1).astype(np.float32))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    japanese, english = (load_clips(corpus, lang, "test")[:CLIPS] for lang in ("ja", "en"))
    rooms = {db: replace(load_room(corpus), noise_down_db=db) for db in (7, 2)}
    trials = {
        "ja": {
            **{f"Babble {db} dB down": build_lecture(japanese, room=rooms[db]) for db in rooms},
            **{f"Rubbing, {n} times the voice": rubbed(build_lecture(japanese), n) for n in (2, 6)},
            "English, set to Japanese": build_lecture(english[:12]),
        },
        "en": {"Japanese, set to English": build_lecture(japanese[:12])},
    }
    for lang, lectures in trials.items():
        heard = {name: recognised(each, DEFAULT_ENGINE, lang) for name, each in lectures.items()}
        print(alarm_table(get_language(lang), DEFAULT_ENGINE, heard), end="\n\n")


if __name__ == "__main__":
    main()
