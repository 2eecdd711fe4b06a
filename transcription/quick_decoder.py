"""Whisper's decoder for live audio: a beam search that can be stopped between tokens.

A step's time goes on reading the weights. ONNX Runtime arranges them once, where CTranslate2 does
so at every step. All beams share one row of keys and values, and a mask shows each its own past.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from transcription.audio import Samples
from transcription.graph import Graph, run
from transcription.speech import Live
from transcription.stored_weights import stored_weights

_HIDDEN = -1e9
_FAR_BEHIND = 5.0  # in log-probability; such a beam does not come back


@dataclass(frozen=True)
class Search:
    prompt: Sequence[int]
    start: int
    """The place of the start-of-transcript token in the prompt."""
    beams: int
    most_tokens: int


@dataclass(frozen=True)
class Found:
    tokens: list[int]
    log_probability: float
    """The mean, over the tokens and their end."""
    no_speech: float


@dataclass(frozen=True)
class _Beam:
    tokens: tuple[int, ...]
    places: tuple[int, ...]
    """Of its past, among the keys."""
    score: float


class QuickDecoder:
    def __init__(
        self, model: Path, threads: int, end: int, no_speech: int, suppressed: Sequence[int]
    ) -> None:
        """Tokens above `end` are never text."""
        weights = stored_weights(model, "decoder/")
        self._end, self._no_speech = end, no_speech
        self._suppressed = [token for token in suppressed if token < end]
        self._embeddings = stored_weights(model, "decoder/embeddings/")["weight"]  # mapped apart
        self._scales = weights.get("embeddings/weight_scale", np.ones(len(self._embeddings)))
        self._positions = weights["position_encodings/encodings"]
        if "projection/weight_scale" not in weights:
            weights["projection/weight_scale"] = self._scales
        graph = Graph(weights)
        pairs = [(layer, part) for layer in graph.layers for part in ("keys", "values")]
        self._heard = [f"{layer}/attention/{part}" for layer, part in pairs]
        self._said = [f"{layer}/self_attention/{part}" for layer, part in pairs]
        self._past = [f"{name}/past" for name in self._said]
        self._no_past = np.zeros((graph.heads, 0, len(self._positions[0]) // graph.heads), "f4")

        for layer in graph.layers:
            _lay_out_speech(graph, f"{layer}/attention")
        self._listening = graph.session(threads, ["encoded"], self._heard)
        x = "x"
        for layer in graph.layers:
            x = graph.op("Add", x, _attended_to_past(graph, x, f"{layer}/self_attention"))
            x = graph.op("Add", x, _attended_to_speech(graph, x, f"{layer}/attention"))
            x = graph.op("Add", x, graph.fed_forward(x, f"{layer}/ffn"))
        x = graph.normed(graph.op("Gather", x, "rows"), "layer_norm")
        graph.op("Identity", graph.linear(x, "projection"), outputs=["logits"])
        self._stepping = graph.session(
            threads, ["x", "mask", *self._heard, *self._past], ["logits", *self._said], ["rows"]
        )

    def decode(self, encoded: Samples, search: Search, live: Live) -> Found:
        laid_out = run(self._listening, self._heard, {"encoded": encoded[0]}, live)
        kept = dict(zip(self._heard, laid_out, strict=True))
        kept |= dict.fromkeys(self._past, self._no_past)

        def step(
            tokens: Sequence[int], sees: Sequence[Sequence[int]], rows: Sequence[int]
        ) -> Samples:
            """Each token attends to the places that it `sees`, the last of which is its own."""
            mask = np.full((len(tokens), sees[-1][-1] + 1), _HIDDEN, np.float32)
            for row, places in zip(mask, sees, strict=True):
                row[list(places)] = 0
            x = self._embeddings[list(tokens)] / self._scales[list(tokens), None]
            x = (x + self._positions[[len(places) - 1 for places in sees]]).astype(np.float32)
            inputs = {"x": x, "mask": mask, "rows": np.array(rows, np.int64), **kept}
            logits, *said = run(self._stepping, ["logits", *self._said], inputs, live)
            kept.update(zip(self._past, said, strict=True))
            return logits

        taken = len(search.prompt)
        logits = step(
            search.prompt, [range(n + 1) for n in range(taken)], [search.start, taken - 1]
        )
        no_speech = float(np.exp(_log_softmax(logits[:1])[0, self._no_speech]))
        beams, ended, logits = [_Beam((), tuple(range(taken)), 0)], list[_Beam](), logits[1:]
        while True:
            best = self._continued(beams, logits, search.beams)
            ended += [beam for beam in best if beam.tokens[-1] == self._end]
            if best[0].tokens[-1] == self._end or len(best[0].tokens) >= search.most_tokens:
                break
            going = [beam for beam in best if beam.tokens[-1] != self._end]
            beams = [_Beam(b.tokens, (*b.places, taken + n), b.score) for n, b in enumerate(going)]
            taken += len(beams)
            logits = step(
                [b.tokens[-1] for b in beams], [b.places for b in beams], range(len(beams))
            )
        chosen = max([*ended, best[0]], key=lambda beam: beam.score / len(beam.tokens))
        tokens = [token for token in chosen.tokens if token != self._end]
        return Found(tokens, chosen.score / len(chosen.tokens), no_speech)

    def _continued(self, beams: list[_Beam], logits: Samples, count: int) -> list[_Beam]:
        """The likeliest first."""
        logits = logits[:, : self._end + 1]
        logits[:, self._suppressed] = _HIDDEN
        if not beams[0].tokens:
            logits[:, self._end] = _HIDDEN
        scores = (_log_softmax(logits) + np.array([[b.score] for b in beams], "f4")).ravel()
        top = sorted(np.argpartition(scores, -count)[-count:], key=lambda at: -scores[at])
        return [
            _Beam((*beams[row].tokens, token), beams[row].places, float(scores[at]))
            for at in top
            if scores[at] > scores[top[0]] - _FAR_BEHIND
            for row, token in [divmod(int(at), self._end + 1)]
        ]


def _log_softmax(logits: Samples) -> Samples:
    lowered: Samples = logits - logits.max(axis=1, keepdims=True)
    lowered -= np.log(np.exp(lowered).sum(axis=1, keepdims=True))
    return lowered


def _lay_out_speech(graph: Graph, name: str) -> None:
    parts = [f"{name}/flat keys", f"{name}/flat values"]
    both = graph.linear("encoded", f"{name}/linear_1")
    graph.op("Split", both, outputs=parts, axis=-1, num_outputs=2)
    keys, values = (_by_head(graph, part) for part in parts)
    graph.op("Transpose", keys, outputs=[f"{name}/keys"], perm=[0, 2, 1])
    graph.op("Identity", values, outputs=[f"{name}/values"])


def _attended_to_past(graph: Graph, x: str, name: str) -> str:
    parts = [f"{name}/new {part}" for part in ("queries", "keys", "values")]
    projected = graph.linear(graph.normed(x, f"{name}/layer_norm"), f"{name}/linear_0")
    graph.op("Split", projected, outputs=parts, axis=-1, num_outputs=3)
    keys, values = f"{name}/keys", f"{name}/values"
    for whole, new in zip((keys, values), parts[1:], strict=True):
        graph.op("Concat", f"{whole}/past", _by_head(graph, new), outputs=[whole], axis=1)
    scores = _scores(graph, parts[0], graph.op("Transpose", keys, perm=[0, 2, 1]))
    return graph.linear(_mixed(graph, graph.op("Add", scores, "mask"), values), f"{name}/linear_1")


def _attended_to_speech(graph: Graph, x: str, name: str) -> str:
    queries = graph.linear(graph.normed(x, f"{name}/layer_norm"), f"{name}/linear_0")
    scores = _scores(graph, queries, f"{name}/keys")
    return graph.linear(_mixed(graph, scores, f"{name}/values"), f"{name}/linear_2")


def _scores(graph: Graph, queries: str, keys: str) -> str:
    scale = np.float32((len(graph.weights["layer_norm/beta"]) // graph.heads) ** -0.5)
    return graph.op("MatMul", _by_head(graph, graph.op("Mul", queries, scale)), keys)


def _mixed(graph: Graph, scores: str, values: str) -> str:
    mixed = graph.op("MatMul", graph.op("Softmax", scores), values)
    return graph.op("Reshape", graph.op("Transpose", mixed, perm=[1, 0, 2]), np.array([0, -1]))


def _by_head(graph: Graph, x: str) -> str:
    split = graph.op("Reshape", x, np.array([0, graph.heads, -1]))
    return graph.op("Transpose", split, perm=[1, 0, 2])
