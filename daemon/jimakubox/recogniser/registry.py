"""The engines by name. An engine's libraries load only when it is asked for."""

import importlib
from pathlib import Path
from types import ModuleType

from jimakubox.errors import UserError
from jimakubox.recogniser.engine import Engine
from jimakubox_models.checksums import verify
from jimakubox_models.errors import ModelError

DEFAULT_ENGINE = "whisper-small"

# Each module has `prepare(name, lang, source)`, `open_engine(name, lang, threads)` and
# `model_folder(name, lang)`.
ENGINES = {
    "whisper-small": "jimakubox.recogniser.whisper.engine",
    "whisper-base": "jimakubox.recogniser.whisper.engine",
    "vosk": "jimakubox.recogniser.vosk",
    "reazonspeech": "jimakubox.recogniser.reazon",
}
# These also take a model of the owner's own, as "vosk:FOLDER".
TAKE_A_FOLDER = ("vosk", "reazonspeech")


def prepare_engine(name: str, lang: str, source: Path | None = None) -> None:
    """Download and convert whatever is missing. Once that is done, the network is not touched."""
    try:
        _module(name).prepare(name, lang, source)
    except ModelError as error:
        raise UserError(str(error)) from error


def open_engine(name: str, lang: str, threads: int = 1) -> Engine:
    try:
        engine: Engine = _module(name).open_engine(name, lang, threads)
    except ModelError as error:
        raise UserError(str(error)) from error
    return engine


def verify_engine(name: str, lang: str) -> None:
    """Reads all of its files, so it is no part of opening it."""
    try:
        verify(_module(name).model_folder(name, lang))
    except ModelError as error:
        raise UserError(str(error)) from error


def check_name(name: str) -> str:
    """The key in `ENGINES` that a name stands for."""
    if (family := name.partition(":")[0]) in TAKE_A_FOLDER:
        return family
    if name not in ENGINES:
        raise UserError(f"There is no engine '{name}'. Choose one of {', '.join(ENGINES)}.")
    return name


def _module(name: str) -> ModuleType:
    return importlib.import_module(ENGINES[check_name(name)])
