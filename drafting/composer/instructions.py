"""Holds the tagger to the words of which instructions are known to be made.

Whatever is taken for an instruction leaves the message, so a word such as "photos" never may be.
`python -m training.dictation.vocabulary` counts the words into `instructions.json`.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

VOCABULARY = Path(__file__).with_name("instructions.json")
NAME = "<name>"
"""Stands for a recipient's name."""


@dataclass(frozen=True)
class Vocabulary:
    words: frozenset[str]
    openings: frozenset[str]
    cues: frozenset[str]
    """Those that tell it from the other roles."""

    def fits(self, said: Sequence[str]) -> bool:
        is_known = self.words.issuperset(said) and said[0] in self.openings
        return is_known and not self.cues.isdisjoint(said)


def is_known(role: str, said: Sequence[str]) -> bool:
    """A description may hold any word after its first, since the user is told of it."""
    vocabulary = _by_role()[role]
    if role == "describe":
        return said[0] in vocabulary.openings
    return vocabulary.words.issuperset(said) if role == "skip" else vocabulary.fits(said)


def plain_opening(said: Sequence[str]) -> tuple[str, int]:
    """The act and length of an "and ask her" or "tell him" that the words start with, if any."""
    for length in range(min(len(said), 5), 0, -1):
        for act in ("ask", "tell"):
            if _by_role()[act].fits(said[:length]) and said[length - 1] not in ("for", "to", "a"):
                return act, length
    return "", 0


@cache
def _by_role() -> dict[str, Vocabulary]:
    counted = json.loads(VOCABULARY.read_text("utf-8"))
    return {
        role: Vocabulary(**{name: frozenset(words.split()) for name, words in parts.items()})
        for role, parts in counted.items()
    }
