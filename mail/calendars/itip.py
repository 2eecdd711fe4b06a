"""Invitations, cancellations and replies as mail carries them (iTIP, RFC 5546)."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from email import message_from_bytes
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import getaddresses
from itertools import islice
from typing import Any, Literal

import icalendar

from mail.calendars import ics
from mail.calendars.editing import address_of, set_status, which_of
from mail.calendars.events import Add, Cancel, Change, Event, Move, Revision
from mail.calendars.revisions import ORGANIZERS_OWN, merged
from mail.calendars.rules import rule_of
from mail.calendars.uids import by_uid
from mail.message import Person
from mail.own_addresses import OwnAddresses

LOOK_AHEAD = timedelta(days=360)
"""Within what a calendar's local copy covers."""

_ANY_OFFSET = timedelta(hours=15)
_ASKED = {"PARTSTAT": "NEEDS-ACTION", "RSVP": "TRUE"}
_MOST_PARTS = 3
_LARGEST_BYTES = 1_000_000


@dataclass(frozen=True)
class Itip:
    method: Literal["REQUEST", "CANCEL", "REPLY"]
    text: str
    """For a `text/calendar` part with that method."""


def itip(change: Change, now: datetime) -> Itip:
    """What to mail to those whom the change reaches, where the calendar does not tell them."""
    if isinstance(change, Add):
        return _message("REQUEST", new_event(change, now))
    event = change.moved if isinstance(change, Move) else change.event
    me = Person("", event.me)
    part = _part(event.uid, event.title, now)
    if not (change.series and event.repeats):
        start, end = (
            one if event.all_day else one.astimezone(UTC) for one in (event.start, event.end)
        )
        _add_times(part, start, end, event.all_day)
        if event.recurrence_id:
            part.add("RECURRENCE-ID", ics.unstamp(event.recurrence_id))
    part.add("ORGANIZER", address_of(event.organizer or me))
    if isinstance(change, Cancel):
        part.add("SEQUENCE", event.sequence + 1)
        part.add("STATUS", "CANCELLED")
        for person in change.reaches:
            part.add("ATTENDEE", address_of(person))
        return _message("CANCEL", ics.new_document([part]))
    part.add("SEQUENCE", event.sequence)
    if isinstance(change, Move):
        for name, text in (("LOCATION", event.location), ("DESCRIPTION", event.description)):
            if text:
                part.add(name, text)
        part.add("ATTENDEE", address_of(me, PARTSTAT="ACCEPTED", ROLE="CHAIR"))
        for guest in event.attendees:
            is_asked = change.changes_time or guest.response == "none"
            status = _ASKED if is_asked else {"PARTSTAT": guest.response.upper()}
            part.add("ATTENDEE", address_of(guest.person, **status))
        return _message("REQUEST", ics.new_document([part]))
    if change.note:
        part.add("COMMENT", change.note)
    part.add("ATTENDEE", address_of(me, PARTSTAT=change.answer.upper()))
    return _message("REPLY", ics.new_document([part]))


def revision_in(
    raw: bytes, sender: str, date: datetime, own_addresses: Collection[str], now: datetime
) -> Revision | None:
    """What a message says of someone else's meeting, if it invites the user or calls one off."""
    to = BytesHeaderParser().parsebytes(raw).get_all("To", [])
    named = {address.lower() for _, address in getaddresses([str(value) for value in to])}
    own = sorted(own_addresses, key=lambda address: (address not in named, address))
    mine = OwnAddresses(own)
    for method, uid, document in _carried(raw):
        with suppress(ics.Unreadable), ics.reading():
            parts = document.walk("VEVENT")
            chair = ics.first(ics.master(document) or parts[0], "ORGANIZER")
            chair = chair or (address_of(Person("", sender)) if method == "CANCEL" else "")
            organizer = ics.person_of(chair).address if chair else ""
            if not (organizer and own) or organizer in mine or not ics.is_indexable(uid):
                continue
            invited = (ics.person_of(one) for p in parts for one in ics.every(p, "ATTENDEE"))
            me = next((one.address for one in invited if one.address in mine), own[0])
            for part in parts:
                _trim(part, chair, me, date, method == "CANCEL")
            text = ics.serialise(document)
            coming(uid, merged(ics.parse(text), now), own, now)  # what cannot be read is not kept
            stored = text.decode().replace("\0", "")
            return Revision(uid, date, sender, organizer, me, stored, ics.is_off(document))
    return None


