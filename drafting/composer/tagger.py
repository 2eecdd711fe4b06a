"""The trained tagger of dictation. It only labels words, so it cannot invent any.

`python -m training.dictation` makes `tagger.npz`, which `convert` merges into MiniLM on first use.
"""

import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from drafting.composer.clauses import Act
from saymail.language import word_tokens
from saymail.language.tuned import MINILM, TOKENIZER, merged
from saymail.language.word_tokens import Token, WordTokenizer, bare

WEIGHTS = Path(__file__).with_name("tagger.npz")
SLIPS = ("keep", "drop", "old", "new")
"""A new word takes the place of an old one."""
ROLES = ("word", "own", "skip", "describe", *get_args(Act))
"""A word is for the recipient, and "own" if the user starts to speak for themselves with it. The
rest are for Saymail: an act opens a clause, and "describe" asks for words that were not given."""
TASKS = ("slips", *get_args(Act))
"""To find slips, or to read what follows an act."""
TABLES = word_tokens.HINT_TABLES | {name: f"embeddings.{name}.weight" for name in ("task", "echo")}
ECHOES = 9
COLUMNS = len(SLIPS) + len(ROLES) + 1
"""The last is for a pronoun's meaning the recipient."""

_GRAPH = "model.onnx"
_WINDOW, _MARGIN = 48, 20  # words; a long dictation is read in overlapping parts
_MOST_NAMES, _ECHO_REACH = 8, 16  # words

Chances = NDArray[np.float32]


def shown(
    tokenizer: WordTokenizer, words: Sequence[str], recipients: Sequence[str]
) -> tuple[list[Token], list[int]]:
    """The tokens, with the recipients in front and marked, and each word's first among them."""
    lead = f"to {', '.join(recipients)}:".split()[:_MOST_NAMES] if recipients else []
    names = {bare(word) for name in recipients for word in name.split() if word[:1].isupper()}
    known = {at for at, word in enumerate(words, len(lead)) if bare(word) in names}
    tokens, firsts = tokenizer.tokens([*lead, *words], known | set(range(len(lead))))
    return tokens, firsts[len(lead) :]


def echoes(words: Sequence[str], firsts: Sequence[int], tokens: int) -> list[int]:
    """For each token, how much from it on is said again soon, and how much was said just before.

    A correction usually starts with the words that the slip started with.
    """
    said, marks = [bare(word) for word in words], [0] * tokens

    def shared(at: int, others: range) -> int:
        same = [one for one in others if said[one] == said[at]]
        return bool(same) + any(said[one : one + 2] == said[at : at + 2] for one in same)

    for at, token in enumerate(firsts):
        later = shared(at, range(at + 1, min(at + _ECHO_REACH, len(said))))
        marks[token] = later + 3 * shared(at, range(max(at - _ECHO_REACH, 0), at))
    return marks


class Tagger:
    def __init__(self, folder: Path) -> None:
        """`folder` comes from `Models.tagger`."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            folder / _GRAPH, options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = WordTokenizer(folder / TOKENIZER)

    def slips(self, words: Sequence[str]) -> Chances:
        """For each word, the chance of each of `SLIPS`."""
        return _softmax(self._scores("slips", words, ())[:, : len(SLIPS)])

    def roles(
        self, act: Act, words: Sequence[str], recipients: Sequence[str]
    ) -> tuple[Chances, Chances]:
        """For each word, the chance of each of `ROLES`, and the log odds of its being "you"."""
        scores = self._scores(act, words, recipients)
        return _softmax(scores[:, len(SLIPS) : -1]), scores[:, -1]

    def _scores(self, task: str, words: Sequence[str], recipients: Sequence[str]) -> Chances:
        rows = [np.zeros((0, COLUMNS), np.float32)]
        step = _WINDOW if len(words) > _WINDOW + _MARGIN else _WINDOW + _MARGIN
        for start in range(0, len(words), step):
            first = max(start - _MARGIN, 0)
            part = words[first : start + step + _MARGIN]
            tokens, firsts = shown(self._tokenizer, part, recipients)
            inputs = dict(zip(Token._fields, np.array(tokens, np.int64).T.copy(), strict=True))
            inputs["task"] = np.array([TASKS.index(task)], np.int64)
            inputs["echo"] = np.array(echoes(part, firsts, len(tokens)), np.int64)
            rows.append(self._session.run(None, inputs)[0][firsts[start - first :][:step]])
        return np.vstack(rows)


def convert(base: Path, out: Path, weights: Path = WEIGHTS) -> None:
    """Fill `out` with what `Tagger` loads. `base` is the folder of the downloaded encoder."""
    import onnx

    from saymail.language.bert import Bert

    with np.load(weights) as file:
        bert = Bert(merged(base, dict(file)), MINILM)
    out.mkdir(parents=True, exist_ok=True)
    onnx.save(bert.model(bert.head(bert.states(TABLES), "tags")), out / _GRAPH)
    shutil.copyfile(base / TOKENIZER, out / TOKENIZER)


def _softmax(scores: Chances) -> Chances:
    chances: Chances = np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))
    return chances
