"""Two models that read a passage with a question in mind: a quick skimmer, and a careful reader.

`python -m training.answers.tuning` makes the skimmer's weights. The reader is as it was published.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer

from saymail.language.tuned import TOKENIZER, Base

SKIMMER = Base("cross-encoder/ms-marco-MiniLM-L6-v2")
SKIMMER_WEIGHTS = Path(__file__).with_name("skimmer.npz")
READER = Base("deepset/tinyroberta-squad2", norm_epsilon=1e-5, first_position=2)
GRAPH = "model.onnx"
_MOST_TOKENS, _LONGEST_ANSWER = 192, 30
_LEAST_SCORE, _LEAST_MARGIN = -15, -22

Scores = NDArray[np.float32]
"""For each token: that the answer starts there, and that it ends there."""


@dataclass(frozen=True)
class Marked:
    words: str
    margin: float
    """By how much the reader prefers it to there being no answer, as log odds."""


@dataclass(frozen=True)
class Page:
    """A question and a passage, as a model is shown them."""

    tokens: Encoding
    passage: str
    sentence_of: NDArray[np.int64]
    """For each token, the number of its sentence, or -1 for the question and the lead."""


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


class _Model:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = tokenizer_in(folder)

    def _run(self, question: str, lead: str, sentences: Sequence[str]) -> tuple[Page, Scores]:
        page = page_of(self._tokenizer, question, lead, sentences)
        inputs = {"piece": page.tokens.ids, "part": page.tokens.type_ids}
        arrays = {name: np.array(numbers, np.int64) for name, numbers in inputs.items()}
        return page, self._session.run(None, arrays)[0]


class Skimmer(_Model):
    def score(self, question: str, lead: str, sentences: Sequence[str]) -> list[float]:
        """For each sentence, the log odds that it answers. `lead` is shown first."""
        page, scores = self._run(question, lead, sentences)
        starts = (scores[page.sentence_of == number, 0] for number in range(len(sentences)))
        return [float(np.logaddexp.reduce(own, initial=_LEAST_SCORE)) for own in starts]


class Reader(_Model):
    def mark(self, question: str, lead: str, sentences: Sequence[str]) -> list[Marked]:
        """The likeliest answer within each sentence. `lead` is shown first, and never marked."""
        page, scores = self._run(question, lead, sentences)
        return [_marked(page, scores, number) for number in range(len(sentences))]


@dataclass(frozen=True)
class Readers:
    skimmer: Skimmer
    reader: Reader


def _marked(page: Page, scores: Scores, sentence: int) -> Marked:
    own = np.flatnonzero(page.sentence_of == sentence)
    if not len(own):  # it lies past the last token that the model takes
        return Marked("", _LEAST_MARGIN)
    spans = scores[own, :1] + scores[own, 1]
    is_span = np.tril(np.triu(np.ones_like(spans, bool)), _LONGEST_ANSWER)
    first, last = np.unravel_index(np.where(is_span, spans, -np.inf).argmax(), spans.shape)
    offsets = page.tokens.offsets
    words = page.passage[offsets[own[first]][0] : offsets[own[last]][1]].strip()
    return Marked(words, max(float(spans[first, last] - scores[0].sum()), _LEAST_MARGIN))
