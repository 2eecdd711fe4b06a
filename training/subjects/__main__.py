"""Trains the chooser of subjects: `python -m training.subjects`."""

import argparse
import tomllib
from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse

from drafting.composer.subject_candidates import BUCKETS
from drafting.composer.subjects import WEIGHTS, subject_for
from training.subjects.lessons import HERE, Lesson, lesson, lines, run_on

FOLDS, SHRINKAGE, STEPS, SCALE = 5, 0.5, 80, 1000


def fit(lessons: Sequence[Lesson]) -> np.ndarray:
    """Weights under which a softmax over each body's candidates favours the right ones."""
    lessons = [one for one in lessons if any(one.right)]
    features = [candidate.features for one in lessons for candidate in one.candidates]
    columns = np.concatenate(features)
    starts = np.cumsum([0, *map(len, features)])
    rows = sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(features), BUCKETS))
    body = np.repeat(np.arange(len(lessons)), [len(one.right) for one in lessons])
    right = np.concatenate([one.right for one in lessons])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = np.exp(rows @ weights)
        every, wanted = np.bincount(body, odds), np.bincount(body, odds * right)
        slope = odds * (1 / every[body] - right / wanted[body])
        cost = np.log(every / wanted).sum() + SHRINKAGE * weights @ weights / 2
        return cost, rows.T @ slope + SHRINKAGE * weights

    found = optimize.minimize(
        loss, np.zeros(BUCKETS), jac=True, method="L-BFGS-B", options={"maxiter": STEPS}
    )
    return np.asarray(np.round(found.x * SCALE), np.int16)


def is_right(one: Lesson, weights: np.ndarray) -> bool:
    return one.right[int(np.argmax([weights[each.features].sum() for each in one.candidates]))]


def both_ways(said: Sequence[str]) -> list[Lesson]:
    """Each body as it is written, and run on."""
    return [lesson(form) for line in said for form in dict.fromkeys([line, run_on(line)])]


def cross_validate(said: Sequence[str]) -> None:
    right = 0
    for fold in range(FOLDS):
        taught = [line for at, line in enumerate(said) if at % FOLDS != fold]
        weights = fit(both_ways(taught))
        right += sum(is_right(lesson(line), weights) for line in said[fold::FOLDS])
    print(f"Cross-validated, exactly the labelled subject: {right / len(said):.1%}.")


def measure() -> None:
    """A subject that has not been judged counts as unfit, and is printed."""
    bodies = tomllib.loads((HERE / "held_out.toml").read_text("utf-8"))["bodies"]
    fitting = 0
    for one in bodies:
        subject = subject_for(one["body"], "")
        fitting += subject in one["fit"]
        if subject not in one["fit"] + one["unfit"]:
            print(f"Not judged: {subject!r} for {one['body']!r}")
    by_rule = sum(one["by_rule"] in one["fit"] for one in bodies)
    print(f"Of {len(bodies)} held-out bodies, {fitting} get a fit subject; {by_rule} by rule.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the chooser of subjects.")
    parser.add_argument("--cross-validate", action="store_true", help="and write no weights")
    said = lines()
    if parser.parse_args().cross_validate:
        return cross_validate(said)
    np.savez_compressed(WEIGHTS, weights=fit(both_ways(said)))
    usable = sum(any(lesson(line).right) for line in said)
    print(f"Trained on {usable} of {len(said)} bodies.")
    return measure()


if __name__ == "__main__":
    main()
