"""Trains the tagger: `python -m training.dictation DATA_FOLDER MINILM_FOLDER`.

It needs the `training` extra. The weights hold none of the public data's text.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader

from drafting.composer.tagger import (
    COLUMNS,
    ECHOES,
    ROLES,
    SLIPS,
    TABLES,
    TASKS,
    WEIGHTS,
    echoes,
    shown,
)
from saymail.language.tuned import MINILM, TOKENIZER, tensors_of
from saymail.language.word_tokens import ENDINGS, OPENINGS, Token, WordTokenizer
from training.dictation.lessons import Lessons, is_held_out
from training.dictation.lines import Line, written
from training.tuning import DEVICE, Batch, Encoder, fit, on_device, padded

_LINES = 64 if DEVICE.type == "cuda" else 32
_RANK, _WIDTH = 48, 384
_NO_TARGET = -100


def batch_of(tokenizer: WordTokenizer, lines: Sequence[Line]) -> Batch:
    inputs, targets = defaultdict[str, list[Any]](list), defaultdict[str, list[Any]](list)
    for line in lines:
        said = [word.text for word in line.words]
        tokens, firsts = shown(tokenizer, said, line.recipients)
        for name, column in zip(Token._fields, zip(*tokens, strict=True), strict=True):
            inputs[name].append(column)
        inputs["echo"].append(echoes(said, firsts, len(tokens)))
        inputs["task"].append([TASKS.index(line.task)])
        for name in ("slip", "role", "you"):
            targets[name].append([_NO_TARGET] * len(tokens))
        for at, word in zip(firsts, line.words, strict=True):
            if line.task == "slips":
                targets["slip"][-1][at] = SLIPS.index(word.tag)
            else:
                targets["role"][-1][at] = ROLES.index(word.tag)
                targets["you"][-1][at] = word.is_recipient
    batch = {name: padded(rows) for name, rows in inputs.items()}
    batch |= {name: padded(rows, _NO_TARGET) for name, rows in targets.items()}
    return batch | {"real": batch["piece"] > 0}


def scores_of(encoder: Encoder, batch: Batch) -> dict[str, Tensor]:
    scores = encoder.linear(encoder(batch, TABLES), "tags").float().transpose(1, 2)
    slip, role, you = scores.split([len(SLIPS), len(ROLES), 1], dim=1)
    return {"slip": slip, "role": role, "you": torch.cat([torch.zeros_like(you), you], dim=1)}


def loss_of(encoder: Encoder, batch: Batch) -> Tensor:
    losses = [
        functional.cross_entropy(scores, batch[name], reduction="sum", label_smoothing=0.005)
        for name, scores in scores_of(encoder, batch).items()
    ]
    return torch.stack(losses).sum() / _LINES


@torch.no_grad()
def report(encoder: Encoder, batch: Batch) -> Iterator[str]:
    for name, scores in scores_of(encoder, batch).items():
        counted = batch[name] != _NO_TARGET
        right = ((scores.argmax(1) == batch[name]) | ~counted).all(-1)[counted.any(-1)]
        yield f"{name}: {right.float().mean():.1%} of {len(right)} held-out lines wholly right"


def main() -> None:
    options = _options()
    torch.manual_seed(0)
    types = torch.tensor(tensors_of(options.encoder)[TABLES["known"]])
    sizes = {"opening": OPENINGS, "ending": ENDINGS, "task": TASKS, "echo": range(ECHOES)}
    added = {TABLES[name]: torch.zeros(len(values), _WIDTH) for name, values in sizes.items()}
    added[TABLES["known"]] = types[[0, 0]]  # its second row marks a sentence, and not a name
    added |= {"tags.weight": torch.randn(COLUMNS, _WIDTH) / 50, "tags.bias": torch.zeros(COLUMNS)}
    encoder, lessons = Encoder(MINILM, options.encoder, _RANK, added), Lessons(options.data)
    if options.resume:
        encoder.resume(options.resume)
    groups: Any = [one for _ in range(options.epochs) for one in _grouped(lessons.epoch())]
    collate: Any = partial(batch_of, WordTokenizer(options.encoder / TOKENIZER))
    batches = DataLoader(groups, None, collate_fn=collate, num_workers=options.workers)
    fit(encoder, batches, partial(loss_of, encoder), len(groups), options.rate)
    encoder.save(options.out)
    held_out = [one for kind in ("slips", "clauses") for one in written(kind) if is_held_out(one)]
    print(*report(encoder, on_device(collate(held_out))), sep="\n")


def _grouped(lines: list[Line]) -> list[list[Line]]:
    """Lines of like length need little padding."""
    lines.sort(key=lambda line: len(line.words))
    groups = [lines[start : start + _LINES] for start in range(0, len(lines), _LINES)]
    return random.Random(len(lines)).sample(groups, len(groups))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m training.dictation")
    add = parser.add_argument
    add("data", type=Path, help="the folder that holds corrections/, messages/ and mail/")
    add("encoder", type=Path, help="a folder with MiniLM's model.safetensors and tokenizer.json")
    add("--resume", type=Path, nargs="?", const=WEIGHTS, help="start from ours, or from this file")
    add("--epochs", type=int, default=12)
    add("--rate", type=float, default=1.5e-3)
    add("--workers", type=int, default=0, help="processes that prepare batches for a GPU")
    add("--out", type=Path, default=WEIGHTS)
    return parser.parse_args()


if __name__ == "__main__":
    main()
