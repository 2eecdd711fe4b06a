"""Merges a reader's trained weights into its downloaded encoder, as an int8 ONNX graph."""

import shutil
from pathlib import Path

import numpy as np
import onnx

from saymail.language.bert import Bert
from saymail.language.readers import BASES, GRAPH, weights_of
from saymail.language.tuned import TOKENIZER, merged


def convert(name: str, source: Path, out: Path) -> None:
    """Fill `out` with what a `Reader` loads. `source` is the folder of the downloaded encoder."""
    with np.load(weights_of(name)) as file:
        tensors = merged(source, dict(file))
    bert = Bert(tensors, BASES[name])
    states = bert.states({"part": "embeddings.token_type_embeddings.weight"})
    if "classifier.weight" in tensors:
        of_passage = bert.head(bert.pooled(states), "classifier")
    else:
        of_passage = bert.head(bert.first(states), "passage")
    out.mkdir(parents=True, exist_ok=True)
    onnx.save(bert.model(bert.sum(bert.head(states, "qa_outputs"), of_passage)), out / GRAPH)
    shutil.copyfile(source / TOKENIZER, out / TOKENIZER)
