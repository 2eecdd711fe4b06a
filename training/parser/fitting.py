"""The training loop."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader, IterableDataset, get_worker_info

from saymail.features.catalogue import labels
from saymail.understanding.building import slots_of
from saymail.understanding.parser.spans import columns_of
from training.parser.batches import NO_TARGET, Batch, Packer
from training.parser.lessons import Lessons
from training.parser.model import Model
from training.tuning import DEVICE

_ENCODER_RATE, _HEAD_RATE = 2.2e-4, 3e-3
_WARM_UP_STEPS, _SAVED_EVERY = 100, 1500
_SMOOTHING = 0.03
_TAG_WEIGHT = 0.6
_LONGEST_GRADIENT = 10


@dataclass(frozen=True)
class Schedule:
    epochs: int
    minutes: float
    rate: float
    workers: int
    """Processes that prepare batches for a GPU. They show learnt lines as often as the rest."""


class _Epochs(IterableDataset[tuple[float, Batch]]):
    """Each batch, with the share of the epochs that is done."""

    def __init__(self, lessons: Lessons, packer: Packer, count: int) -> None:
        self._lessons, self._packer, self._count = lessons, packer, count

    def __iter__(self) -> Iterator[tuple[float, Batch]]:
        count = self._count
        if worker := get_worker_info():
            self._lessons.reseed(worker.seed)
            count //= worker.num_workers
        for epoch in range(count):
            batches = self._packer.packed(self._lessons.epoch())
            for number, rows in enumerate(batches):
                yield (epoch + number / len(batches)) / count, self._packer.batch(rows)


def fit(
    model: Model, lessons: Lessons, packer: Packer, save: Callable[[], None], schedule: Schedule
) -> None:
    """The learning rate falls to nothing by the last epoch, or the last minute if sooner."""
    torch.set_float32_matmul_precision("high")
    model.to(DEVICE)
    tuned = {name: one for name, one in model.encoder.tensors.items() if one.requires_grad}
    hints = [one for name, one in tuned.items() if name.startswith("embeddings")]
    layers = [one for name, one in tuned.items() if not name.startswith("embeddings")]
    heads = list(model.heads.parameters())
    peaks = (_ENCODER_RATE, 2 * _ENCODER_RATE, _HEAD_RATE)
    groups = [{"params": one} for one in (layers, hints, heads)]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0, fused=True)
    allowed = _allowed_columns(model).to(DEVICE)
    began, losses = time.monotonic(), []
    epochs = DataLoader(
        _Epochs(lessons, packer, schedule.epochs), None, num_workers=schedule.workers
    )
    for step, (done, batch) in enumerate(epochs, 1):
        seconds = time.monotonic() - began
        if (progress := max(done, seconds / 60 / schedule.minutes)) >= 1:
            break
        share = schedule.rate * min(step / _WARM_UP_STEPS, 1, (1 - progress) / 0.75)
        for group, peak in zip(optimiser.param_groups, peaks, strict=True):
            group["lr"] = share * peak
        by_request = _losses(model, batch.on_device(), allowed)
        parts = by_request.mean(1)
        optimiser.zero_grad()
        torch.autograd.backward(parts[0] + parts[1] + parts[2] + _SMOOTHING * parts[3])
        torch.nn.utils.clip_grad_norm_(heads + layers + hints, _LONGEST_GRADIENT, foreach=True)
        optimiser.step()
        losses.append(parts.detach()[:3])
        totals = iter(by_request[:3].sum(0).tolist())
        for lesson in batch.lessons:
            lessons.note(lesson, sum(islice(totals, len(lesson.readings))))
        if step % _SAVED_EVERY == 0:
            save()
            label, tags, starts = torch.stack(losses).mean(0).tolist()
            losses.clear()
            print(
                f"{progress:.0%}, {step} steps, {seconds:.0f} s: "
                f"loss on labels {label:.3f}, tags {tags:.3f}, starts {starts:.3f}",
                flush=True,
            )
    model.cpu()


def _allowed_columns(model: Model) -> Tensor:
    heads = model.heads
    allowed = torch.zeros(len(heads.labels), 2 * len(heads.tags) + 1, dtype=torch.bool)
    for row, label in enumerate(heads.labels):
        allowed[row, columns_of([heads.tags.index(tag) for tag in slots_of(labels()[label])])] = 1
    return allowed


def _losses(model: Model, batch: Batch, allowed: Tensor) -> Tensor:
    """A column for each request: its loss on the label, the tags, the starts, and for smoothing."""
    heads, requests = model.heads, len(batch.fitting)
    states = model.encoder.dropped(model.encoder(batch.inputs)).flatten(0, 1)
    neighbours = functional.embedding(batch.neighbours, states)
    context = heads.context(neighbours.flatten(1))

    members = batch.request == torch.arange(requests, device=DEVICE)[:, None]
    chances = heads.label_scores(neighbours[:, 1], members).log_softmax(-1)
    # Where several labels fit, their chances are added up, and the model chooses among them.
    fitting = chances.masked_fill(~batch.fitting, -1e4).logsumexp(-1)

    label_of_word = batch.fitting.int().argmax(-1)[batch.request]
    scores = heads.tag_scores(context, label_of_word).masked_fill(~allowed[label_of_word], -1e4)
    tag_loss = functional.cross_entropy(
        scores, batch.columns, ignore_index=NO_TARGET, reduction="none"
    )

    start_loss = functional.binary_cross_entropy_with_logits(
        heads.start_scores(context),
        (batch.starts == 1).float(),
        (batch.starts != NO_TARGET).float(),
        reduction="none",
    )
    of_words = torch.stack([_TAG_WEIGHT * tag_loss, start_loss]) @ members.T.float()
    return torch.stack([-fitting, *of_words, -chances.mean(-1)])
