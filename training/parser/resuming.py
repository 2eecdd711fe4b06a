"""Loads `weights.npz` back into a model, so that training can go on from it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from saymail.language.tuned import merged, part_of
from saymail.understanding.notation import SITUATIONS
from saymail.understanding.parser.spans import columns_of
from saymail.understanding.parser.weights import HINT_TABLES
from training.parser.model import Model


@torch.no_grad()
def resume(model: Model, base: Path, weights: Path) -> None:
    """Rows are matched by name, so labels, tags and situations may have come and gone."""
    with np.load(weights) as file:
        trained = dict(file)
    tensors, saved = merged(base, trained), part_of(trained, "head/")

    def head(name: str) -> Tensor:
        return torch.from_numpy(saved[name])

    def places(names: Sequence[str], kind: str) -> dict[int, int]:
        before = saved[kind].tolist()
        return {now: before.index(name) for now, name in enumerate(names) if name in before}

    for name, parameter in model.encoder.tensors.items():
        if name == HINT_TABLES["situation"]:
            for now, before in places(SITUATIONS, "situations").items():
                parameter[now] = torch.tensor(tensors[name][before])
        else:
            parameter.copy_(torch.tensor(tensors[name]))

    heads = model.heads
    heads.attention.weight.copy_(head("attention"))
    heads.context.weight.copy_(head("context"))
    heads.start_shift.copy_(head("start_shift"))
    heads.start.weight.copy_(head("start"))
    heads.start.bias.copy_(head("start_bias"))
    labels, tags = places(heads.labels, "labels"), places(heads.tags, "tags")
    columns = dict(zip(columns_of(list(tags)), columns_of(list(tags.values())), strict=True))
    for table, rows, moved in (
        (heads.label, torch.column_stack([head("label"), head("label_bias")]), labels),
        (heads.label_shift, head("label_shift"), labels),
        (heads.tag, torch.column_stack([head("tag"), head("tag_bias")]), columns),
    ):
        table.load({now: rows[before] for now, before in moved.items()})
