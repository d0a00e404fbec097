"""The database, for a command that has no reason to make one."""

import sqlite3
from contextlib import AbstractContextManager
from pathlib import Path

from jimakubox.archive.opening import opened
from jimakubox.errors import UserError
from jimakubox.store.database import FILE_NAME


def stored(state_dir: Path) -> AbstractContextManager[sqlite3.Connection]:
    """A mistyped folder must not pass for an empty box, which could then be backed up."""
    try:
        (state_dir / FILE_NAME).stat()
    except OSError as error:
        raise UserError(
            f"No course or lecture can be read in {state_dir} ({error.strerror}). "
            "Check --state-dir."
        ) from error
    return opened(state_dir)
