"""Reading a recording for a command that writes out its words."""

import sys
from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from jimakubox.audio.files import read_audio
from jimakubox.errors import UserError
from jimakubox.speech import Samples, to_seconds


class Reading:
    """A file that breaks off just ends, so that its last words are written before the error."""

    def __init__(self, path: Path, *, show_progress: bool = True) -> None:
        self.length = 0
        self._blocks = read_audio(path)
        self._hidden = not (show_progress and sys.stderr.isatty())
        self._fault: UserError | None = None

    def __iter__(self) -> Iterator[Samples]:
        with tqdm(bar_format="Heard {n:.0f} s in {elapsed}", disable=self._hidden) as bar:
            try:
                for block in self._blocks:
                    self.length += len(block)
                    bar.update(to_seconds(len(block)))
                    yield block
            except UserError as error:
                self._fault = error

    def raise_any_fault(self) -> None:
        if self._fault:
            raise self._fault
