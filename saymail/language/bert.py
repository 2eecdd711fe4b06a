"""Writes a BERT or RoBERTa encoder's tensors as an int8 ONNX graph, which needs no torch to run."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from saymail.language.tuned import ATTENTION_HEADS, LAYERS, Array, Base


def quantised(matrix: Array, levels: int) -> tuple[Array, Array]:
    """Integers within ±`levels`, and the column of steps that gives the matrix back."""
    step = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12) / levels
    return np.round(matrix / step).astype(np.int8), step.astype(np.float32)


class Bert:
    """For one sequence, so with neither a batch nor a mask. Methods give their output's name."""

    def __init__(self, tensors: dict[str, Array], base: Base) -> None:
        self._tensors, self._base = tensors, base
        self._width = len(tensors["embeddings.LayerNorm.bias"])
        self._inputs = ["piece"]
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def model(self, output: str) -> onnx.ModelProto:
        """Each input has a number for every token, or one for them all."""
        inputs = [
            helper.make_tensor_value_info(name, TensorProto.INT64, [f"{name}_count"])
            for name in self._inputs
        ]
        rows = helper.make_tensor_value_info(output, TensorProto.FLOAT, [None, None])
        graph = helper.make_graph(self._nodes, "bert", inputs, [rows], self._constants)
        return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)

    def states(self, tables: Mapping[str, str]) -> str:
        """A row for each token. `tables` names further inputs, and the embeddings that they add."""
        pieces, steps = quantised(self._tensors["embeddings.word_embeddings.weight"], 127)
        rows = self._op("Cast", self._op("Gather", pieces, "piece"), to=TensorProto.FLOAT)
        total = self._op("Mul", rows, self._op("Gather", steps, "piece"))
        positions = self._tensors["embeddings.position_embeddings.weight"]
        positions = positions[self._base.first_position :]
        used = self._op("Slice", positions, np.array([0], np.int64), self._op("Shape", "piece"))
        total = self._op("Add", total, used)
        for name, table in tables.items():
            self._inputs.append(name)
            total = self._op("Add", total, self._op("Gather", self._tensors[table], name))
        states = self._norm(total, "embeddings")
        for layer in range(LAYERS):
            states = self._layer(states, f"encoder.layer.{layer}")
        return states

    def pooled(self, states: str) -> str:
        """One row for the whole sequence."""
        first = self._op("Gather", states, np.array([0], np.int64))
        return self._op("Tanh", self.head(first, "pooler.dense"))

    def sum(self, rows: str, row: str) -> str:
        return self._op("Add", rows, row)

    def head(self, rows: str, name: str) -> str:
        """A last layer, which is too small to be worth quantising."""
        product = self._op("MatMul", rows, self._tensors[f"{name}.weight"].T)
        return self._op("Add", product, self._tensors[f"{name}.bias"])

    def _layer(self, states: str, name: str) -> str:
        def by_head(part: str, order: list[int]) -> str:
            projected = self._linear(states, f"{name}.attention.self.{part}")
            split = self._op("Reshape", projected, np.array([0, ATTENTION_HEADS, -1], np.int64))
            return self._op("Transpose", split, perm=order)

        scores = self._op("MatMul", by_head("query", [1, 0, 2]), by_head("key", [1, 2, 0]))
        scale = np.array((self._width / ATTENTION_HEADS) ** -0.5, np.float32)
        shares = self._op("Softmax", self._op("Mul", scores, scale))
        mixed = self._op("MatMul", shares, by_head("value", [1, 0, 2]))
        mixed = self._op("Transpose", mixed, perm=[1, 0, 2])
        mixed = self._op("Reshape", mixed, np.array([0, -1], np.int64))
        states = self._added(states, mixed, f"{name}.attention.output")
        wide = self._op("Gelu", self._linear(states, f"{name}.intermediate.dense"))
        return self._added(states, wide, f"{name}.output")

    def _added(self, states: str, update: str, name: str) -> str:
        return self._norm(self._op("Add", states, self._linear(update, f"{name}.dense")), name)

    def _norm(self, states: str, name: str) -> str:
        scale, bias = (self._tensors[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self._op("LayerNormalization", states, scale, bias, epsilon=self._base.norm_epsilon)

    def _linear(self, rows: str, name: str) -> str:
        """The weights are unsigned, since signed ones overflow on processors without VNNI."""
        weights, steps = quantised(self._tensors[f"{name}.weight"], 127)
        unsigned = (weights.T.astype(np.int16) + 128).astype(np.uint8)
        small, step, zero = (f"{name}.{part}" for part in ("input", "input_step", "input_zero"))
        self._nodes.append(helper.make_node("DynamicQuantizeLinear", [rows], [small, step, zero]))
        product = self._op("MatMulInteger", small, unsigned, zero, np.array(128, np.uint8))
        product = self._op("Cast", product, to=TensorProto.FLOAT)
        product = self._op("Mul", product, self._op("Mul", step, steps[:, 0]))
        return self._op("Add", product, self._tensors[f"{name}.bias"])

    def _op(self, kind: str, *inputs: str | Array, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"{kind}_{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, array: Array) -> str:
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(array, name))
        return name
