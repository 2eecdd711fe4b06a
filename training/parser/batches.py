"""Packs lessons into batches of one shape, with several utterances to a row and little padding."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor

from saymail.language.word_tokens import Token, WordTokenizer
from saymail.understanding.notation import SITUATIONS
from training.parser.lessons import Lesson
from training.tuning import DEVICE, on_device

ROWS, ROW_TOKENS = 40 if DEVICE.type == "cuda" else 4, 96
NO_TARGET = -100
_INPUTS = (*Token._fields, "position", "situation", "utterance")

_Encoded = tuple[Lesson, list[Token], list[int]]


@dataclass(frozen=True)
class Batch:
    lessons: list[Lesson]
    inputs: dict[str, Tensor]
    neighbours: Tensor
    """For each word, the tokens of the word before, itself and the next, counted across rows."""
    request: Tensor
    """For each word, the number of its request."""
    starts: Tensor
    """For each word, whether a request starts with it. An utterance's first has no target."""
    columns: Tensor
    """For each word, the column of its tag."""
    fitting: Tensor
    """For each request and each label, whether that label is right."""

    def on_device(self) -> "Batch":
        tensors = {name: one for name, one in vars(self).items() if isinstance(one, Tensor)}
        return replace(self, inputs=on_device(self.inputs), **on_device(tensors))


class Packer:
    def __init__(
        self, tokenizer: WordTokenizer, labels: Sequence[str], tags: Sequence[str]
    ) -> None:
        self._tokenizer = tokenizer
        self._labels = {label: index for index, label in enumerate(labels)}
        self._begins = {tag: 2 * index + 1 for index, tag in enumerate(tags)}

    def packed(self, lessons: Iterable[Lesson]) -> list[list[list[_Encoded]]]:
        """For each batch, its rows. An utterance that is longer than a row is left out."""
        rows: list[list[_Encoded]] = []
        room: list[int] = []
        for lesson in lessons:
            words = [word for reading in lesson.readings for word in reading.words]
            tokens, firsts = self._tokenizer.tokens(words, lesson.known)
            if len(tokens) > ROW_TOKENS:
                continue
            recent = range(max(len(rows) - 12, 0), len(rows))
            row = next((one for one in recent if room[one] >= len(tokens)), len(rows))
            if row == len(rows):
                rows.append([])
                room.append(ROW_TOKENS)
            rows[row].append((lesson, tokens, firsts))
            room[row] -= len(tokens)
        return [rows[start : start + ROWS] for start in range(0, len(rows) - ROWS + 1, ROWS)]

    def batch(self, rows: list[list[_Encoded]]) -> Batch:
        table: list[tuple[int, ...]] = []
        neighbours: list[tuple[int, ...]] = []
        targets: list[tuple[int, int, int]] = []
        fitting: list[list[int]] = []
        for row in rows:
            for number, (lesson, tokens, firsts) in enumerate(row, 1):
                at = [len(table) + first for first in (0, *firsts, len(tokens) - 1)]
                neighbours += zip(at, at[1:], at[2:], strict=False)
                situation = SITUATIONS.index(lesson.situation)
                table += ((*token, n, situation, number) for n, token in enumerate(tokens))
                targets += self._targets(lesson, first_request=len(fitting))
                for reading in lesson.readings:
                    right = lesson.any_of or {reading.label}
                    fitting.append([self._labels[one] for one in right if one in self._labels])
            table += [(0,) * len(_INPUTS)] * (-len(table) % ROW_TOKENS)
        inputs = torch.tensor(table).view(len(rows), ROW_TOKENS, -1).unbind(-1)
        fits = torch.zeros(len(fitting), len(self._labels), dtype=torch.bool)
        for request, labels in enumerate(fitting):
            fits[request, labels] = True
        request_of, starts, columns = torch.tensor(targets).unbind(-1)
        named = dict(zip(_INPUTS, inputs, strict=True))
        lessons = [lesson for row in rows for lesson, _, _ in row]
        return Batch(lessons, named, torch.tensor(neighbours), request_of, starts, columns, fits)

    def _targets(self, lesson: Lesson, first_request: int) -> Iterator[tuple[int, int, int]]:
        for number, reading in enumerate(lesson.readings):
            columns = [NO_TARGET if lesson.any_of else 0] * len(reading.words)
            for span in reading.spans:
                for index in range(span.start, span.end):
                    columns[index] = self._begins[span.tag] + (index > span.start)
            for index, column in enumerate(columns):
                start = int(index == 0) if index or number else NO_TARGET
                yield first_request + number, start, column
