"""Bodies with their subjects, all model-written and model-labelled.

A line of a `.txt` file here is a body. Either its best words are in [brackets], or it opens with
`@name`: a fixed subject from drafting/composer/subjects.toml, or `@whole` for the body itself.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from drafting.composer.subject_candidates import Candidate, candidates

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Lesson:
    candidates: list[Candidate]
    right: list[bool]


def lines() -> list[str]:
    said = "".join(file.read_text("utf-8") for file in sorted(HERE.glob("*.txt")))
    return [line for line in said.splitlines() if not line.startswith("#")]


def run_on(line: str) -> str:
    return re.sub(r"[.,?!:](?= |$)", "", line).lower()


def lesson(line: str) -> Lesson:
    """If the marked words cannot be a subject, their longest ending that can is right."""
    if line.startswith("@"):
        name, body = line[1:].split(" ", 1)
        found = candidates(body)
        return Lesson(found, [one.source == name for one in found])
    start, end = line.index("["), line.index("]") - 1
    found = candidates(re.sub(r"[\[\]]", "", line))
    spans = [one.source for one in found if isinstance(one.source, tuple)]
    best = min((span for span in spans if span[0] >= start and span[1] == end), default=None)
    return Lesson(found, [one.source == best for one in found])
