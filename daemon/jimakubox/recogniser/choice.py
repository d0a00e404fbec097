"""Which engine this box uses: the settings' if they name one, else the one `setup` chose."""

import os
from pathlib import Path

from jimakubox.errors import UserError
from jimakubox.recogniser.registry import DEFAULT_ENGINE, TAKE_A_FOLDER
from jimakubox.settings import Settings
from jimakubox.state_files import read_state, write_state
from jimakubox_models.published import CATALOGUE

FILE_NAME = "engines.json"
# More threads than this add almost nothing to models of this size.
MOST_THREADS = 3


def chosen_engine(settings: Settings, state_dir: Path, lang: str) -> tuple[str, int]:
    """The engine's name and its number of threads."""
    named = settings.engine
    # An engine for Japanese alone gives way when an editor switches the room to English.
    if not named or (lang != settings.lang and not speaks(named, lang)):
        named = recorded_choice(state_dir, lang) or DEFAULT_ENGINE
    return named, settings.threads or default_threads()


def speaks(engine: str, lang: str) -> bool:
    """False for an owner's own folder, whose language only its owner knows."""
    return engine.partition(":")[0] not in TAKE_A_FOLDER or (engine, lang) in CATALOGUE


def recorded_choice(state_dir: Path, lang: str) -> str:
    return str(read_state(state_dir / FILE_NAME).get(lang, ""))


def record_choice(state_dir: Path, lang: str, engine: str) -> None:
    path = state_dir / FILE_NAME
    try:
        write_state(path, read_state(path) | {lang: engine})
    except OSError as error:
        raise UserError(f"Cannot write {path} ({error.strerror}). Check the disk.") from error


def default_threads() -> int:
    """One core is left for capture, the screens and the web."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(MOST_THREADS, (cores or 1) - 1))
