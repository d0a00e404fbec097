"""Opening the database. Commands use this directly; the daemon goes through `Store`."""

import json
import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from jimakubox.errors import UserError

FILE_NAME = "jimakubox.sqlite3"
SCHEMA_VERSION = 1
# SQLite's message about a damaged schema quotes the bad bytes, which Python then fails to decode.
DATABASE_ERRORS = (sqlite3.Error, UnicodeDecodeError)


class StoreError(UserError):
    """The database could not do what was asked."""


def failure(error: sqlite3.Error) -> StoreError:
    return StoreError(
        f"The database failed ({error}). Check the disk with `jimakubox doctor`.",
        f"データベースのエラーです（{error}）。jimakubox doctor でディスクを確かめてください。",
    )


def open_database(state_dir: Path) -> sqlite3.Connection:
    """Creates it if need be. Write inside `with db:`, which commits or rolls back."""
    path = state_dir / FILE_NAME
    try:
        state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            # SQLite gives its journal files the same permissions.
            path.touch(mode=0o600)
        return _connect(path)
    except OSError as error:
        raise UserError(
            f"Cannot write to {state_dir} ({error.strerror}). Choose another with --state-dir.",
            f"{state_dir} に書き込めません（{error.strerror}）。ディスクを確かめてください。",
        ) from error
    except DATABASE_ERRORS as error:
        raise UserError(
            f"Cannot open {path} ({error}). Check the disk, or restore a backup.",
            f"{path} を開けません（{error}）。ディスクを確かめるか、復元してください。",
        ) from error


def open_stand_in(state_dir: Path) -> sqlite3.Connection:
    """A database in memory, so that captions can go on when the real one cannot be used.

    It gets whatever courses and pairings can still be read, so that people's codes keep working.
    """
    db = _connect(":memory:")
    path = (state_dir / FILE_NAME).absolute()
    # With no log beside it the file is whole, and can be read without creating anything.
    whole = "" if path.with_name(f"{FILE_NAME}-wal").exists() else "&immutable=1"
    for table in ("courses", "state"):
        with (
            suppress(*DATABASE_ERRORS),
            closing(sqlite3.connect(f"{path.as_uri()}?mode=ro{whole}", uri=True)) as real,
            db,
        ):
            for row in real.execute(f"SELECT * FROM {table}"):
                db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(row))})", row)
    return db


def _connect(path: Path | str) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=2)
    try:
        db.row_factory = sqlite3.Row
        (version,) = db.execute("PRAGMA user_version").fetchone()
        if version > SCHEMA_VERSION:
            raise UserError(
                f"{path} was written by a newer jimakubox. Upgrade this one.",
                f"{path} は新しい版の jimakubox のものです。更新してください。",
            )
        db.executescript(
            # FULL, because pulling the plug is the usual way to stop the box.
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
            "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON;"
            # See `checkpoint_automatically`.
            "PRAGMA wal_autocheckpoint = 0;"
        )
        if version == 0:
            schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
            db.executescript(f"BEGIN; {schema} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;")
    except BaseException:
        db.close()
        raise
    return db


def checkpoint_automatically(db: sqlite3.Connection) -> None:
    """For the daemon's connection alone. The log is also emptied when the last one closes.

    Before SQLite 3.51.3, a checkpoint that begins just after another's can race a write and damage
    the file (the "WAL-reset bug"). `scrub` differs, as it keeps writers out.
    """
    db.execute("PRAGMA wal_autocheckpoint = 1000")


def scrub(db: sqlite3.Connection) -> None:
    """After a deletion, empty the write-ahead log, which still holds the deleted text."""
    db.commit()
    busy, *_ = db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    # A long read elsewhere, such as a backup, prevents it. The next sweep then tries again.
    if busy != get_state(db, "unscrubbed", 0):
        with db:
            set_state(db, "unscrubbed", busy)


def get_state(db: sqlite3.Connection, name: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
    return default if row is None else json.loads(row["value"])


def set_state(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("REPLACE INTO state VALUES (?, ?)", (name, json.dumps(value)))
