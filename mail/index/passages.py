"""Cuts a message and its attachments into the passages that are searched, ranked and quoted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from mail.message import Message, bare_subject
from mail.parsing.passages import without_quotations
from mail.parsing.sentences import body_sentences
from saymail.language.domains import company_of

_WORDS = 45  # a passage ends with the sentence that takes it past this
_READ = 12_000  # characters of a body
_MOST_OF_A_BODY, _MOST_OF_ITS_FILES = 16, 48
_LONGEST_SENTENCE, _LED_BY = 100, 25  # words


@dataclass(frozen=True)
class Passage:
    sentences: tuple[str, ...]
    """As they would be read aloud. A table's row is one sentence."""
    before: str = ""
    """The sentence that comes before them, if any."""
    attachment: int | None = None
    """Its place among the message's attachments; None for the body."""

    @property
    def text(self) -> str:
        return " ".join(self.sentences)


def passages_of(message: Message) -> list[Passage]:
    """With the signature, but not what it quotes, which may be the very words that it corrects.

    Stored vectors follow this order, so a change here needs a migration that drops them.
    """
    body = _cut(body_sentences(without_quotations(message.text[:_READ]), numbered=False), None)
    files = (
        passage
        for place, text in enumerate(message.documents)
        for passage in _cut(body_sentences(text, numbered=False), place)
    )
    return [
        *(list(islice(body, _MOST_OF_A_BODY)) or [Passage(())]),
        *islice(files, _MOST_OF_ITS_FILES),
    ]


def heading_of(message: Message, passage: Passage | None = None) -> str:
    """What a model is told ahead of a passage: who wrote it, about what, and in which file."""
    sender, company = message.sender, company_of(message.sender.domain) or ""
    who = sender.name or company
    if message.from_me:
        who = f"Me, to {message.to[0].name or message.to[0].address}" if message.to else "Me"
    elif company and company.lower()[:5] not in who.lower().replace(" ", ""):
        who = f"{who} ({company})"
    place = passage.attachment if passage else None
    file = f", {message.attachments[place]}" if place is not None else ""
    return f"{who[:60]}, {bare_subject(message.subject)[:100]}{file[:60]}:"


def lead_of(message: Message, passage: Passage) -> str:
    """What a reader is shown ahead of a passage."""
    before = passage.before if len(passage.before.split()) <= _LED_BY else ""
    return f"{heading_of(message, passage)} {before}".strip()


def _cut(sentences: Sequence[str], attachment: int | None) -> Iterator[Passage]:
    held: list[str] = []
    before, words = "", 0
    for sentence in (part for whole in sentences for part in _parts(whole)):
        held.append(sentence)
        if (words := words + sentence.count(" ") + 1) > _WORDS:
            yield Passage(tuple(held), before, attachment)
            before, held, words = sentence, [], 0
    if held:
        yield Passage(tuple(held), before, attachment)


def _parts(sentence: str) -> Iterator[str]:
    words = sentence.split()
    for start in range(0, len(words), _LONGEST_SENTENCE):
        yield " ".join(words[start : start + _LONGEST_SENTENCE])
