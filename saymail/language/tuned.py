"""Merges the trained weights that Saymail ships into the downloaded encoder that they change.

A weights file holds, under the names that the encoder's own file uses:
  change/NAME, step/NAME   a matrix's change, as small integers and each row's step
  up/NAME, down/NAME       or its change as the product of two thin matrices
  whole/NAME               a small tensor, in place of the encoder's or in addition to them
  base_digest              of the encoder's file
"""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from saymail.errors import SetupError

Array = NDArray[Any]
TENSORS, TOKENIZER = BASE_FILES = ("model.safetensors", "tokenizer.json")
LAYERS, ATTENTION_HEADS = 6, 12


@dataclass(frozen=True)
class Base:
    """An encoder as it is published."""

    repo: str
    norm_epsilon: float = 1e-12
    first_position: int = 0
    """The row of the first token in its table of positions."""


MINILM = Base("sentence-transformers/all-MiniLM-L6-v2")


def digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:12]


def tensors_of(folder: Path) -> dict[str, Array]:
    from safetensors.numpy import load_file

    return {
        name.removeprefix("bert.").removeprefix("roberta."): tensor
        for name, tensor in load_file(folder / TENSORS).items()
        if tensor.dtype == np.float32
    }


def merged(folder: Path, trained: dict[str, Array]) -> dict[str, Array]:
    """The fine-tuned encoder's tensors. `folder` holds `BASE_FILES`."""
    if digest(folder / TENSORS) != trained["base_digest"].item():
        raise SetupError(f"{folder / TENSORS} is not the version that Saymail's weights change.")
    tensors, downs = tensors_of(folder) | part_of(trained, "whole/"), part_of(trained, "down/")
    for name, change in part_of(trained, "change/").items():
        tensors[name] = tensors[name] + change * trained[f"step/{name}"]
    for name, up in part_of(trained, "up/").items():
        tensors[name] = tensors[name] + up @ downs[name]
    return tensors


def part_of(trained: dict[str, Array], prefix: str) -> dict[str, Array]:
    return {
        name.removeprefix(prefix): array.astype(np.float32) if array.dtype == np.float16 else array
        for name, array in trained.items()
        if name.startswith(prefix)
    }
