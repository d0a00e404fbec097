"""The one snapshot of how things stand, for the pages, the prompter, the OLED and the watchdog."""

from dataclasses import dataclass

from jimakubox.board.entry import Method
from jimakubox.pipeline.hearing import Hearing
from jimakubox.settings import PrompterSettings
from jimakubox.wording import Wording


@dataclass(frozen=True, slots=True)
class Notice:
    """Why a student's screen is not moving, or cannot be trusted."""

    code: str
    text: Wording


@dataclass(frozen=True, slots=True)
class Fault:
    code: str
    problem: Wording
    remedy: Wording
    # What to tell the student, if the fault touches the captions themselves.
    notice: Wording | None = None


@dataclass(frozen=True, slots=True)
class Status:
    lecture_id: int | None
    course_id: int | None
    course_name: str | None
    # How long this lecture's transcript is kept; None for no limit.
    keep_days: int | None
    keeps_sound: bool
    language: str
    method: Method
    paused: bool
    # With no lecture running, whether speech would start one.
    starts_on_speech: bool
    # The name of the editor who has the seat, and of all who are connected.
    seat: str | None
    editors: tuple[str, ...]
    # Counts changes of seat, so that a screen can acknowledge each one.
    handoffs: int
    away: bool
    manual: bool
    backlog: int
    # The listener's latest report, which comes up to ten times a second.
    hearing: Hearing
    # From the end of a phrase as spoken to its reaching the board, over the last few.
    delay_seconds: float | None
    faults: tuple[Fault, ...]
    notice: Notice | None
    prompter: PrompterSettings
    # Such as "http://10.42.0.1:8080".
    address: str
    room_code: str
    # Only for the box's own displays: it must never be sent to a page.
    pairing_code: str | None
    # The sound is the synthetic demo.
    demo: bool
    # The lecture that a restart cut short, while it is set aside.
    interrupted_id: int | None = None

    @property
    def viewer_url(self) -> str:
        return f"{self.address}/#{self.room_code}"
