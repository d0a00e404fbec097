"""What the listener reports, and what passes between it and its two children."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from jimakubox.recogniser.engine import Engine
from jimakubox.speech import Samples, Update


class MicrophoneState(StrEnum):
    STARTING = "starting"
    OK = "ok"
    NO_DEVICE = "no_device"
    NO_SIGNAL = "no_signal"
    TOO_QUIET = "too_quiet"
    CLIPPING = "clipping"
    # The recording has been played to its end.
    ENDED = "ended"


class RecogniserState(StrEnum):
    STARTING = "starting"
    OK = "ok"
    RESTARTING = "restarting"
    # It cannot start, or keeps dying. The listener goes on trying.
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Hearing:
    """How listening is going. The stream clock runs on through pauses and faults.

    Two reports are equal if only their meters differ, as those never rest.
    """

    now: int = field(default=0, compare=False)
    # How far the recogniser has got.
    heard: int = field(default=0, compare=False)
    # For a meter: 0 at -60 dBFS or less, 1 at full scale.
    level: float = field(default=0.0, compare=False)
    microphone: MicrophoneState = MicrophoneState.STARTING
    # The device's name, or why there is none.
    microphone_detail: str = ""
    recogniser: RecogniserState = RecogniserState.STARTING
    # When it has failed: the cause and the remedy.
    recogniser_detail: str = ""
    # The share of the time that the recogniser is busy.
    load: float = field(default=0.0, compare=False)
    # It is running, but so slowly that the screens must say why they are not moving.
    behind: bool = False
    paused: bool = False
    # The recording has ended, and all of it has been given out.
    finished: bool = False
    # Expected terms that this engine cannot favour.
    unfavoured: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Microphone:
    # Part of the device's name; empty for any.
    name: str = ""


@dataclass(frozen=True, slots=True)
class Recording:
    """A file, played at real speed."""

    path: Path
    start: int = 0


Source = Microphone | Recording


@dataclass(frozen=True, slots=True)
class Opened:
    name: str


@dataclass(frozen=True, slots=True)
class Absent:
    reason: str


@dataclass(frozen=True, slots=True)
class Sound:
    samples: Samples
    # `time.monotonic()` at the first sample, which all processes share.
    began: float
    # The largest sample on any channel, before mixing hides it.
    peak: float
    after_loss: bool = False


@dataclass(frozen=True, slots=True)
class Ended:
    pass


@dataclass(frozen=True, slots=True)
class EngineChoice:
    name: str
    lang: str
    threads: int
    open: Callable[[str, str, int], Engine]


@dataclass(frozen=True, slots=True)
class Request:
    samples: Samples
    flush: bool = False
    terms: tuple[str, ...] | None = None
    # How many children in a row have been lost before getting this far.
    failures: int = 0


@dataclass(frozen=True, slots=True)
class Reply:
    updates: tuple[Update, ...] = ()
    load: float = 0.0
    unfavoured: tuple[str, ...] | None = None
