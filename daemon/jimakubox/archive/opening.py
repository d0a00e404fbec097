"""The database, for a command or a worker that runs beside the daemon."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from jimakubox.store.database import failure, open_database


@contextmanager
def opened(state_dir: Path) -> Iterator[sqlite3.Connection]:
    """What is written inside is committed at the end, or not at all."""
    try:
        with closing(open_database(state_dir)) as db, db:
            yield db
    except sqlite3.Error as error:
        raise failure(error) from error
