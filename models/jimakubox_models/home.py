"""Where downloaded and converted models live."""

import fcntl
import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from jimakubox_models.errors import ModelError


def models_dir() -> Path:
    return Path(os.environ.get("JIMAKUBOX_MODELS") or platformdirs.user_cache_path("jimakubox"))


def install_once(folder: Path, install: Callable[[int], None]) -> None:
    """Unless `folder` is there. `install` is given the lock that keeps other processes waiting."""
    if folder.is_dir():
        return
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with folder.with_name(f"{folder.name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.is_dir():
                install(lock.fileno())
    except OSError as error:
        raise ModelError(
            f"Cannot set up {folder.name} in {folder.parent}: {error.strerror or error}. "
            "Make room there, or set JIMAKUBOX_MODELS to another folder."
        ) from error
