"""Just enough of a way to write an int8 ONNX graph."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import numpy.typing as npt
import onnx
from onnx import TensorProto, external_data_helper, helper, numpy_helper

from jimakubox_models.whisper.mel import Floats

# Weights in a file of their own are mapped rather than parsed: a quicker, smaller start.
LARGE_BYTES = 65536
# ONNX's name for an optional input that is left out.
OMITTED = ""


class Builder:
    """Values are names. `ranges` holds each layer's largest inputs, by channel, once measured."""

    def __init__(self, path: Path, ranges: Mapping[str, Floats] | None) -> None:
        self.ranges = ranges
        self._path, self._weights = path, path.with_suffix(".weights")
        self._weights.unlink(missing_ok=True)
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []
        self._inputs: dict[str, onnx.ValueInfoProto] = {}
        self._outputs: dict[str, str] = {}

    def input(self, name: str, kind: int = TensorProto.FLOAT) -> str:
        self._inputs[name] = helper.make_tensor_value_info(name, kind, None)
        return name

    def output(self, name: str, value: str) -> None:
        self._outputs[value] = name

    def tap(self, name: str, value: str) -> None:
        """An output that only the calibration's graph has."""
        if self.ranges is None:
            self.output(name, value)

    def op(self, kind: str, *inputs: str | npt.ArrayLike, **attributes: Any) -> str:
        return self.ops(kind, 1, *inputs, **attributes)[0]

    def ops(
        self, kind: str, count: int, *inputs: str | npt.ArrayLike, **attributes: Any
    ) -> list[str]:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        outputs = [f"{kind}{len(self._nodes)}.{index}" for index in range(count)]
        self._nodes.append(helper.make_node(kind, names, outputs, **attributes))
        return outputs

    def linear(self, value: str, weight: Floats, bias: Floats) -> str:
        """`value @ weight.T + bias`, with a scale for each output channel."""
        scale = np.maximum(np.abs(weight).max(axis=1), 1e-8) / 127
        whole = np.rint(weight.T / scale).astype(np.int8)
        return self.op(
            "DynamicQuantizeMatMul", value, whole, scale, OMITTED, bias, domain="com.microsoft"
        )

    def balance(self, name: str, value: str, weight: Floats) -> Floats:
        """What to divide each input channel by, and multiply its weights by.

        A few channels are far larger than the rest, and one 8-bit scale has to serve them all.
        This moves half of that spread into the weights (SmoothQuant).
        """
        if self.ranges is None:
            self.output(f"range.{name}", self.op("ReduceMax", self.op("Abs", value), [0]))
            return np.ones(weight.shape[1], np.float32)
        largest = self.ranges[name].reshape(-1)
        largest = np.maximum(largest, np.median(largest))
        spread = largest / np.maximum(np.abs(weight).max(axis=0), 1e-3)
        return np.asarray(np.sqrt(spread), np.float32)

    def save(self) -> None:
        # Outputs are renamed, since an Identity node would copy them.
        for node in self._nodes:
            for names in (node.input, node.output):
                names[:] = [self._outputs.get(name, name) for name in names]
        outputs = [
            helper.make_tensor_value_info(name, TensorProto.FLOAT, None)
            for name in self._outputs.values()
        ]
        inputs = list(self._inputs.values())
        graph = helper.make_graph(self._nodes, self._path.stem, inputs, outputs, self._constants)
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=9), self._path)

    def _constant(self, value: npt.ArrayLike) -> str:
        name = f"constant{len(self._constants)}"
        array = np.ascontiguousarray(value)
        tensor = numpy_helper.from_array(array, name)
        if array.nbytes >= LARGE_BYTES:
            # Written at once, and then copied: protobuf frees a field only with its message.
            external_data_helper.set_external_data(tensor, self._weights.name)
            external_data_helper.save_external_data(tensor, str(self._weights.parent))
            tensor.ClearField("raw_data")
            tensor = TensorProto.FromString(tensor.SerializeToString())
        self._constants.append(tensor)
        return name
