"""Builds the message that a letter is sent as."""

from collections.abc import Sequence
from datetime import datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP, SMTPUTF8
from email.utils import format_datetime

from mail.message import Person
from mail.providers import SEND_ID_HEADER
from mail.sending.drafts import Letter
from mail.sending.enclosures import Enclosure, enclose
from mail.sending.forwarding import add_forward


def build_message(
    letter: Letter,
    send_id: str,
    date: datetime,
    forwarded: bytes | None = None,
    files: Sequence[Enclosure] = (),
) -> bytes:
    """Raises ValueError if a part of the letter cannot stand in a header."""
    if letter.sender is None:
        raise ValueError("the draft has no sender")
    everyone = (letter.sender, *letter.recipients)
    policy = SMTP if all(person.address.isascii() for person in everyone) else SMTPUTF8
    message = EmailMessage(policy.clone(cte_type="7bit", refold_source="none"))
    message["From"] = _address(letter.sender)
    for name, people in (("To", letter.to), ("Cc", letter.cc), ("Bcc", letter.bcc)):
        if people:
            message[name] = [_address(person) for person in people]
    message["Subject"] = _header_text(letter.subject_sent)
    message["Date"] = format_datetime(date)
    message["Message-ID"] = f"<{send_id}@{letter.sender.domain.encode('idna').decode()}>"
    message[SEND_ID_HEADER] = send_id
    # Folding would turn a long id into encoded words, which no client threads on.
    for name, ids in (("In-Reply-To", [letter.in_reply_to]), ("References", letter.references)):
        if usable := [id for id in ids if id and id.isascii() and id.isprintable()]:
            message.set_raw(name, "\n ".join(usable))
    if forwarded is None:
        message.set_content(letter.body)
    else:
        add_forward(message, letter.body, forwarded)
    for file in files:
        enclose(message, file)
    if letter.meeting:
        from mail.calendars.itip import itip  # icalendar is slow to import

        part = itip(letter.meeting.change, date)
        message.add_alternative(part.text, subtype="calendar", params={"method": part.method})
    return message.as_bytes()


def _address(person: Person) -> Address:
    name, _, domain = person.address.rpartition("@")
    return Address(_header_text(person.name), name, domain)


def _header_text(text: str) -> str:
    """One line, with nothing that the header's parser would decode as an encoded word."""
    return " ".join(text.split()).replace("=?", "= ?")
