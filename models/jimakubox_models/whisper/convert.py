"""From a published Whisper checkpoint to the folder that the engine runs. Needs no torch."""

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open

from jimakubox_models.whisper import graphs
from jimakubox_models.whisper.mel import FRAME, Floats, log_mel
from jimakubox_models.whisper.network import Network
from jimakubox_models.whisper.slots import Observed, fit_slots
from jimakubox_models.whisper.vocabulary import LANGUAGES, Vocabulary, build_vocabulary

FULL_WINDOW = 1500
# The live window ends in about this much real silence, which the slots need not stand for.
KEPT_PADDING = 15
MOST_TOKENS = 24
EMBEDDINGS = "decoder.embed_tokens.weight"


def convert(
    source: Path, folder: Path, speech: Mapping[str, Sequence[Floats]], done: Callable[[], object]
) -> None:
    """`speech` holds a few short clips by language. `done` is called for each, and twice more.

    Nothing large is kept from one step to the next, so that this fits a Pi with 2 GB.
    """
    checkpoint = _read_checkpoint(source)
    np.save(folder / "embeddings.npy", checkpoint.weight(EMBEDDINGS).astype(np.float16))
    for name, part in (("audio", "encoder"), ("text", "decoder")):
        positions = checkpoint.weight(f"{part}.embed_positions.weight")
        np.save(folder / f"{name}_positions.npy", positions)
    vocabularies = {lang: build_vocabulary(source, lang) for lang in LANGUAGES}

    _write_graphs(checkpoint, folder, None)
    done()
    ranges: dict[str, Floats] = {}
    for lang, vocabulary in vocabularies.items():
        clips = []
        for clip in speech[lang]:
            clips.append(_observe(checkpoint, folder, clip, vocabulary, ranges))
            done()
        keys, values, bias = map(np.stack, zip(*map(fit_slots, zip(*clips))))  # noqa: B905
        np.savez(folder / f"slots-{lang}.npz", keys=keys, values=values, bias=bias)
    del clips

    _write_graphs(checkpoint, folder, ranges)
    for lang, vocabulary in vocabularies.items():
        vocabulary.save(folder / f"vocabulary-{lang}.json")
        writable = checkpoint.weight(EMBEDDINGS)[vocabulary.ids]
        graphs.write_output(folder / f"output-{lang}.onnx", writable, ranges)
    done()


def _read_checkpoint(source: Path) -> graphs.Checkpoint:
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())

    def weight(name: str) -> Floats:
        # Opened each time, or every page that was ever read would stay mapped.
        with safe_open(source / "model.safetensors", "numpy") as tensors:
            return np.asarray(tensors.get_tensor(f"model.{name}"), np.float32)

    return graphs.Checkpoint(
        weight,
        config["encoder_layers"],
        config["encoder_attention_heads"],
        generation["alignment_heads"],
    )


def _write_graphs(checkpoint: graphs.Checkpoint, folder: Path, ranges: graphs.Ranges) -> None:
    graphs.write_encoder(folder / "encoder.onnx", checkpoint, ranges)
    graphs.write_decoder(folder / "decoder.onnx", checkpoint, ranges)


def _observe(
    checkpoint: graphs.Checkpoint,
    folder: Path,
    clip: Floats,
    vocabulary: Vocabulary,
    ranges: dict[str, Floats],
) -> list[Observed]:
    """Each layer's attention when the clip is padded to 30 s. Widens `ranges` to fit it."""
    layers, frames = checkpoint.layers, len(clip) // FRAME + KEPT_PADDING
    network = Network(folder, np.zeros((2 * layers, checkpoint.heads, 0), np.float32), threads=1)
    mel, _ = log_mel(clip, 0, FULL_WINDOW, -np.inf)
    audio, taps = network.encode(mel, 0, network.empty(2 * layers))
    heard = network.listening_to(audio)
    tokens, writable = list(vocabulary.opening), checkpoint.weight(EMBEDDINGS)[vocabulary.ids]
    while len(tokens) < MOST_TOKENS and tokens[-1] != vocabulary.ids[vocabulary.end]:
        causal = np.tri(len(tokens), dtype=np.bool_)
        _, text = network.decode(tokens, range(len(tokens)), causal, network.no_text(), heard)
        tokens.append(vocabulary.ids[int((writable @ text["states"][-1]).argmax())])
    taps |= text | {"range.states": np.abs(text["states"]).max(axis=0)}
    for name, value in taps.items():
        if name.startswith("range."):
            name = name.removeprefix("range.")
            ranges[name] = np.maximum(value, ranges.get(name, 0))
    queries = [taps[f"queries.encoder.layers.{layer}"][:, :frames:4] for layer in range(layers)]
    queries += [taps[f"audio_queries.{layer}"] for layer in range(layers)]
    return [
        Observed(asked.copy(), keys.astype(np.float16), values.astype(np.float16), frames)
        for asked, keys, values in zip(queries, audio.keys, audio.values, strict=True)
    ]
