"""Learns what kind of figure a question expects, from the words that answer each."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from saymail.features.answers.expected import KINDS, WEIGHTS, features_of
from saymail.features.answers.facts import given, in_digits
from saymail.features.answers.question import question_of
from saymail.language.embeddings import SentenceEncoder
from training.answers.asked import lessons

_MORE = Path(__file__).with_name("expected.txt")
_LONGEST_FIGURE = 6  # words
_COST = 0.5

Lesson = tuple[NDArray[np.float32], int]


def learn_expected(encoder: SentenceEncoder) -> None:
    """Writes `expected.npz`, from none of the questions that the judge learns from."""
    found = [_lesson(encoder, one.say, _kind(one.quote)) for one in lessons()[::3] if one.quote]
    found += _further_lessons(encoder)
    model = LogisticRegression(C=_COST, fit_intercept=False, max_iter=500)
    model.fit(*zip(*found, strict=True))
    np.savez_compressed(WEIGHTS, weights=np.asarray(model.coef_, np.float32))


def _further_lessons(encoder: SentenceEncoder) -> list[Lesson]:
    lines = (line for line in _MORE.read_text("utf-8").splitlines() if line[:1].isalpha())
    return [_lesson(encoder, *line.split(": ", 1)[::-1]) for line in lines]


def _lesson(encoder: SentenceEncoder, say: str, kind: str) -> Lesson:
    return features_of(encoder, question_of(say, "", (), ())), (*KINDS, "words").index(kind)


def _kind(answer: str) -> str:
    kinds = (kind for kind in KINDS if given((kind,), in_digits(answer)))
    return next(kinds, "words") if len(answer.split()) <= _LONGEST_FIGURE else "words"
