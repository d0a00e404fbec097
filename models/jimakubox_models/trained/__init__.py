"""The small trained files that ship, and where to find the ones that a user has trained."""

import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

SHIPPED = Path(__file__).parent

Finder = Callable[[str], Path]


def own_folder() -> Path:
    """Where `jimakubox train` writes unless told otherwise."""
    chosen = os.environ.get("JIMAKUBOX_TRAINED")
    return Path(chosen) if chosen else platformdirs.user_data_path("jimakubox") / "trained"


def find(name: str, first: Path | None = None) -> Path:
    """The file of this name in `first`, else the user's own, else the path of the shipped one."""
    folders = filter(None, (first, own_folder()))
    return next((folder / name for folder in folders if (folder / name).is_file()), SHIPPED / name)
