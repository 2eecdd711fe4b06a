from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from drafting.research import Research, Researcher
from mail.message import Person
from mail.sending.drafts import Draft, Status
from saymail.core.cards.events import EventCard, event_card


class DraftCard(BaseModel):
    type: Literal["draft"] = "draft"
    id: str
    version: int
    status: Status
    sender: Person | None
    to: list[Person]
    cc: list[Person]
    bcc: list[Person]
    attachments: list[str]
    subject: str
    body: str
    research: Research
    warnings: list[str]
    send_at: datetime | None
    delivered: bool
    undelivered: list[str]
    parked: bool
    event: EventCard | None
    """The meeting, if this is an invitation, an answer to one or a cancellation."""
    unsubscribe: Literal["one_click", "mail"] | None = None
    """How it goes, if this is a request to unsubscribe."""


def draft_card(draft: Draft, researcher: Researcher) -> DraftCard:
    letter = draft.letter
    return DraftCard(
        id=draft.id,
        version=draft.version,
        status=draft.status,
        sender=letter.sender,
        to=list(letter.to),
        cc=list(letter.cc),
        bcc=list(letter.bcc),
        attachments=list(letter.attachments),
        undelivered=[*draft.refused, *draft.bounced],
        parked=draft.parked,
        event=event_card(letter.meeting.event) if letter.meeting else None,
        unsubscribe="one_click"
        if letter.is_one_click
        else "mail"
        if letter.unsubscribing
        else None,
        subject=letter.subject_sent,
        body=letter.body,
        research=researcher.known(letter.to[0]),
        warnings=[*letter.warnings, *filter(None, [draft.problem])],
        send_at=draft.send_at,
        delivered=draft.delivered,
    )
