"""Whisper's encoder, decoder and output layer as ONNX graphs.

Every attention layer takes the keys and values that it has already (`keys.N`, `values.N`) and
returns them with the new ones added, so that no frame or token need be computed twice.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from onnx import TensorProto

from jimakubox_models.whisper.builder import Builder
from jimakubox_models.whisper.mel import Floats

HEAD = 64

# None while they are still to be measured.
Ranges = Mapping[str, Floats] | None


@dataclass(frozen=True)
class Checkpoint:
    weight: Callable[[str], Floats]
    layers: int
    heads: int
    # The (layer, head) pairs whose attention follows the audio.
    timing_heads: Sequence[Sequence[int]]


class _Layers(Builder):
    def __init__(self, path: Path, checkpoint: Checkpoint, ranges: Ranges) -> None:
        super().__init__(path, ranges)
        self.weight = checkpoint.weight
        self.heads = checkpoint.heads

    def projection(self, name: str) -> tuple[Floats, Floats]:
        weight = self.weight(f"{name}.weight")
        if name.endswith("k_proj"):
            return weight, np.zeros(len(weight), np.float32)
        scale = np.float32(HEAD**-0.5 if name.endswith("q_proj") else 1)
        return weight * scale, self.weight(f"{name}.bias") * scale

    def norm(self, value: str, name: str, divisor: Floats | float = 1.0) -> str:
        gain, shift = (self.weight(f"{name}.{part}") / divisor for part in ("weight", "bias"))
        return self.op("LayerNormalization", value, gain, shift)

    def normed_linears(
        self, value: str, norm: str, projections: Sequence[str], count: int
    ) -> list[str]:
        """The projections' outputs side by side, in `count` equal parts."""
        weight, bias = map(np.concatenate, zip(*map(self.projection, projections), strict=True))
        divisor = self.balance(norm, self.norm(value, norm), weight)
        normed = self.norm(value, norm, divisor)
        parts = zip(np.split(weight * divisor, count), np.split(bias, count), strict=True)
        return [self.linear(normed, *part) for part in parts]

    def normed_linear(self, value: str, norm: str, projections: Sequence[str]) -> str:
        return self.normed_linears(value, norm, projections, 1)[0]

    def added_linear(self, residual: str, value: str, name: str) -> str:
        weight, bias = self.projection(name)
        divisor = self.balance(name, value, weight)
        result = self.linear(self.op("Mul", value, 1 / divisor), weight * divisor, bias)
        return self.op("Add", residual, result)

    def by_head(self, value: str, count: int) -> list[str]:
        """From (time, count x heads x 64) to `count` values of (heads, time, 64)."""
        stacked = self.op("Transpose", self.op("Reshape", value, [0, -1, HEAD]), perm=[1, 0, 2])
        return self.ops("Split", count, stacked, axis=0, num_outputs=count)

    def kept(self, name: str) -> list[str]:
        return [self.input(name)]

    def remembered(self, layer: int, keys: str, values: str) -> tuple[str, str]:
        keys = self.op("Concat", *self.kept(f"keys.{layer}"), keys, axis=1)
        values = self.op("Concat", *self.kept(f"values.{layer}"), values, axis=1)
        self.output(f"all_keys.{layer}", keys)
        self.output(f"all_values.{layer}", values)
        return keys, values

    def match(self, left: str, right: str) -> str:
        """`left @ right.mT`, with no copy."""
        return self.op("FusedMatMul", left, right, transB=1, domain="com.microsoft")

    def attend(self, queries: str, keys: str, values: str, bias: str) -> tuple[str, str]:
        attention = self.op("Softmax", self.op("Add", self.match(queries, keys), bias))
        mixed = self.op("Transpose", self.op("MatMul", attention, values), perm=[1, 0, 2])
        return self.op("Reshape", mixed, [0, -1]), attention

    def self_attention(self, state: str, name: str, layer: int, bias: str) -> str:
        projections = [f"{name}.self_attn.{part}_proj" for part in "qkv"]
        joined = self.normed_linear(state, f"{name}.self_attn_layer_norm", projections)
        queries, keys, values = self.by_head(joined, 3)
        self.tap(f"queries.{name}", queries)
        mixed, _ = self.attend(queries, *self.remembered(layer, keys, values), bias)
        return self.added_linear(state, mixed, f"{name}.self_attn.out_proj")

    def feed_forward(self, state: str, name: str) -> str:
        wide = self.normed_linear(state, f"{name}.final_layer_norm", [f"{name}.fc1"])
        return self.added_linear(state, self.gelu(wide), f"{name}.fc2")

    def gelu(self, value: str) -> str:
        return self.op("Gelu", value, domain="com.microsoft")


