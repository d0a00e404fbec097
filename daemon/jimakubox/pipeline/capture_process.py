"""The capture child: sends the daemon mono 16 kHz sound from the microphone or a recording."""

import time
from collections.abc import Iterator
from typing import NoReturn

import numpy as np

from jimakubox.audio.level import Mixer
from jimakubox.children.link import Link, serve
from jimakubox.pipeline.hearing import Absent, Ended, Microphone, Opened, Recording, Sound
from jimakubox.pipeline.stillness import Stillness
from jimakubox.speech import SAMPLE_RATE, Samples, to_samples, to_seconds

SEARCH_EVERY_S = 0.5
PLAY_BLOCK = to_samples(0.1)
BLOCKS_WHEN_STILL = 4
FULL_SCALE = 32768


def capture(link: Link) -> None:
    source = link.receive()
    if isinstance(source, Recording):
        _play(link, source)
    else:
        _record(link, source)


def _record(link: Link, source: Microphone) -> NoReturn:
    # Each source loads only its own libraries: memory and the time to restart both count.
    import soxr

    from jimakubox_hw.microphone import NoMicrophoneError, open_microphone

    while True:
        try:
            with open_microphone(source.name) as microphone:
                link.send(Opened(microphone.name))
                mixer, stillness = Mixer(), Stillness()
                resampler = soxr.ResampleStream(microphone.rate, SAMPLE_RATE, 1)
                while True:
                    block = microphone.read()
                    frames = np.frombuffer(block.pcm, np.int16).reshape(-1, microphone.channels)
                    channels = np.divide(frames.T, FULL_SCALE, dtype=np.float32, order="C")
                    samples = resampler.resample_chunk(mixer.mix(channels))
                    link.send(Sound(samples, block.began, _peak(channels), block.after_loss))
                    microphone.batch = BLOCKS_WHEN_STILL if stillness.take(samples) else 1
        except NoMicrophoneError as error:
            link.send(Absent(str(error)))
            time.sleep(SEARCH_EVERY_S)


def _play(link: Link, source: Recording) -> None:
    from jimakubox.audio.files import read_audio

    due = None
    for block in _even_blocks(read_audio(source.path), source.start):
        if due is None:
            link.send(Opened(source.path.name))
            due = time.monotonic()
        began, due = due, due + to_seconds(len(block))
        time.sleep(max(0.0, due - time.monotonic()))
        link.send(Sound(block, began, _peak(block)))
    link.send(Ended())


def _even_blocks(blocks: Iterator[Samples], skip: int) -> Iterator[Samples]:
    waiting = np.zeros(0, np.float32)
    for block in blocks:
        waiting = np.concatenate([waiting, block[skip:]])
        skip = max(0, skip - len(block))
        while len(waiting) >= PLAY_BLOCK:
            yield waiting[:PLAY_BLOCK]
            waiting = waiting[PLAY_BLOCK:]
    if len(waiting):
        yield waiting


def _peak(samples: Samples) -> float:
    return float(np.abs(samples).max(initial=0.0))


if __name__ == "__main__":
    serve(capture)
