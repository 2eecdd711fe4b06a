"""Other values for a span: those of like spans in the training lines, and novel ones."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence

from nicknames import name_triplets

from saymail.core.command import Text
from saymail.features.catalogue import labels
from saymail.language.word_tokens import PUNCTUATION, bare
from saymail.understanding.building import slots_of
from saymail.understanding.notation import Reading, Span

Words = tuple[str, ...]
WILDCARD = ("*",)

_PRONOUNS = (
    "he", "him", "his", "she", "her", "hers", "they", "them", "their", "theirs", "me", "my", "mine",
    "myself", "us", "our", "we", "you", "it", "its", "this", "that", "these", "those", "everyone",
    "everybody", "anyone", "anybody", "someone", "somebody", "all", "both", "other",
)  # fmt: skip
_TEXT_OPENINGS = (
    "that", "to", "if", "whether", "for", "about", "on", "what", "when", "where", "who", "why",
    "how", "which",
)  # fmt: skip
_TIME_OPENINGS = (
    "in", "on", "at", "for", "since", "before", "after", "older", "from", "until", "till",
    "between", "by", "every",
)  # fmt: skip
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "last")
_OPEN_TAGS = ("topic", "subject", "about", "event", "title", "target", "location", "old")
_LISTED_TAGS = ("kind", "address", "phone", "name", "word", "waited", "silence", "count", "role")
_MESSAGE_LABELS = (
    "Compose", "Nudge", "AddRule", "RemoveEvent", "AnswerInvitation", "EditText.add",
    "EditText.prepend", "EditText.rewrite",
)  # fmt: skip
_SYLLABLES = (
    "a", "ba", "cho", "da", "del", "en", "fa", "gi", "ha", "ish", "ja", "ka", "kov", "la", "len",
    "li", "ma", "mi", "na", "nor", "o", "pa", "qui", "ra", "ren", "ri", "sa", "sha", "son", "ta",
    "ton", "u", "va", "wen", "ya", "za",
)  # fmt: skip


def text_of(label: str, tag: str) -> Text | None:
    return slots_of(labels()[label])[tag].text


def is_message(label: str, tag: str) -> bool:
    return text_of(label, tag) is Text.DICTATION and label.startswith(_MESSAGE_LABELS)


class Values:
    def __init__(self, readings: Iterable[Reading], vocabulary: Sequence[str]) -> None:
        """`vocabulary` is a list of ordinary words, from which novel topics are made."""
        self._vocabulary = vocabulary
        self._first_names = sorted({one.name1.title() for one in name_triplets()})
        self.names = set[str]()
        """The bare words of people's and companies' names."""
        alike = defaultdict[tuple[object, ...], set[Words]](set)
        for reading in readings:
            for span in reading.spans:
                words = reading.words[span.start : span.end]
                if words == WILDCARD:
                    continue
                value = (*words[:-1], words[-1].rstrip(",.;:!?") or words[-1])
                for key in (_likeness(reading, span), (span.tag,), (reading.label, span.tag)):
                    alike[key].add(value)
                is_person = text_of(reading.label, span.tag) is Text.PERSON
                if is_person and span.start and all(word.istitle() for word in map(stem, words)):
                    self.names.update(stem(word).lower() for word in words)
        self.names -= {*_PRONOUNS, "i", "the"}
        self._alike = {key: sorted(values) for key, values in alike.items()}

    def is_name(self, words: Words) -> bool:
        return len(words) <= 3 and all(stem(word).lower() in self.names for word in words)

    def other(self, reading: Reading, span: Span, chance: random.Random) -> Words:
        """A value that leaves the request's label and its other spans true."""
        words = reading.words[span.start : span.end]
        if words == WILDCARD:
            pool = self._alike.get((reading.label, span.tag)) or self._alike.get((span.tag,))
            return chance.choice(pool) if pool else self._novel_words(chance)
        if not (key := _likeness(reading, span)):
            return words
        kind = text_of(reading.label, span.tag)
        if kind is Text.PERSON and self.is_name(words) and chance.random() < 0.55:
            *first, last = self._novel_name(chance)
            value = (*first, last + "'s" * _is_possessive(words))
        elif kind is Text.PERSON and len(words) > 1 and _is_role(words) and chance.random() < 0.4:
            role = [self.word(chance) for _ in range(chance.choice((1, 1, 2)))]
            value = (words[0], *role[:-1], role[-1] + "'s" * _is_possessive(words))
        elif span.tag in _OPEN_TAGS and chance.random() < 0.2:
            value = self._novel_words(chance)
        elif span.tag == "position":
            value = (chance.choice(_ORDINALS[:-1]),)
        else:
            value = chance.choice(self._alike.get(key, [words]))
        ending = words[-1][len(words[-1].rstrip(",.;:!?")) :]
        return (*value[:-1], value[-1].rstrip(",.;:!?") + ending or value[-1])

    def sentence(self, chance: random.Random) -> Words:
        """Words that could go on any dictated message."""
        return chance.choice(self._alike["message", "", ()])

    def word(self, chance: random.Random) -> str:
        return chance.choice(self._vocabulary)

    def _novel_words(self, chance: random.Random) -> Words:
        words = [self.word(chance) for _ in range(chance.choice((1, 1, 2, 2, 3)))]
        return tuple(map(str.title, words) if chance.random() < 0.2 else words)

    def _novel_name(self, chance: random.Random) -> Words:
        def invented() -> str:
            return "".join(chance.choices(_SYLLABLES, k=chance.choice((2, 2, 3)))).title()

        first = chance.choice(self._first_names) if chance.random() < 0.65 else invented()
        if chance.random() < 0.75:
            return (first,)
        return first, self.word(chance).title() if chance.random() < 0.5 else invented()


def stem(word: str) -> str:
    return word.strip(PUNCTUATION).removesuffix("'s")


def _is_role(words: Words) -> bool:
    return bare(words[0]) in ("the", "my", "our")


def _is_possessive(words: Words) -> bool:
    return bare(words[-1]).endswith("'s") or words[-1].endswith("s'")


def _likeness(reading: Reading, span: Span) -> tuple[object, ...]:
    """Spans with the same likeness can change places. One with an empty likeness must stay."""
    words = reading.words[span.start : span.end]
    label, tag, opening = reading.label, span.tag, bare(words[0])
    command, kind = label.partition(".")[0], text_of(label, tag)
    if kind is Text.PERSON:
        if any(bare(word) in _PRONOUNS for word in words[opening in ("my", "our") :] or words):
            return ()
        after_article = span.start > 0 and bare(reading.words[span.start - 1]) in ("the", "a")
        is_address = any(word in ("dot", "at") or "@" in word for word in words)
        return "person", tag, _is_possessive(words), after_article, is_address
    if kind is Text.DICTATION:
        acts = tuple(one.tag for one in reading.spans if one.tag.startswith("act="))
        opening = opening if opening in _TEXT_OPENINGS else ""
        return "message" if is_message(label, tag) else label, opening, acts
    if kind is Text.TIME:
        opening = opening if opening in _TIME_OPENINGS else ""
        return "time", command, tag, opening, _is_possessive(words)
    if tag in _OPEN_TAGS:
        is_shared = tag == "topic" and command not in ("RemoveRule", "AskMail")
        return "open", tag, "" if is_shared else command
    if tag == "position" and len(words) == 1 and opening in _ORDINALS[:-1]:
        return ("ordinal",)
    return ("listed", label, tag, bare(words[-1]).endswith("s")) if tag in _LISTED_TAGS else ()
