"""Scores and calibrates the parser as it runs in the product, on lines it has not learnt."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from saymail.language.word_tokens import bare
from saymail.understanding.building import build
from saymail.understanding.notation import Example, Reading, Situation
from saymail.understanding.parser import Guess, Parser
from saymail.understanding.parser.guessing import log_odds
from training.parser import public
from training.parser.values import Values
from training.parser.variation import Variation

HELD_OUT = Path(__file__).parent.parent / "held_out.txt"
UNCALIBRATED = [[1.0, 0.0], [1.0, 0.0]]


@dataclass(frozen=True)
class Trial:
    situation: Situation
    wanted: Sequence[Reading]
    guesses: Sequence[Guess]

    @property
    def labels_right(self) -> bool:
        return [one.reading.label for one in self.guesses] == [one.label for one in self.wanted]

    @property
    def right(self) -> bool:
        return [_meaning(one.reading) for one in self.guesses] == list(map(_meaning, self.wanted))

    def marked(self) -> Iterator[tuple[Guess, bool, bool]]:
        """Each guess, whether a wanted request has its label, and whether one is just the same."""
        for guess in self.guesses:
            same = [one for one in self.wanted if one.label == guess.reading.label]
            yield guess, bool(same), _meaning(guess.reading) in map(_meaning, same)


def trials(parser: Parser, examples: Sequence[Example], values: Values) -> list[Trial]:
    """Names are marked as known about as often as in training, and as wrongly."""
    chance = random.Random(0)
    variation, tried = Variation(values, chance), []
    for example in examples:
        situation = chance.choice(example.situations or ("idle", "mail"))
        guesses = parser.parse(example.text.split(), situation, variation.known(example.readings))
        tried.append(Trial(situation, example.readings, guesses))
    return tried


def calibration(uncalibrated: Sequence[Trial]) -> list[list[float]]:
    marked = [one for trial in uncalibrated for one in trial.marked()]
    labels = [(guess.label_confidence, fits) for guess, fits, _ in marked]
    arguments = [
        (guess.confidence / guess.label_confidence, right) for guess, fits, right in marked if fits
    ]
    return [_logistic(labels), _logistic(arguments)]


def report(tried: Sequence[Trial]) -> Iterator[str]:
    yield f"Held-out lines: labels right {_share([one.labels_right for one in tried])}"
    yield f"  commands and all arguments right {_share([one.right for one in tried])}"
    yield f"  of several requests {_share([one.right for one in tried if len(one.wanted) > 1])}"
    marked = [one for trial in tried for one in trial.marked()]
    unplaced = [not right for guess, _, right in marked if guess.unplaced]
    yield f"  wrong, of those with unplaced words {_share(unplaced)}"
    yield "Confidence  Requests covered  Wrong label  Anything wrong"
    for least in (0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95):
        if kept := [
            (not fits, not right) for one, fits, right in marked if one.confidence >= least
        ]:
            label, anything = np.mean(kept, axis=0)
            yield f"{least:>10.2f}{len(kept) / len(marked):>18.1%}{label:>13.1%}{anything:>16.1%}"


def mistakes(tried: Sequence[Trial]) -> Iterator[str]:
    for trial in tried:
        if not trial.right:
            yield f"@{trial.situation} {' || '.join(map(str, trial.wanted))}"
            yield "  " + " || ".join(f"{one.confidence:.2f} {one.reading}" for one in trial.guesses)


def public_report(parser: Parser, data: Path) -> Iterator[str]:
    """With an empty mailbox, and by the first request's label alone."""

    def right(request: public.PublicRequest) -> bool:
        situation = request.situations[0] if request.situations else "idle"
        return parser.parse(request.sentence.split(), situation)[0].reading.label in request.labels

    intents = public.intents(data, held_out=True)
    for group in ("email", "calendar", "other"):
        yield f"intents, {group}: {_share([right(one) for one in intents if one.group == group])}"
    yield f"commands: {_share(list(map(right, public.commands(data, held_out=True))))}"


def _meaning(reading: Reading) -> object:
    """The built command, whatever its case and punctuation."""
    words = tuple(bare(word) or word for word in reading.words)
    return build(Reading(reading.label, words, reading.spans))


def _logistic(outcomes: Sequence[tuple[float, bool]]) -> list[float]:
    """The slope and offset on the log odds that best predict the outcomes, by iterated bounds."""
    rows = np.array([(log_odds(chance), 1) for chance, _ in outcomes])
    truth = np.array([right for _, right in outcomes])
    step, weights = np.linalg.inv(rows.T @ rows / 4 + np.eye(2)), np.zeros(2)
    for _ in range(2000):
        weights += step @ rows.T @ (truth - 1 / (1 + np.exp(-rows @ weights)))
    return [float(one) for one in weights]


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes) / max(len(outcomes), 1):.1%} ({sum(outcomes)}/{len(outcomes)})"
