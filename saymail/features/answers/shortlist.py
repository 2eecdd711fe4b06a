"""Picks, by words and by stored vectors, the few passages that are worth the models' time."""

from dataclasses import dataclass

import numpy as np

from mail.index.meanings import Meanings
from mail.index.passages import Passage, heading_of, passages_of
from mail.message import Message
from saymail.core.plan import Context
from saymail.features.answers.sentences import Line, heading_roots, vector
from saymail.features.answers.sources import Sources, is_trusted
from saymail.language.roots import roots

_MESSAGES, _PASSAGES = 14, 10
_ENCODED_NOW = 24  # passages of mail that the index has not reached
_FOR_WORDS, _FOR_BEING_MEANT, _FOR_THE_FACT, _FOR_BEING_NEW = 0.5, 0.15, 0.12, 0.04
_IN_HEADING, _ELSEWHERE = 0.8, 0.4  # a word in the passage itself counts 1


@dataclass(frozen=True)
class Found:
    """A passage."""

    message: Message
    passage: Passage
    meaning: float
    """The cosine between it and the question."""
    score: float
    message_words: float
    """The share of the question's words that its message has anywhere."""

    @property
    def nearness(self) -> float:
        """To the question's matter, whatever kind of thing it gives."""
        return self.meaning + _FOR_WORDS * self.message_words

    @property
    def lines(self) -> list[Line]:
        said = self.passage.sentences
        return list(map(Line, said, (self.passage.before, *said)))


def best_passages(context: Context, sources: Sources) -> list[Found]:
    """Of trusted mail, best first."""
    asked = vector(context.encoder(), sources.question.text)
    stored = Meanings(context.store).vectors([one.id for one in sources.messages])

    has_words = {one.id: sources.share_in(one) for one in sources.messages}

    def roughly(message: Message) -> float:
        rows = stored.get(message.id)
        meaning = 0.3 if rows is None else float((rows * asked).sum(axis=1).max())
        words = sources.share(heading_roots(message)) / 2 + has_words[message.id]
        return meaning + _FOR_WORDS * words + _standing(context, sources, message)

    by_words: list[tuple[float, Message, int, Passage]] = []
    for message in sorted(sources.messages, key=roughly, reverse=True)[:_MESSAGES]:
        if is_trusted(context, message) or message.id in sources.vouched:
            standing, words = _standing(context, sources, message), has_words[message.id]
            by_words += (
                (standing + _by_words(sources, message, passage, words), message, place, passage)
                for place, passage in enumerate(passages_of(message))
                if passage.sentences
            )
    found, encoded = [], 0
    for score, message, place, passage in sorted(by_words, key=lambda one: -one[0]):
        if place < len(stored.get(message.id, ())):
            meaning = float(asked @ stored[message.id][place])
        elif (encoded := encoded + 1) <= _ENCODED_NOW:
            text = f"{heading_of(message, passage)} {passage.text}"
            meaning = float(np.dot(asked, vector(context.encoder(), text)))
        else:
            continue
        found.append(Found(message, passage, meaning, score + meaning, has_words[message.id]))
    return sorted(found, key=lambda one: one.score, reverse=True)[:_PASSAGES]


def _by_words(sources: Sources, message: Message, passage: Passage, in_message: float) -> float:
    own, heading = roots(passage.text), heading_roots(message)
    covered = sum(
        weight * (1 if word in own else _IN_HEADING if word in heading else 0)
        for word, weight in sources.weights.items()
    )
    elsewhere = in_message - sources.share(own | heading)
    has_fact = bool(Line(passage.text, "").gives(sources.question.facts))
    return _FOR_WORDS * (covered + _ELSEWHERE * elsewhere) + _FOR_THE_FACT * has_fact


def _standing(context: Context, sources: Sources, message: Message) -> float:
    newness = 1 / (1 + max((context.now - message.date).days, 0) / 14)
    return _FOR_BEING_MEANT * (message.id in sources.meant) + _FOR_BEING_NEW * newness
