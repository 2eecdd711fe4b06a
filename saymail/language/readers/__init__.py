"""Two models that mark the answer to a question in a passage: a quick one, and a careful one.

`python -m training.answers.tuning` makes their weights.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from saymail.language.tuned import TOKENIZER, Base

BASES = {
    "skimmer": Base("cross-encoder/ms-marco-MiniLM-L6-v2"),
    "reader": Base("deepset/tinyroberta-squad2", norm_epsilon=1e-5, first_position=2),
}
GRAPH = "model.onnx"
_MOST_TOKENS, _LONGEST_ANSWER = 192, 30


@dataclass(frozen=True)
class Marked:
    words: str
    score: float
    """The log odds that its sentence answers, against there being no answer."""
    margin: float
    """The same for these very words, by how they start and how they end."""


NOTHING = Marked("", -15, -22)


@dataclass(frozen=True)
class Page:
    """A question and a passage, as a model is shown them."""

    tokens: Encoding
    passage: str
    sentence_of: NDArray[np.int64]
    """For each token, the number of its sentence, or -1 for the question and the lead."""


def weights_of(name: str) -> Path:
    return Path(__file__).with_name(f"{name}.npz")


def tokenizer_in(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    return tokenizer


def page_of(tokenizer: Tokenizer, question: str, lead: str, sentences: Sequence[str]) -> Page:
    passage = " ".join((lead, *sentences))
    tokens = tokenizer.encode(question, passage)
    ends = np.cumsum([len(lead), *(len(sentence) + 1 for sentence in sentences)])
    sentence_of = np.searchsorted(ends, [end for _, end in tokens.offsets]) - 1
    return Page(tokens, passage, np.where(np.array(tokens.sequence_ids) == 1, sentence_of, -1))


class Reader:
    def __init__(self, folder: Path) -> None:
        """`folder` comes from `Models.reader`."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = tokenizer_in(folder)

    def mark(self, question: str, lead: str, sentences: Sequence[str]) -> list[Marked]:
        """The likeliest answer within each sentence. `lead` is shown first, and never marked."""
        page = page_of(self._tokenizer, question, lead, sentences)
        inputs = {"piece": page.tokens.ids, "part": page.tokens.type_ids}
        arrays = {name: np.array(numbers, np.int64) for name, numbers in inputs.items()}
        scores = self._session.run(None, arrays)[0]
        return [_marked(page, scores, number) for number in range(len(sentences))]


@dataclass(frozen=True)
class Readers:
    skimmer: Reader
    reader: Reader


def _marked(page: Page, scores: NDArray[np.float32], sentence: int) -> Marked:
    """A token's two scores are for the answer's starting there, and for its ending there."""
    own = np.flatnonzero(page.sentence_of == sentence)
    if not len(own):  # it lies past the last token that the model takes
        return NOTHING
    spans = scores[own, :1] + scores[own, 1]
    is_span = np.tril(np.triu(np.ones_like(spans, bool)), _LONGEST_ANSWER)
    first, last = np.unravel_index(np.where(is_span, spans, -np.inf).argmax(), spans.shape)
    offsets = page.tokens.offsets
    words = page.passage[offsets[own[first]][0] : offsets[own[last]][1]].strip()
    score, margin = float(np.logaddexp.reduce(scores[own, 0])), float(spans[first, last])
    return Marked(words, max(score, NOTHING.score), max(margin, NOTHING.margin))
