"""Whisper's encoder for live audio: it works on the speech alone, and can be stopped.

Whisper needs silence after the speech, and the encoder spends most of its time on that silence.
Here ten seconds of it are encoded once. Its keys and values are kept for every layer, the speech
attends to them as if they had been computed beside it, and its outputs fill the rest of the window.
CTranslate2 offers no way in between its layers, so the same weights run in ONNX Runtime.
"""

from pathlib import Path

import numpy as np

from transcription.audio import Samples
from transcription.graph import Graph, run
from transcription.speech import Live
from transcription.stored_weights import stored_weights

_WINDOW = 500  # positions, of 20 ms
_SILENCE = -0.6  # what padding comes to in the features of levelled speech


class QuickEncoder:
    def __init__(self, model: Path, threads: int) -> None:
        graph = Graph(stored_weights(model, "encoder/"))
        self._positions = graph.weights["position_encodings/encodings"][None]
        x = _convolved(graph, _convolved(graph, "features", "conv1", 1), "conv2", 2)
        x = graph.op("Add", graph.op("Transpose", x, perm=[0, 2, 1]), "positions")
        for layer in graph.layers:
            x = graph.op("Add", x, _attended(graph, x, f"{layer}/self_attention"))
            x = graph.op("Add", x, graph.fed_forward(x, f"{layer}/ffn"))
        graph.op("Identity", graph.normed(x, "layer_norm"), outputs=["encoded"])
        kept = [f"{n}/self_attention/{part}" for n in graph.layers for part in ("keys", "values")]
        rests = [f"{name}/rest" for name in kept]
        self._session = graph.session(
            threads, ["features", "positions", *rests], ["encoded", *kept]
        )
        bands = graph.weights["conv1/weight"].shape[1]
        silence = np.full((bands, 2 * _WINDOW), _SILENCE, np.float32)
        nothing = dict.fromkeys(rests, self._positions[:, :0])
        self._silence, *found = self._run(silence, nothing, ["encoded", *kept], Live())
        self._kept = dict(zip(rests, found, strict=True))

    def encode(self, features: Samples, live: Live) -> Samples:
        """`features` are mel bands by an even number of frames."""
        count = features.shape[1] // 2
        rest = {name: kept[:, count:] for name, kept in self._kept.items()}
        [encoded] = self._run(features, rest, ["encoded"], live)
        return np.concatenate([encoded, self._silence[:, count:]], axis=1)

    def _run(
        self, features: Samples, rest: dict[str, Samples], wanted: list[str], live: Live
    ) -> list[Samples]:
        positions = self._positions[:, : features.shape[1] // 2]
        inputs = {"features": features[None], "positions": positions, **rest}
        return run(self._session, wanted, inputs, live)


def _attended(graph: Graph, x: str, name: str) -> str:
    parts = [f"{name}/{part}" for part in ("queries", "keys", "values")]
    projected = graph.linear(graph.normed(x, f"{name}/layer_norm"), f"{name}/linear_0")
    graph.op("Split", projected, outputs=parts, axis=-1, num_outputs=3)
    whole = [graph.op("Concat", part, f"{part}/rest", axis=1) for part in parts[1:]]
    mixed = graph.op(
        "MultiHeadAttention", parts[0], *whole, domain="com.microsoft", num_heads=graph.heads
    )
    return graph.linear(mixed, f"{name}/linear_1")


def _convolved(graph: Graph, x: str, name: str, stride: int) -> str:
    arrays = graph.matrix(name), graph.weights[f"{name}/bias"]
    return graph.op("Gelu", graph.op("Conv", x, *arrays, pads=[1, 1], strides=[stride]))
