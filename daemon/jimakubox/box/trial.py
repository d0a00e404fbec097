"""What passes between an audition and its child."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Trial:
    engine: str
    lang: str
    threads: int
    audio: Path


@dataclass(frozen=True, slots=True)
class Take:
    text: str
    # For each word, from its end as the engine timed it to its reaching the board.
    delays_s: tuple[float, ...]
    # The share of the time spent computing.
    load: float
