"""From the words that the user dictated to what they meant."""

import re
from collections.abc import Sequence

from drafting.composer.body import worded
from drafting.composer.clauses import Act, Clause, Meant
from drafting.composer.corrections import corrected
from drafting.composer.frames import clauses, opens_with_instruction
from drafting.composer.marks import with_capitals, with_punctuation
from drafting.composer.tidying import tidied
from drafting.composer.viewpoint import Viewpoint

_REPORTED = re.compile(r"(?i)that (?:I|we|he|she|they|the|my|our|his|her|there)\b")


class Composer:
    def compose(self, act: Act, words: str, recipients: Sequence[str] = ()) -> str:
        return worded(self.read(act, words, recipients).clauses)

    def corrected(self, words: str) -> str:
        return corrected(words)

    def read(self, act: Act, words: str, recipients: Sequence[str] = ()) -> Meant:
        """`recipients` are the names as spoken."""
        if act == "verbatim":
            return Meant((Clause(act, words.strip()),))
        words = with_punctuation(tidied(words))
        lines = [with_capitals(corrected(line.strip())) for line in words.split("\n")]
        if act == "dictate" and _REPORTED.match(lines[0]):  # the answer to "What should I say?"
            act = "tell"
        if act == "dictate" and not opens_with_instruction(lines[0], recipients):
            return Meant(tuple(Clause(act, line, int(at > 0)) for at, line in enumerate(lines)))
        viewpoint = Viewpoint("they" if len(recipients) > 1 else None)
        for name in recipients:
            viewpoint.note(name)
        found = []
        for at, line in enumerate(lines):
            parts = clauses(None if at or act == "dictate" else act, line, recipients, viewpoint)
            for number, (verb, said) in enumerate(parts):
                is_quoted = re.fullmatch(r'\W*["“][^"“”]*["”]\W*', said)
                said = said if is_quoted else viewpoint.shift(said)
                found.append(Clause(verb or "dictate", said, int(at > 0 and not number)))
        return Meant(tuple(found))
