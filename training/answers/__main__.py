"""Trains the judge of answers: `python -m training.answers DATA_FOLDER`.

It learns from the model-written mailboxes and questions beside this file, which the skimmer has
not seen. Those in `enron_questions.toml` are about other messages than the benchmark's.
"""

import json
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from saymail.cli.wiring import Parts
from saymail.features.answers.judge import WEIGHTS
from saymail.settings import Settings
from training.answers.cases import Case, cases
from training.answers.expecting import learn_expected
from training.answers.fitting import fit

_FOLDS = 5


def report(gathered: Sequence[Case]) -> None:
    """Each question is judged by weights that were fitted without it."""
    outcomes = []
    for fold in range(_FOLDS):
        judge = fit([case for at, case in enumerate(gathered) if at % _FOLDS != fold])
        for case in gathered[fold::_FOLDS]:
            chances = judge.chances(case.evidence)
            outcomes.append((chances.max(), case.right[chances.argmax()], bool(case.asked.answer)))
    chance, right, answerable = map(np.array, zip(*outcomes, strict=True))
    reached = sum(any(case.right) for case in gathered)
    print(f"{len(gathered)} questions, {answerable.sum()} with answers, {reached} shortlisted")
    for least in (0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8):
        given = chance >= least
        good = np.mean(np.where(given, right, ~answerable))
        print(f"From {least}: {good:.1%} right, {np.mean(given & ~right):.1%} false")


if __name__ == "__main__":
    learn_expected(Parts(Settings()).encoder)
    with tempfile.TemporaryDirectory() as homes:
        gathered = list(cases(Path(sys.argv[1]), Path(homes)))
    report(gathered)
    WEIGHTS.write_text(json.dumps(vars(fit(gathered)), indent=1) + "\n", "utf-8")
