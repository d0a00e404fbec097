"""Synthetic speech for the demo and the benchmarks.

The synthesisers are no dependency of the project. Run the scripts that use this module from an
environment of their own: `pip install pyopenjtalk-plus piper-tts soxr av huggingface-hub`.
"""

from collections.abc import Callable
from pathlib import Path

import av
import numpy as np
import numpy.typing as npt
import soxr

RATE = 16_000
PIPER_VOICE = "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
# Words that Open JTalk's dictionary reads wrongly.
SAID_AS = {"対角": "タイカク", "標準形": "標準ケイ"}

Samples = npt.NDArray[np.float32]
Voice = Callable[[str], Samples]


def japanese_voice(speed: float = 1.0) -> Voice:
    """Open JTalk with the HTS voice "Mei"."""
    import pyopenjtalk

    def speak(text: str) -> Samples:
        for written, said in SAID_AS.items():
            text = text.replace(written, said)
        return _tidy(*pyopenjtalk.tts(text, speed=speed))

    return speak


def english_voice() -> Voice:
    """Piper with the LJ Speech voice."""
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    model, config = (
        hf_hub_download("rhasspy/piper-voices", PIPER_VOICE + e) for e in ("", ".json")
    )
    voice = PiperVoice.load(model, config)

    def speak(text: str) -> Samples:
        chunks = [chunk.audio_float_array for chunk in voice.synthesize(text)]
        return _tidy(np.concatenate(chunks), voice.config.sample_rate)

    return speak


def _tidy(wave: npt.NDArray[np.floating], rate: int) -> Samples:
    """Resample, level, and trim the silence at both ends."""
    samples = soxr.resample(wave.astype(np.float32), rate, RATE)
    samples *= 0.7 / np.abs(samples).max()
    loud = np.flatnonzero(np.abs(samples) > 0.005)
    margin = RATE // 25
    return np.asarray(samples[max(0, loud[0] - margin) : loud[-1] + margin], dtype=np.float32)


def write_opus(path: Path, samples: Samples, bit_rate: int = 32_000) -> None:
    with av.open(str(path), "w", format="ogg") as container:
        stream = container.add_stream("libopus", rate=RATE, layout="mono")
        stream.bit_rate = bit_rate
        frame = av.AudioFrame.from_ndarray(samples[np.newaxis], format="flt", layout="mono")
        frame.sample_rate = RATE
        container.mux([*stream.encode(frame), *stream.encode(None)])