class _AudioLayers(_Layers):
    def kept(self, name: str) -> list[str]:
        """The slots and one span of frames. Slicing here is much quicker than in numpy."""
        slots, start, stop = (self.input(n, TensorProto.INT64) for n in ("slots", "start", "stop"))
        spans: list[tuple[str | list[int], str]] = [([0], slots), (start, stop)]
        return [self.op("Slice", self.input(name), *span, [1]) for span in spans]


def write_encoder(path: Path, checkpoint: Checkpoint, ranges: Ranges) -> None:
    """Its own layers come first; the layers after them are the decoder's view of the audio."""
    graph, layers = _AudioLayers(path, checkpoint, ranges), checkpoint.layers
    state = graph.op("Unsqueeze", graph.op("Transpose", graph.input("mel")), [0])
    for stride in (1, 2):
        weight, bias = graph.projection(f"encoder.conv{stride}")
        state = graph.gelu(graph.op("Conv", state, weight, bias, strides=[stride]))
    state = graph.op("Transpose", graph.op("Squeeze", state, [0]))
    state = graph.op("Add", state, graph.input("positions"))
    for layer in range(layers):
        name = f"encoder.layers.{layer}"
        state = graph.self_attention(state, name, layer, graph.input(f"bias.{layer}"))
        state = graph.feed_forward(state, name)
    projections = [
        f"decoder.layers.{layer}.encoder_attn.{part}_proj"
        for layer in range(layers)
        for part in "kv"
    ]
    # A layer at a time, since all at once would take 50 MB more at the peak.
    views = graph.normed_linears(state, "encoder.layer_norm", projections, layers)
    for layer, view in enumerate(views, layers):
        graph.remembered(layer, *graph.by_head(view, 2))
    graph.save()


def write_decoder(path: Path, checkpoint: Checkpoint, ranges: Ranges) -> None:
    """`mask` says which tokens each new one follows, so one call can extend a whole tree."""
    graph = _Layers(path, checkpoint, ranges)
    state, mask = graph.input("tokens"), graph.input("mask")
    timing = []
    for layer in range(checkpoint.layers):
        name = f"decoder.layers.{layer}"
        state = graph.self_attention(state, name, layer, mask)
        asked = graph.normed_linear(
            state, f"{name}.encoder_attn_layer_norm", [f"{name}.encoder_attn.q_proj"]
        )
        [queries] = graph.by_head(asked, 1)
        graph.tap(f"audio_queries.{layer}", queries)
        audio = (graph.input(f"audio_{part}.{layer}") for part in ("keys", "values", "bias"))
        mixed, attention = graph.attend(queries, *audio)
        if heads := [head for owner, head in checkpoint.timing_heads if owner == layer]:
            timing.append(graph.op("Gather", attention, heads))
        state = graph.added_linear(state, mixed, f"{name}.encoder_attn.out_proj")
        state = graph.feed_forward(state, name)
    graph.output("states", graph.norm(state, "decoder.layer_norm"))
    all_timing = graph.op("Concat", *timing, axis=0)
    graph.output("attention", graph.op("ReduceMean", all_timing, [0], keepdims=0))
    graph.save()


def write_output(path: Path, embeddings: Floats, ranges: Mapping[str, Floats]) -> None:
    """Log-probabilities of the tokens whose embeddings are given."""
    graph = Builder(path, ranges)
    states = graph.input("states")
    divisor = graph.balance("states", states, embeddings)
    scores = graph.linear(
        graph.op("Mul", states, 1 / divisor),
        embeddings * divisor,
        np.zeros(len(embeddings), np.float32),
    )
    graph.output("scores", graph.op("LogSoftmax", scores))
    graph.save()
