"""Turns a trained model into the arrays of `weights.npz`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file

from saymail.language.bert import quantised
from saymail.language.tuned import BASE_FILES, Array, digest
from saymail.understanding.notation import SITUATIONS
from training.parser.model import Model

_CHANGE_LEVELS = 15  # finer than the int8 of the merged matrix, and it compresses to half


@torch.no_grad()
def arrays_of(model: Model, base: Path, argument_words: Sequence[str]) -> dict[str, Array]:
    """All but the calibration."""
    original = load_file(base / BASE_FILES[0])
    arrays: dict[str, Array] = {"base_digest": np.array(digest(base / BASE_FILES[0]))}
    for name, parameter in model.encoder.tensors.items():
        tensor = parameter.detach().cpu().numpy()
        if name.startswith("encoder") and tensor.ndim == 2:
            change = quantised(tensor - original[name], _CHANGE_LEVELS)
            arrays[f"change/{name}"], arrays[f"step/{name}"] = change
        elif parameter.requires_grad:
            arrays[f"whole/{name}"] = tensor

    heads = model.heads
    label, tag = heads.label(), heads.tag()
    tensors = {
        "attention": heads.attention.weight,
        "label": label[:, :-1],
        "label_bias": label[:, -1],
        "context": heads.context.weight,
        "start_shift": heads.start_shift,
        "start": heads.start.weight,
        "start_bias": heads.start.bias,
        "label_shift": heads.label_shift(),
        "tag": tag[:, :-1],
        "tag_bias": tag[:, -1],
    }
    names = {
        "labels": heads.labels,
        "tags": heads.tags,
        "situations": SITUATIONS,
        "argument_words": argument_words,
    }
    arrays |= {f"head/{name}": one.detach().cpu().half().numpy() for name, one in tensors.items()}
    return arrays | {f"head/{name}": np.array(one) for name, one in names.items()}
