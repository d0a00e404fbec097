"""Divides words into phrases, giving redundant words phrases of their own."""

from collections.abc import Sequence
from typing import NamedTuple

from jimakubox.language import Language, Role, Shape, Word, shape_of
from jimakubox.phrases import chunker
from jimakubox.triage import redundancy
from jimakubox.triage.redundancy import Fate
from jimakubox_models.trained import Finder

# The CRFs judge a word better for having labelled the ones before it.
_RUN_UP = 3


class Segment(NamedTuple):
    """Words `first` up to `stop`."""

    first: int
    stop: int
    fate: Fate
    # False if the chunker would have joined it to the words before.
    opens: bool
    sentence_chance: float


class Segmenter:
    def __init__(self, language: Language, find: Finder, *, keep_all: bool = False) -> None:
        self._language = language
        self._keep_all = keep_all
        self._chunker = chunker.Chunker(language, find(chunker.file_name(language.code)))
        self._redundancy = redundancy.Redundancy(
            language, find(redundancy.file_name(language.code))
        )

    def segments(self, words: Sequence[Word], span: range) -> list[Segment]:
        """Divides the words of `span`. The others are context."""
        if not span:
            return []
        wider = range(max(0, span.start - _RUN_UP), span.stop)
        chances = self._chunker.chances(words, wider)
        if self._keep_all:
            fates = [Fate.KEEP] * len(wider)
        else:
            # Dropping part of a phrase would make a new word of the rest: 三|時に、いや、|四時に.
            starts = {
                at
                for at in span
                if chances[at - wider.start][0] > 0.5 or words[at].text[0] == self._language.space
            }
            fates = self._redundancy.fates(words, wider, starts)
        segments: list[Segment] = []
        for at in span:
            (phrase, sentence), fate = chances[at - wider.start], fates[at - wider.start]
            opens = phrase > 0.5
            is_mark = words[at].role is Role.PUNCTUATION
            if segments and not opens and (is_mark or fate is segments[-1].fate):
                segments[-1] = segments[-1]._replace(stop=at + 1)
            else:
                fate = Fate.KEEP if is_mark else fate
                segments.append(Segment(at, at + 1, fate, opens, sentence))
        return self._rejoined(words, segments)

    def _rejoined(self, words: Sequence[Word], segments: Sequence[Segment]) -> list[Segment]:
        joined = list(segments[:1])
        for segment in segments[1:]:
            last = joined[-1]
            if last.fate is segment.fate and self.continues(words, segment):
                joined[-1] = last._replace(stop=segment.stop)
            elif last.fate is segment.fate is Fate.KEEP and self._leads(words, last):
                joined[-1] = segment._replace(first=0, opens=True)
            else:
                joined.append(segment)
        return joined

    def _leads(self, words: Sequence[Word], segment: Segment) -> bool:
        """Dependent words that open the text and run straight on join what follows: と|いう."""
        runs_on = bool(words[segment.stop - 1].reading)
        is_dependent = not segment.first and shape_of(words[: segment.stop]) is Shape.DEPENDENT_ONLY
        return is_dependent and runs_on and self.continues(words, segment)

    def was_abandoned(self, words: Sequence[Word], span: range) -> bool:
        """Whether, now that more has been said, these words turn out to have been redundant."""
        fates = self._redundancy.fates(words, span, {span.start})
        return not self._keep_all and all(
            fate is Fate.DROP or not words[at].reading for at, fate in zip(span, fates, strict=True)
        )

    def continues(self, words: Sequence[Word], segment: Segment) -> bool:
        """Whether these words make sense only as the end of the phrase before."""
        own = words[segment.first : segment.stop]
        if segment.fate is Fate.DROP:
            return False
        if not segment.opens:
            return own[0].role not in (Role.INDEPENDENT, Role.PREFIX)
        said = "".join(word.plain for word in own if word.reading)
        return shape_of(own) is Shape.DEPENDENT_ONLY and said not in self._language.connectives
