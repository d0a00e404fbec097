"""Type anywhere: finding the recent phrase that the editor's word is meant to correct."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from jimakubox.align.sounds import Ear
from jimakubox.align.spans import extent, sounding_like
from jimakubox.align.tokens import tokens_of
from jimakubox.speech import Heard, to_samples

_MOST_EDITS = 0.5
# Scores are nats for each phoneme typed. A short word has to sound closer than a long one.
_FARTHEST = 2.4
_CLOSE = 1.7
_CHANCE_NATS = 4.0
_PER_CONFIDENCE = 0.4
_PER_MINUTE_OF_AGE = 0.5
_MOST_LANDINGS = 3


@dataclass(frozen=True, slots=True)
class Landing:
    """Phrases `first` to `stop` now read before + old + after, and are to have `new` for `old`."""

    first: int
    stop: int
    before: str
    old: str
    new: str
    after: str
    # Close enough for Enter alone to put it there.
    close: bool

    @property
    def text(self) -> str:
        return self.before + self.new + self.after


def find_landings(ear: Ear, typed: str, phrases: Sequence[Heard]) -> list[Landing]:
    """The places that sound like `typed`, best first: the close, the doubtful and the recent."""
    typed = typed.strip()
    wanted = ear.ways_to_say(typed)
    text = "".join(phrase.text for phrase in phrases)
    edges = [0, *accumulate(len(phrase.text) for phrase in phrases)]
    tokens = tokens_of(ear, phrases)
    chance = _CHANCE_NATS / max(map(len, wanted), default=1)
    scored = []
    taken: list[tuple[int, int]] = []
    for first, stop, distance in sounding_like(ear, wanted, tokens, _MOST_EDITS):
        span = tokens[first:stop]
        start, end = extent(span)
        if text[start:end] == typed:
            # Already right, so neither it nor its parts are what the editor means.
            taken.append((start, end))
        elif distance <= max(0.0, _FARTHEST - chance):
            minutes = (phrases[-1].end - span[-1].end) / to_samples(60)
            confidence = min(token.confidence for token in span)
            score = distance + _PER_CONFIDENCE * confidence + _PER_MINUTE_OF_AGE * minutes
            scored.append((score, start, end, distance <= max(0.0, _CLOSE - chance)))

    landings = []
    for _, start, end, close in sorted(scored):
        if all(end <= other_start or other_end <= start for other_start, other_end in taken):
            taken.append((start, end))
            first, stop = bisect_right(edges, start) - 1, bisect_right(edges, end - 1)
            before, after = text[edges[first] : start], text[end : edges[stop]]
            # The editor's own full stop takes the place of the one that is there.
            after = after.removeprefix(typed[-1]) if not typed[-1].isalnum() else after
            landings.append(Landing(first, stop, before, text[start:end], typed, after, close))
    return landings[:_MOST_LANDINGS]
