"""After a lecture: index it, and retrain the triage on what the editors did."""

import asyncio
import logging
import sqlite3
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from jimakubox.archive.index import refresh_index
from jimakubox.archive.opening import opened
from jimakubox.board.entry import Entry, Kind
from jimakubox.children.job import in_child
from jimakubox.course.retrained import forget_retraining, retrained_folder
from jimakubox.errors import UserError
from jimakubox.room.room import Room
from jimakubox.speech import Phrase
from jimakubox.store.lectures import load_entries

log = logging.getLogger(__name__)

REVIEW_SECONDS = 1800
LECTURES_LEARNED_FROM = 10


async def review_lectures(room: Room) -> None:
    due, deleted = asyncio.Event(), asyncio.Event()
    taught: set[int | None] = set()
    room.lectern.ended.connect(lambda lecture: taught.add(lecture.course_id))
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
                courses = frozenset(taught)
                taught.clear()
                for line in await in_child(
                    REVIEW_SECONDS, review, room.store.state_dir, room.engine, courses
                ):
                    log.info("%s", line)
                room.retrained.emit(None)
        except UserError as error:
            log.warning("The last lecture was not reviewed. %s", error)


def review(state_dir: Path, engine: str, courses: Collection[int | None] = ()) -> list[str]:
    """Retrains for these courses, and for any whose retraining was forgotten. A line on each."""
    from jimakubox.training.adapt import FEWEST_EXAMPLES, adapt

    lines = []
    with opened(state_dir) as db:
        refresh_index(db)
        taught = db.execute(
            "SELECT DISTINCT course_id, coalesce(name, 'No course'), lectures.language"
            " FROM lectures LEFT JOIN courses ON courses.id = course_id"
        ).fetchall()
        due = [
            r for r in taught if r[0] in courses or not retrained_folder(state_dir, r[0]).exists()
        ]
        for course_id, name, lang in due:
            if lectures := _edited_lectures(db, course_id, lang):
                folder = retrained_folder(state_dir, course_id)
                report = adapt(lang, engine, lectures, folder)
                folder.mkdir(parents=True, exist_ok=True)
                outcome = (
                    f"too few to retrain on; it takes {FEWEST_EXAMPLES}"
                    if report.examples < FEWEST_EXAMPLES
                    else f"log loss {report.loss_before:.3f} before and {report.loss_after:.3f} "
                    f"after retraining, which was {'kept' if report.kept else 'thrown away'}"
                )
                lines.append(f"{name}, {lang}: {report.examples} edited phrases, {outcome}.")
    return lines


def _edited_lectures(
    db: sqlite3.Connection, course_id: int | None, lang: str
) -> list[list[tuple[Phrase, str | None]]]:
    latest = db.execute(
        "SELECT id FROM lectures WHERE course_id IS ? AND language = ? AND ended"
        " AND EXISTS (SELECT 1 FROM entries WHERE lecture_id = lectures.id AND checked)"
        " ORDER BY id DESC LIMIT ?",
        (course_id, lang, LECTURES_LEARNED_FROM),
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
