"""Builds ONNX Runtime sessions from the weights of a CTranslate2 model."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from transcription.audio import Samples
from transcription.memory import release_memory
from transcription.speech import Live

_FLOAT, _INT64 = 1, 7


def run(session: Any, wanted: list[str], inputs: dict[str, Any], live: Live) -> list[Samples]:
    try:
        return list(session.run(wanted, inputs, live.run))
    except Exception:  # a stopped run fails like any other
        live.check()
        raise


@cache
def _share_working_memory() -> None:
    """Otherwise each session keeps as much as its longest speech needed."""
    ort = onnxruntime
    memory = ort.OrtMemoryInfo(
        "Cpu", ort.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, ort.OrtMemType.DEFAULT
    )
    ort.create_and_register_allocator(memory, ort.OrtArenaCfg({"arena_extend_strategy": 1}))


def release_working_memory() -> None:
    """What the sessions share would otherwise stay as large as the longest speech made it."""
    options = onnxruntime.RunOptions()
    options.add_run_config_entry("memory.enable_memory_arena_shrinkage", "cpu:0")
    _idle_session().run(None, {"x": np.zeros(1, np.float32)}, options)


@cache
def _idle_session() -> Any:
    """ONNX Runtime gives memory back only at the end of a run."""
    graph = Graph({"num_heads": np.array(1)})
    return graph.session(1, ["x"], [graph.op("Abs", "x")])


@cache
def _has_exact_signed_sums() -> bool:
    """Signed weights are quicker, but without VNNI their sums saturate."""
    graph, size = Graph({"num_heads": np.array(1)}), 64
    rows = graph.op("QuantizeLinear", "rows", np.float32(1), np.uint8(0))
    product = graph.op("MatMulInteger", rows, np.full((size, size), 127, np.int8))
    graph.op("Cast", product, outputs=["sums"], to=_FLOAT)
    session = graph.session(1, ["rows"], ["sums"])
    sums = (session.run(None, {"rows": np.full((n, size), 255, np.float32)})[0] for n in (1, 8))
    return all(bool((each == 255 * 127 * size).all()) for each in sums)


class Graph:
    def __init__(self, weights: dict[str, NDArray[Any]]) -> None:
        from onnx import helper, numpy_helper  # slow to import, and only a server needs it

        self._onnx, self._tensor = helper, numpy_helper.from_array
        self._model = self._empty()
        self.weights = weights
        self.heads = int(weights["num_heads"])
        numbers = {int(name.split("/")[0][6:]) for name in weights if "/ffn/" in name}
        self.layers = [f"layer_{number}" for number in sorted(numbers)]

    def session(
        self,
        threads: int,
        inputs: Sequence[str],
        outputs: Sequence[str],
        indices: Sequence[str] = (),
    ) -> Any:
        """Of the operations since the last session. `indices` are inputs of whole numbers."""
        onnx = self._onnx

        def values(names: Sequence[str], kind: int = _FLOAT) -> list[Any]:
            return [onnx.make_tensor_value_info(name, kind, None) for name in names]

        self._model.graph.input.extend(values(inputs) + values(indices, _INT64))
        self._model.graph.output.extend(values(outputs))
        model, self._model = self._model.SerializeToString(), self._empty()
        release_memory()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # it would keep a plan for every length of speech
        _share_working_memory()
        options.add_session_config_entry("session.use_env_allocators", "1")
        options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
        # Threads that spin after a run would take the cores from the next stage.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        session.disable_fallback()
        session._model_bytes = None  # a second copy of the weights, kept only for that fallback
        return session

    def fed_forward(self, x: str, name: str) -> str:
        inner = self.linear(self.normed(x, f"{name}/layer_norm"), f"{name}/linear_0")
        return self.linear(self.op("Gelu", inner), f"{name}/linear_1")

    def linear(self, x: str, name: str) -> str:
        """In 8 bits, each row at its own scale."""
        rounded, steps = self._in_8_bits(name)
        zero, step = np.uint8(128), np.float32(1 / 127)
        middle = np.int8(0) if _has_exact_signed_sums() else zero
        rounded = (rounded.view(np.uint8) ^ zero if middle else rounded).T
        largest = self.op("ReduceMax", self.op("Abs", x), np.array([-1]))
        rows = self.op("QuantizeLinear", self.op("Div", x, largest), step, zero)
        product = self.op(
            "MatMulIntegerToFloat", rows, rounded, step, steps, zero, middle, domain="com.microsoft"
        )
        product, bias = self.op("Mul", product, largest), self.weights.get(f"{name}/bias")
        return product if bias is None else self.op("Add", product, bias)

    def _in_8_bits(self, name: str) -> tuple[NDArray[Any], Samples]:
        if (stored := self.weights[f"{name}/weight"]).dtype == np.int8:
            return stored, 1 / self.weights[f"{name}/weight_scale"]
        matrix = self.matrix(name)
        steps = np.maximum(np.abs(matrix).max(axis=1), 1e-12) / np.float32(127)
        return np.rint(matrix / steps[:, None]).astype(np.int8), steps

    def normed(self, x: str, name: str) -> str:
        arrays = self.weights[f"{name}/gamma"], self.weights[f"{name}/beta"]
        return self.op("LayerNormalization", x, *arrays)

    def matrix(self, name: str) -> Samples:
        matrix = self.weights[f"{name}/weight"].astype(np.float32)
        scale = self.weights.get(f"{name}/weight_scale", np.ones(1, np.float32))
        unscaled: Samples = matrix / scale.reshape(-1, *[1] * (matrix.ndim - 1))
        return unscaled

    def op(self, kind: str, *inputs: Any, outputs: list[str] | None = None, **options: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        outputs = outputs or [f"node {len(self._model.graph.node)}"]
        self._model.graph.node.append(self._onnx.make_node(kind, names, outputs, **options))
        return outputs[0]

    def _constant(self, value: Any) -> str:
        name = f"constant {len(self._model.graph.initializer)}"
        self._model.graph.initializer.append(self._tensor(np.array(value), name))
        return name

    def _empty(self) -> Any:
        onnx = self._onnx
        sets = [onnx.make_opsetid("", 20), onnx.make_opsetid("com.microsoft", 1)]
        graph = onnx.make_graph([], "whisper", [], [])
        return onnx.make_model(graph, opset_imports=sets, ir_version=9)
