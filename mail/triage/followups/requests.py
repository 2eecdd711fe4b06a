"""Finds the sentences whose writer waits for something to come back: an answer, a call, a file.

A quick model reads every sentence, and a closer one the few that it finds plausible.
`training/followups/` makes the weights. A change to the features, or to the weights of
`mail/triage/asks.py`, needs new ones.
"""

import re
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from math import log, log1p
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from mail.message import Content, Message, is_reply_subject
from mail.parsing.passages import is_forward
from mail.triage.asks import gram_score, meaning, runs
from mail.triage.followups.tables import NO_SENTENCE
from mail.triage.followups.wording import sentences_of, wants_no_answer
from saymail.language.embeddings import SentenceEncoder

Form = Literal["new", "reply", "forward"]
Vector = NDArray[np.float64]
Encoder = Callable[[], SentenceEncoder]

WEIGHTS = Path(__file__).with_name("requests.npz")
BUCKETS = 1 << 18
WAITS = 0.3
"""The chance from which a message waits: the highest with a cross-validated recall over 0.92."""
NARROWNESS = 0.2
"""How fast a setting's say falls off with its distance from a sentence's traits."""

_PLAINLY = 0.5
_PLAUSIBLY = 0.03
_MOST_ENCODED = 4  # sentences of a message
_COUNTED = 3  # sentences
_TOKEN = re.compile(r"[^\W\d_]+(?:'[a-z]+)?|\d+|\?{1,2}|--|[,:.!()]")
_SAME_AS = dict.fromkeys(("pls", "plz", "kindly"), "please")
_SAME_AS |= dict.fromkeys(("--", ",", ":", "(", "and", "but", "so"), "^")  # a clause starts
_ANCHORS = ("please", "you", "your", "me", "if")
_REACH = 4  # words


@dataclass(frozen=True)
class Model:
    quick_phrases: Vector
    quick_traits: Vector
    quick_bias: Vector
    phrases: Vector
    settings: Vector
    """Typical rows of traits, such as that of a question that ends a short reply."""
    meanings: Vector
    """For each setting, a weight for each number of a sentence's meaning, and then a bias."""
    bias: Vector

    def quick_chances(self, sentences: Sequence[str], form: Form) -> Vector:
        """These need no encoder."""
        return self._quick(sentences, traits(sentences, form)) if sentences else np.zeros(0)

    def chances(
        self, sentences: Sequence[str], form: Form, meaning_of: Callable[[str], NDArray[np.float32]]
    ) -> Vector:
        """Zero for a sentence that the quick model rules out."""
        chances = np.zeros(len(sentences))
        if not sentences:
            return chances
        rows = traits(sentences, form)
        quick = self._quick(sentences, rows)
        for at in np.argsort(-quick, kind="stable")[:_MOST_ENCODED]:
            if quick[at] >= _PLAUSIBLY:
                says = np.exp(-NARROWNESS * ((self.settings - rows[at]) ** 2).sum(axis=1))
                score = says @ (self.meanings @ np.append(meaning_of(sentences[at]), 1))
                score += self.phrases[phrases(sentences[at])].sum() + self.bias
                chances[at] = _chance(score)
        return chances

    def _quick(self, sentences: Sequence[str], rows: Vector) -> Vector:
        scores = rows @ self.quick_traits + self.quick_bias
        return _chance(scores + [self.quick_phrases[phrases(one)].sum() for one in sentences])


def request_in(message: Message, encoder: Encoder) -> int:
    """The number of the sentence that best says what is wanted, if anything is."""
    *body, subject = sentences_of(message)
    if wants_no_answer(message):
        return NO_SENTENCE
    form = form_of(message)

    def chances_of(sentences: Sequence[str]) -> Vector:
        return _model().chances(sentences, form, lambda one: meaning(one, encoder()))

    if chance_of_any(chances := chances_of(body)) >= WAITS:
        plain = [at for at, chance in enumerate(chances) if chance >= _PLAINLY]
        # "Thoughts?" says less than a whole question does.
        return min(plain, key=lambda at: len(body[at].split()) < 4, default=int(chances.argmax()))
    is_own_question = form == "new" and subject == message.subject.strip() and "?" in subject
    return len(body) if is_own_question and chances_of([subject])[0] >= WAITS else NO_SENTENCE


def plain_requests(message: Message) -> list[tuple[int, str]]:
    """The sentences that more likely than not want an answer, by the quick model, with numbers."""
    body = [] if wants_no_answer(message) else sentences_of(message)[:-1]
    chances = _model().quick_chances(body, form_of(message))
    return [(at, one) for at, one in enumerate(body) if chances[at] >= _PLAINLY]


def form_of(message: Content) -> Form:
    if is_forward(message.spoken):
        return "forward"
    return "reply" if is_reply_subject(message.subject) else "new"


def chance_of_any(chances: Vector) -> float:
    """Only the likeliest few count, or any long message would seem to ask."""
    return float(1 - np.prod(1 - np.sort(chances)[-_COUNTED:]))


def phrases(sentence: str) -> list[int]:
    """The buckets of its word n-grams, and of the words near "please", "you" and "me".

    They are not scaled by its length, so a request at the end of a long sentence counts in full.
    """
    words = ["^", *(_SAME_AS.get(word, word) for word in _TOKEN.findall(sentence.lower()))]
    found = runs(words, 3)
    for at, word in enumerate(words):
        if word in _ANCHORS:
            found |= {f"{word}_{after}" for after in words[at + 1 : at + 1 + _REACH]}
        if word == "me":
            found |= {f"{before}>me" for before in words[max(0, at - _REACH) : at]}
    if "?" in sentence:
        found |= {f"?_{word}" for word in words}
    return sorted({zlib.crc32(one.encode()) % BUCKETS for one in found})


def traits(sentences: Sequence[str], form: Form) -> Vector:
    """A row for each sentence: its place in the message, and how much it is like any request."""
    count = len(sentences)
    questions, cries = (sum(mark in one for one in sentences) for mark in "?!")

    def row(at: int, sentence: str) -> tuple[float, ...]:
        asks = "?" in sentence
        return (
            form == "new",
            form == "forward",
            form == "new" and not asks,
            asks,
            sentence.rstrip('"”)').endswith("?"),
            "??" in sentence,
            asks and at == 0 and count > 3,  # as a greeting does
            asks * min(cries, 2) / 2,  # as banter does
            min(questions - asks, 2) / 2,
            at == 0,
            at >= count - 3,
            log(count) / 3,
            log1p(len(sentence.split())) / 3,
            gram_score(sentence) / 2,
        )

    return np.array([row(at, one) for at, one in enumerate(sentences)], np.float64)


def _chance(scores: Vector) -> Vector:
    chances: Vector = (1 + np.tanh(scores / 2)) / 2
    return chances


@cache
def _model() -> Model:
    with np.load(WEIGHTS) as saved:
        return Model(**{name: weights.astype(np.float64) for name, weights in saved.items()})
