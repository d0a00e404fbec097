"""Noticing damage to a model's files. Damaged weights often still load, and then mishear."""

import hashlib
import os
from pathlib import Path

from jimakubox_models.errors import ModelError

# In the format of sha256sum(1).
LIST = "SHA256SUMS"


def seal(folder: Path) -> None:
    """List the files' sums, and put everything on the disk, since the box is often unplugged."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    lines = (f"{_checksum(path)}  {path.relative_to(folder)}\n" for path in paths)
    (folder / LIST).write_text("".join(lines), "utf-8")
    for path in [*paths, folder / LIST]:
        with path.open("rb") as file:
            os.fsync(file.fileno())


def verify(folder: Path) -> None:
    """A folder that was never sealed, such as the owner's own model, passes."""
    try:
        listed = (folder / LIST).read_text("utf-8") if (folder / LIST).exists() else ""
        sums = (line.split("  ", 1) for line in listed.splitlines())
        if any(_checksum(folder / name) != checksum for checksum, name in sums):
            raise damaged(folder)
    except (OSError, ValueError) as error:
        raise damaged(folder) from error


def damaged(folder: Path) -> ModelError:
    return ModelError(
        f"The model in {folder} is missing or damaged. "
        "Delete that folder and run `jimakubox setup`."
    )


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
