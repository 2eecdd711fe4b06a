"""Trains the model of what waits for an answer: `python -m training.followups DATA_FOLDER`.

It learns from `written.txt`, from the messages in `mail/enron` that `labels.txt` names (the Enron
corpus, as prepared by the CALO project and CMU), and from the sentences in `mail/requests` that
`sentences.txt` names (Parakweet Labs' EmailIntentDataSet). The weights hold none of their text.
"""

import hashlib
import mailbox
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mail.parsing.parse import MessageLimits, parse
from mail.triage.asks import own_sentences
from mail.triage.followups.requests import Form, form_of

_FORMS: dict[str, Form] = {"N": "new", "R": "reply", "F": "forward"}


@dataclass(frozen=True)
class Example:
    source: str
    """written, lone for a sentence without its message, or the mailbox's folder: sent or inbox."""
    form: Form
    sentences: Sequence[str]
    labels: Sequence[bool | None]
    """None where a sentence could be taken either way. It is not learnt from."""


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


def labels() -> dict[str, list[str]]:
    return {key: marks for key, *marks in map(str.split, _lines("labels.txt"))}


def examples(data: Path) -> list[Example]:
    return [*_real(data), *_written(), *_lone(data)]


def _real(data: Path) -> Iterator[Example]:
    wanted = labels()
    for file in sorted(data.glob("mail/enron/*/*.mbox")):
        box = mailbox.mbox(file, create=False)
        for raw in map(box.get_bytes, box.keys()):
            message = parse(raw, None, MessageLimits())
            if (marks := wanted.pop(key_of(message.message_id), None)) is None:
                continue
            sentences = own_sentences(message.spoken)
            keys = list(map(key_of, sentences))
            if {mark[1:] for mark in marks} - set(keys):
                raise ValueError(f"{key_of(message.message_id)} no longer has these sentences.")
            found = [None if f"?{key}" in marks else f"+{key}" in marks for key in keys]
            yield Example(file.stem, form_of(message), sentences, found)
        box.close()
    if wanted:
        raise ValueError(f"{len(wanted)} labelled messages are not in {data}.")


def _lone(data: Path) -> Iterator[Example]:
    marks = {line[1:]: line[0] for line in _lines("sentences.txt")}
    for line in (data / "mail/requests/sentences.tsv").read_text("utf-8").split("\n"):
        sentence = line.partition("\t")[2]
        if marks.get(key_of(sentence), "") in ("+", "-"):
            yield Example("lone", "reply", [sentence], [marks[key_of(sentence)] == "+"])


def _written() -> Iterator[Example]:
    for line in _lines("written.txt"):
        said = line[2:].split(" | ")
        sentences = [one.removeprefix("+") for one in said]
        yield Example("written", _FORMS[line[0]], sentences, [one[0] == "+" for one in said])


def _lines(name: str) -> list[str]:
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
