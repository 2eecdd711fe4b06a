"""Fits the quick model and the closer one.

The closer one is a support vector machine whose kernel multiplies the likeness of two sentences'
traits by that of their meanings. Traits are compared by way of a few typical settings (Nyström's
method), so the result is a table of weights and keeps no sentence.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from mail.triage.asks import meaning
from mail.triage.followups.requests import BUCKETS, NARROWNESS, Model, Vector, phrases, traits
from saymail.cli.models import Models
from saymail.language.embeddings import SentenceEncoder
from saymail.settings import Settings
from training.followups import Example

# These were chosen by cross-validation.
QUICK_COST = 3
QUICK_PHRASE_VALUE = 0.3
PHRASE_VALUE = 0.15
SETTINGS = 128
SOURCE_VALUE = 0.5

_STEEPNESS = 3  # turns a margin into log odds
_NOT_WHOLE_MAIL = ("lone", "written")


@dataclass(frozen=True)
class Rows:
    """One for each sentence that has a label."""

    phrases: sparse.csr_matrix
    traits: Vector
    sources: Vector
    """Marks what is not real mail, so that its share of requests is not expected of real mail."""
    meanings: Vector
    example: np.ndarray
    labels: np.ndarray


def meanings_of(examples: Sequence[Example]) -> dict[str, NDArray[np.float32]]:
    encoder = SentenceEncoder(*Models(Settings().models).sentence_encoder())
    sentences = {sentence for one in examples for sentence in one.sentences}
    return {sentence: meaning(sentence, encoder) for sentence in sentences}


def rows_of(examples: Sequence[Example], meanings: Mapping[str, NDArray[np.float32]]) -> Rows:
    each = [
        (number, sentence, row, label)
        for number, one in enumerate(examples)
        for sentence, row, label in zip(
            one.sentences, traits(one.sentences, one.form), one.labels, strict=True
        )
        if label is not None
    ]
    numbers, sentences, rows, labels = zip(*each, strict=True)
    buckets = list(map(phrases, sentences))
    columns = np.concatenate(buckets)
    at = np.repeat(np.arange(len(buckets)), list(map(len, buckets)))
    is_repeated = np.bincount(columns, minlength=BUCKETS)[columns] > 1
    words = sparse.csr_matrix((is_repeated * 1.0, (at, columns)), (len(buckets), BUCKETS))
    words.eliminate_zeros()
    sources = [[examples[n].source == name for name in _NOT_WHOLE_MAIL] for n in numbers]
    return Rows(
        words,
        np.array(rows),
        np.array(sources) * SOURCE_VALUE,
        np.array([np.append(meanings[sentence], 1) for sentence in sentences]),
        np.array(numbers),
        np.array(labels),
    )


def fit(rows: Rows, among: np.ndarray) -> Model:
    """On the sentences of the examples with those numbers, rounded as the weights are stored."""
    kept = np.isin(rows.example, among)
    rows = Rows(**{name: column[kept] for name, column in vars(rows).items()})
    weights = _quick(rows) | _closer(rows)
    return Model(**{name: np.asarray(one, np.float16) for name, one in weights.items()})


def _quick(rows: Rows) -> dict[str, Vector]:
    features = sparse.hstack([rows.phrases * QUICK_PHRASE_VALUE, rows.traits, rows.sources])
    model = LogisticRegression(C=QUICK_COST, solver="liblinear", random_state=0)
    model.fit(features.tocsr(), rows.labels)
    of_phrases, of_traits, _ = np.split(model.coef_[0], [BUCKETS, -len(_NOT_WHOLE_MAIL)])
    return {
        "quick_phrases": of_phrases * QUICK_PHRASE_VALUE,
        "quick_traits": of_traits,
        "quick_bias": model.intercept_[0],
    }


def _closer(rows: Rows) -> dict[str, Vector]:
    places = np.hstack([rows.traits, rows.sources])
    centres = KMeans(SETTINGS, n_init=1, random_state=0).fit(places).cluster_centers_
    says = rbf_kernel(places, centres, gamma=NARROWNESS)
    # The ridge keeps the weights small enough to survive rounding.
    overlap = rbf_kernel(centres, gamma=NARROWNESS) + 1e-3 * np.eye(SETTINGS)
    shares = np.linalg.solve(overlap, says.T)
    kernel = (says @ shares) * (rows.meanings @ rows.meanings.T)
    kernel += (rows.phrases @ rows.phrases.T).toarray() * PHRASE_VALUE**2
    model = SVC(kernel="precomputed").fit(kernel, rows.labels)
    pulls = np.zeros(len(kernel))
    pulls[model.support_] = model.dual_coef_[0] * _STEEPNESS
    settings, sources = np.split(centres, [-len(_NOT_WHOLE_MAIL)], axis=1)
    # Real mail has no source mark, so that part of its distance from each setting is constant.
    nearness = np.exp(-NARROWNESS * (sources**2).sum(axis=1, keepdims=True))
    return {
        "phrases": rows.phrases.T @ pulls * PHRASE_VALUE**2,
        "settings": settings,
        "meanings": nearness * ((shares * pulls) @ rows.meanings),
        "bias": model.intercept_[0] * _STEEPNESS,
    }
