"""Fine-tunes a BERT or RoBERTa encoder through thin matrices, whose file is small enough to ship.

`saymail.language.bert` is the encoder's twin in ONNX. A GPU is used if there is one.
"""

import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from saymail.language.tuned import ATTENTION_HEADS, LAYERS, TENSORS, Array, Base, digest, tensors_of

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
Batch = dict[str, Tensor]
_DROPOUT, _WARM_UP = 0.1, 0.06


class _Padding:
    """Only attention needs it, so the other layers are spared that work."""

    def __init__(self, real: Tensor) -> None:
        self.real, self._places = real, real.flatten().nonzero()[:, 0]

    def removed(self, states: Tensor) -> Tensor:
        return states.flatten(0, 1).index_select(0, self._places)

    def added(self, rows: Tensor) -> Tensor:
        empty = rows.new_zeros(self.real.numel(), rows.shape[1])
        return empty.index_copy(0, self._places, rows).unflatten(0, self.real.shape)


class Encoder(nn.Module):
    """Its large matrices and its tables of pieces and positions stay as they were downloaded."""

    def __init__(self, base: Base, folder: Path, rank: int, added: Mapping[str, Tensor]) -> None:
        """`added` are further tensors to train: heads, and tables for further inputs."""
        super().__init__()
        self._base, self._digest = base, digest(folder / TENSORS)
        self._fixed: dict[str, Tensor] = {}
        self.trained: dict[str, nn.Parameter] = {}
        for name, array in tensors_of(folder).items():
            tensor = torch.tensor(array, device=DEVICE)
            if tensor.ndim == 1 or len(tensor) <= 2:
                self._train(f"whole/{name}", tensor)
                continue
            self._fixed[name] = tensor
            if name.startswith("encoder"):
                rows, columns = tensor.shape
                self._train(f"up/{name}", torch.zeros(rows, rank))
                self._train(f"down/{name}", torch.randn(rank, columns) / columns**0.5)
        for name, tensor in added.items():
            self._train(f"whole/{name}", tensor)

    def forward(self, batch: Batch, tables: Mapping[str, str]) -> Tensor:
        """`batch` has "piece", "real" (false for padding), and an input for each of `tables`."""
        pieces, first = batch["piece"], self._base.first_position
        states = self._tensor("embeddings.word_embeddings.weight")[pieces]
        states += self._tensor("embeddings.position_embeddings.weight")[first:][: pieces.shape[1]]
        for name, table in tables.items():
            rows = self._tensor(table)
            states = states + functional.one_hot(batch[name], len(rows)).float() @ rows
        padding = _Padding(batch["real"])
        states = self._dropped(self._norm(padding.removed(states), "embeddings"))
        for layer in range(LAYERS):
            states = self._layer(states, padding, f"encoder.layer.{layer}")
        return padding.added(states)

    def linear(self, states: Tensor, name: str) -> Tensor:
        weight, bias = (self._tensor(f"{name}.{part}") for part in ("weight", "bias"))
        product = functional.linear(states, weight, bias)
        if (up := self.trained.get(f"up/{name}.weight")) is None:
            return product
        return product + states @ self.trained[f"down/{name}.weight"].T @ up.T

    @torch.no_grad()
    def resume(self, file: Path) -> None:
        with np.load(file) as saved:
            for name in self.trained.keys() & saved.keys():
                self.trained[name].copy_(torch.tensor(saved[name]))

    def save(self, file: Path, **further: Array) -> None:
        """As `saymail.language.tuned` reads it. Coarser thin matrices compress to half."""
        arrays = {name: one.detach().cpu().numpy() for name, one in self.trained.items()}
        for name in [name for name in arrays if not name.startswith("whole/")]:
            step = 2 ** np.floor(np.log2(arrays[name].std() / 12 + 1e-9))
            arrays[name] = (np.round(arrays[name] / step) * step).astype(np.float16)
        arrays |= further | {"base_digest": np.array(self._digest)}
        np.savez_compressed(file, allow_pickle=False, **arrays)

    def _layer(self, states: Tensor, padding: _Padding, name: str) -> Tensor:
        query, key, value = (
            padding.added(self.linear(states, f"{name}.attention.self.{part}"))
            .unflatten(-1, (ATTENTION_HEADS, -1))
            .transpose(1, 2)
            for part in ("query", "key", "value")
        )
        mixed = functional.scaled_dot_product_attention(
            query, key, value, padding.real[:, None, None]
        )
        mixed = padding.removed(mixed.transpose(1, 2).flatten(2))
        states = self._added(states, mixed, f"{name}.attention.output")
        wide = functional.gelu(self.linear(states, f"{name}.intermediate.dense"))
        return self._added(states, wide, f"{name}.output")

    def _added(self, states: Tensor, update: Tensor, name: str) -> Tensor:
        return self._norm(states + self._dropped(self.linear(update, f"{name}.dense")), name)

    def _norm(self, states: Tensor, name: str) -> Tensor:
        scale, bias = (self._tensor(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return functional.layer_norm(states, scale.shape, scale, bias, self._base.norm_epsilon)

    def _dropped(self, states: Tensor) -> Tensor:
        """On a processor it is slow, and a run there is too short to need it."""
        return functional.dropout(states, _DROPOUT, self.training and states.is_cuda)

    def _tensor(self, name: str) -> Tensor:
        return self._fixed[name] if name in self._fixed else self.trained[f"whole/{name}"]

    def _train(self, name: str, tensor: Tensor) -> None:
        self.trained[name] = nn.Parameter(tensor.to(DEVICE))
        self.register_parameter(name.replace(".", "_"), self.trained[name])


def fit(
    encoder: Encoder,
    batches: Iterable[Batch],
    loss_of: Callable[[Batch], Tensor],
    steps: int,
    rate: float,
) -> None:
    """The learning rate rises briefly, and falls to nothing by the last step."""
    torch.backends.cuda.enable_cudnn_sdp(False)  # it plans anew for each length of batch
    optimiser = torch.optim.AdamW(encoder.parameters(), betas=(0.9, 0.98), fused=True)
    began, losses = time.monotonic(), []
    encoder.train()
    for step, batch in zip(range(1, steps + 1), batches, strict=False):
        optimiser.param_groups[0]["lr"] = rate * min(step / steps / _WARM_UP, 1 - step / steps)
        with torch.autocast(DEVICE.type, torch.bfloat16, enabled=DEVICE.type == "cuda"):
            loss = loss_of(on_device(batch))
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(encoder.parameters(), 1)
        optimiser.step()
        losses.append(loss.detach())
        if len(losses) >= steps / 8:
            mean, seconds = torch.stack(losses).mean(), time.monotonic() - began
            print(f"Step {step} of {steps}, {seconds:.0f} s: loss {mean:.3f}", flush=True)
            losses.clear()
    encoder.eval()


def on_device(batch: Batch) -> Batch:
    return {name: tensor.to(DEVICE) for name, tensor in batch.items()}


def padded(rows: Iterable[Iterable[int]], padding: int = 0) -> Tensor:
    lists = [list(row) for row in rows]
    longest = max(map(len, lists))
    return torch.from_numpy(np.array([row + [padding] * (longest - len(row)) for row in lists]))
