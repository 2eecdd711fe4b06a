"""Drafts as they stand in the outbox. Only `Outbox` changes them."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import JSON, Column, ColumnElement, ForeignKey, Integer, String, Table

from mail.calendars.meetings import Meeting
from mail.message import Person
from mail.tables import outbox
from saymail.store.database import Store
from saymail.store.schema import metadata, owner_column

Status = Literal["draft", "held", "sending", "sent", "failed", "unknown", "discarded"]

OPEN: tuple[Status, ...] = ("draft", "failed")
"""Certainly not sent, so the user may change, confirm or discard it."""
IN_FLIGHT: tuple[Status, ...] = ("held", "sending")
ENDED: tuple[Status, ...] = ("sent", "failed", "unknown")
MAY_BE_NEWS: tuple[Status, ...] = (*ENDED, "discarded", "draft")
"""Where a confirmed draft may end up without the user's knowing."""

DEALT_WITH = "It was sent, changed or deleted in your mail app."

_o = outbox.c

# The versions that "undo" can go back to.
earlier_versions = Table(
    "earlier_versions",
    metadata,
    Column("draft_id", String, ForeignKey("outbox.id", ondelete="CASCADE"), primary_key=True),
    Column("version", Integer, primary_key=True),
    owner_column(),
    Column("account_id", String, ForeignKey("accounts.id", ondelete="CASCADE")),
    Column("letter", JSON, nullable=False),
)


@dataclass(frozen=True)
class Original:
    """The message that a letter answers or forwards."""

    id: str
    account_id: str
    key: str
    thread_key: str
    author: Person
    forwarded: bool = False
    attachments: tuple[str, ...] = ()


@dataclass(frozen=True)
class AttachedFile:
    """Points at a file in a message, or at a shared one. Its contents are fetched for sending."""

    name: str
    message: str = ""
    namesakes_before: int = 0
    """How many earlier files of that message have the same name."""
    author: Person | None = None
    """Of that message, unless it is the user's own."""
    shared: str = ""


@dataclass(frozen=True)
class Unsubscribing:
    """Marks a letter as a request to leave a mailing."""

    mailing: Person
    """Its sender, or the list that it comes through."""
    message: str
    """The id of the message whose headers say how."""
    url: str = ""
    """If set, the request is a one-click POST to it, and the letter only describes that."""


@dataclass(frozen=True)
class Translation:
    """What goes in place of a letter's English, for as long as that is what it was made from."""

    language: str
    source: tuple[str, str]
    subject: str
    body: str
    back: str
    """The body in English again, which is what the user hears."""


@dataclass(frozen=True)
class Letter:
    sender: Person | None
    """None until a mailbox is connected."""
    to: tuple[Person, ...]
    subject: str
    text: str
    greeting: str = ""
    closing: str = ""
    cc: tuple[Person, ...] = ()
    bcc: tuple[Person, ...] = ()
    original: Original | None = None
    in_reply_to: str = ""
    references: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    """Things to know before confirming. They are spoken, and never sent."""
    planned_for: datetime | None = None
    """When it is to go once confirmed, if the request said."""
    verbatim: bool = False
    """The user asked for their exact words."""
    dictated: str = ""
    """The message as it was spoken, for "word for word". Empty once it no longer matches."""
    meeting: Meeting | None = None
    """If set, the recipients, subject and text are made from it, and never edited apart."""
    signature: str = ""
    unsubscribing: Unsubscribing | None = None
    """If set, the recipient, subject and text are the mailing's own, and are never edited."""
    files: tuple[AttachedFile, ...] = ()
    translation: Translation | None = None

    @property
    def to_translate(self) -> tuple[str, str]:
        """The subject, unless it is a thread's, and the body without the signature."""
        body = "\n\n".join(filter(None, (self.greeting, self.text, self.closing)))
        return "" if self.original else self.subject, body

    @property
    def translated(self) -> Translation | None:
        is_current = self.translation and self.translation.source == self.to_translate
        return self.translation if is_current else None

    @property
    def subject_sent(self) -> str:
        return (self.translated and self.translated.subject) or self.subject

    @property
    def attachments(self) -> tuple[str, ...]:
        """The names of all that it carries, a forwarded message's files included."""
        forwarded = self.original.attachments if self.original else ()
        return (*forwarded, *(file.name for file in self.files))

    @property
    def is_one_click(self) -> bool:
        return bool(self.unsubscribing and self.unsubscribing.url)

    @property
    def is_editable(self) -> bool:
        return not (self.meeting or self.unsubscribing)

    @property
    def recipients(self) -> tuple[Person, ...]:
        return (*self.to, *self.cc, *self.bcc)

    @property
    def parties(self) -> tuple[Person, ...]:
        """Those whom the user may know it by."""
        return (self.unsubscribing.mailing,) if self.unsubscribing else self.recipients

    @property
    def forwards(self) -> bool:
        return self.original is not None and self.original.forwarded

    @property
    def body(self) -> str:
        words = self.translated.body if self.translated else self.to_translate[1]
        return "\n\n".join(filter(None, (words, self.signature)))

    @property
    def ending(self) -> str:
        return "\n\n".join(filter(None, (self.closing, self.signature)))


