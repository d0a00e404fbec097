"""From the room's status and the board's view to a scene."""

from jimakubox.board.display import Piece, Style
from jimakubox.board.entry import Method
from jimakubox.board.screen import Correction, Row, View
from jimakubox.box.hotspot import Hotspot
from jimakubox.prompter.scene import Banner, Card, Invitation, Note, Scene
from jimakubox.room.status import Status
from jimakubox.wording import Wording

JOIN_WIFI = Wording("Wi-Fi につなぐ", "Join the Wi-Fi")
PASSWORD = Wording("パスワード {}", "Password {}")
OPEN_CAPTIONS = Wording("字幕を手元で読む", "Read on your device")
ROOM_CODE = Wording("コード {}", "Code {}")
PAIRING = Wording("修正用端末の登録コード {}", "Editor's pairing code {}")
READY = Wording("話し始めると字幕が出ます", "Captions start when somebody speaks")
CORRECTION = Wording("訂正 ", "Correction: ")
REMOVED = Wording("（削除）", "(removed)")
BACKLOG = Wording("確認待ち {}", "{} waiting for the editor")
SOUND_KEPT = Wording("この講義は録音されています", "This lecture is being recorded")
DEMO = Wording("デモ（合成音声）", "Demo: a synthetic voice")
STOPPED = Wording("字幕は停止しています", "Captions have stopped")
# Characters. The end of a draft is the part that has just been said.
LONGEST_DRAFT = 28


def compose(
    status: Status, view: View, draft: str, hotspot: Hotspot | None, *, show_pairing: bool
) -> Scene:
    idle = status.lecture_id is None or not any(row.pieces for row in view.rows)
    banners = [Banner(status.notice.text.of(status.language))] if status.notice else []
    if show_pairing and status.pairing_code:
        banners.append(Banner(PAIRING.of(status.language).format(in_groups(status.pairing_code))))
    upper: Note = None
    if len(banners) == 2:
        upper = banners[1]
    elif view.corrections and not idle:
        upper = _correction(view.corrections[-1], status.language)
    elif draft and status.method is Method.DRAFT:
        upper = _row((draft[-LONGEST_DRAFT:], Style.DRAFT))
    lower = banners[0] if banners else _remarks(status, view, idle)
    return Scene(status.prompter, _card(status, hotspot) if idle else view.rows, (upper, lower))


def compose_stopped(status: Status) -> Scene:
    return Scene(status.prompter, notes=(None, Banner(STOPPED.of(status.language))))


def in_groups(code: str) -> str:
    middle = len(code) // 2
    return f"{code[:middle]} {code[middle:]}"


def _card(status: Status, hotspot: Hotspot | None) -> Card:
    language = status.language
    address = status.address.removeprefix("http://")
    code = ROOM_CODE.of(language).format(in_groups(status.room_code))
    title = OPEN_CAPTIONS.of(language)
    steps = []
    if hotspot and hotspot.serves(status.address):
        wifi = hotspot.name, PASSWORD.of(language).format(hotspot.password)
        steps.append(Invitation(f"1. {JOIN_WIFI.of(language)}", hotspot.qr_text, wifi))
        title = f"2. {title}"
    steps.append(Invitation(title, status.viewer_url, (address, code)))
    # With no editor's page open, this is the only place where staff can read a remedy.
    fault = status.faults[0] if status.faults else None
    small_print = f"{fault.problem.of(language)}: {fault.remedy.of(language)}" if fault else ""
    return Card(tuple(steps), small_print)


def _correction(correction: Correction, language: str) -> Row:
    before = f"{correction.before} → " if correction.before else ""
    return _row(
        (CORRECTION.of(language), Style.CUE),
        (before, Style.DRAFT),
        (correction.after or REMOVED.of(language), Style.CORRECTED),
    )


def _remarks(status: Status, view: View, idle: bool) -> Row | None:
    remarks = [
        wording.of(status.language).format(view.backlog)
        for wording, applies in [
            (SOUND_KEPT, status.keeps_sound),
            (BACKLOG, view.backlog > 0),
            (READY, idle and not view.backlog),
            (DEMO, status.demo),
        ]
        if applies
    ]
    return _row((" / ".join(remarks), Style.DRAFT)) if remarks else None


def _row(*parts: tuple[str, Style]) -> Row:
    return Row(tuple(Piece(0, text, style) for text, style in parts if text))
