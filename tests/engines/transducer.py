"""A tiny transducer in ReazonSpeech's shape, built by hand, for the real sherpa-onnx to run.

It writes a kana whenever the loudest band of the sound changes. That is nonsense, but it depends
on nothing else, so a stream must give the same text as one reading of the whole recording.
"""

import numpy as np
import onnx
from onnx import numpy_helper, parser

from jimakubox_models.published import REAZON_FILES

KANA = "あいうえおかきく"
# Never the model's own choice, but close behind the kana at the same place.
RIVALS = "亜衣宇江尾加木区"
TOKENS = ["<blk>", *KANA, *RIVALS, "<unk>"]
SIZE = len(TOKENS)
HEADER = '<ir_version: 8, opset_import: ["": 17]>'

ENCODER = f"""
encoder (float[N, T, 80] x, int64[N] x_lens) => (float[N, U, {SIZE}] out, int64[N] out_lens) {{
    time_last = Transpose <perm = [0, 2, 1]> (x)
    pooled = AveragePool <kernel_shape = [4], strides = [4]> (time_last)
    frames = Transpose <perm = [0, 2, 1]> (pooled)
    levels = MatMul (frames, bands)
    loudest = ReduceMax <axes = [2]> (levels)
    behind = Sub (levels, loudest)
    sharp = Mul (behind, sharpness)
    loud = Greater (loudest, threshold)
    gate = Where (loud, voice, silence)
    scores = MatMul (sharp, to_tokens)
    out = Add (scores, gate)
    out_lens = Div (x_lens, four)
}}"""
DECODER = f"""
decoder (int64[N, 2] y) => (float[N, {SIZE}] out) {{
    last = Gather <axis = 1> (y, one)
    out = Gather (no_repeat, last)
}}"""
JOINER = f"""
joiner (float[N, {SIZE}] encoder_out, float[N, {SIZE}] decoder_out) => (float[N, {SIZE}] logit) {{
    logit = Add (encoder_out, decoder_out)
}}"""


def build_transducer(folder):
    count = len(KANA)
    bands = np.zeros((80, count))
    bands[4 : 4 + 4 * count] = np.repeat(np.eye(count), 4, axis=0) / 4
    to_tokens = np.zeros((count, SIZE))
    to_tokens[:, 1:-1] = np.tile(np.eye(count), 2)
    no_repeat = np.zeros((SIZE, SIZE))
    no_repeat[1:-1, 1:-1] = -2000 * np.tile(np.eye(count), (2, 2))
    weights = {
        "bands": bands,
        "to_tokens": to_tokens,
        "sharpness": 1e5,
        "threshold": -4.0,
        "voice": [0] + [20] * count + [19] * count + [-99],
        "silence": [0] + [-99] * (SIZE - 1),
    }
    folder.mkdir(parents=True, exist_ok=True)
    _save(folder, "encoder", ENCODER, weights, four=4)
    _save(folder, "decoder", DECODER, {"no_repeat": no_repeat}, one=1)
    _save(folder, "joiner", JOINER, {})
    lines = (f"{token}\t{index}\n" for index, token in enumerate(TOKENS))
    (folder / REAZON_FILES["tokens"]).write_text("".join(lines), encoding="utf-8")
    return folder


def _save(folder, part, graph, floats, **integers):
    model = parser.parse_model(HEADER + graph)
    for values, kind in [(floats, np.float32), (integers, np.int64)]:
        model.graph.initializer.extend(
            numpy_helper.from_array(np.array(value, kind), name) for name, value in values.items()
        )
    onnx.helper.set_model_props(model, {"vocab_size": str(SIZE), "context_size": "2"})
    onnx.save(model, folder / REAZON_FILES[part])
