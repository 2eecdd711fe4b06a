"""Says a labelled request differently, while its label and tags stay true."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from saymail.core.command import Text
from saymail.language.word_tokens import PUNCTUATION, bare
from saymail.understanding.notation import Reading, Span
from training.parser.values import WILDCARD, Values, Words, is_message, stem, text_of

_LEAD_INS = (
    "um", "uh", "okay", "okay,", "ok so", "so", "right,", "alright", "hey", "hey Saymail,",
    "Saymail,", "oh", "oh and", "and", "also", "now", "well,", "er,", "hmm,", "yeah so", "please",
    "actually,", "one more thing,", "let's see,", "right then,", "okay um", "quick one,",
    "before I forget,", "while I think of it,",
)  # fmt: skip
_TAILS = (
    "please", "please", "thanks", "thank you", "for me", "if you can", "would you", "cheers",
    "okay",
)  # fmt: skip
_REASONS = (
    "the * is done", "that *'s sorted", "the *'s over now", "I've paid the *",
    "we've finished the *", "I'm at the *", "I'm driving", "I dealt with that yesterday",
    "it's all been handled", "she's gone home", "he already knows",
    "they keep going on about the *", "I haven't got time today", "what a *",
    "I've had enough of this *", "we sorted it last week", "just got out of the *", "I'm in a rush",
)  # fmt: skip
_TAKES_REASONS = ("ChangeMail", "Unsubscribe", "Summarise", "ReadMail", "FindMail", "DeferFollowup")
_FILLERS = ("um", "uh", "er", "um,", "uh,", "erm", "like", "you know")
_JOINS = ("and", "and", "and", "and then", "then", "also", "and also", "oh and", "after that")
_MISHEARD = {
    "to": "too|two", "two": "to|2", "for": "four", "four": "for|4", "three": "3", "mail": "male",
    "email": "e-mail|e mail|mail|message", "emails": "e-mails|mails|messages", "send": "sent",
    "message": "email|mail", "messages": "emails", "read": "reed|red", "unread": "on read|unred",
    "inbox": "in box|in-box", "cc": "see see|c c|cece", "bin": "been", "write": "right",
    "forward": "foreword|forwards", "archive": "archived|archives", "flag": "flagged|flack",
    "reply": "replied", "delete": "deleted", "snooze": "snoose|snoozed", "mark": "marc",
    "week": "weak", "one": "won|1", "first": "1st", "second": "2nd", "third": "3rd", "an": "and",
    "and": "an|in", "it's": "its", "what's": "whats|what is", "there": "their", "draft": "draught",
    "know": "no", "calendar": "calender|diary", "newsletters": "news letters", "the": "a",
    "junk": "chunk", "spam": "span", "tell": "tel|till", "meet": "meat", "hour": "our",
}  # fmt: skip
_NAMES_AND_WORDS = (
    "mark", "will", "bill", "may", "june", "april", "grace", "hope", "sue", "pat", "rob", "chase",
    "page", "frank", "drew", "art", "dawn", "rose", "bank", "school", "team", "support", "office",
    "service", "news",
)  # fmt: skip
_QUESTION_OPENINGS = (
    "what", "what's", "when", "when's", "where", "where's", "who", "who's", "why", "how", "which",
    "is", "are", "am", "do", "does", "did", "has", "have", "can", "could", "would", "will", "any",
    "anything",
)  # fmt: skip
_STYLES = {"as is": 4, "sentence": 3, "lower": 1, "bare": 1, "both": 3}
_SHORT_ANSWERS = ("Control", "Answer", "Send", "Undo", "Repair")


def rewritten(reading: Reading, rewrite: Callable[[int, Span | None], Sequence[str]]) -> Reading:
    """Put `rewrite(index, its span)` in place of each word. The spans follow their words."""
    span_at = {index: span for span in reading.spans for index in range(span.start, span.end)}
    words: list[str] = []
    places = [0]
    for index in range(len(reading.words)):
        words += rewrite(index, span_at.get(index))
        places.append(len(words))
    spans = (Span(span.tag, places[span.start], places[span.end]) for span in reading.spans)
    return Reading(reading.label, tuple(words), tuple(one for one in spans if one.end > one.start))


def inserted(reading: Reading, at: int, words: Sequence[str]) -> Reading:
    """The new words are untagged, unless they land in the middle of a span."""
    spans = tuple(
        Span(
            one.tag,
            one.start + len(words) * (one.start >= at),
            one.end + len(words) * (one.end > at),
        )
        for one in reading.spans
    )
    return Reading(reading.label, (*reading.words[:at], *words, *reading.words[at:]), spans)


def ends_in_dictation(reading: Reading) -> bool:
    return any(
        span.end == len(reading.words) and text_of(reading.label, span.tag) is Text.DICTATION
        for span in reading.spans
    )


class Variation:
    def __init__(self, values: Values, chance: random.Random) -> None:
        self._values = values
        self._chance = chance

    def with_other_values(self, reading: Reading) -> Reading:
        rate = self._chance.choice((0, 0.5, 0.8))

        def rewrite(index: int, span: Span | None) -> Words:
            if span is None:
                return (reading.words[index],)
            if index > span.start:
                return ()
            words = reading.words[span.start : span.end]
            if words == WILDCARD or self._happens(rate):
                words = self._values.other(reading, span, self._chance)
            return self._lengthened(words) if is_message(reading.label, span.tag) else words

        return rewritten(reading, rewrite)

    def misheard(self, reading: Reading) -> Reading:
        def rewrite(index: int, span: Span | None) -> Sequence[str]:
            word = reading.words[index]
            if bare(word) in _MISHEARD and self._happens(0.025):
                return self._chance.choice(_MISHEARD[bare(word)].split("|")).split()
            if span is None and bare(word) in ("the", "a", "my") and self._happens(0.03):
                return ()
            if span and index > span.start and span.end > span.start + 3 and self._happens(0.03):
                return self._chance.choice([(), (self._values.word(self._chance),)])
            if word.endswith("'s") and self._happens(0.03):
                return (word.replace("'", ""),)
            return (word, word) if self._happens(0.004) else (word,)

        if len(reading.words) < 3:
            return reading
        reading = rewritten(reading, rewrite)
        if self._happens(0.07):
            filler = self._chance.choice(_FILLERS).split()
            reading = inserted(reading, self._chance.randrange(len(reading.words)), filler)
        return reading

    def with_courtesies(self, readings: Sequence[Reading]) -> list[Reading]:
        varied = list(readings)
        first, last = varied[0], varied[-1]
        opens_in_dictation = first.label == "Answer.value" and ends_in_dictation(first)
        if self._happens(0.13) and not opens_in_dictation:
            varied[0] = _after(self._chance.choice(_LEAD_INS).split(), first)
        if self._happens(0.06) and not ends_in_dictation(last):
            tail = self._chance.choice(_TAILS).split()
            varied[-1] = inserted(_unfinished(varied[-1], ""), len(varied[-1].words), tail)
        if len(varied) == 1 and first.label.startswith(_TAKES_REASONS) and self._happens(0.07):
            reason = self._chance.choice(_REASONS).replace("*", self._values.word(self._chance))
            if self._happens(0.6):
                return [_after(f"{reason},".split(), first)]
            return [inserted(_unfinished(first, ","), len(first.words), reason.split())]
        return varied

    def glued(self, first: Reading, second: Reading) -> list[Reading] | None:
        """Two requests in one breath. None where the second could be heard as part of the first."""
        if any(
            one.label.startswith(_SHORT_ANSWERS) or len(one.words) > 18 for one in (first, second)
        ):
            return None
        if first.label == "Unsupported" or bare(second.words[0]) in ("no", "and", "not"):
            return None
        is_dictating = ends_in_dictation(first)
        if second.label.startswith(("EditText", "Restyle", "Readdress", "ChangeEvent")) and (
            is_dictating or first.label.startswith(("Compose", "AddEvent", "ChangeEvent"))
        ):
            return None
        has_pronoun = not {"her", "him", "them", "he", "she"}.isdisjoint(
            map(bare, second.words[:4])
        )
        if is_dictating and (has_pronoun or second.label.startswith(("Unsupported", "AskMail"))):
            return None
        if self._happens(0.08 if is_dictating else 0.3):
            return [_unfinished(first, self._chance.choice(".,,")), second]
        first = _unfinished(first, self._chance.choice(("", "", ",", ".")))
        return [first, _after(self._chance.choice(_JOINS).split(), second)]

    def known(self, readings: Sequence[Reading], names: Sequence[str] = ()) -> set[int]:
        """The words that a mailbox might know as names, rightly or not."""
        known: set[int] = set()
        if self._happens(0.15):
            return known
        listed, offset = {stem(word).lower() for name in names for word in name.split()}, 0
        for reading in readings:
            people = set[int]()
            for span in reading.spans:
                words = reading.words[span.start : span.end]
                is_person = text_of(reading.label, span.tag) is Text.PERSON
                if is_person and all(stem(word).istitle() for word in words):
                    people.update(range(span.start, span.end))
                    if (self._values.is_name(words) or span.start) and self._happens(0.8):
                        known.update(range(offset + span.start, offset + span.end))
            for index, word in enumerate(reading.words):
                name = stem(word).lower()
                if name in _NAMES_AND_WORDS:
                    rate = 0.25
                elif name in listed or name in self._values.names:
                    rate = 0.6
                else:
                    rate = 0.25 if index and word.istitle() and len(name) > 3 else 0.005
                if index not in people and self._happens(rate):
                    known.add(offset + index)
            offset += len(reading.words)
        return known

    def written_down(self, readings: Sequence[Reading]) -> list[Reading]:
        """As it is, or as a sentence, or without capitals or punctuation or both."""
        (style,) = self._chance.choices(list(_STYLES), list(_STYLES.values()))

        def restyled(word: str) -> str:
            if style in ("bare", "both"):
                word = word.strip(PUNCTUATION) or word
            return word.lower() if style in ("lower", "both") else word

        varied = [replace(one, words=tuple(map(restyled, one.words))) for one in readings]
        if style == "sentence":
            first, *rest = varied[0].words
            varied[0] = replace(varied[0], words=(first[0].upper() + first[1:], *rest))
            if varied[-1].words[-1][-1] not in ".?!":
                asks = bare(varied[-1].words[0]) in _QUESTION_OPENINGS
                varied[-1] = _unfinished(varied[-1], "?" if asks else ".")
        return varied

    def _lengthened(self, message: Words) -> Words:
        """Now and then a message becomes a memo of several sentences."""
        for _ in range(self._chance.choices((0, 1, 3, 6), (90, 6, 3, 1))[0]):
            link = self._chance.choice(((), (), ("and",), ("also",), ("so",), ("but",)))
            ending = message[-1].rstrip(",.?!") + self._chance.choice((".", ".", ",", ""))
            message = (*message[:-1], ending or ".", *link, *self._values.sentence(self._chance))
        return message

    def _happens(self, rate: float) -> bool:
        return self._chance.random() < rate


def _after(words: Sequence[str], reading: Reading) -> Reading:
    first, *rest = reading.words
    if not any(span.start == 0 for span in reading.spans) and stem(first).split("'")[0] != "I":
        first = first.lower()
    return inserted(replace(reading, words=(first, *rest)), 0, words)


def _unfinished(reading: Reading, mark: str) -> Reading:
    """With `mark` in place of the punctuation at its end."""
    *rest, last = reading.words
    return replace(reading, words=(*rest, (last.rstrip(",.?!") or last) + mark))
