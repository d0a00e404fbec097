"""After a lecture: index it, and retrain the triage on what the editors did."""

import asyncio
import logging
import shutil
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path

from jimakubox.archive.index import refresh_index
from jimakubox.archive.opening import opened
from jimakubox.board.entry import Entry, Kind
from jimakubox.course.child import in_child
from jimakubox.errors import UserError
from jimakubox.language import LANGUAGES
from jimakubox.room.room import Room
from jimakubox.speech import Phrase
from jimakubox.store.lectures import load_entries

log = logging.getLogger(__name__)

REVIEW_SECONDS = 1800
LECTURES_LEARNED_FROM = 10


async def review_lectures(room: Room) -> None:
    due, deleted = asyncio.Event(), asyncio.Event()
    room.lectern.ended.connect(lambda _: due.set())
    room.deleted.connect(lambda _: deleted.set())
    room.deleted.connect(lambda _: due.set())
    while True:
        await due.wait()
        due.clear()
        if deleted.is_set():
            deleted.clear()
            forget_retraining(room.store.state_dir)
        try:
            if await room.store.flush():
                for line in await in_child(
                    REVIEW_SECONDS, review, room.store.state_dir, room.engine
                ):
                    log.info("%s", line)
                room.retrained.emit(None)
        except UserError as error:
            log.warning("The last lecture was not reviewed. %s", error)


def forget_retraining(state_dir: Path) -> None:
    """The retrained triage lists words, so it must not outlive the lectures that had them."""
    shutil.rmtree(state_dir / "triage", ignore_errors=True)


def review(state_dir: Path, engine: str) -> list[str]:
    """Returns a line on each language that had an edited lecture."""
    from jimakubox.training.adapt import FEWEST_EXAMPLES, adapt

    lines = []
    with opened(state_dir) as db:
        refresh_index(db)
        for lang in LANGUAGES:
            if lectures := _edited_lectures(db, lang):
                report = adapt(lang, engine, lectures, state_dir / "triage")
                outcome = (
                    f"too few to retrain on; it takes {FEWEST_EXAMPLES}"
                    if report.examples < FEWEST_EXAMPLES
                    else f"log loss {report.loss_before:.3f} before and {report.loss_after:.3f} "
                    f"after retraining, which was {'kept' if report.kept else 'thrown away'}"
                )
                lines.append(f"Triage, {lang}: {report.examples} edited phrases, {outcome}.")
    return lines


def _edited_lectures(db: sqlite3.Connection, lang: str) -> list[list[tuple[Phrase, str | None]]]:
    latest = db.execute(
        "SELECT id FROM lectures WHERE language = ? AND ended"
        " AND EXISTS (SELECT 1 FROM entries WHERE lecture_id = lectures.id AND checked)"
        " ORDER BY id DESC LIMIT ?",
        (lang, LECTURES_LEARNED_FROM),
    ).fetchall()
    return [list(_outcomes(load_entries(db, row["id"], words=True))) for row in reversed(latest)]


def _outcomes(entries: Sequence[Entry]) -> Iterator[tuple[Phrase, str | None]]:
    """Each phrase as it reached the board, and what the editor made of it, if they looked."""
    final = ""
    for e in entries:
        # The phrases that one edit took in are all judged against its text.
        final = final if e.absorbed else "" if e.dropped else e.text
        if e.kind is Kind.SPEECH:
            phrase = Phrase(e.raw, e.label, e.start, e.end, e.risk, e.continues, (), e.words)
            yield phrase, final if e.checked else None
