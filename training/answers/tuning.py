"""Fine-tunes the skimmer: `python -m training.answers.tuning LESSONS ENCODER_FOLDER`.

A question is shown with the passage that answers it and with rivals. All their sentences compete
in one softmax, beside "no answer" at 0, so that scores can be compared from passage to passage.
"""

import argparse
import json
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.utils.data import DataLoader

from saymail.language.readers import SKIMMER, SKIMMER_WEIGHTS, Page, page_of, tokenizer_in
from saymail.language.readers.convert import TABLES
from training.tuning import DEVICE, Batch, Encoder, fit, on_device, padded

_QUESTIONS, _PASSAGES = (24, 8) if DEVICE.type == "cuda" else (8, 3)
"""In a batch, and for each question."""
_RANK, _WIDTH = 32, 384
_WITHOUT_ANSWER = 0.1  # how often an answer's whole thread is withheld
_SPAN_WEIGHT = 0.2
_NEVER = -1e4


class Batches:
    def __init__(self, lessons: dict[str, Any], folder: Path) -> None:
        self._passages, self._tokenizer = lessons["passages"], tokenizer_in(folder)

    def __call__(self, questions: list[dict[str, Any]]) -> Batch:
        pages, right, spans = [], [], []
        for question in questions:
            for number in self._shown(question):
                page = page_of(self._tokenizer, question["say"], *self._passages[number][:2])
                answer = question["answers"].get(str(number))
                pages.append(page)
                right.append(page.sentence_of == (answer[0] if answer else -2))
                spans.append(_span(page, *answer[1:]) if answer else (0, 0))
        return {
            "piece": padded(page.tokens.ids for page in pages),
            "part": padded(page.tokens.type_ids for page in pages),
            "real": padded(page.tokens.attention_mask for page in pages).bool(),
            "markable": padded((page.sentence_of for page in pages), -1) >= 0,
            "right": padded(right).bool(),
            "span": torch.tensor(spans),
        }

    def _shown(self, question: dict[str, Any]) -> list[int]:
        """The nearer a rival, the likelier it is to be shown."""
        answers, rivals = list(map(int, question["answers"]))[:1], question["rivals"]
        if answers and random.random() < _WITHOUT_ANSWER:
            thread = self._passages[answers[0]][2]
            if others := [one for one in rivals if self._passages[one][2] != thread]:
                answers, rivals = [], others
        by_lot = sorted(range(len(rivals)), key=lambda at: random.expovariate(1 / (at + 2) ** 1.5))
        return [*answers, *(rivals[at] for at in by_lot * _PASSAGES)][:_PASSAGES]


def _span(page: Page, start: int, end: int) -> tuple[int, int]:
    """From characters to tokens. (0, 0) if the answer was cut off."""
    own = [
        at
        for at, (first, last) in enumerate(page.tokens.offsets)
        if page.sentence_of[at] >= 0 and first < end and last > start
    ]
    return (own[0], own[-1]) if own else (0, 0)


def scores_of(encoder: Encoder, batch: Batch) -> Tensor:
    """The twin of `convert_skimmer`."""
    states = encoder(batch, TABLES)
    of_passage = encoder.linear(encoder.linear(states[:, :1], "pooler.dense").tanh(), "classifier")
    return encoder.linear(states, "qa_outputs").float() + of_passage.float()


def loss_of(encoder: Encoder, batch: Batch) -> Tensor:
    scores, right = scores_of(encoder, batch), batch["right"]

    def total(counted: Tensor) -> Tensor:
        return scores[..., 0].masked_fill(~counted, _NEVER).view(-1, width).logsumexp(-1)

    width = _PASSAGES * right.shape[1]
    wanted = total(right) * right.view(-1, width).any(-1)
    of_sentences = (functional.softplus(total(batch["markable"])) - wanted).mean()
    in_sentence = scores.masked_fill(~right[..., None], _NEVER)
    of_spans = functional.cross_entropy(in_sentence, batch["span"], ignore_index=0, reduction="sum")
    return of_sentences + _SPAN_WEIGHT * of_spans / len(wanted)


@torch.no_grad()
def report(encoder: Encoder, batches: Iterator[Batch]) -> str:
    best, is_right, has_answer = [], [], []
    for batch in map(on_device, batches):
        width = _PASSAGES * batch["right"].shape[1]
        starts = scores_of(encoder, batch)[..., 0].masked_fill(~batch["markable"], _NEVER)
        right, starts = batch["right"].view(-1, width), starts.view(-1, width)
        best.append(starts.logsumexp(-1))
        is_right.append(right.gather(1, starts.argmax(-1, keepdim=True))[:, 0])
        has_answer.append(right.any(-1))
    given, right, answerable = torch.cat(best) > 0, torch.cat(is_right), torch.cat(has_answer)
    shares = (right[answerable], torch.where(given, right, ~answerable), given & ~right)
    first, good, false = (one.float().mean() for one in shares)
    return f"Held out: {first:.1%} of answers come first; {good:.1%} right, {false:.1%} false"


def main() -> None:
    options = _options()
    torch.manual_seed(0)
    lessons = json.loads(options.lessons.read_text("utf-8"))
    learnt, held_out = (
        [one for one in lessons["questions"] if one["held_out"] == wanted]
        for wanted in (False, True)
    )
    load = partial(
        DataLoader,
        batch_size=_QUESTIONS,
        collate_fn=Batches(lessons, options.encoder),
        num_workers=options.workers,
    )
    head = {"qa_outputs.weight": torch.zeros(2, _WIDTH), "qa_outputs.bias": torch.full((2,), -3.0)}
    encoder = Encoder(SKIMMER, options.encoder, _RANK, head)
    order = random.Random(0).sample
    shown = [one for _ in range(options.epochs) for one in order(learnt, len(learnt))]
    fit(encoder, load(shown), partial(loss_of, encoder), len(shown) // _QUESTIONS, options.rate)
    encoder.save(options.out)
    print(report(encoder, iter(load(held_out))))


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Fine-tune the skimmer.")
    add = parser.add_argument
    add("lessons", type=Path, help="the file from `python -m training.answers.rivals`")
    add("encoder", type=Path, help="a folder with its model.safetensors and tokenizer.json")
    add("--epochs", type=int, default=1)
    add("--rate", type=float, default=8e-4)
    add("--workers", type=int, default=0, help="processes that prepare batches for a GPU")
    add("--out", type=Path, default=SKIMMER_WEIGHTS)
    return parser.parse_args()


if __name__ == "__main__":
    main()
