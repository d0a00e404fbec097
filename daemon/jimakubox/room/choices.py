"""What people have chosen on the pages, which outlasts a restart."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from jimakubox.board.entry import Method
from jimakubox.errors import UserError
from jimakubox.settings import PrompterSettings, revise
from jimakubox.speech import Phrase

# The others name files on the box, which a tablet has no business choosing.
PROMPTER_KEYS = frozenset(
    {"flip_horizontal", "flip_vertical", "rotation", "margin_percent", "columns", "corrections"}
)


class Choices:
    def __init__(self, stored: Mapping[str, Any], from_file: PrompterSettings) -> None:
        self.paused = bool(stored.get("paused", False))
        self.method = Method(stored.get("method", Method.TRIAGE))
        self._from_file = from_file
        # The last pause, in stream time.
        self._pause = range(0)
        # A key that has since been changed in the settings file is the later choice, and wins.
        self.prompter = replace(
            from_file,
            **{
                key: chosen
                for key, (in_file, chosen) in stored.get("prompter", {}).items()
                if getattr(from_file, key) == in_file
            },
        )

    def set_paused(self, paused: bool, now: int) -> None:
        self._pause = range(now, now) if paused else range(self._pause.start, now)
        self.paused = paused

    def spoken_in_pause(self, phrase: Phrase) -> bool:
        # The last words before a pause are still on their way when it begins, and are kept.
        began_in_pause = phrase.start >= self._pause.start
        return began_in_pause and (self.paused or phrase.end <= self._pause.stop)

    def set_up_prompter(self, changes: Mapping[str, object]) -> None:
        prompter, problems = revise(self.prompter, changes)
        if problems or not PROMPTER_KEYS.issuperset(changes):
            raise UserError(
                "The prompter cannot be set so from a page. See the settings file.",
                "その値はこの画面では設定できません。設定ファイルを確かめてください。",
            )
        self.prompter = prompter

    def stored(self) -> dict[str, Any]:
        prompter = {
            key: [getattr(self._from_file, key), getattr(self.prompter, key)]
            for key in PROMPTER_KEYS
        }
        return {"paused": self.paused, "method": self.method, "prompter": prompter}
