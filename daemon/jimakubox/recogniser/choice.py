"""Which engine this box uses: the settings' if they name one, else the one `setup` chose."""

import os
from pathlib import Path

from jimakubox.recogniser.registry import DEFAULT_ENGINE
from jimakubox.settings import Settings
from jimakubox.state_files import read_state, write_state

FILE_NAME = "engines.json"
# More threads than this add almost nothing to models of this size.
MOST_THREADS = 3


def chosen_engine(settings: Settings, state_dir: Path, lang: str) -> tuple[str, int]:
    """The engine's name and its number of threads."""
    auditioned = read_state(state_dir / FILE_NAME).get(lang, DEFAULT_ENGINE)
    return settings.engine or str(auditioned), settings.threads or default_threads()


def record_choice(state_dir: Path, lang: str, engine: str) -> None:
    path = state_dir / FILE_NAME
    write_state(path, read_state(path) | {lang: engine})


def default_threads() -> int:
    """One core is left for capture, the screens and the web."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(MOST_THREADS, (cores or 1) - 1))
