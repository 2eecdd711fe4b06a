"""Merges the trained weights into the downloaded encoder, and writes it as an int8 ONNX graph."""

import shutil
from pathlib import Path

import numpy as np
import onnx

from saymail.language.bert import Bert
from saymail.language.tuned import MINILM, TOKENIZER, merged, part_of
from saymail.understanding.parser.network import ENCODER, HEADS
from saymail.understanding.parser.weights import HINT_TABLES


def convert(base: Path, weights: Path, out: Path) -> None:
    """Fill `out` with what `Parser` loads. `base` is the folder of the downloaded encoder."""
    with np.load(weights) as file:
        trained = dict(file)
    bert = Bert(merged(base, trained), MINILM)
    graph = bert.model(bert.states(HINT_TABLES))
    out.mkdir(parents=True, exist_ok=True)
    onnx.save(graph, out / ENCODER)
    np.savez(out / HEADS, allow_pickle=False, **part_of(trained, "head/"))
    shutil.copyfile(base / TOKENIZER, out / TOKENIZER)
