"""The encoder and its heads in torch. `saymail.understanding.parser.network` is their twin."""

from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from saymail.features.catalogue import labels
from saymail.language.tuned import ATTENTION_HEADS, BASE_FILES, LAYERS, MINILM
from saymail.language.word_tokens import ENDINGS, OPENINGS
from saymail.understanding.building import slots_of
from saymail.understanding.notation import SITUATIONS
from saymail.understanding.parser.weights import HINT_TABLES

WIDTH, HIDDEN = 384, 384
FROZEN = ("embeddings.word_embeddings.weight", "embeddings.position_embeddings.weight")
_DROPOUT = 0.1


class Encoder(nn.Module):
    """MiniLM, over rows that each hold several utterances."""

    def __init__(self, base: Path) -> None:
        super().__init__()
        tensors = load_file(base / BASE_FILES[0])
        for hint, values in (("opening", OPENINGS), ("ending", ENDINGS), ("situation", SITUATIONS)):
            tensors[HINT_TABLES[hint]] = torch.zeros(len(values), WIDTH)
        # MiniLM's second token type marks a second sentence, which a known name is not.
        tensors[HINT_TABLES["known"]][1] = tensors[HINT_TABLES["known"]][0]
        self.tensors = {
            name: nn.Parameter(tensor.clone(), requires_grad=name not in FROZEN)
            for name, tensor in tensors.items()
            if tensor.is_floating_point() and not name.startswith("pooler")
        }
        for name, parameter in self.tensors.items():
            self.register_parameter(name.replace(".", "_"), parameter)
        self._masks = (torch.rand(2**21) > _DROPOUT) / (1 - _DROPOUT)

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        tables = dict(zip(("piece", "position"), FROZEN, strict=True)) | HINT_TABLES
        rows = [functional.embedding(inputs[one], self.tensors[tables[one]]) for one in tables]
        states = self.dropped(self._norm(torch.stack(rows).sum(0), "embeddings"))
        visible = (inputs["utterance"][:, :, None] == inputs["utterance"][:, None, :])[:, None]
        for layer in range(LAYERS):
            name = f"encoder.layer.{layer}"
            query, key, value = (
                self._linear(states, f"{name}.attention.self.{part}")
                .view(*states.shape[:2], ATTENTION_HEADS, -1)
                .transpose(1, 2)
                for part in ("query", "key", "value")
            )
            mixed = functional.scaled_dot_product_attention(query, key, value, visible)
            states = self._added(
                states, mixed.transpose(1, 2).flatten(2), f"{name}.attention.output"
            )
            wide = functional.gelu(self._linear(states, f"{name}.intermediate.dense"))
            states = self._added(states, wide, f"{name}.output")
        return states

    def dropped(self, states: Tensor) -> Tensor:
        """Dropout from a slice of one long mask: drawing each afresh is slow on a processor."""
        if states.is_cuda:
            return functional.dropout(states, _DROPOUT)
        start = int(torch.randint(len(self._masks) - states.numel(), ()))
        return states * self._masks[start : start + states.numel()].view(states.shape)

    def _added(self, states: Tensor, update: Tensor, name: str) -> Tensor:
        return self._norm(states + self.dropped(self._linear(update, f"{name}.dense")), name)

    def _linear(self, states: Tensor, name: str) -> Tensor:
        return functional.linear(
            states, self.tensors[f"{name}.weight"], self.tensors[f"{name}.bias"]
        )

    def _norm(self, states: Tensor, name: str) -> Tensor:
        scale, bias = (self.tensors[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, (WIDTH,), scale, bias, MINILM.norm_epsilon)


class SharedRows(nn.Module):
    """A table in which each row is the sum of named parts, so that related rows share strength."""

    def __init__(self, rows: Sequence[Sequence[str]], width: int) -> None:
        super().__init__()
        self.names = sorted({name for row in rows for name in row})
        self.parts = nn.Parameter(torch.randn(len(self.names), width) * 0.01)
        sums = [[float(name in row) for name in self.names] for row in rows]
        self._sums = nn.Buffer(torch.tensor(sums))

    def forward(self) -> Tensor:
        return self._sums @ self.parts

    def load(self, rows: dict[int, Tensor]) -> None:
        """Set the parts so that they add up to those rows. Any other row starts as their mean."""
        mean = torch.stack(list(rows.values())).mean(0)
        table = torch.stack([rows.get(row, mean) for row in range(len(self._sums))])
        self.parts.data = (self._sums.double().pinverse() @ table.double()).float()


class Heads(nn.Module):
    """In `label` and `tag`, a row's last number is its bias."""

    def __init__(self, trained_labels: Sequence[str]) -> None:
        super().__init__()
        self.labels = list(trained_labels)
        self.tags = sorted({tag for label in self.labels for tag in slots_of(labels()[label])})
        label_parts = [_label_parts(label) for label in self.labels]
        tag_parts = [["outside"]] + [
            [f"{edge} {tag}", edge, f"tag {tag}", f"field {tag.partition('=')[0]}"]
            for tag in self.tags
            for edge in ("begin", "inside")
        ]
        self.attention = nn.Linear(WIDTH, 1, bias=False)
        self.label = SharedRows(label_parts, 2 * WIDTH + 1)
        self.context = nn.Linear(3 * WIDTH, HIDDEN, bias=False)
        self.start_shift = nn.Parameter(torch.zeros(HIDDEN))
        self.start = nn.Linear(HIDDEN, 1)
        nn.init.constant_(self.start.bias, -4)
        self.label_shift = SharedRows(label_parts, HIDDEN)
        self.tag = SharedRows(tag_parts, HIDDEN + 1)

    def label_scores(self, states: Tensor, members: Tensor) -> Tensor:
        """`members` says, for each request and each word, whether the word is in the request."""
        attention = self.attention(states).T.masked_fill(~members, -1e9).softmax(-1)
        mean = members / members.sum(-1, keepdim=True)
        return _scores(torch.cat([attention @ states, mean @ states], -1), self.label())

    def start_scores(self, context: Tensor) -> Tensor:
        scores: Tensor = self.start((context + self.start_shift).relu())
        return scores[:, 0]

    def tag_scores(self, context: Tensor, label_of_word: Tensor) -> Tensor:
        return _scores((context + self.label_shift()[label_of_word]).relu(), self.tag())


class Model(nn.Module):
    def __init__(self, base: Path, trained_labels: Sequence[str]) -> None:
        super().__init__()
        self.encoder = Encoder(base)
        self.heads = Heads(trained_labels)


def _label_parts(label: str) -> list[str]:
    command, _, verb = label.partition(".")
    return [f"label {label}", f"command {command}", *([f"verb {verb}"] if verb else [])]


def _scores(rows: Tensor, table: Tensor) -> Tensor:
    return functional.linear(rows, table[:, :-1], table[:, -1])
