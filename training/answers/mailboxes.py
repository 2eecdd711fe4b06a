"""Mailboxes with questions about them, each indexed in a home of its own."""

import mailbox
import math
import tomllib
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime, parseaddr, parsedate_to_datetime
from pathlib import Path
from typing import Any

from mail.index.search import Query, Search
from saymail.cli.wiring import Parts
from saymail.conversation.chores import finish_chores
from saymail.settings import Settings
from training.answers.asked import (
    ABOUT_ENRON,
    HELD_OUT,
    LESSONS,
    Asked,
    enron_lessons,
    key_of,
    questions_in,
)

NOW = datetime(2026, 3, 11, 15, tzinfo=UTC)
ENRON = {
    "fossum-d": (
        "Drew Fossum",
        ["drew.fossum@enron.com", "dfossum@enron.com", "drew_fossum@enron.com"],
    ),
    "delainey-d": ("David Delainey", ["w..delainey@enron.com", "david.delainey@enron.com"]),
}


def enron(data: Path, name: str, file: Path, home: Path) -> tuple[Parts, list[Asked]]:
    """With those of the file's questions that are about it. It is the day after its last mail."""
    folder = data / "mail" / "enron" / name
    last = max(parsedate_to_datetime(one["Date"]) for one in mailbox.mbox(folder / "sent.mbox"))
    rows = tomllib.loads(file.read_text("utf-8"))["question"]
    questions = [
        Asked(row["say"], key_of(row.get("message_id", "")), row.get("answer", ""))
        for row in rows
        if row["mailbox"] == name
    ]
    return _indexed(folder, *ENRON[name], home, lambda: last + timedelta(days=1)), questions


def fictional(file: Path, home: Path) -> tuple[Parts, list[Asked]]:
    written = tomllib.loads(file.read_text("utf-8"))
    for mail in written["mail"]:
        folder = home / "mail" / ("inbox" if "from" in mail else "sent")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{mail['id']}.eml").write_bytes(_eml(mail, written["me"]))
    name, address = parseaddr(written["me"])
    return _indexed(home / "mail", name, [address], home, lambda: NOW), questions_in(file)


def every_mailbox(data: Path, homes: Path) -> Iterator[tuple[str, Parts, list[Asked]]]:
    for file in (*HELD_OUT, *sorted(LESSONS.glob("*.toml"))):
        yield file.stem, *fictional(file, homes / file.stem)
    for name in ENRON:
        parts, held_out = enron(data, name, ABOUT_ENRON, homes / name)
        keys = {key_of(one.message_id) for one in Search(parts.office.store).find(Query(), None)}
        yield name, parts, held_out + [one for one in enron_lessons() if one.key in keys]


def _indexed(
    folder: Path, name: str, addresses: list[str], home: Path, clock: Callable[[], datetime]
) -> Parts:
    parts = Parts(Settings(home=home, research="off"), clock)
    if not parts.office.accounts.all():
        account = parts.office.accounts.add("local", name, addresses, {"path": str(folder)})
        parts.office.sync.run(account)
    finish_chores(parts.services(), most_indexed=math.inf)
    return parts


def _eml(written: dict[str, Any], me: str) -> bytes:
    mail = EmailMessage()
    mail["From"], mail["To"] = written.get("from", me), ", ".join(written.get("to", [me]))
    mail["Subject"], mail["Message-ID"] = written["subject"], f"<{written['id']}@example>"
    mail["Date"] = format_datetime(NOW - timedelta(hours=written["hours_ago"]))
    if "answers" in written:
        mail["In-Reply-To"] = mail["References"] = f"<{written['answers']}@example>"
    mail.set_content(written["body"])
    for name, text in written.get("attachments", {}).items():
        mail.add_attachment(text, filename=name)
    return bytes(mail)
