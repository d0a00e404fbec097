"""The lock on a state folder, which the daemon holds for as long as it runs."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jimakubox.errors import UserError


@contextmanager
def sole_use(state_dir: Path) -> Iterator[None]:
    """Two daemons on one store would give their lectures the same numbers."""
    try:
        state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder = os.open(state_dir, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise UserError(
            f"Cannot use {state_dir} ({error.strerror}). Choose another with --state-dir."
        ) from error
    try:
        try:
            fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise UserError(
                f"jimakubox is already running on {state_dir}. Stop it, or choose another"
                " --state-dir."
            ) from error
        yield
    finally:
        os.close(folder)
