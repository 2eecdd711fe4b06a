"""Labelled dictation. README.md gives the notation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from drafting.composer.tagger import ROLES, SLIPS, TASKS

HERE = Path(__file__).parent
_PIECE = re.compile(r"\{(?P<tag>\w+) (?P<words>[^{}]+)\}(?P<mark>[^\s{}]*)|(?P<word>[^\s{}]+)")


@dataclass(frozen=True)
class Word:
    text: str
    tag: str
    """One of `SLIPS` or of `ROLES`."""
    is_recipient: bool = False


@dataclass(frozen=True)
class Line:
    task: str
    words: tuple[Word, ...]
    recipients: tuple[str, ...] = ()


def fluent(text: str) -> Line:
    return Line("slips", tuple(Word(word, "keep") for word in text.split()))


def written(kind: str) -> Iterator[Line]:
    """Of "slips" or "clauses"."""
    for file in sorted((HERE / kind).glob("*.txt")):
        for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
            if line.strip() and not line.startswith("#"):
                try:
                    yield with_slips(line) if kind == "slips" else with_clauses(line)
                except ValueError as error:
                    raise SystemExit(f"{file}:{number}: {error}") from error


def with_slips(text: str) -> Line:
    return Line("slips", tuple(Word(word, tag or "keep") for word, tag in _tagged(text, SLIPS)))


def with_clauses(text: str) -> Line:
    act, recipients, said = (part.strip() for part in text.split("|"))
    if act not in TASKS:
        raise ValueError(f"{act} is not an act.")
    words, plain = [], "word"
    for word, tag in _tagged(said, (*ROLES, "you")):
        if word != "//":
            words.append(Word(word, plain if tag in ("", "you") else tag, tag == "you"))
        plain = "own" if word == "//" else "word"
    return Line(act, tuple(words), tuple(filter(None, recipients.split(", "))))


def _tagged(text: str, tags: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    if _PIECE.sub("", text).strip():
        raise ValueError("Its braces do not pair.")
    for piece in _PIECE.finditer(text):
        if piece["tag"] and piece["tag"] not in tags:
            raise ValueError(f"{piece['tag']} is not a tag here.")
        for word in (piece["word"] or piece["words"].strip() + piece["mark"]).split():
            yield word, piece["tag"] or ""
