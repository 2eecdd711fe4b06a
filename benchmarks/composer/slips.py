"""Self-corrections are applied, and fluent sentences are left alone. Only the words are compared.

The corrections are Disfl-QA's (Gupta, Xu, Upadhyay, Yang and Faruqui). The fluent sentences are the
Point of View dataset's (Lee and others), less the rows trained on, and sent mail from the Enron
corpus (CALO project).
"""

import mailbox
import random
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.report import Report
from benchmarks.understanding.messages import DEVELOPED_ON, read_rows
from drafting.composer.tidying import tidied
from mail.parsing.parse import MessageLimits, parse
from mail.parsing.passages import own_text
from mail.parsing.sentences import body_sentences
from saymail.cli.wiring import Parts
from saymail.settings import Settings
from training.dictation.public import by_deleting, corrections

_FLUENT = 1500  # of each source


def measure(data: Path, report: Report) -> None:
    composer = Parts(Settings()).composer
    pairs = [
        (said, meant)
        for said, meant in corrections(data, "dev")
        if by_deleting(_words(said), _words(meant))
    ]
    messages = [row.message for row in read_rows(data)[DEVELOPED_ON:]]
    fluent = {"spoken messages": messages, "sent mail": list(_sent_sentences(data))}
    ways: dict[str, Callable[[str], str]] = {"as written": str, "unpunctuated": _unpunctuated}
    for way, written in ways.items():

        def share(pairs: list[tuple[str, str]], written: Callable[[str], str] = written) -> float:
            return sum(
                _words(composer.corrected(tidied(written(said)))) == _words(meant)
                for said, meant in pairs
            ) / len(pairs)

        exact = share(pairs)
        report.check(f"corrections, {way}: {exact:.1%} of {len(pairs)} exact", "80%", exact >= 0.8)
        for source, sentences in fluent.items():
            some = random.Random(0).sample(sentences, _FLUENT)
            kept = share([(one, one) for one in some])
            report.check(f"{source}, {way}: {kept:.1%} of {_FLUENT} untouched", "99%", kept >= 0.99)


def _sent_sentences(data: Path) -> Iterator[str]:
    for file in sorted((data / "mail" / "enron").glob("*/sent.mbox")):
        for raw in mailbox.mbox(file):
            text = own_text(parse(bytes(raw), datetime.now(UTC), MessageLimits()).text)
            yield from (one for one in body_sentences(text) if 4 <= len(one.split()) <= 60)


def _unpunctuated(text: str) -> str:
    return " ".join(re.sub(r"[^\w\s']|(?<!\w)'|'(?!\w)", " ", text.lower()).split())


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub("['’]", "", text.lower()))
