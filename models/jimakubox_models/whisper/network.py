"""Running a converted Whisper."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt
import onnxruntime

from jimakubox_models.runtime import open_session
from jimakubox_models.whisper.mel import Floats


@dataclass(frozen=True, slots=True)
class Memory:
    """Each layer's attention keys and values, as (heads, time, 64)."""

    keys: Sequence[Floats]
    values: Sequence[Floats]

    def __len__(self) -> int:
        return int(self.values[0].shape[1])

    def first(self, count: int) -> "Memory":
        keys, values = ([a[:, :count].copy() for a in part] for part in (self.keys, self.values))
        return Memory(keys, values)

    def feeds(self, prefix: str = "", first_layer: int = 0) -> dict[str, Floats]:
        return {
            f"{prefix}{part}.{layer}": array
            for part, arrays in (("keys", self.keys), ("values", self.values))
            for layer, array in enumerate(arrays[first_layer:])
        }


class Network:
    """The encoder and decoder. `slot_bias` (layer, head, slot) weights the first audio slots."""

    def __init__(self, folder: Path, slot_bias: Floats, threads: int) -> None:
        self._encoder = open_session(folder / "encoder.onnx", threads)
        self._decoder = open_session(folder / "decoder.onnx", threads)
        self._audio_positions = np.load(folder / "audio_positions.npy", mmap_mode="r")
        self._text_positions = np.load(folder / "text_positions.npy", mmap_mode="r")
        self._embeddings = np.load(folder / "embeddings.npy", mmap_mode="r")
        self._slot_bias = slot_bias
        self._layers = len(slot_bias) // 2
        self.slots = int(slot_bias.shape[2])

    def empty(self, layers: int) -> Memory:
        heads = self._slot_bias.shape[1]
        nothing = [np.zeros((heads, 0, self._embeddings.shape[1] // heads), np.float32)] * layers
        return Memory(nothing, nothing)

    def no_text(self) -> Memory:
        return self.empty(self._layers)

    def encode(
        self, mel: Floats, first: int, audio: Memory, kept: range = range(0)
    ) -> tuple[Memory, dict[str, Floats]]:
        """The slots and the `kept` frames of `audio`, then the window's frames from `first` on.

        Also returns any other outputs, by name.
        """
        count = (len(mel) - 3) // 2
        feeds = {"mel": mel, "positions": self._audio_positions[first : first + count]}
        feeds |= audio.feeds() | self._biases("bias", 0, self.slots + len(kept) + count)
        bounds = {"slots": 0, "start": kept.start, "stop": kept.stop}
        feeds |= {name: np.array([self.slots + bound]) for name, bound in bounds.items()}
        return _run(self._encoder, feeds, 2 * self._layers)

    def listening_to(self, audio: Memory) -> dict[str, Floats]:
        """What `decode` needs of the audio, made once for all the steps of a pass."""
        biases = self._biases("audio_bias", self._layers, len(audio))
        return audio.feeds("audio_", self._layers) | biases

    def decode(
        self,
        tokens: Sequence[int],
        positions: Sequence[int],
        follows: npt.NDArray[np.bool_],
        text: Memory,
        audio: dict[str, Floats],
    ) -> tuple[Memory, dict[str, Floats]]:
        """Add tokens to `text`. `follows[i, j]` says whether new token i may see token j."""
        feeds = {
            "tokens": self._embed(tokens) + self._text_positions[list(positions)],
            "mask": np.where(follows, np.float32(0), np.float32(-1e9)),
        }
        return _run(self._decoder, feeds | text.feeds() | audio, self._layers)

    def _embed(self, tokens: Sequence[int]) -> Floats:
        """Read rather than indexed: mapped pages would come to 40 MB for a few hundred rows."""
        table, size = self._embeddings, self._embeddings.strides[0]
        with Path(table.filename).open("rb", buffering=0) as file:
            rows = [os.pread(file.fileno(), size, table.offset + token * size) for token in tokens]
        return np.frombuffer(b"".join(rows), table.dtype).reshape(len(rows), -1).astype(np.float32)

    def _biases(self, name: str, first_layer: int, length: int) -> dict[str, Floats]:
        slots = self._slot_bias[first_layer : first_layer + self._layers, :, None]
        padded = np.pad(slots, [(0, 0), (0, 0), (0, 0), (0, length - self.slots)])
        return {f"{name}.{layer}": bias for layer, bias in enumerate(padded)}


def _run(
    session: onnxruntime.InferenceSession, feeds: dict[str, Floats], layers: int
) -> tuple[Memory, dict[str, Floats]]:
    names = [output.name for output in session.get_outputs()]
    results = dict(zip(names, session.run(names, feeds), strict=True))
    memory = Memory(
        [results.pop(f"all_keys.{layer}") for layer in range(layers)],
        [results.pop(f"all_values.{layer}") for layer in range(layers)],
    )
    return memory, results
