"""The engines by name. An engine's libraries load only when it is asked for."""

import importlib
from types import ModuleType

from jimakubox.errors import UserError
from jimakubox.recogniser.engine import Engine
from jimakubox_models.errors import ModelError

DEFAULT_ENGINE = "whisper-small"

# Each module has `prepare(name, lang)` and `open_engine(name, lang, threads)`.
ENGINES = {
    "whisper-small": "jimakubox.recogniser.whisper.engine",
    "whisper-base": "jimakubox.recogniser.whisper.engine",
}


def prepare_engine(name: str, lang: str) -> None:
    """Download and convert whatever is missing. Once that is done, the network is not touched."""
    try:
        _module(name).prepare(name, lang)
    except ModelError as error:
        raise UserError(str(error)) from error


def open_engine(name: str, lang: str, threads: int = 1) -> Engine:
    try:
        engine: Engine = _module(name).open_engine(name, lang, threads)
    except ModelError as error:
        raise UserError(str(error)) from error
    return engine


def _module(name: str) -> ModuleType:
    if name not in ENGINES:
        raise UserError(f"There is no engine '{name}'. Choose one of {', '.join(ENGINES)}.")
    return importlib.import_module(ENGINES[name])
