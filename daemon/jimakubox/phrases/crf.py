"""The conditional random fields behind the chunker and the triage."""

import json
import lzma
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pycrfsuite

from jimakubox.errors import UserError
from jimakubox.state_files import write_whole

# One item's features: names that are present, or names with values.
Features = Sequence[str] | Mapping[str, float]
Example = tuple[Sequence[Features], Sequence[str]]

# A model file is a line of JSON and then CRFsuite's own format, compressed together.
_VERSION = 1


class Crf:
    def __init__(self, path: Path) -> None:
        self._tagger = pycrfsuite.Tagger()
        try:
            # The tagger reads from `_model` for as long as it lives.
            self.notes, self._model = _read(path)
            self._tagger.open_inmemory(self._model)
        except (OSError, ValueError, KeyError, lzma.LZMAError) as error:
            raise UserError(
                f"Cannot read the trained model {path}. Delete it or run `jimakubox train`."
            ) from error
        self._labels = frozenset(self._tagger.labels())

    def chances(self, items: Sequence[Features], *labels: str) -> list[list[float]]:
        """For each label, its marginal probability at each item."""
        self._tagger.set(items)
        places = range(len(items))
        return [
            [self._tagger.marginal(label, at) if label in self._labels else 0.0 for at in places]
            for label in labels
        ]


def train_crf(
    examples: Iterable[Example],
    path: Path,
    *,
    l1: float,
    l2: float,
    iterations: int,
    fewest: int = 0,
    notes: Mapping[str, Any] | None = None,
) -> None:
    """Features seen fewer than `fewest` times are left out."""
    trainer = pycrfsuite.Trainer(verbose=False)
    trainer.set_params({"c1": l1, "c2": l2, "max_iterations": iterations})
    trainer.set("feature.minfreq", fewest - 0.5 if fewest else -1e9)
    for items, labels in examples:
        trainer.append(items, labels)
    with TemporaryDirectory() as folder:
        scratch = Path(folder) / "model"
        trainer.train(str(scratch))
        _write(path, {"version": _VERSION, **(notes or {})}, scratch.read_bytes())


def add_notes(path: Path, notes: Mapping[str, Any]) -> None:
    old, model = _read(path)
    _write(path, {**old, **notes}, model)


def _read(path: Path) -> tuple[dict[str, Any], bytes]:
    header, _, model = lzma.decompress(path.read_bytes()).partition(b"\n")
    notes = json.loads(header)
    if notes["version"] != _VERSION:
        raise ValueError(notes["version"])
    return notes, model


def _write(path: Path, notes: Mapping[str, Any], model: bytes) -> None:
    write_whole(path, lzma.compress(json.dumps(notes).encode() + b"\n" + model))
