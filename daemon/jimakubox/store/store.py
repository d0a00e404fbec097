"""The daemon's way to the database: one thread, so that a slow card never delays a caption."""

import asyncio
import contextlib
import logging
import sqlite3
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from jimakubox.errors import UserError
from jimakubox.store.database import (
    checkpoint_automatically,
    failure,
    open_database,
    open_stand_in,
    set_state,
)

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Write = Callable[[sqlite3.Connection], object]


class Trouble(StrEnum):
    FULL = "full"
    UNWRITABLE = "unwritable"
    DAMAGED = "damaged"


class Store:
    """Use as `async with Store(state_dir) as store`."""

    def __init__(self, state_dir: Path) -> None:
        self.state_dir = state_dir
        self.trouble: Trouble | None = None
        self._thread = ThreadPoolExecutor(1, "store")
        self._db: sqlite3.Connection
        # Set once the file is given up on. From then on it is never touched.
        self.abandoned = False
        self._pending: dict[Hashable, Write] = {}
        self._wake = asyncio.Event()
        self._flushing = asyncio.Lock()
        self._writer: asyncio.Task[None]

    async def __aenter__(self) -> Self:
        await self._in_thread(self._open)
        self._writer = asyncio.create_task(self._write_for_ever())
        return self

    async def __aexit__(self, *_: object) -> None:
        async with self._flushing:
            self._writer.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await self._writer
        await self.flush()
        await self._in_thread(self._db.close)
        self._thread.shutdown()

    def write(self, key: Hashable, write: Write) -> None:
        """Write soon, and go on trying while the disk refuses.

        A later write with the same key takes the earlier one's place in the queue, so the queue
        never outgrows what is being stored.
        """
        self._pending[key] = write
        self._wake.set()

    def keep_state(self, name: str, value: object) -> None:
        self.write(name, partial(set_state, name=name, value=value))

    async def flush(self) -> bool:
        """Whether everything written so far is now safe on the disk."""
        async with self._flushing:
            batch, self._pending = self._pending, {}
            # Shielded, since a caller that is cancelled must not take the batch with it.
            committed = self._in_thread(lambda: self._commit(batch)) if batch else None
            if committed is not None:
                committed.add_done_callback(lambda done: self._requeue(batch, done.result()))
                await asyncio.shield(committed)
            return self.trouble is None

    async def call(
        self,
        job: Callable[Concatenate[sqlite3.Connection, Arguments], Result],
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Result:
        """Run `job(db, ...)` as one transaction, after the writes made so far."""

        def transact() -> Result:
            try:
                with self._db:
                    return job(self._db, *args, **kwargs)
            except sqlite3.DatabaseError as error:
                if _trouble_of(error) is Trouble.DAMAGED:
                    self._abandon(Trouble.DAMAGED)
                raise failure(error) from error

        await self.flush()
        return await self._in_thread(transact)

    async def abandon(self) -> None:
        """Stop using a database that cannot be read, lest new lectures overwrite old ones."""
        await self._in_thread(lambda: self._abandon(self.trouble or Trouble.DAMAGED))

    async def _write_for_ever(self) -> None:
        while True:
            await self._wake.wait()
            self._wake.clear()
            if not await self.flush():
                await asyncio.sleep(RETRY_SECONDS)

    def _requeue(self, batch: dict[Hashable, Write], committed: bool) -> None:
        if not committed:
            self._pending = batch | self._pending
            self._wake.set()

    def _in_thread(self, job: Callable[[], Result]) -> asyncio.Future[Result]:
        return asyncio.get_running_loop().run_in_executor(self._thread, job)

    def _open(self) -> None:
        try:
            self._db = open_database(self.state_dir)
            checkpoint_automatically(self._db)
        except UserError as error:
            log.error("%s Captions go on, but nothing is saved.", error)
            self._db = open_stand_in(self.state_dir)
            self.abandoned = True
            damaged = _trouble_of(error.__cause__ or error) is Trouble.DAMAGED
            self.trouble = Trouble.DAMAGED if damaged else Trouble.UNWRITABLE

    def _commit(self, batch: dict[Hashable, Write]) -> bool:
        try:
            with self._db:
                for key, write in batch.items():
                    try:
                        write(self._db)
                    except sqlite3.IntegrityError as error:
                        # Its lecture or course was deleted meanwhile. Trying again cannot help.
                        log.debug("Not storing %s: %s", key, error)
                    except (sqlite3.ProgrammingError, ArithmeticError, TypeError, ValueError):
                        # One value that cannot be stored must not stop all that come after it.
                        log.exception("Cannot store %s", key)
        except sqlite3.DatabaseError as error:
            if self.trouble is None:
                log.error("Cannot save (%s). Captions go on.", error)
            if (trouble := _trouble_of(error)) is Trouble.DAMAGED:
                self._abandon(trouble)
            self.trouble = trouble
            return False
        if not self.abandoned:
            self.trouble = None
        return True

    def _abandon(self, trouble: Trouble) -> None:
        """Leave a damaged file as it is, for recovery, and carry on in memory."""
        self._db.close()
        self._db = open_stand_in(self.state_dir)
        self.abandoned, self.trouble = True, trouble


def _trouble_of(error: BaseException) -> Trouble:
    # The low byte of an extended result code is the primary one.
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    if isinstance(error, UnicodeDecodeError) or code in (
        sqlite3.SQLITE_CORRUPT,
        sqlite3.SQLITE_NOTADB,
    ):
        return Trouble.DAMAGED
    return Trouble.FULL if code == sqlite3.SQLITE_FULL else Trouble.UNWRITABLE
