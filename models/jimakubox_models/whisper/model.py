"""A converted Whisper, opened for one language."""

from pathlib import Path

import numpy as np

from jimakubox_models.checksums import damaged
from jimakubox_models.runtime import open_session
from jimakubox_models.whisper.mel import Floats
from jimakubox_models.whisper.network import Memory, Network
from jimakubox_models.whisper.vocabulary import Vocabulary


class Whisper:
    def __init__(self, folder: Path, lang: str, threads: int) -> None:
        try:
            with np.load(folder / f"slots-{lang}.npz") as slots:
                # What every window starts from, in place of the padding.
                self.no_audio = Memory(list(slots["keys"]), list(slots["values"]))
                self.network = Network(folder, slots["bias"], threads)
            self.vocabulary = Vocabulary.load(folder / f"vocabulary-{lang}.json")
            self._output = open_session(folder / f"output-{lang}.onnx", threads)
        # ONNX Runtime's errors share no base class.
        except Exception as error:
            raise damaged(folder) from error

    def scores(self, states: Floats) -> Floats:
        """Each decoder state's log-probabilities over the vocabulary."""
        scores: Floats = self._output.run(None, {"states": states})[0]
        return scores
