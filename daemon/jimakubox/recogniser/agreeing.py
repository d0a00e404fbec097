"""Reading a run of speech with any model that gives timed words: decode again, and agree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

from rapidfuzz.distance import Postfix

from jimakubox.recogniser.numerals import Digits
from jimakubox.recogniser.settling import Evidence, count_settled
from jimakubox.recogniser.track import Track
from jimakubox.speech import Heard, Update, to_samples, to_seconds

LONGEST_WINDOW = to_samples(10)
# A new window opens this far back in the settled text, so that no open word lies on its edge.
OVERLAP = (to_samples(3.0), to_samples(1.5))
# This much voice with no text for it is a gap. Dropped words have no confidence to warn of them.
UNWRITTEN_S = 1.5
GIVE_UP_AFTER = to_samples(5)
STILL_OPEN = to_samples(2)
PASSES_REMEMBERED = 8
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
        # The unsettled text of the last few passes.
        self._history: list[str] = []

    def expect(self, terms: Sequence[str]) -> list[str]:
        return self._decoder.expect(terms)

    def close(self) -> list[Update]:
        words = self._digits.take((), "", final=True)
        return [Update(words, pause=True)] if words else []

    def read(self, track: Track, end: int, *, paused: bool) -> list[Update]:
        if end - self._start > LONGEST_WINDOW and self._written_to - OVERLAP[0] > self._start:
            self._start = track.quietest(*(self._written_to - back for back in OVERLAP))
        words = self._unsettled(self._decoder.decode(track, self._start, end, final=paused), end)
        count = count_settled(self._evidence(words, end), paused=paused)
        updates = self._settle(track, words, count)
        if paused or end - self._written_to > GIVE_UP_AFTER:
            # In a run that goes on, the last stretch may hold words that are still open.
            until = end if paused else end - STILL_OPEN
            if gap := self._gap(track, until):
                updates += [*self.close(), Update(pause=True, gap=gap)]
            if gap or until - self._written_to >= OVERLAP[0]:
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
            same = [old.startswith(text) for old in reversed(self._history)]
            evidence.append(
                Evidence(
                    text=word.text,
                    age_s=to_seconds(end - word.end),
                    confidence=word.confidence,
                    support=word.confidence,
                    agreed=[*same, False].index(False),
                    changes=sum(
                        len(o) >= len(text) and o[: len(text)] != text for o in self._history
                    ),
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
        earlier = (old.removeprefix(settled) * old.startswith(settled) for old in self._history)
        self._history = [*earlier, draft][-PASSES_REMEMBERED:]
        return updates

    def _gap(self, track: Track, until: int) -> tuple[int, int] | None:
        unwritten = track.voiced_seconds(self._written_to, until) > UNWRITTEN_S
        return (self._written_to, until) if unwritten else None
