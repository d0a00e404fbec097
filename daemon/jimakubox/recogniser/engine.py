"""The one interface that every recogniser stands behind."""

from collections.abc import Sequence
from typing import Protocol

from jimakubox.speech import Samples, Update


class Engine(Protocol):
    """Times in its updates count every sample given to `hear` since it was opened."""

    def hear(self, samples: Samples, *, spare: bool) -> list[Update]:
        """Take the next audio, of any length, and return what there is to add.

        Without `spare` CPU, do only the work that cannot be put off.
        """

    def flush(self) -> list[Update]:
        """Settle everything heard so far. More audio may follow."""

    def expect(self, terms: Sequence[str]) -> list[str]:
        """Favour these terms from now on. Returns those that this engine cannot favour."""
