"""Cuts and labels a line of text whole, changing none of its characters."""

from jimakubox.language import Language
from jimakubox.phrases.cutter import Cut
from jimakubox.phrases.segmenter import Segmenter
from jimakubox.speech import Label
from jimakubox.triage import errors
from jimakubox.triage.errors import NO_ENGINE, ErrorModel, Examiner
from jimakubox.triage.redundancy import Fate
from jimakubox.triage.scorer import Scorer
from jimakubox.triage.sorter import by_rule, has_words
from jimakubox_models import trained

# The model learned from a recogniser's text. Typed text is wrong far less often, and uses rare
# words far more, so it takes much more to doubt it.
_RISK_TO_CHECK = 0.9
# Finding a phrase's other spellings is half of the work, and common phrases come again.
_PHRASES_REMEMBERED = 8192


class LineCutter:
    """Without `judge`, nothing is checked for wrong words."""

    def __init__(self, language: Language, *, judge: bool = True) -> None:
        self._language = language
        self._segmenter = Segmenter(language, trained.find)
        self._examiner = Examiner(language, by_rank=False, remembered=_PHRASES_REMEMBERED)
        name = errors.file_name(language.code, NO_ENGINE)
        self._scorer = Scorer(trained.find(name)) if judge else None

    def phrases(self, line: str) -> list[tuple[str, Label]]:
        model = self._scorer and ErrorModel(self._scorer)
        phrases = []
        for cut in self._cuts(line):
            label = by_rule(cut)
            if model and has_words(cut):
                risk = model.risk(self._examiner.examine(cut).evidence)
                label = label or (Label.CHECK if risk > _RISK_TO_CHECK else None)
            phrases.append((cut.text, label or Label.VALID))
        return phrases

    def _cuts(self, line: str) -> list[Cut]:
        words = self._language.words(line)
        cuts: list[Cut] = []
        has_shown = False
        for segment in self._segmenter.segments(words, range(len(words))):
            own = tuple(words[segment.first : segment.stop])
            continues = self._segmenter.continues(words, segment)
            cuts.append(
                Cut(
                    text=line[own[0].start : own[-1].end],
                    start=0,
                    end=0,
                    words=own,
                    continues=continues and has_shown,
                    is_stray=continues and not has_shown,
                    fate=segment.fate,
                    word_before=words[segment.first - 1] if segment.first else None,
                    word_after=words[segment.stop] if segment.stop < len(words) else None,
                )
            )
            has_shown = has_shown or segment.fate is not Fate.DROP
        return cuts
