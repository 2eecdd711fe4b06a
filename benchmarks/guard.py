"""What the fact guard makes of the configured language model's drafts.

Every draft is printed, since only reading those that pass shows what the guard missed.
"""

import csv
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.report import Report
from drafting.polish import Brief, gather, polish
from saymail.cli.demo.mailbox import write_mailbox
from saymail.cli.language_model import configured_model
from saymail.cli.wiring import Parts
from saymail.errors import SetupError
from saymail.features.drafts.commands import Compose
from saymail.features.drafts.jobs import spoken_body
from saymail.language.models import Answer, LanguageModel
from saymail.settings import Settings, load_settings
from saymail.store.schema import utc_now

_MESSAGES = 40
_NAMES = ("Raj", "Priya", "Tom", "Siobhan")
_REPLIES = (
    "Thursday at 3 works for me, but I can't do Friday.",
    "Could you send Raj the W-9 by Monday?",
    "I'm away that week, so let's not book anything yet.",
    "We can pay $1,200 now and $800 in March. Is that okay?",
    "Thanks, that looks fine. I might have two more questions.",
)
_THREADS = 20


class _Watched:
    """Keeps the model's last body, which `polish` does not return when it is refused."""

    def __init__(self, model: LanguageModel) -> None:
        self._model = model
        self.body: str | None = None

    def answer(self, instruction: str, material: str, shape: type[Answer]) -> Answer:
        self.body = None
        answer = self._model.answer(instruction, material, shape)
        self.body = answer.body
        return answer


def run(data: Path) -> Report:
    report = Report()
    try:
        configured = configured_model(load_settings())
    except SetupError as error:
        raise SystemExit(str(error)) from None
    if configured is None:
        raise SystemExit("This benchmark needs a model: set SAYMAIL_LANGUAGE_MODEL.")
    model, outcomes = _Watched(configured), Counter[str]()
    for brief in (*_messages(data), *_replies()):
        polished = polish(model, brief)
        if model.body is None:
            outcome = "no answer"
        elif polished.warning:
            outcome = f"refused ({polished.fault})"
        else:
            outcome = "passed, unchanged" if polished.text == brief.text else "passed, reworded"
        outcomes[outcome] += 1
        report.figure(f"{outcome}: {brief.text!r} -> {model.body!r} {polished.warning}")
    report.figure("; ".join(f"{outcome} {count}" for outcome, count in outcomes.most_common()))
    total, answered = outcomes.total(), outcomes.total() - outcomes["no answer"]
    report.check(f"the model answered {answered} of {total}", "90%", answered >= 0.9 * total)
    return report


def _messages(data: Path) -> list[Brief]:
    with (data / "messages" / "dev.tsv").open(encoding="utf-8") as file:
        rows = [row["input"] for row in csv.DictReader(file, delimiter="\t")]
    random.Random(4).shuffle(rows)
    return list(_composed(rows))


def _composed(rows: list[str]) -> Iterator[Brief]:
    with tempfile.TemporaryDirectory() as home:
        parts = Parts(Settings(home=Path(home)))
        conversation, count = parts.conversation(), 0
        for row in rows:
            name = _NAMES[count % len(_NAMES)]
            said = row.replace("@CN@", name)
            command = conversation.understand(said)[0].command
            if isinstance(command, Compose) and command.text:
                yield Brief(spoken_body(parts.composer, command), said, name)
                if (count := count + 1) == _MESSAGES:
                    break
        parts.database.close()


def _replies() -> list[Brief]:
    """Answers that are full of facts, to the demo's threads, which are full of others."""
    with tempfile.TemporaryDirectory() as folder:
        parts, root = Parts(Settings(home=Path(folder) / "home")), Path(folder) / "mailbox"
        name, address = write_mailbox(root, utc_now())
        office = parts.office
        office.sync.run(office.accounts.add("local", name, [address], {"path": str(root)}))
        received = [m for m in office.mailbox.inbox(None) if m.kind == "person"][:_THREADS]
        briefs = [
            gather(office.mailbox, _REPLIES[at % len(_REPLIES)], "", [message.sender], message)
            for at, message in enumerate(received)
        ]
        parts.database.close()
    return briefs
