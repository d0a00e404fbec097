"""Where each course's retrained triage is kept."""

import shutil
from pathlib import Path

_FOLDER = "triage"


def retrained_folder(state_dir: Path, course_id: int | None) -> Path:
    """A word that is always right in one subject may be the usual mistake in another."""
    return state_dir / _FOLDER / str(course_id or "no-course")


def forget_retraining(state_dir: Path) -> None:
    """The retrained triage lists words, so it must not outlive the lectures that had them."""
    shutil.rmtree(state_dir / _FOLDER, ignore_errors=True)
