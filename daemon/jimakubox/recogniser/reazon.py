"""ReazonSpeech k2-v2 on sherpa-onnx, or `reazonspeech:FOLDER` with files of the same names."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from jimakubox.recogniser.agreeing import AgreeingReader
from jimakubox.recogniser.engine import Engine
from jimakubox.recogniser.streaming import StreamingEngine
from jimakubox.recogniser.track import Track
from jimakubox.speech import SAMPLE_RATE, Heard, to_samples
from jimakubox_models.published import REAZON_FILES, install_published, model_folder

# Its makers pad both ends with this much silence.
PAD = to_samples(0.9)
# Real sound before the window, without which the model tends to drop the opening words.
LEAD_IN = to_samples(0.6)
# The encoder's step. Windows start on it, so that each pass sees the same frames as the last.
GRID = to_samples(0.04)
# A token has a time but no length.
LONGEST_TOKEN = to_samples(0.2)
# sherpa-onnx builds its graph of terms again for every pass.
MOST_TERMS = 2000
# In a list of hotwords these separate terms or begin an option.
HOTWORD_SYNTAX = frozenset("/:#@")


def prepare(name: str, lang: str, source: Path | None = None) -> None:
    install_published(name, lang, source)


def open_engine(name: str, lang: str, threads: int) -> Engine:
    return StreamingEngine(AgreeingReader(Transducer(model_folder(name, lang), threads)))


class Transducer:
    def __init__(self, folder: Path, threads: int) -> None:
        import sherpa_onnx

        files = {part: str(folder / name) for part, name in REAZON_FILES.items()}
        # Only the beam search takes hotwords.
        self._recogniser = sherpa_onnx.OfflineRecognizer.from_transducer(
            **files, num_threads=threads, decoding_method="modified_beam_search"
        )
        lines = Path(files["tokens"]).read_text(encoding="utf-8").splitlines()
        self._characters = {line.split()[0] for line in lines if line.strip()} - HOTWORD_SYNTAX
        self._hotwords: str | None = None

    def expect(self, terms: Sequence[str]) -> list[str]:
        spelt = {term: "".join(term.split()) for term in terms}
        known = [term for term, text in spelt.items() if text and self._characters >= set(text)]
        taken = set(known[:MOST_TERMS])
        self._hotwords = "/".join(" ".join(spelt[term]) for term in known[:MOST_TERMS]) or None
        return [term for term in spelt if term not in taken]

    def decode(self, track: Track, start: int, end: int, *, final: bool) -> list[Heard]:
        start = math.ceil(max(track.start, start - LEAD_IN) / GRID) * GRID
        stream = self._recogniser.create_stream(self._hotwords)
        stream.accept_waveform(SAMPLE_RATE, np.pad(track.samples(start, end), PAD))
        self._recogniser.decode_stream(stream)
        result = stream.result
        times = [start - PAD + to_samples(seconds) for seconds in result.timestamps]
        return [
            Heard(token, time, min(following, time + LONGEST_TOKEN), min(1.0, math.exp(log_chance)))
            for token, time, following, log_chance in zip(
                result.tokens, times, [*times[1:], end + PAD], result.ys_log_probs, strict=False
            )
            if token.strip() and not token.startswith("<")
        ]
