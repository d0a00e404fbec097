"""How risky a phrase must be to go to the editor."""

from bisect import bisect_left, bisect_right, insort
from collections import deque
from collections.abc import Iterable

DEFAULT_CHECK_SHARE = 0.3

# A few minutes of speech.
_PHRASES_REMEMBERED = 300
# With this many waiting the editor is keeping up. Each one more takes a fifth off the share.
_EASY_BACKLOG = 2
_SHARE_KEPT_PER_EXTRA_PHRASE = 0.8


class Recent:
    """The last so many values, in order of size."""

    def __init__(self, size: int, values: Iterable[float] = ()) -> None:
        self._arrived = deque(values, maxlen=size)
        self._sorted = sorted(self._arrived)

    def add(self, value: float) -> None:
        if len(self._arrived) == self._arrived.maxlen:
            del self._sorted[bisect_left(self._sorted, self._arrived[0])]
        self._arrived.append(value)
        insort(self._sorted, value)

    def raise_last(self, value: float) -> None:
        if self._arrived and value > self._arrived[-1]:
            del self._sorted[bisect_left(self._sorted, self._arrived.pop())]
            self.add(value)

    def rank(self, value: float) -> float:
        """The share of values below this one. Equal ones count half."""
        places = bisect_left(self._sorted, value) + bisect_right(self._sorted, value)
        return (places + 1) / (2 * len(self._sorted) + 2)


class Share:
    """Checks the riskiest `share` of recent phrases, and fewer while the editor is behind.

    `floor` is the risk that is not worth the editor's time at the default share, so clear speech
    sends less than the share. `usual` risks stand in until there are recent ones.
    """

    def __init__(self, floor: float, usual: Iterable[float]) -> None:
        self.share = DEFAULT_CHECK_SHARE
        self.backlog = 0
        self._floor = floor
        self._risks = Recent(_PHRASES_REMEMBERED, usual)

    def wants(self, risk: float, *, continues: bool = False) -> bool:
        eased = self.share * _SHARE_KEPT_PER_EXTRA_PHRASE ** max(0, self.backlog - _EASY_BACKLOG)
        is_riskiest = 1 - self._risks.rank(risk) < eased
        # A phrase and its continuations are one phrase to the editor.
        (self._risks.raise_last if continues else self._risks.add)(risk)
        floor = self._floor * ((1 - self.share) / (1 - DEFAULT_CHECK_SHARE)) ** 4
        return is_riskiest and risk >= floor
