"""How well the room is doing: its hearing, its delay and its faults. No I/O."""

import statistics
from collections import deque

from jimakubox.board.board import Board
from jimakubox.pipeline.hearing import Hearing
from jimakubox.room.faults import COLLAPSED, STORE_FAULTS, hearing_faults
from jimakubox.room.status import Fault
from jimakubox.speech import to_seconds
from jimakubox.store.store import Trouble


class Gauges:
    def __init__(self) -> None:
        self.hearing = Hearing()
        # What each part last said was wrong with it.
        self.reported: dict[str, tuple[Fault, ...]] = {}
        self._delays: deque[float] = deque(maxlen=9)

    @property
    def delay_seconds(self) -> float | None:
        return round(statistics.median(self._delays), 1) if self._delays else None

    def note_delay(self, samples: int) -> None:
        self._delays.append(max(0.0, to_seconds(samples)))

    def faults(self, board: Board, trouble: Trouble | None) -> tuple[Fault, ...]:
        faults = hearing_faults(self.hearing)
        faults += [fault for others in self.reported.values() for fault in others]
        if board.collapsed and not board.manual:
            faults.append(COLLAPSED)
        if trouble is not None:
            faults.append(STORE_FAULTS[trouble])
        return tuple(faults)