def coming(uid: str, document: ics.Document, own: Sequence[str], now: datetime) -> list[Event]:
    """An invitation's next occurrences, or the event itself if that is further off."""
    if ics.is_off(document):
        return []
    found = ics.occurrences(uid, document, now - _ANY_OFFSET, now + LOOK_AHEAD, own)
    main = ics.master(document)
    if not found and (first := ics.summary(uid, document, own)):
        return [first] if main and first.start.date() > (now + LOOK_AHEAD / 2).date() else []
    # Each is answered under its own part's revision, and one that came alone is no series.
    sequences = {which_of(part): ics.sequence(part) for part in document.walk("VEVENT")}
    return [
        replace(
            event,
            sequence=sequences.get(event.recurrence_id, sequences.get("", 0)),
            series_key=event.series_key if main else "",
        )
        for event in found
    ]


def new_event(add: Add, now: datetime) -> ics.Document:
    part = _part(add.uid, add.title, now)
    _add_times(part, *add.times, add.all_day)
    if add.rule:
        part.add("RRULE", rule_of(add))
    part.add("SEQUENCE", 0)
    if add.location:
        part.add("LOCATION", add.location)
    if add.attendees:
        assert add.organizer, "attendees need an organizer"
        part.add("ORGANIZER", address_of(add.organizer))
        part.add("ATTENDEE", address_of(add.organizer, PARTSTAT="ACCEPTED", ROLE="CHAIR"))
        for person in add.attendees:
            part.add("ATTENDEE", address_of(person, **_ASKED))
    document = ics.new_document([part])
    ics.define_zones(document, add.start)
    return document


def _carried(raw: bytes) -> Iterator[tuple[str, str, ics.Document]]:
    """iTIP allows one event in a part, and mail programs often attach that part twice."""
    try:
        parts = [part for part in message_from_bytes(raw).walk() if _is_calendar(part)]
    except RecursionError:
        return
    for part in parts[:_MOST_PARTS]:
        data = part.get_payload(decode=True)
        if isinstance(data, bytes) and len(data) <= _LARGEST_BYTES:
            with suppress(ics.Unreadable):
                calendar = ics.parse(data)[0]
                if (method := str(calendar.get("METHOD")).upper()) in ("REQUEST", "CANCEL"):
                    for uid, document in islice(by_uid([calendar]).items(), 1):
                        yield method, uid, document


def _trim(part: Any, organizer: Any, me: str, date: datetime, is_cancelled: bool) -> None:
    """To what a sender may put on the calendar: no alarms or files, and no answer for the user."""
    if not is_cancelled and ics.is_damaged(part):
        raise ics.Unreadable
    for name in part.keys() - ORGANIZERS_OWN:
        del part[name]
    part.subcomponents = []
    part["ORGANIZER"] = organizer
    set_status(part, me, "NEEDS-ACTION")
    if "DTSTAMP" not in part:
        part.add("DTSTAMP", date.astimezone(UTC))
    if is_cancelled:
        part["STATUS"] = "CANCELLED"


def _is_calendar(part: Message) -> bool:
    is_named = (part.get_filename() or "").lower().endswith(".ics")
    return is_named or part.get_content_type() in ("text/calendar", "application/ics")


def _part(uid: str, title: str, now: datetime) -> Any:
    part = icalendar.Event()
    part.add("UID", uid)
    part.add("DTSTAMP", now.astimezone(UTC))
    part.add("SUMMARY", title)
    return part


def _add_times(part: Any, start: datetime, end: datetime, all_day: bool) -> None:
    part.add("DTSTART", start.date() if all_day else start)
    part.add("DTEND", end.date() if all_day else end)


def _message(method: Literal["REQUEST", "CANCEL", "REPLY"], document: ics.Document) -> Itip:
    document.add("METHOD", method)
    return Itip(method, document.to_ical().decode())
