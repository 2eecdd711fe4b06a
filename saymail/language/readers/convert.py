"""Fills the folder `out` with an int8 ONNX graph of the downloaded encoder in `source`."""

import shutil
from pathlib import Path

import numpy as np
import onnx

from saymail.language.bert import Bert
from saymail.language.readers import GRAPH, READER, SKIMMER, SKIMMER_WEIGHTS
from saymail.language.tuned import TOKENIZER, merged, tensors_of

TABLES = {"part": "embeddings.token_type_embeddings.weight"}


def convert_skimmer(source: Path, out: Path) -> None:
    """A token's score is its own and the whole passage's."""
    with np.load(SKIMMER_WEIGHTS) as file:
        bert = Bert(merged(source, dict(file)), SKIMMER)
    states = bert.states(TABLES)
    scores = bert.sum(bert.head(states, "qa_outputs"), bert.head(bert.pooled(states), "classifier"))
    _write(bert.model(scores), source, out)


def convert_reader(source: Path, out: Path) -> None:
    bert = Bert(tensors_of(source), READER)
    _write(bert.model(bert.head(bert.states(TABLES), "qa_outputs")), source, out)


def _write(graph: onnx.ModelProto, source: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    onnx.save(graph, out / GRAPH)
    shutil.copyfile(source / TOKENIZER, out / TOKENIZER)