LETTER_JSON = TypeAdapter(Letter)


@dataclass(frozen=True)
class Draft:
    id: str
    version: int
    status: Status
    account_id: str | None
    letter: Letter
    changed_at: datetime
    send_at: datetime | None = None
    delivered: bool = False
    """False for a sent draft that its provider only filed."""
    problem: str | None = None
    refused: tuple[str, ...] = ()
    """Recipients whom the server refused while it accepted others."""
    bounced: tuple[str, ...] = ()
    parked: bool = False
    scheduled: bool = False
    """Held for a time that the user named."""
    unfiled: bool = False
    """It went, but Sent or the calendar has yet to show that."""
    reported: bool = True
    """False until the user is told that it did not end as they expected."""
    seen: tuple[str, ...] = ()
    """Of a reply, the later messages in its thread that are no reason to stop it."""

    @property
    def came_back(self) -> bool:
        """It was confirmed, but the gate made it a draft again, and `problem` says why."""
        return self.status == "draft" and self.problem is not None


@dataclass(frozen=True)
class EarlierVersion:
    version: int
    account_id: str | None
    letter: Letter


class Drafts:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, id: str) -> Draft | None:
        return next(iter(self._select(_o.id == id)), None)

    def before_last_edit(self, id: str) -> EarlierVersion | None:
        kept = earlier_versions.c
        query = earlier_versions.select().where(kept.draft_id == id).order_by(kept.version.desc())
        for row in self._store.rows(earlier_versions, query.limit(1)):
            letter = LETTER_JSON.validate_python(row.letter)
            return EarlierVersion(row.version, row.account_id, letter)
        return None

    def with_status(self, *statuses: Status) -> list[Draft]:
        """The most recently changed first."""
        return self._select(_o.status.in_(statuses))

    def unsent(self) -> list[Draft]:
        """With those that may not have gone."""
        return self.with_status(*OPEN, *IN_FLIGHT, "unknown")

    def ids_ending(self, end: str) -> list[str]:
        return [draft.id for draft in self._select(_o.id.endswith(end, autoescape=True), limit=2)]

    def sent_since(self, start: datetime) -> list[Draft]:
        return self._select(_o.status.in_(("sent", "unknown")), _o.changed_at >= start)

    def due_before(self, time: datetime) -> list[Draft]:
        return self._select(_o.status == "held", _o.send_at < time)

    def unfiled(self) -> list[Draft]:
        return self._select(_o.status == "sent", _o.unfiled)

    def parked(self) -> list[Draft]:
        return self._select(_o.status.in_(OPEN), _o.parked)

    def latest(self) -> Draft | None:
        return next(iter(self._select(_o.status != "discarded", limit=1)), None)

    def unreported(self) -> list[Draft]:
        """Sends that did not end as the user was last told to expect."""
        return self._select(_o.status.in_(MAY_BE_NEWS), ~_o.reported)

    def _select(self, *where: ColumnElement[bool], limit: int | None = None) -> list[Draft]:
        query = outbox.select().where(*where).order_by(_o.changed_at.desc()).limit(limit)
        return [
            Draft(
                row.id,
                row.version,
                row.status,
                row.account_id,
                LETTER_JSON.validate_python(row.letter),
                row.changed_at,
                row.send_at,
                row.delivered,
                row.problem,
                tuple(row.refused or ()),
                tuple(row.bounced or ()),
                row.parked,
                row.scheduled,
                row.unfiled,
                row.reported,
                tuple(row.seen or ()),
            )
            for row in self._store.rows(outbox, query)
        ]
