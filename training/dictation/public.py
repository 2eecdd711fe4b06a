"""Lines made from the public data.

`corrections/` is Disfl-QA (Gupta, Xu, Upadhyay, Yang and Faruqui; CC BY 4.0), `messages/` the Point
of View dataset (Lee and others; CDLA-Sharing-1.0), and `mail/requests/` is from Parakweet Labs
(Apache-2.0).
"""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from saymail.language.word_tokens import bare
from training.dictation.lines import Line, Word, fluent
from training.parser.public import MESSAGES_LEARNT

_MESSAGE = re.compile(r".*?\b(?P<act>ask|tell|remind) @CN@ ?,? ?(?P<text>\w[^@]+)")
_HE_OR_SHE = re.compile(r"(?i)\b(?:s?he|him|his|hers?|h(?:im|er)self)\b")


def corrections(data: Path, split: str) -> list[tuple[str, str]]:
    """What was said, and what was meant."""
    rows = (data / "corrections" / f"{split}.jsonl").read_text("utf-8").splitlines()
    return [(row["said"], row["meant"]) for row in map(json.loads, rows)]


def slips(data: Path) -> Iterator[Line]:
    """Those in which deleting words, or moving some, gives what was meant."""
    for said, meant in corrections(data, "train"):
        words, wanted = said.split(), tuple(map(bare, meant.split()))
        heard = tuple(map(bare, words))
        if tags := by_deleting(heard, wanted) or _by_moving(heard, wanted):
            yield Line("slips", tuple(map(Word, words, tags)))


def fluent_speech(data: Path) -> Iterator[Line]:
    for _, meant in corrections(data, "train")[::3]:
        yield fluent(meant)
    yield from requests(data)
    for line in messages(data):
        yield fluent(" ".join(word.text for word in line.words))


def requests(data: Path) -> Iterator[Line]:
    for row in (data / "mail/requests/sentences.tsv").read_text("utf-8").splitlines():
        yield fluent(row.partition("\t")[2])


def messages(data: Path) -> Iterator[Line]:
    """Those whose reference shows that every "he" and "she" is the recipient, or that none is."""
    for row in (data / "messages/dev.tsv").read_text("utf-8").splitlines()[1 : MESSAGES_LEARNT + 1]:
        request, _, reference = row.partition("\t")
        said = _MESSAGE.fullmatch(request.strip())
        is_shifted = not _HE_OR_SHE.search(reference)
        if said and (is_shifted or " you " in said["text"] or not _HE_OR_SHE.search(said["text"])):
            words = (
                Word(one, "word", is_shifted and bool(_HE_OR_SHE.match(one)))
                for one in said["text"].split()
            )
            yield Line(said["act"], tuple(words), ("Alex",))


def by_deleting(heard: Sequence[str], wanted: Sequence[str]) -> tuple[str, ...]:
    """The tags with the fewest gaps, and of those the earliest. Empty if there are none."""

    @cache
    def best(at: int, to: int, in_gap: bool) -> tuple[float, tuple[str, ...]]:
        if at == len(heard):
            return 0 if to == len(wanted) else float("inf"), ()
        gaps, tags = best(at + 1, to, True)
        options = [(gaps + (not in_gap), ("drop", *tags))]
        if to < len(wanted) and heard[at] == wanted[to]:
            gaps, tags = best(at + 1, to + 1, False)
            options.append((gaps, ("keep", *tags)))
        return min(options)

    gaps, tags = best(0, 0, False)
    return tags if gaps < float("inf") else ()


def _by_moving(heard: tuple[str, ...], wanted: tuple[str, ...]) -> tuple[str, ...]:
    """Where it ends in a few words that belong earlier."""
    for length in range(1, 6):
        for start in range(len(wanted) - length):
            rest = wanted[start + length :]
            if wanted[start : start + length] != heard[-length:] or wanted[:start] != heard[:start]:
                continue
            for end in range(start + 1, len(heard) - length - len(rest)):
                if heard[end : end + len(rest)] == rest:
                    cue = len(heard) - length - len(rest) - end
                    runs = zip(
                        ("keep", "old", "keep", "drop", "new"),
                        (start, end - start, len(rest), cue, length),
                        strict=True,
                    )
                    return tuple(tag for tag, count in runs for _ in range(count))
    return ()
