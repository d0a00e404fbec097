"""The Whisper engines, as the registry wants them."""

from pathlib import Path

from jimakubox.recogniser.engine import Engine
from jimakubox.recogniser.streaming import StreamingEngine
from jimakubox.recogniser.whisper.reader import WhisperReader
from jimakubox.speech import Samples, to_samples
from jimakubox_models.whisper.install import install_whisper, whisper_folder
from jimakubox_models.whisper.model import Whisper
from jimakubox_models.whisper.vocabulary import LANGUAGES

# Where in the demo the converter listens to speech: start and length in seconds.
CALIBRATION_CLIPS = ((0, 2), (8, 4), (20, 6))


def prepare(name: str, lang: str, source: Path | None = None) -> None:
    """Every language is converted at once, since the room may change language offline."""
    install_whisper(name, _calibration_speech, source)


def model_folder(name: str, lang: str) -> Path:
    return whisper_folder(name)


def open_engine(name: str, lang: str, threads: int) -> Engine:
    return StreamingEngine(WhisperReader(Whisper(whisper_folder(name), lang, threads)))


def _calibration_speech() -> dict[str, list[Samples]]:
    from jimakubox.audio.files import load_audio
    from jimakubox.demo import demo_recording

    demos = {lang: load_audio(demo_recording(lang)) for lang in LANGUAGES}
    return {
        lang: [
            demo[to_samples(start) :][: to_samples(length)] for start, length in CALIBRATION_CLIPS
        ]
        for lang, demo in demos.items()
    }
