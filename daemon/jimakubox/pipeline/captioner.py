"""An engine's updates in, triaged phrases out. No I/O once the models are open."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from jimakubox.language import Language
from jimakubox.phrases.cutter import Cut, Cutter, Respell
from jimakubox.phrases.segmenter import Segmenter
from jimakubox.speech import GAP_MARK, Label, Phrase, Update
from jimakubox.triage.collapse import CollapseAlarm
from jimakubox.triage.share import DEFAULT_CHECK_SHARE
from jimakubox.triage.sorter import Sorter, has_words
from jimakubox_models import trained


class Captioner:
    """`check_share`, `respell` and `revise` may be changed at any time.

    `check_share` is the most that goes to the editor. `respell` may replace unreleased words,
    given them and the draft; `revise` has the last word on each phrase. Trained files in `models`
    take the place of the usual ones. With `keep_all`, no words are dropped or respelt.
    """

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
        self.check_share = check_share
        self.revise = revise
        self.respell = respell
        find = partial(trained.find, first=models)
        self._space = language.space
        self._cutter = Cutter(language, Segmenter(language, find, keep_all=keep_all))
        self._sorter = Sorter(language, engine_name, find, keep_all=keep_all)
        self._alarm = CollapseAlarm()

    @property
    def draft(self) -> str:
        """What has been heard but not yet released."""
        return self._cutter.draft

    @property
    def collapsed(self) -> bool:
        return self._alarm.raised

    def set_backlog(self, waiting: int) -> None:
        """How many phrases the editor has yet to look at."""
        self._sorter.share.backlog = waiting

    def take(self, update: Update) -> list[Phrase]:
        phrases = self._sorted(self._cutter.take(update, self.respell))
        if update.gap:
            start, end = update.gap
            self._alarm.miss(end - start)
            phrases.append(Phrase(self._space + GAP_MARK, Label.CHECK, start, end, risk=1.0))
        return phrases

    def flush(self) -> list[Phrase]:
        """Releases what is held and ends the sentence. More updates may follow."""
        return self._sorted(self._cutter.flush())

    def _sorted(self, cuts: Iterable[Cut]) -> list[Phrase]:
        self._sorter.share.share = self.check_share
        phrases = []
        for cut in cuts:
            phrases.append(self.revise(self._sorter.sort(cut)))
            if has_words(cut):
                self._alarm.hear(cut.heard, self._sorter.raw_risk)
        return phrases
