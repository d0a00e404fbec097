"""The room's own faults and notices. Devices word theirs beside their code."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from jimakubox.pipeline.hearing import Hearing, MicrophoneState, RecogniserState
from jimakubox.room.status import Fault, Notice
from jimakubox.settings import PAGES_CLOSED
from jimakubox.store.store import Trouble
from jimakubox.wording import Wording

PAUSED = Notice("paused", Wording("字幕を一時停止しています", "Captions are paused"))

STARTING = Notice("starting", Wording("準備しています", "Getting ready"))
PLAYED = Notice("played", Wording("録音の再生が終わりました", "The recording has finished"))

_NO_SOUND = Wording("マイクの音が届いていません", "No sound is reaching the captions")

MICROPHONE_FAULTS = {
    MicrophoneState.NO_DEVICE: Fault(
        "microphone-missing",
        Wording("マイクが見つかりません", "No microphone"),
        Wording(
            "受信機を USB に挿し直してください。", "Plug the receiver into a USB socket again."
        ),
        _NO_SOUND,
    ),
    MicrophoneState.NO_SIGNAL: Fault(
        "microphone-silent",
        Wording("マイクが無音です", "No signal"),
        Wording(
            "送信機の電源、ミュート、電池を確かめてください。",
            "Check that the transmitter is on, charged and not muted.",
        ),
        _NO_SOUND,
    ),
    MicrophoneState.TOO_QUIET: Fault(
        "microphone-quiet",
        Wording("音が小さすぎます", "Too quiet"),
        Wording(
            "マイクを口に近づけるか、受信機の音量を上げてください。",
            "Move the microphone nearer the mouth, or turn the receiver up.",
        ),
    ),
    MicrophoneState.CLIPPING: Fault(
        "microphone-clipping",
        Wording("音が割れています", "Too loud"),
        Wording("受信機の音量を下げてください。", "Turn the receiver down."),
    ),
}

RESTARTING = Fault(
    "recogniser-restarting",
    Wording("音声認識を再起動しています", "Recogniser restarting"),
    Wording(
        "数秒お待ちください。その間の音声も字幕になります。",
        "Wait a few seconds. It will catch up.",
    ),
    Wording("字幕が遅れています", "Captions are delayed"),
)

BEHIND = Fault(
    "recogniser-behind",
    Wording("音声認識が追いついていません", "The recogniser cannot keep up"),
    Wording(
        "本体の熱と、ほかのプログラムを確かめてください。続くなら手入力に切り替えてください。",
        "Check the box for heat and for other programs. If it goes on, type by hand.",
    ),
    RESTARTING.notice,
)

COLLAPSED = Fault(
    "collapsed",
    Wording("音声認識の精度が大きく落ちています", "Recognition has become unreliable"),
    Wording(
        "マイクの位置と言語の設定を確かめてください。直らなければ手入力に切り替えてください。",
        "Check where the microphone is worn, and the language. If that fails, type by hand.",
    ),
    Wording("うまく聞き取れていません。誤りが多いかもしれません", "Captions may be badly wrong"),
)

STORE_FAULTS = {
    Trouble.FULL: Fault(
        "disk-full",
        Wording(
            "ディスクが満杯で、字幕を保存できません", "The disk is full: nothing is being saved"
        ),
        Wording(
            "字幕は続きます。電源を切らずに空きを作ると、ここまでの分も保存されます。",
            "Captions go on. Free some space before switching off, and they will be saved.",
        ),
    ),
    Trouble.UNWRITABLE: Fault(
        "disk-unwritable",
        Wording("ディスクに書き込めず、字幕を保存できません", "The disk cannot be written to"),
        Wording(
            "字幕は続きますが保存されません。講義のあとで jimakubox doctor を実行してください。",
            "Captions go on unsaved. After the lecture, run `jimakubox doctor`.",
        ),
    ),
    Trouble.DAMAGED: Fault(
        "database-damaged",
        Wording("データベースが壊れていて、字幕を保存できません", "The database is damaged"),
        Wording(
            "字幕は続きますが保存されません。講義のあとでバックアップから復元してください。",
            "Captions go on unsaved. After the lecture, restore a backup.",
        ),
    ),
}


def settings_fault(mistake: Wording) -> Fault:
    return Fault(
        "settings",
        Wording("設定ファイルに誤りがあります", "The settings file has a mistake"),
        mistake,
    )


def settings_faults(mistakes: Sequence[Wording]) -> tuple[Fault, ...]:
    faults = [settings_fault(mistake) for mistake in mistakes if mistake != PAGES_CLOSED]
    if PAGES_CLOSED in mistakes:
        # Only the prompter can now tell of it, and that has room for one fault.
        closed = Wording(
            "ほかの端末からはページを開けません", "The pages are closed to other devices"
        )
        faults[0] = replace(faults[0], problem=closed)
    return tuple(faults[:5])


def hearing_faults(hearing: Hearing) -> list[Fault]:
    faults = []
    if hearing.microphone in MICROPHONE_FAULTS and not hearing.paused:
        faults.append(MICROPHONE_FAULTS[hearing.microphone])
    if hearing.recogniser is RecogniserState.RESTARTING:
        faults.append(RESTARTING)
    elif hearing.recogniser is RecogniserState.FAILED:
        faults.append(recogniser_fault(hearing.recogniser_detail))
    elif hearing.behind:
        faults.append(BEHIND)
    return faults


def recogniser_fault(detail: str) -> Fault:
    return Fault(
        "recogniser-failed",
        Wording("音声認識が動いていません", "Recogniser stopped"),
        Wording(
            "手入力に切り替えてください。原因は jimakubox doctor で調べられます。",
            f"Type by hand for now. {detail}",
        ),
        Wording("音声認識が止まっています", "Speech recognition has stopped"),
    )


def damaged_model_fault(detail: str) -> Fault:
    return Fault(
        "model-damaged",
        Wording("音声認識のモデルが壊れています", "The model is damaged"),
        Wording(
            "誤りが多ければ手入力に切り替えてください。直し方は jimakubox doctor で調べられます。",
            f"Type by hand if the captions are wrong. {detail}",
        ),
        COLLAPSED.notice,
    )


def notice_for(paused: bool, hearing: Hearing, faults: Iterable[Fault]) -> Notice | None:
    if paused:
        return PAUSED
    for fault in faults:
        if fault.notice is not None:
            return Notice(fault.code, fault.notice)
    if hearing.recogniser is RecogniserState.STARTING:
        return STARTING
    return PLAYED if hearing.finished else None
