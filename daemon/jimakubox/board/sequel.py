"""Joining what was said after a restart to the lecture that it interrupted."""

from collections.abc import Sequence
from dataclasses import replace

from jimakubox.board.entry import Entry, Kind, next_id
from jimakubox.speech import GAP_MARK, shifted, to_samples

# The true length of the break may be unknown.
RESTART_GAP = to_samples(2)


def sequel(
    before: Sequence[Entry], since: Sequence[Entry], gap_mark: str
) -> tuple[list[Entry], int]:
    """The entries to add to `before`, and the time in it at which `since` begins."""
    if not before:
        return list(since), 0
    last = before[-1]
    begins = max(entry.end for entry in before) + RESTART_GAP
    first = next_id(last.id)
    gaps = []
    if gap_mark and last.raw.strip() != GAP_MARK:
        gaps.append(Entry(first, gap_mark, gap_mark, last.end, begins, Kind.GAP))
    moved = [
        replace(
            entry,
            id=first + entry.id,
            start=entry.start + begins,
            end=entry.end + begins,
            words=shifted(entry.words, begins),
        )
        for entry in since
    ]
    return gaps + moved, begins
