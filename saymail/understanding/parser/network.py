"""Runs the fine-tuned encoder and its three heads. `training.parser.model` is its twin in torch."""

from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from saymail.language.tuned import TOKENIZER
from saymail.language.word_tokens import Token, WordTokenizer
from saymail.understanding.notation import Situation
from saymail.understanding.parser.spans import Floats

ENCODER, HEADS = "encoder.onnx", "heads.npz"
_STATE = 384


class Network:
    """A word's row of features holds its state, then what the start and tag heads work from."""

    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / ENCODER, options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = WordTokenizer(folder / TOKENIZER)
        with np.load(folder / HEADS) as file:
            self._heads = dict(file)
        self.labels: list[str] = self._heads["labels"].tolist()
        self.tags: list[str] = self._heads["tags"].tolist()
        self.argument_words: set[str] = set(self._heads["argument_words"].tolist())
        self.calibration: list[list[float]] = self._heads["calibration"].tolist()
        """A slope and an offset on the log odds of the label, then of the arguments."""
        self._situations: list[str] = self._heads["situations"].tolist()

    def features(
        self, words: Sequence[str], situation: Situation, known: Collection[int]
    ) -> Floats:
        tokens, firsts = self._tokenizer.tokens(words, known)
        inputs = dict(zip(Token._fields, np.array(tokens, np.int64).T.copy(), strict=True))
        learnt = situation if situation in self._situations else "idle"
        inputs["situation"] = np.array([self._situations.index(learnt)], np.int64)
        states = self._session.run(None, inputs)[0][[0, *firsts, -1]]
        neighbours = np.hstack([states[:-2], states[1:-1], states[2:]])
        return np.hstack([states[1:-1], _product(neighbours, self._heads["context"])])

    def start_scores(self, features: Floats) -> Floats:
        """For each word, the log odds that a new request starts with it."""
        hidden = np.maximum(features[:, _STATE:] + self._heads["start_shift"], 0)
        scores: Floats = _product(hidden, self._heads["start"])[:, 0] + self._heads["start_bias"]
        return scores

    def label_scores(self, features: Floats) -> Floats:
        states = features[:, :_STATE]
        attention = softmax(_product(states, self._heads["attention"])[:, 0])
        pooled = np.hstack([(attention[:, None] * states).sum(axis=0), states.mean(axis=0)])
        scores: Floats = _product(pooled[None], self._heads["label"])[0] + self._heads["label_bias"]
        return scores

    def tag_scores(self, features: Floats, label: str, columns: Sequence[int]) -> Floats:
        shift = self._heads["label_shift"][self.labels.index(label)]
        hidden = np.maximum(features[:, _STATE:] + shift, 0)
        scores: Floats = _product(hidden, self._heads["tag"][columns])
        scores += self._heads["tag_bias"][columns]
        return scores


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max())
    shares: Floats = odds / odds.sum()
    return shares


def _product(rows: Floats, weights: Floats) -> Floats:
    """Not `@`, which wakes a pool of BLAS threads and then waits for a free core."""
    product: Floats = np.einsum("ri,oi->ro", rows, weights)
    return product
