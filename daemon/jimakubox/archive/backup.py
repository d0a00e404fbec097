"""The whole box in one zip file: the database, the settings and the retrained triage."""

import os
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from jimakubox import settings
from jimakubox.course.retrained import retrained_folder
from jimakubox.errors import UserError
from jimakubox.state_files import sync
from jimakubox.store.database import DATABASE_ERRORS, FILE_NAME, SCHEMA_VERSION, open_database

# A backup that has been checked and unpacked, and has only to be moved into place.
_READY = ".restore"
_SCRATCH = ".scratch-"
_MOST_FILES = 1000
_SPARE_BYTES = 100_000_000


def write_backup(state_dir: Path, out: BinaryIO) -> None:
    """Safe while the box is running."""
    if not (state_dir / FILE_NAME).exists():
        raise UserError(
            f"{state_dir} holds nothing to back up. Check --state-dir.",
            "バックアップするデータがありません。",
        )
    with _disk("back up"), scratch_folder(state_dir) as scratch:
        with closing(open_database(state_dir)) as db:
            db.execute("VACUUM INTO ?", (str(scratch / FILE_NAME),))
        files = {path.relative_to(state_dir).as_posix(): path for path in _other_files(state_dir)}
        files[FILE_NAME] = scratch / FILE_NAME
        if (chosen := settings.settings_path(state_dir)).exists():
            files[settings.FILE_NAME] = chosen
        with zipfile.ZipFile(
            out, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            for name, path in sorted(files.items()):
                archive.write(path, name)


def save_backup(state_dir: Path, path: Path) -> None:
    """The file appears whole or not at all, and only its owner can read it."""
    with _disk(f"write {path}"):
        descriptor, name = tempfile.mkstemp(prefix=_SCRATCH, dir=path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                write_backup(state_dir, file)
                file.flush()
                os.fsync(descriptor)
            Path(name).replace(path)
            sync(path.parent)
        finally:
            Path(name).unlink(missing_ok=True)


def stage_restore(backup: Path, state_dir: Path) -> None:
    """Check and unpack a backup. Nothing in use changes until `finish_restore`."""
    with _disk(f"restore {backup.name}"), scratch_folder(state_dir) as scratch:
        unpacked = scratch / "unpacked"
        try:
            with zipfile.ZipFile(backup) as archive:
                _check_members(backup.name, archive.infolist(), state_dir)
                archive.extractall(unpacked)
        except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise _not_a_backup(backup.name) from error
        _check_database(backup.name, unpacked / FILE_NAME)
        # Even if empty, to displace the present one, which lists words of the replaced lectures.
        retrained_folder(unpacked, None).parent.mkdir(exist_ok=True)
        for path in [*unpacked.rglob("*"), unpacked]:
            path.chmod(0o700 if path.is_dir() else 0o600)
            sync(path)
        shutil.rmtree(state_dir / _READY, ignore_errors=True)
        unpacked.rename(state_dir / _READY)
        sync(state_dir)


def finish_restore(state_dir: Path) -> None:
    """Only while no daemon has the database open. Power lost midway leaves it to be done again."""
    for left_over in state_dir.glob(f"{_SCRATCH}*/"):
        shutil.rmtree(left_over, ignore_errors=True)
    ready = state_dir / _READY
    if not ready.is_dir():
        return
    with _disk("finish restoring"):
        if (ready / FILE_NAME).exists():
            # A log left by the old database would be replayed into the new one.
            for log in ("-wal", "-shm"):
                (state_dir / f"{FILE_NAME}{log}").unlink(missing_ok=True)
            sync(state_dir)
        for path in list(ready.iterdir()):
            if path.is_dir():
                shutil.rmtree(state_dir / path.name, ignore_errors=True)
            path.replace(state_dir / path.name)
        ready.rmdir()
        sync(state_dir)


def holds_anything(state_dir: Path) -> bool:
    if not (state_dir / FILE_NAME).exists():
        return False
    try:
        with closing(open_database(state_dir)) as db:
            query = "SELECT 1 FROM courses UNION ALL SELECT 1 FROM lectures"
            return db.execute(query).fetchone() is not None
    except (UserError, sqlite3.Error):
        # Damaged, but someone may yet get something out of it.
        return True


@contextmanager
def scratch_folder(state_dir: Path) -> Iterator[Path]:
    """On the card, since a Pi's /tmp may be in memory."""
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=state_dir) as name:
        yield Path(name)


def _other_files(state_dir: Path) -> Iterator[Path]:
    for path in state_dir.rglob("*"):
        top = path.relative_to(state_dir).parts[0]
        if path.is_file() and not top.startswith((".", FILE_NAME)) and path.suffix != ".zip":
            yield path


def _check_members(name: str, members: list[zipfile.ZipInfo], state_dir: Path) -> None:
    paths = [PurePosixPath(member.filename) for member in members]
    astray = any(path.is_absolute() or ".." in path.parts for path in paths)
    if astray or len(paths) > _MOST_FILES or PurePosixPath(FILE_NAME) not in paths:
        raise _not_a_backup(name)
    needed = sum(member.file_size for member in members) + _SPARE_BYTES
    if needed > shutil.disk_usage(state_dir).free:
        megabytes = needed // 1_000_000
        raise UserError(
            f"{name} needs {megabytes} MB of free disk. Make room for it.",
            f"復元には {megabytes} MB の空きが必要です。空きを作ってください。",
        )


def _check_database(name: str, path: Path) -> None:
    try:
        with closing(sqlite3.connect(path)) as db:
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if version > SCHEMA_VERSION:
                raise UserError(
                    f"{name} was made by a newer jimakubox. Upgrade this one.",
                    "新しい版の jimakubox のバックアップです。先に更新してください。",
                )
            db.execute("SELECT 1 FROM courses, lectures, entries, state LIMIT 1")
            if version < 1 or db.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise _not_a_backup(name)
    except DATABASE_ERRORS as error:
        raise _not_a_backup(name) from error


def _not_a_backup(name: str) -> UserError:
    return UserError(
        f"{name} is damaged or is no jimakubox backup. Nothing was changed. Try another.",
        "壊れているか、jimakubox のバックアップではありません。何も変更していません。",
    )


@contextmanager
def _disk(doing: str) -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        cause = getattr(error, "strerror", None) or error
        raise UserError(
            f"Cannot {doing}: {cause}. Check the path and the disk.",
            f"ディスクを読み書きできません（{cause}）。空き容量を確かめてください。",
        ) from error
