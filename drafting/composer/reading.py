"""From the words that the user dictated to what they meant."""

import re
from collections.abc import Callable, Sequence
from functools import cache

from drafting.composer.body import worded
from drafting.composer.clauses import Act, Clause, Meant
from drafting.composer.corrections import corrected
from drafting.composer.marks import with_capitals, with_punctuation
from drafting.composer.splitting import split
from drafting.composer.tagger import Tagger
from drafting.composer.tidying import tidied

_REPORTED = re.compile(r"(?i)that (?:I|we|he|she|they|the|my|our|his|her|there)\b")


class Composer:
    def __init__(self, load_tagger: Callable[[], Tagger]) -> None:
        self.load = cache(load_tagger)
        """Loads the tagger when it is first needed."""

    def compose(self, act: Act, words: str, recipients: Sequence[str] = ()) -> str:
        return worded(self.read(act, words, recipients).clauses)

    def corrected(self, words: str) -> str:
        """Without false starts, and otherwise as they were."""
        return corrected(self.load(), words) if words else ""

    def read(self, act: Act, words: str, recipients: Sequence[str] = ()) -> Meant:
        """`recipients` are the names as spoken."""
        if act == "verbatim" or not words.strip():
            return Meant((Clause(act, words.strip()),))
        lines = with_punctuation(tidied(words)).split("\n")
        lines = [with_capitals(self.corrected(line.strip())) for line in lines]
        if act == "dictate" and _REPORTED.match(lines[0]):  # the answer to "What should I say?"
            act = "tell"
        return split(self.load(), act, lines, recipients)
