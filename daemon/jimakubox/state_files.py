"""Small JSON files of choices made on this box, written so that a pulled plug cannot tear them."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

VERSION = 1


def read_state(path: Path) -> dict[str, Any]:
    """Empty if missing or damaged: every such choice has a default to fall back on."""
    try:
        return dict(json.loads(path.read_bytes())["values"])
    except (OSError, ValueError, LookupError, TypeError):
        return {}


def write_state(path: Path, values: Mapping[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    write_whole(path, json.dumps({"version": VERSION, "values": values}).encode())


def write_whole(path: Path, contents: bytes) -> None:
    """Whoever opens the file, or has it mapped, sees all of the old one or all of the new."""
    unfinished = path.with_suffix(".part")
    unfinished.write_bytes(contents)
    sync(unfinished)
    unfinished.replace(path)
    sync(path.parent)


def sync(path: Path) -> None:
    """A file's contents, or the names in a folder: a rename is not on the disk until this."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
