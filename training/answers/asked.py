"""The model-written questions about mail, each with the words that answer it."""

import hashlib
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

_HERE = Path(__file__).parent
LESSONS = _HERE / "lessons"
"""The skimmer learns from these."""
ABOUT_ENRON = _HERE / "enron_questions.toml"
HELD_OUT = sorted(set(_HERE.glob("*.toml")) - {ABOUT_ENRON})
"""The judge learns from these and from `ABOUT_ENRON`, which the skimmer has never seen."""


@dataclass(frozen=True)
class Asked:
    say: str
    key: str = ""
    """Of the message that it is about."""
    answer: str = ""
    """A pattern that the answer holds. Empty if the mail has none."""
    held_out: bool = True
    quote: str = ""
    """The words that the pattern was made from, if it was."""

    def is_in(self, text: str) -> bool:
        return bool(self.answer and re.search(self.answer, text, re.IGNORECASE))


def questions_in(file: Path) -> list[Asked]:
    """A question stands under the mail that it is about, or at the top if it is about none."""
    written = tomllib.loads(file.read_text("utf-8"))
    return [
        _asked(line, key_of(f"{mail.get('id')}@example"), file in HELD_OUT)
        for mail in (written, *written["mail"])
        for line in mail.get("asked", ())
    ]


def enron_lessons() -> list[Asked]:
    questions, key = [], ""
    for line in (LESSONS / "enron.txt").read_text("utf-8").splitlines():
        if line.startswith("@"):
            key = line[1:]
        elif " | " in line:
            questions.append(_asked(line, key, held_out=False))
    return questions


def lessons() -> list[Asked]:
    fictional = (one for file in sorted(LESSONS.glob("*.toml")) for one in questions_in(file))
    return [*fictional, *enron_lessons()]


def key_of(message_id: str) -> str:
    return hashlib.sha256(message_id.strip("<>").encode()).hexdigest()[:7]


def _asked(line: str, key: str, held_out: bool) -> Asked:
    """From "question | the words that answer", or "question | -"."""
    say, quote = line.rsplit(" | ", 1)
    return Asked(say, key, r"\W*".join(re.findall(r"\w+", quote)), held_out, quote.strip("-"))
