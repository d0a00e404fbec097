"""Reading a run of speech with any model that gives timed words: decode again, and agree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from rapidfuzz.distance import Postfix

from jimakubox.recogniser.numerals import Digits
from jimakubox.recogniser.settling import Evidence, History, count_settled
from jimakubox.recogniser.streaming import UNWRITTEN_S
from jimakubox.recogniser.track import Track
from jimakubox.speech import Heard, Update, to_samples, to_seconds

LONGEST_WINDOW = to_samples(10)
GIVE_UP_AFTER = to_samples(5)
STILL_OPEN = to_samples(2)
# In finding where the settled text ends in a new pass, a matching character is worth this long.
CHARACTER_WORTH = to_samples(0.12)
CHARACTERS_MATCHED = 3


class Decoder(Protocol):
    def decode(self, track: Track, start: int, end: int, *, final: bool) -> list[Heard]:
        """The words of this window, or at least those since its last `final` reading."""

    def expect(self, terms: Sequence[str]) -> list[str]: ...


class AgreeingReader:
    def __init__(self, decoder: Decoder) -> None:
        self._decoder = decoder
        self._digits = Digits()
        self.begin(0)

    def begin(self, start: int) -> None:
        self._start = self._written_to = start
        self._tail = ""
        self._history = History()

    def expect(self, terms: Sequence[str]) -> list[str]:
        return self._decoder.expect(terms)

    def close(self) -> list[Update]:
        words = self._digits.take((), "", final=True)
        return [Update(words, pause=True)] if words else []

    def read(self, track: Track, end: int, *, paused: bool) -> list[Update]:
        if end - self._start > LONGEST_WINDOW:
            self._start = max(self._start, track.overlap_start(self._written_to))
        words = self._unsettled(self._decoder.decode(track, self._start, end, final=paused), end)
        count = count_settled(self._evidence(words, end), paused=paused)
        updates = self._settle(track, words, count)
        if paused or end - self._written_to > GIVE_UP_AFTER:
            # In a run that goes on, the last stretch may hold words that are still open.
            until = end if paused else end - STILL_OPEN
            if gap := self._gap(track, until):
                updates += [*self.close(), Update(pause=True, gap=gap)]
            if gap or until - self._written_to >= GIVE_UP_AFTER - STILL_OPEN:
                self.begin(until)
        # A number may go on after a breath, so its phrase must not be closed yet.
        draft = (*self._digits.held, *words[count:])
        last = updates.pop() if updates and not updates[-1].gap else Update()
        return [*updates, replace(last, draft=draft, pause=paused and not draft)]

    def _unsettled(self, words: list[Heard], end: int) -> list[Heard]:
        """A new pass may spell and time the settled words differently, so both have a say."""
        best, least, cost, text = 0, 0, 0, ""
        for index, word in enumerate(words, 1):
            cost += (word.start + word.end) // 2 - self._written_to
            text += word.text
            matched = Postfix.similarity(text, self._tail)
            if (total := cost - matched * CHARACTER_WORTH) < least:
                best, least = index, total
        fresh, start = [], self._written_to
        for word in words[best:]:
            start = min(max(start, word.start), end)
            fresh.append(replace(word, start=start, end=min(max(start, word.end), end)))
            start = fresh[-1].end
        return fresh

    def _evidence(self, words: list[Heard], end: int) -> list[Evidence]:
        evidence, text = [], ""
        for word in words:
            text += word.text
            evidence.append(
                Evidence(
                    text=word.text,
                    age_s=to_seconds(end - word.end),
                    confidence=word.confidence,
                    support=word.confidence,
                    agreed=self._history.agreed(text),
                    changes=self._history.changes(text),
                )
            )
        return evidence

    def _settle(self, track: Track, words: list[Heard], count: int) -> list[Update]:
        updates, first = [], 0
        for index, word in enumerate(words[:count]):
            if gap := self._gap(track, word.start):
                before = self._digits.take(words[first:index], "", final=True)
                updates.append(Update(before, gap=gap))
                first = index
            self._written_to = word.end
        settled = "".join(word.text for word in words[:count])
        draft = "".join(word.text for word in words[count:])
        if written := self._digits.take(words[first:count], draft, final=False):
            updates.append(Update(written))
        self._tail = (self._tail + settled)[-CHARACTERS_MATCHED:]
        self._history.add(settled, draft)
        return updates

    def _gap(self, track: Track, until: int) -> tuple[int, int] | None:
        # Words that the model drops have no confidence to warn of them.
        unwritten = track.voiced_seconds(self._written_to, until) > UNWRITTEN_S
        return (self._written_to, until) if unwritten else None
