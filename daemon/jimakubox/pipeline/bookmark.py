"""What has been given out so far, so that a new recogniser neither repeats nor skips a word."""

from collections import deque
from dataclasses import replace

from jimakubox.speech import Heard, Update, to_samples

# A new recogniser hears this much of the settled speech again, so that it starts on no half word.
RUN_UP = to_samples(1.5)
# Speech that began this long ago may not have yielded even a draft.
UNNOTICED = to_samples(3.0)
ONSET = to_samples(0.5)
# Sound lost longer than this after the last word is taken to be an empty room's.
LECTURE_SILENCE = to_samples(30.0)


class Bookmark:
    """Takes a recogniser's updates and gives them out on the stream clock."""

    def __init__(self) -> None:
        # The end of the last word, gap or cut that was given out.
        self._settled = 0
        self._last_word_end: int | None = None
        self._starts_since_pause: deque[int] = deque(maxlen=64)
        self._draft_start: int | None = None
        self._origin = 0
        self._repeats_until = 0

    def resume_point(self, heard: int) -> int:
        """Where a new recogniser should start, the old one having answered up to `heard`."""
        if starts := self._starts_since_pause:
            return max((s for s in starts if s <= self._settled - RUN_UP), default=starts[0])
        noticed = heard if self._draft_start is None else self._draft_start - ONSET
        return max(self._settled, min(heard - UNNOTICED, noticed))

    def restart(self, origin: int) -> None:
        """From now on, updates count their time from `origin`."""
        self._origin = origin
        self._repeats_until = self._settled

    def skip(self, count: int) -> None:
        """The recogniser will never be given the next `count` samples."""
        self.restart(self._origin + count)

    def take(self, update: Update) -> Update:
        words, draft = self._new(update.words), self._new(update.draft)
        gap = None
        if update.gap and (end := update.gap[1] + self._origin) > self._repeats_until:
            gap = (max(update.gap[0] + self._origin, self._repeats_until), end)
        if words:
            self._last_word_end = words[-1].end
            self._settled = max(self._settled, words[-1].end)
            self._starts_since_pause += (word.start for word in words)
        if update.pause or gap:
            self.settle(gap[1] if gap else self._settled)
        self._draft_start = draft[0].start if draft else None
        return Update(words, draft, update.pause, gap)

    def settle(self, position: int) -> None:
        """Nothing before `position` is to be heard again."""
        self._settled = max(self._settled, position)
        self._starts_since_pause.clear()
        self._draft_start = None

    def lose(self, start: int, end: int) -> Update:
        """Give up on a span. It is marked as a gap unless nobody seemed to be speaking."""
        start = max(start, self._settled)
        speaking = self._draft_start is not None or (
            self._last_word_end is not None and start - self._last_word_end < LECTURE_SILENCE
        )
        # One mark does for a run of losses with no word between them.
        self._last_word_end = None
        self.settle(end)
        return Update(pause=True, gap=(start, max(start, end)) if speaking else None)

    def _new(self, words: tuple[Heard, ...]) -> tuple[Heard, ...]:
        origin, repeats_until = self._origin, self._repeats_until
        return tuple(
            replace(word, start=max(word.start + origin, repeats_until), end=word.end + origin)
            for word in words
            if (word.start + word.end) // 2 + origin >= repeats_until
        )
