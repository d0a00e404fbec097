"""Where downloaded and converted models live."""

import os
from pathlib import Path

import platformdirs


def models_dir() -> Path:
    return Path(os.environ.get("JIMAKUBOX_MODELS") or platformdirs.user_cache_path("jimakubox"))
