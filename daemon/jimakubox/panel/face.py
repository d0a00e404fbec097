"""What the OLED says, and when it rests."""

from dataclasses import dataclass

from jimakubox.prompter.composing import in_groups
from jimakubox.room.status import Status
from jimakubox.wording import Wording

METER_STEPS = 14
FAULT_TURN_S = 4.0
# Against burn-in: the picture wanders, dims when nothing happens, and goes out in an empty room.
SHIFT_EVERY_S = 60.0
SHIFTS = ((0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1))
DIM_AFTER_S = 60.0
OFF_AFTER_S = 600.0
BRIGHT, DIM, OFF = 200, 20, 0
ACKNOWLEDGED_S = 2.0

SEAT = Wording("担当 {}", "Seat: {}")
NO_SEAT = Wording("担当なし", "No editor")
PAUSED = Wording("一時停止中", "Paused")
RESUMED = Wording("再開しました", "Resumed")
HOLD_TO_RESUME = Wording("長押しで再開", "Hold to resume")
CAPTIONING = Wording("字幕を表示中", "Captioning")
WAITING = Wording("発話を待っています", "Waiting for speech")
HANDOFF = Wording("交代", "Handoff")
PAIRING = Wording("登録コード", "Pairing code")
DELAY = Wording("{:.1f}秒", "{:.1f} s")


@dataclass(frozen=True, slots=True)
class Overview:
    address: str
    seat: str
    # A fault's text is drawn dark on light, and may take the seat's row too.
    message: str
    is_fault: bool
    meter: int = 0
    delay: str = ""


@dataclass(frozen=True, slots=True)
class Headline:
    above: str
    large: str
    below: str = ""


Face = Overview | Headline


def face_of(status: Status, now_s: float) -> Face:
    language = status.language
    address = status.address.removeprefix("http://")
    if status.pairing_code:
        return Headline(PAIRING.of(language), in_groups(status.pairing_code), address)
    if status.paused:
        return Headline("", PAUSED.of(language), HOLD_TO_RESUME.of(language))
    message = WAITING if status.lecture_id is None else CAPTIONING
    if faults := status.faults:
        message = faults[int(now_s / FAULT_TURN_S) % len(faults)].problem
    delay = status.delay_seconds
    return Overview(
        address,
        seat_of(status),
        message.of(language),
        is_fault=bool(faults),
        meter=round(status.hearing.level * METER_STEPS),
        delay="" if delay is None else DELAY.of(language).format(delay),
    )


def seat_of(status: Status) -> str:
    return (SEAT if status.seat else NO_SEAT).of(status.language).format(status.seat)


@dataclass(frozen=True, slots=True)
class Frame:
    face: Face
    shift: tuple[int, int]
    brightness: int


class Director:
    """Decides each frame from the status, the presses and the time."""

    def __init__(self) -> None:
        self._news: object = None
        self._news_at_s = self._used_at_s = 0.0
        self._acknowledgement: Headline | None = None
        self._acknowledged_at_s = 0.0

    def acknowledge(self, headline: Headline | None, now_s: float) -> None:
        self._acknowledgement = headline
        self._acknowledged_at_s = self._news_at_s = self._used_at_s = now_s

    def frame(self, status: Status, now_s: float) -> Frame:
        codes = [fault.code for fault in status.faults]
        news = status.lecture_id, status.seat, status.paused, status.pairing_code, codes
        if news != self._news:
            self._news, self._news_at_s = news, now_s
        if status.lecture_id is not None and not status.paused:
            self._used_at_s = now_s
        face = face_of(status, now_s)
        if self._acknowledgement and now_s - self._acknowledged_at_s < ACKNOWLEDGED_S:
            face = self._acknowledgement
        if now_s - max(self._news_at_s, self._used_at_s) > OFF_AFTER_S:
            return Frame(Headline("", ""), SHIFTS[0], OFF)
        shift = SHIFTS[int(now_s / SHIFT_EVERY_S) % len(SHIFTS)]
        return Frame(face, shift, BRIGHT if now_s - self._news_at_s <= DIM_AFTER_S else DIM)
