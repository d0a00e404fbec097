"""An engine's updates in, triaged phrases out. No I/O once the models are open."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from jimakubox.language import Language
from jimakubox.phrases.cutter import Cut, Cutter, Respell
from jimakubox.phrases.segmenter import Segmenter
from jimakubox.speech import GAP_MARK, Label, Phrase, Update
from jimakubox.triage.redundancy import Fate
from jimakubox_models import trained

DEFAULT_CHECK_SHARE = 0.3


class Captioner:
    def __init__(
        self,
        language: Language,
        engine_name: str,
        *,
        check_share: float = DEFAULT_CHECK_SHARE,
        models: Path | None = None,
        keep_all: bool = False,
        revise: Callable[[Phrase], Phrase] = lambda phrase: phrase,
        respell: Respell = lambda pending, draft: pending,
    ) -> None:
        find = partial(trained.find, first=models)
        self.revise = revise
        self.respell = respell
        self.check_share = check_share
        self.collapsed = False
        self._space = language.space
        self._cutter = Cutter(language, Segmenter(language, find, keep_all=keep_all))

    @property
    def draft(self) -> str:
        return self._cutter.draft

    def set_backlog(self, waiting: int) -> None:
        self._waiting = waiting

    def take(self, update: Update) -> list[Phrase]:
        phrases = [self._label(cut) for cut in self._cutter.take(update, self.respell)]
        if update.gap:
            phrases.append(Phrase(self._space + GAP_MARK, Label.CHECK, *update.gap, risk=1.0))
        return phrases

    def flush(self) -> list[Phrase]:
        return [self._label(cut) for cut in self._cutter.flush()]

    def _label(self, cut: Cut) -> Phrase:
        risk = 1 - min((word.confidence for word in cut.heard), default=1)
        label = (
            Label.INVALID if cut.fate is Fate.DROP else Label.CHECK if risk > 0.5 else Label.VALID
        )
        return self.revise(
            Phrase(cut.text, label, cut.start, cut.end, risk, cut.continues, (), cut.heard)
        )
