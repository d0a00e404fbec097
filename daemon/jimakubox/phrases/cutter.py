"""Releases each phrase as soon as it is stable, and afterwards only ever continues it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from jimakubox.language import Language, Role, Word
from jimakubox.phrases.heard import divide, text_of
from jimakubox.phrases.segmenter import Segment, Segmenter
from jimakubox.phrases.sentences import Sentences
from jimakubox.speech import GAP_MARK, Heard, Update, to_samples
from jimakubox.triage.redundancy import Fate

Respell = Callable[[tuple[Heard, ...], tuple[Heard, ...]], tuple[Heard, ...]]

# A compound that has gone on for this long is released in parts.
LONGEST_HOLD = to_samples(1.2)
_CONTEXT_WORDS = 8
_CONTEXT_CHARACTERS = 100
_DRAFT_CHARACTERS = 40
# Babble can be heard as this, which after the phrase before would read as its negation.
_GRUNT = "ん"
_ALONE = to_samples(2)
_MARKS = "、。？！,.?! "


@dataclass(frozen=True, slots=True)
class Cut:
    """A phrase that has yet to be triaged. A mark that we added has no `heard` and no `words`."""

    text: str
    start: int
    end: int
    heard: tuple[Heard, ...] = ()
    words: tuple[Word, ...] = ()
    continues: bool = False
    # It would continue the phrase before, but there is none.
    is_stray: bool = False
    fate: Fate = Fate.KEEP
    # The neighbours, where they are known. `following` may be only the engine's draft.
    word_before: Word | None = None
    word_after: Word | None = None
    preceding: Heard | None = None
    following: Heard | None = None


class Cutter:
    def __init__(self, language: Language, segmenter: Segmenter) -> None:
        self._language = language
        self._segmenter = segmenter
        self._sentences = Sentences(language)
        # The end of what has been released: as the engine wrote it, and as readers see it.
        self._context = ""
        self._shown = ""
        self._last: Heard | None = None
        self._pending: tuple[Heard, ...] = ()
        self._draft: tuple[Heard, ...] = ()
        self._added_mark = False

    @property
    def draft(self) -> str:
        """What has been heard but not released."""
        return self._language.tidy(text_of(self._pending + self._draft), self._shown)

    def take(self, update: Update, respell: Respell = lambda pending, draft: pending) -> list[Cut]:
        settled = update.pause or update.gap is not None
        self._draft = tuple(word for word in update.draft if word.text)
        self._pending += tuple(word for word in update.words if word.text)
        self._drop_second_mark()
        cuts = []
        if self._pending:
            self._pending = respell(self._pending, self._draft)
            cuts = self._release(settled=settled)
        if settled and self._sentences.plainly_ended:
            self._close_sentence(cuts)
        if update.gap:
            self._context, self._shown = "", GAP_MARK
            self._sentences = Sentences(self._language)
        return cuts

    def flush(self) -> list[Cut]:
        """Nothing more will be said, so the last sentence is over."""
        cuts = self.take(Update(pause=True))
        self._close_sentence(cuts)
        return cuts

    def _drop_second_mark(self) -> None:
        text = text_of(self._pending)
        if self._added_mark and text:
            marks = text[: len(text) - len(text.lstrip(_MARKS))].rstrip()
            self._pending = divide(self._pending, len(marks))[1]
            self._added_mark = not self._pending

    def _release(self, *, settled: bool) -> list[Cut]:
        committed = self._context + text_of(self._pending)
        guess = "" if settled else text_of(self._draft)[:_DRAFT_CHARACTERS]
        words = self._language.words(committed + guess)
        done = len(self._context)
        first = sum(word.end <= done for word in words)
        stop = sum(word.end <= len(committed) for word in words)
        # One word more shows whether the last committed phrase is over.
        segments = self._segmenter.segments(words, range(first, min(stop + 1, len(words))))
        cuts: list[Cut] = []
        for segment in segments:
            ready = segment.stop if settled else self._ready(words, segment, stop)
            if ready <= segment.first:
                break
            self._cut(cuts, words, segment._replace(stop=ready), done)
            done, first = words[ready - 1].end, ready
            if ready < segment.stop:
                break
        if done > len(self._context):
            kept_from = max(words[max(0, first - _CONTEXT_WORDS)].start, done - _CONTEXT_CHARACTERS)
            self._context = committed[kept_from:done]
        return cuts

    def _ready(self, words: Sequence[Word], segment: Segment, committed: int) -> int:
        """How far into this segment it is safe to release. `committed` counts words."""
        stop = min(segment.stop, committed)
        if stop <= segment.first:
            return segment.first
        is_over = segment.stop <= committed and segment.stop < len(words)
        if segment.fate is not Fate.KEEP:
            # A draft can change, so nothing is dropped as repeated until its repeat is committed.
            said = [word for word in words[segment.first : stop] if word.reading]
            needed = sum(not word.hesitates for word in said)
            return stop if is_over and committed - stop >= needed else segment.first
        if is_over or self._is_complete(words, segment.first, stop):
            return stop
        if self._pending[-1].end - self._pending[0].start <= LONGEST_HOLD:
            return segment.first
        # The very last word known may be only the start of one.
        stop = min(stop, len(words) - 1)
        while stop > segment.first and words[stop - 1].role is Role.PREFIX:
            stop -= 1
        return stop

    def _is_complete(self, words: Sequence[Word], first: int, stop: int) -> bool:
        last = words[stop - 1]
        may_be_in_a_number = last.plain in ".," and stop > 1 and words[stop - 2].is_number
        if stop == len(words) and (may_be_in_a_number or (last.is_content and last.text.isascii())):
            return False
        return self._language.is_complete(words[first:stop])

    def _cut(self, cuts: list[Cut], words: Sequence[Word], segment: Segment, done: int) -> None:
        own = tuple(words[segment.first : segment.stop])
        heard, self._pending = divide(self._pending, own[-1].end - done)
        # Later text can show that a word which we released was the start of a longer one.
        is_rest_of_word = own[0].start < done and own[0].text[: done - own[0].start].strip() != ""
        continues = is_rest_of_word or self._segmenter.continues(words, segment)
        fate = Fate.KEEP if is_rest_of_word else segment.fate
        silence = max(0, heard[0].start - self._last.end) if self._last else _ALONE
        if silence >= _ALONE and text_of(heard).strip(_MARKS) == _GRUNT:
            continues, fate = False, Fate.DROP
        elif not continues and self._repeats_shown(words, segment):
            fate = Fate.DROP
        opens = not continues and segment.opens
        if opens and self._sentences.ends_before(own[0], segment.sentence_chance, silence):
            self._close_sentence(cuts)
        cut = Cut(
            text=self._language.tidy(text_of(heard), self._shown),
            start=heard[0].start,
            end=heard[-1].end,
            heard=heard,
            words=own,
            continues=continues and bool(self._shown),
            is_stray=continues and not self._shown,
            fate=fate,
            word_before=words[segment.first - 1] if segment.first else None,
            word_after=words[segment.stop] if segment.stop < len(words) else None,
            preceding=self._last,
            following=next(iter(self._pending or self._draft), None),
        )
        self._last, self._added_mark = heard[-1], False
        if cut.text.strip():
            cuts.append(cut)
        if fate is not Fate.DROP:
            self._shown = (self._shown + cut.text)[-_CONTEXT_CHARACTERS:]
            self._sentences.add(own)

    def _repeats_shown(self, words: Sequence[Word], segment: Segment) -> bool:
        """The first of two copies was released before the second was heard, so the second goes."""
        said = [word.plain for word in words[segment.first : segment.stop] if word.reading]
        recent = range(max(0, segment.first - _CONTEXT_WORDS), segment.first)
        earlier = [at for at in recent if words[at].reading][-len(said) :]
        if not said or said != [words[at].plain for at in earlier]:
            return False
        was_shown = self._shown.lower().rstrip(_MARKS).endswith(self._language.space.join(said))
        return was_shown and self._segmenter.was_abandoned(words, range(earlier[0], segment.first))

    def _close_sentence(self, cuts: list[Cut]) -> None:
        mark = self._sentences.close()
        if not mark or not self._last:
            return
        self._shown += mark
        self._added_mark = True
        if cuts and cuts[-1].fate is not Fate.DROP:
            cuts[-1] = replace(cuts[-1], text=cuts[-1].text + mark)
        else:
            cuts.append(Cut(mark, self._last.end, self._last.end, continues=True))
