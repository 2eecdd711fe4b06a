"""Fits the judge: the right sentences' share of each question's softmax, or that of "none"."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize

from saymail.features.answers.judge import Floats, Judge
from training.answers.cases import Case

_DECAY = 2.0
# The measures overlap, and with free signs the fit plays one against another, which holds only for
# mail like the training mail. So each may count only for an answer, or only against it.
_AGAINST = ("behind", "words in no mail")
_EITHER_WAY = ("wants a figure", "wants words", "own")


def fit(cases: Sequence[Case]) -> Judge:
    names = sorted(cases[0].evidence[0])
    rows = np.array([[one[n] for n in names] for case in cases for one in case.evidence], float)
    mean, spread = rows.mean(axis=0), rows.std(axis=0) + 0.05
    rows = (rows - mean) / spread
    case_of = np.repeat(range(len(cases)), [len(case.right) for case in cases])
    right = np.concatenate([case.right for case in cases])
    none = np.array([not any(case.right) for case in cases])

    def loss(numbers: Floats) -> tuple[float, Floats]:
        weights, bias = numbers[:-1], numbers[-1]
        odds = np.exp(np.clip(rows @ weights + bias, -50, 50))
        total, wanted = np.bincount(case_of, odds) + 1, np.bincount(case_of, odds * right) + none
        slope = odds / total[case_of] - odds * right / wanted[case_of]
        value = np.log(total / wanted).sum() + _DECAY * weights @ weights / 2
        return float(value), np.append(slope @ rows + _DECAY * weights, slope.sum())

    bounds = [*map(_bounds, names), (None, None)]
    best = minimize(loss, np.zeros(len(bounds)), jac=True, method="L-BFGS-B", bounds=bounds).x
    weights = best[:-1] / spread
    return Judge(
        dict(zip(names, weights.round(4).tolist(), strict=True)), best[-1] - weights @ mean
    )


def _bounds(name: str) -> tuple[float | None, float | None]:
    if name in _EITHER_WAY:
        return None, None
    return (None, 0) if any(part in name for part in _AGAINST) else (0, None)
