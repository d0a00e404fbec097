"""The small trained files that ship, and where to find the ones that a user has trained."""

import os
from pathlib import Path

import platformdirs

SHIPPED = Path(__file__).parent


def own_folder() -> Path:
    """Where `jimakubox train` writes unless told otherwise."""
    chosen = os.environ.get("JIMAKUBOX_TRAINED")
    return Path(chosen) if chosen else platformdirs.user_data_path("jimakubox") / "trained"


def find(name: str) -> Path:
    """The user's own file of this name if there is one, else the path of the shipped one."""
    own = own_folder() / name
    return own if own.is_file() else SHIPPED / name
