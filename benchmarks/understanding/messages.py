"""Requests to pass on a message, through understanding and the composer, with an empty mailbox.

A row passes when all three hold:

- frame: it is a request to write to exactly that person, and the body has gained neither their name
  nor a verb such as "ask";
- content: every content word after the name is in the body, in some inflection;
- pronouns: where the reference turned "he" or "she" into "you", no more of them are left in the
  body than in the reference, and it says "you".

No row is left out, not even those that are no request at all. The word lists are this file's own,
so that no change to the composer moves the measure.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from lemminflect import getAllLemmas

from benchmarks.report import Report
from saymail.cli.wiring import Parts
from saymail.features.drafts.commands import Compose
from saymail.features.drafts.jobs import spoken_body, spoken_names
from saymail.settings import Settings

DEVELOPED_ON = 2000
_NAMES = (
    "Dana,Tom,Priya,Mark,Siobhan,Wei,Bill,Olga,Jamal,Grace,Hiroshi,Maria Lopez,Ben,Fatima,Rose,"
    "Sam Okafor,Ingrid"
)
_NOT_CONTENT = (
    "a an the i me my you your yours yourself he him his himself she her hers herself it its we us "
    "our they them their am is are was were be been do does did have has had will would to too if "
    "whether that and or please s m re ve ll d"
)
_FRAME_VERBS = ("ask", "tell", "remind", "inform", "invite", "message", "email")
_HE_OR_SHE = ("he", "him", "his", "himself", "she", "her", "hers", "herself")
_YOU = ("you", "your", "yours", "yourself")


@dataclass(frozen=True)
class Row:
    said: str
    name: str
    message: str
    """What follows the name, and the "know" or "saying" that closes the frame."""
    reference: str


Writer = Callable[[Row], tuple[list[str], str]]


def measure(data: Path, report: Report) -> None:
    rows = read_rows(data)
    with saymail_writer() as write:
        written = [write(row) for row in rows]
    found = [faults(row, *result) for row, result in zip(rows, written, strict=True)]
    stripped = [faults(row, [row.name], row.message) for row in rows]
    for label, start in (("whole file", 0), ("rows not developed on", DEVELOPED_ON)):
        if ours := found[start:]:
            report.check(
                f"messages, {label}: {_passing(ours):.1%} of {len(ours)}",
                "at least 95%",
                _passing(ours) >= 0.95,
            )
            kinds = Counter(kind for row in ours for kind in row)
            report.figure(
                f"        faults: {dict(kinds)}; "
                f"stripping the prefix, given the name: {_passing(stripped[start:]):.1%}"
            )
    kept = [
        _count(body, _HE_OR_SHE) < _count(row.message, _HE_OR_SHE)
        for row, (_, body) in zip(rows, written, strict=True)
        if 0 < _count(row.message, _HE_OR_SHE) <= _count(row.reference, _HE_OR_SHE)
    ]
    report.figure(
        f"        shifted where the reference keeps he or she: {sum(kept)} of {len(kept)}"
    )


def read_rows(data: Path) -> list[Row]:
    names, rows = _NAMES.split(","), []
    lines = (data / "messages" / "dev.tsv").read_text("utf-8").splitlines()[1:]
    for number, line in enumerate(lines):
        said, _, reference = line.replace("@SCN@", "Alex").partition("\t")
        name = names[number % len(names)]
        name = name.lower() if number % 2 else name
        message = re.sub(r"^\W*(?:(?:know|saying)\b)?\W*", "", said.split("@CN@", 1)[-1])
        rows.append(Row(said.replace("@CN@", name), name, message.replace("@CN@", name), reference))
    return rows


@contextmanager
def saymail_writer() -> Iterator[Writer]:
    with TemporaryDirectory() as home:
        parts = Parts(Settings(home=Path(home)))
        conversation = parts.conversation()

        def write(row: Row) -> tuple[list[str], str]:
            command = conversation.understand(row.said)[0].command
            if not isinstance(command, Compose):
                return [], ""
            return spoken_names(command), spoken_body(parts.composer, command)

        try:
            yield write
        finally:
            parts.database.close()


def faults(row: Row, people: list[str], body: str) -> list[str]:
    found = []
    frame = (*_FRAME_VERBS, *_words(row.name))
    if (
        [name.lower() for name in people] != [row.name.lower()]
        or not body
        or _count(body, frame) > _count(row.message, frame)
    ):
        found.append("frame")
    present = {form for word in _words(body) for form in _forms(word)}
    content = set(_words(row.message)) - set(_NOT_CONTENT.split())
    if any(not _forms(word) & present for word in content):
        found.append("content")
    left = _count(row.reference, _HE_OR_SHE)
    turned = left < _count(row.message, _HE_OR_SHE) and _count(row.reference, _YOU)
    if turned and (_count(body, _HE_OR_SHE) > left or not _count(body, _YOU)):
        found.append("pronouns")
    return found


def _passing(rows: list[list[str]]) -> float:
    return rows.count([]) / len(rows)


def _words(text: str) -> list[str]:
    spelled_out = re.sub(r"n['’]t\b", " not", text.lower())
    return re.findall(r"[^\W_]+", spelled_out)


def _count(text: str, wanted: tuple[str, ...]) -> int:
    return sum(word in wanted for word in _words(text))


def _forms(word: str) -> set[str]:
    return {word, *(lemma for lemmas in getAllLemmas(word).values() for lemma in lemmas)}
