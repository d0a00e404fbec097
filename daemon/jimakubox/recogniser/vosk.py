"""Vosk: the official small model of each language, or `vosk:FOLDER`."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from jimakubox.errors import UserError
from jimakubox.language import get_language
from jimakubox.recogniser.agreeing import AgreeingReader
from jimakubox.recogniser.engine import Engine
from jimakubox.recogniser.streaming import StreamingEngine
from jimakubox.recogniser.track import Track
from jimakubox.speech import SAMPLE_RATE, Heard, to_samples
from jimakubox_models.published import install_published, model_folder

# Partial words with confidence come from the finished part of the lattice, which by default
# trails by up to 60 frames of 30 ms. The library has no setter, so these join the model's options.
PROMPT_LATTICE = "\n--determinize-max-delay=10\n--determinize-min-chunk-size=5\n"
# A recogniser's graph cache only grows, so a fresh one takes over at a cut after this much sound.
RECOGNISER_LIFE = to_samples(120)
ERRORS_ONLY = -2


def prepare(name: str, lang: str, source: Path | None = None) -> None:
    install_published(name, lang, source)


def open_engine(name: str, lang: str, threads: int) -> Engine:
    """Kaldi decodes on one thread. The voice detector ends utterances, sooner than Kaldi would."""
    model = load_model(model_folder(name, lang))
    return StreamingEngine(AgreeingReader(VoskDecoder(model, get_language(lang).space)))


def load_model(folder: Path) -> Any:
    import vosk

    vosk.SetLogLevel(ERRORS_ONLY)
    with TemporaryDirectory() as scratch:
        # A view of the folder with options of our own, since the folder may be read-only.
        view = Path(scratch)
        (view / "conf").mkdir()
        for path in [*folder.iterdir(), *folder.glob("conf/*")]:
            if path.name not in ("conf", "model.conf"):
                (view / path.relative_to(folder)).symlink_to(path.absolute())
        options = (folder / "conf/model.conf").read_bytes()
        (view / "conf/model.conf").write_bytes(options + PROMPT_LATTICE.encode())
        try:
            return vosk.Model(model_path=scratch)
        # The library raises nothing more particular.
        except Exception as error:
            raise UserError(
                f"The Vosk model in {folder} is damaged. Delete it and run `jimakubox setup`."
            ) from error


class VoskDecoder:
    """Streams: each reading decodes only the sound that is new."""

    def __init__(self, model: Any, space: str) -> None:
        self._model, self._space = model, space
        self._recogniser: Any = None
        # The recogniser's clock counts all that it has been fed.
        self._fed = 0
        self._fed_to = 0
        # Where the utterance in hand began.
        self._opened_at: int | None = None

    def expect(self, terms: Sequence[str]) -> list[str]:
        # A grammar would replace the language model, and turn other speech into these terms.
        return list(terms)

    def decode(self, track: Track, start: int, end: int, *, final: bool) -> list[Heard]:
        if self._opened_at is not None and self._opened_at < start:
            # The window has moved past the start of an utterance that would not end.
            self._recogniser.FinalResult()
            self._opened_at, self._fed_to = None, start
        if self._opened_at is None:
            self._opened_at = self._fed_to = max(start, self._fed_to)
            if self._recogniser is None or self._fed > RECOGNISER_LIFE:
                self._renew()
        sound = track.samples(self._fed_to, end)
        # Its own endpoints are passed over: the last of its rules cuts in the middle of a word.
        self._recogniser.AcceptWaveform((np.clip(sound, -1, 1) * 32767).astype("<i2").tobytes())
        self._fed, self._fed_to = self._fed + len(sound), end
        self._opened_at = None if final else self._opened_at
        result = self._recogniser.FinalResult() if final else self._recogniser.PartialResult()
        words = words_of(json.loads(result), end - self._fed, self._space)
        if words and not final:
            # The lattice stops short of the sound, perhaps in this word, so it is still open.
            words[-1] = replace(words[-1], end=end)
        return words

    def _renew(self) -> None:
        import vosk

        self._recogniser, self._fed = vosk.KaldiRecognizer(self._model, SAMPLE_RATE), 0
        self._recogniser.SetWords(True)
        self._recogniser.SetPartialWords(True)


def words_of(result: dict[str, Any], origin: int, space: str) -> list[Heard]:
    """A word with no confidence, or with a score that is no probability, is taken as doubtful."""
    return [
        Heard(
            space + word["word"],
            origin + to_samples(word["start"]),
            origin + to_samples(word["end"]),
            min(1.0, confidence) if 0 <= (confidence := word.get("conf", 0.0)) < 1.001 else 0.0,
        )
        for word in result.get("result") or result.get("partial_result") or []
        # [unk], <unk> and noise tags are not words; a run of them becomes a gap.
        if word["word"][:1] not in "[<"
    ]
