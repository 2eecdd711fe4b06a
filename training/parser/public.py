"""The public data, and which of Saymail's labels fit each of its own.

`intents/train.jsonl` is part of NLU-Evaluation-Data (Liu, Eshghi, Swietojanski and Rieser), and
`intents/devel.jsonl` of SLURP (Bastianelli, Vanzo, Swietojanski and Rieser), both CC BY 4.0.
`commands/train.jsonl` was written and labelled by Microsoft (MIT licence).
`messages/dev.tsv` is from the Point of View dataset (Lee and others, CDLA-Sharing-1.0).
"""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from saymail.features.catalogue import labels
from saymail.understanding.building import build
from saymail.understanding.notation import Example, Reading, Situation, read_example

# A name stands for each label, and each public intent, that is it or that begins with it and a dot.
_INTENTS = {
    ("email", "sendemail"): "write",
    ("email", "query"): "read",
    ("email", "querycontact"): "contact.query contact.research",
    ("email", "addcontact"): "contact.add",
    ("calendar", "query"): "calendar.query",
    ("calendar", "set"): "calendar.add",
    ("calendar", "remove"): "calendar.remove",
    ("general", "affirm"): "Control.yes Control.thanks",
    ("general", "negate"): "Control.no Repair",
    ("general", "praise"): "Control.thanks",
    ("general", "repeat"): "Control.repeat Control.again",
    ("general", "commandstop"): "Control.stop Control.cancel Control.done",
    ("general", "confirm"): "",
    ("general", "dontcare"): "",
    ("general", "explain"): "",
}
_REFUSALS = "Control.cancel Control.no Control.stop SetDraftStatus.discard Answer.neither"
_COMMANDS = {
    "AddFlag": "ChangeMail.flag",
    "AddMore": "EditText.add EditText.other EditText.subject Attach.add",
    "CancelMessages": _REFUSALS,
    "CheckMessages": "FindMail.new FindMail.list Refresh",
    "ConfirmMessages": "Send Control.yes Control.thanks",
    "Delete": "ChangeMail.delete",
    "Forward": "Compose.forward",
    "QueryLastText": "FindMail.latest ReadMail.text ReadMail.sender",
    "ReadAloud": "ReadMail.text FindMail.new FindMail.list WalkInbox",
    "Reply": "Compose.reply",
    "SearchMessages": "FindMail",
    "SendEmail": "Compose.new",
    "ShowNext": "Control.more ReadMail.text FindMail.list",
    "ShowPrevious": "Control.back ReadMail.text FindMail.list FindMail.latest",
    "None": "Answer.value",
    "AcceptEventEntry": "AnswerInvitation.accept",
    "AddCalendarEntryAttribute": "ChangeEvent AddEvent.meeting",
    "CancelCalendar": _REFUSALS,
    "ChangeCalendarEntry": "ChangeEvent",
    "CheckAvailability": "FindFreeTime ListEvents.list",
    "ConnectToMeeting": "Unsupported",
    "ContactMeetingAttendees": "Compose.new",
    "CreateCalendarEntry": "AddEvent Remind",
    "DeleteCalendarEntry": "RemoveEvent",
    "FindCalendarDetail": "ListEvents",
    "FindCalendarEntry": "ListEvents FindFreeTime",
    "FindCalendarWhen": "ListEvents.when ListEvents.next FindFreeTime",
    "FindCalendarWhere": "ListEvents.where",
    "FindCalendarWho": "ListEvents.who",
    "FindDuration": "ListEvents.length FindFreeTime",
    "RejectCalendar": "Control.no Answer.not Answer.neither ChangeEvent",
    "ShowPreviousCalendar": "ListEvents",
    "TimeRemaining": "ListEvents.until",
}
_SITUATIONS: dict[str, tuple[Situation, ...]] = {
    "AddFlag": ("mail", "idle"),
    "AddMore": ("draft", "idle"),
    "CancelMessages": ("draft", "idle"),
    "ConfirmMessages": ("draft", "idle"),
    "Delete": ("mail", "idle"),
    "ShowNext": ("mail", "idle"),
    "ShowPrevious": ("mail", "idle"),
    "None": ("asked",),
    "AddCalendarEntryAttribute": ("proposal", "events"),
    "CancelCalendar": ("proposal", "idle"),
    "ChangeCalendarEntry": ("events", "proposal", "idle"),
    "DeleteCalendarEntry": ("events", "idle"),
    "RejectCalendar": ("proposal",),
}
_NAME_SLOTS = ("ContactName", "SenderName")
MESSAGES_LEARNT = 2000
"""The rows of `messages/dev.tsv` that are trained on. The benchmark scores the rest."""
_MESSAGE = re.compile(
    r"(?P<lead>(?:(?:can|could|would|will) you |please )*)(?P<verb>ask|tell|remind|invite|inform) "
    r"@CN@ ?(?P<comma>,?) ?(?P<text>\w[^@{}|]+)"
)


@dataclass(frozen=True)
class PublicRequest:
    sentence: str
    group: str
    """ "email", "calendar" or "other"."""
    labels: frozenset[str]
    """Any of these is right."""
    situations: tuple[Situation, ...] = ()
    """Where it would be said, the likeliest first. Empty if anywhere."""
    names: tuple[str, ...] = ()
    """The people in it."""


def commands(data: Path, held_out: bool) -> list[PublicRequest]:
    """A fixed fifth of `commands/train.jsonl`, chosen by the sentence's hash, or the rest."""
    return [
        PublicRequest(
            row["sentence"].replace(" ' ", "'").replace(" 's ", "'s "),
            row["domain"],
            labels_named(_COMMANDS[row["intent"]]),
            _SITUATIONS.get(row["intent"], ()),
            tuple(words for slot, words in row["slots"] if slot in _NAME_SLOTS),
        )
        for row in _rows(data / "commands/train.jsonl")
        if (hashlib.sha256(row["sentence"].lower().encode()).digest()[0] % 5 == 0) == held_out
    ]


def intents(data: Path, held_out: bool) -> list[PublicRequest]:
    """`intents/devel.jsonl`, or `intents/train.jsonl` less the talk that fits no label."""
    return [
        PublicRequest(
            row["sentence"],
            row["scenario"] if row["scenario"] in ("email", "calendar") else "other",
            labels_named(names),
            names=tuple(part.split("]")[0] for part in row["annotation"].split("[person : ")[1:]),
        )
        for row in _rows(data / "intents" / ("devel.jsonl" if held_out else "train.jsonl"))
        if (names := _INTENTS.get((row["scenario"], row["action"]), "Unsupported"))
    ]


def messages(data: Path) -> Iterator[Example]:
    """Requests to pass on a message, where the frame alone shows what each word is."""
    rows = (data / "messages/dev.tsv").read_text("utf-8").splitlines()[1 : MESSAGES_LEARNT + 1]
    for row in rows:
        if said := _MESSAGE.fullmatch(row.partition("\t")[0].strip()):
            lead, verb, comma, text = said.groups()
            act = verb if verb in ("tell", "inform") else f"{{act={verb} {verb}}}"
            yield read_example(f"Compose.new: {lead}{act} {{to Dana}}{comma} {{text {text}}}")


def _rows(file: Path) -> Iterator[dict[str, Any]]:
    return map(json.loads, file.read_text("utf-8").splitlines())


@cache
def labels_named(names: str) -> frozenset[str]:
    openings = tuple(f"{name}." for name in names.split())
    return frozenset(
        label
        for label in labels()
        if any(f"{one}.".startswith(openings) for one in (label, build(Reading(label, ())).intent))
    )
