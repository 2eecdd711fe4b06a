"""Makes readings from the network's scores, and says how far each can be trusted."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from saymail.core.command import Text
from saymail.features.catalogue import labels
from saymail.language.word_tokens import bare
from saymail.understanding.building import slots_of
from saymail.understanding.notation import Reading, Situation, Span
from saymail.understanding.parser.acts import with_its_own_words
from saymail.understanding.parser.network import Network, softmax
from saymail.understanding.parser.spans import (
    Floats,
    best_spans,
    columns_of,
    with_closing_names,
    without_gaps,
)

# In words. A long utterance is encoded a window at a time. Each window is shown with the opening
# of the request that it continues, and with a margin on both sides.
_WINDOW, _OPENING, _MARGIN = 56, 16, 8
# Of a very long memo only the two ends are encoded. The rest goes with the word before it.
_HEAD, _TAIL = 448, 56
# In log odds. Training shows far more questions about mail than people ask, beside other requests.
_OVERSHOWN = {"AskMail": 1.5}
_CLEAR_START, _CLEAR_LABEL, _CLEAR = 4.0, 0.9, 0.8  # log odds, and two chances


@dataclass(frozen=True)
class Guess:
    reading: Reading
    confidence: float
    """The calibrated chance that the label and all the arguments are right."""
    label_confidence: float
    others: tuple[tuple[Reading, float], ...]
    """The next two labels, each with its own spans and the chance that it is the right label."""
    unplaced: tuple[str, ...]
    """Untagged words that are nearly always part of an argument, so one was probably missed."""


class Parser:
    def __init__(self, folder: Path) -> None:
        """`folder` comes from `Models.parser`."""
        self._network = Network(folder)
        self._labels = [label for label in self._network.labels if label in labels()]
        self._label_rows = [self._network.labels.index(label) for label in self._labels]
        self._overshown = np.array([_OVERSHOWN.get(label, 0) for label in self._labels], np.float32)

    def parse(
        self, words: Sequence[str], situation: Situation, known: Collection[int] = ()
    ) -> list[Guess]:
        """One guess for each request. Together their readings hold every word, unchanged.

        `known` are the indexes of words that name a person or company in this mailbox.
        """
        if not words:
            return []
        read = [i for i in range(len(words)) if i < _HEAD or i >= len(words) - _TAIL]
        names = set(known)
        features = self._features([words[i] for i in read], situation, [i in names for i in read])
        start_scores = self._network.start_scores(features)
        starts = [0, *(np.flatnonzero(start_scores[1:] > 0) + 1).tolist(), len(read)]
        places = [*read, len(words)]
        guesses: list[Guess] = []
        for start, end in pairwise(starts):
            doubt = np.logaddexp(0, -np.abs(start_scores[max(start, 1) : end + 1])).sum()
            guess = self._guess(
                tuple(words[places[start] : places[end]]),
                [place - places[start] for place in places[start : end + 1]],
                features[start:end],
                bounds_chance=math.exp(-doubt),
            )
            if guesses and _goes_on_dictating(guesses[-1], guess, float(start_scores[start])):
                guess = _with_more_words(guesses.pop(), guess.reading.words)
            guesses.append(guess)
        return guesses

    def _features(self, words: list[str], situation: Situation, known: list[bool]) -> Floats:
        rows: list[Floats] = []
        request = 0
        for start in range(0, len(words), _WINDOW):
            first, end = max(start - _MARGIN, 0), min(start + _WINDOW + _MARGIN, len(words))
            shown = [*range(request, min(request + _OPENING, first)), *range(first, end)]
            names = {place for place, index in enumerate(shown) if known[index]}
            features = self._network.features([words[i] for i in shown], situation, names)
            rows.append(features[shown.index(start) :][:_WINDOW])
            if len(starts := np.flatnonzero(self._network.start_scores(rows[-1]) > 0)):
                request = start + int(starts[-1])
        return np.vstack(rows)

    def _guess(
        self, words: tuple[str, ...], places: list[int], features: Floats, bounds_chance: float
    ) -> Guess:
        """`places` are the index in `words` of each row of `features`, and then their end."""
        scores = self._network.label_scores(features[:_WINDOW])[self._label_rows] - self._overshown
        ranked = np.argsort(-scores)
        (reading, spans_chance), *others = (
            self._reading(self._labels[row], words, places, features) for row in ranked[:3]
        )
        for_label, for_arguments = self._network.calibration
        label_chance = _calibrated(float(softmax(scores).max()), *for_label)
        shares = softmax(scores[ranked[1:]]) * (1 - label_chance)
        return Guess(
            reading,
            confidence=label_chance * _calibrated(spans_chance * bounds_chance, *for_arguments),
            label_confidence=label_chance,
            others=tuple((other, float(shares[n])) for n, (other, _) in enumerate(others)),
            unplaced=self._unplaced(reading),
        )

    def _reading(
        self, label: str, words: tuple[str, ...], places: list[int], features: Floats
    ) -> tuple[Reading, float]:
        slots = slots_of(labels()[label])
        tags = {tag: index for index, tag in enumerate(self._network.tags) if tag in slots}
        scores = self._network.tag_scores(features, label, columns_of(list(tags.values())))
        spans, chance = best_spans(scores, list(tags))
        dictated = [tag for tag in tags if slots[tag].text is Text.DICTATION]
        placed = [Span(span.tag, places[span.start], places[span.end]) for span in spans]
        spans = without_gaps(with_closing_names(placed, dictated, words), dictated)
        return with_its_own_words(Reading(label, words, tuple(spans))), chance

    def _unplaced(self, reading: Reading) -> tuple[str, ...]:
        if not has_arguments(reading.label):
            return ()
        return tuple(w for w in untagged_words(reading) if bare(w) in self._network.argument_words)


def _goes_on_dictating(earlier: Guess, later: Guess, start_score: float) -> bool:
    """Words that are cut off a message are lost to it, so only a clear request may end one."""
    reading = earlier.reading
    if not reading.label.startswith("Compose") or not _ends_in_text(reading):
        return False
    if later.reading.label == "Compose.new":
        starts = [span.start for span in later.reading.spans if span.tag == "to"]
        if not starts or starts[0]:  # another message has a verb or a joiner, and then a person
            return not starts
    is_plain = start_score >= _CLEAR_START and later.label_confidence >= _CLEAR_LABEL
    return not (is_plain or later.confidence >= _CLEAR)


def _ends_in_text(reading: Reading) -> bool:
    return any(one.tag == "text" and one.end == len(reading.words) for one in reading.spans)


def _with_more_words(guess: Guess, words: tuple[str, ...]) -> Guess:
    *spans, text = guess.reading.spans
    longer = replace(text, end=text.end + len(words))
    reading = Reading(guess.reading.label, guess.reading.words + words, (*spans, longer))
    return replace(guess, reading=reading, others=())


def has_arguments(label: str) -> bool:
    return bool(slots_of(labels()[label]).keys() - {"unused"})


def untagged_words(reading: Reading) -> list[str]:
    tagged = {index for span in reading.spans for index in range(span.start, span.end)}
    return [word for index, word in enumerate(reading.words) if index not in tagged]


def log_odds(chance: float) -> float:
    chance = min(max(chance, 1e-6), 1 - 1e-6)
    return math.log(chance / (1 - chance))


def _calibrated(chance: float, slope: float, offset: float) -> float:
    return 1 / (1 + math.exp(-slope * log_odds(chance) - offset))
