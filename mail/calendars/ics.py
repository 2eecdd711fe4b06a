"""Reads iCalendar text, as programs really write it, into occurrences."""

import codecs
import math
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, date, datetime, time
from typing import Any
from urllib.parse import unquote

import icalendar
import recurring_ical_events

from mail.calendars.events import Attendee, Event, Response, one_line
from mail.calendars.last_days import mend_last_days
from mail.calendars.zones import known_zones, with_marks, without_marks
from mail.message import Person, is_address
from mail.own_addresses import OwnAddresses

Document = Any
"""An `icalendar.Calendar` that holds one event: its series and its moved occurrences."""

_RESPONSES: dict[str, Response] = {
    "ACCEPTED": "accepted",
    "DECLINED": "declined",
    "TENTATIVE": "tentative",
}
TIMING = {"DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID"}
_LONGEST_UID = 2000  # bytes; PostgreSQL cannot index much more
_TIMES_OF_DAY = ("BYHOUR", "BYMINUTE", "BYSECOND")
_SHORT_RULE_PARTS = {"BYDAY", "BYMONTH", *_TIMES_OF_DAY}

warnings.filterwarnings("ignore", "Timezone .* is a globally unique TZID")


class Unreadable(Exception):
    """From `parse`, its message says why, in words that follow the file's name."""


@contextmanager
def reading() -> Iterator[None]:
    """The libraries raise many kinds of error on bad input."""
    try:
        yield
    except Exception as error:
        raise Unreadable("is damaged") from error


def new_document(components: Iterable[Any] = ()) -> Document:
    document = icalendar.Calendar()
    document.add("VERSION", "2.0")
    document.add("PRODID", "-//Saymail//EN")
    document.subcomponents.extend(components)
    return document


def parse(data: bytes) -> list[Any]:
    """The calendars in a file. A file that was cut short is unreadable."""
    text = _decoded(data).strip("\0\x1a \t\r\n")
    text = "\n".join(line.rstrip(" \t") for line in re.split(r"\r*\n|\r", text))
    if not text:
        raise Unreadable("is empty")
    if not text.upper().startswith("BEGIN:VCALENDAR"):
        raise Unreadable("is not an iCalendar file: it does not start with BEGIN:VCALENDAR")
    if not text.upper().endswith("END:VCALENDAR"):
        raise Unreadable("is not a whole iCalendar file: it does not end with END:VCALENDAR")
    with reading():
        calendars = list(icalendar.Calendar.from_ical(with_marks(text).encode(), multiple=True))
    if len(calendars) < len(re.findall("(?im)^BEGIN:VCALENDAR", text)):
        raise Unreadable("is damaged: a BEGIN line has no END")
    for calendar in calendars:
        mend_last_days(calendar)
    return calendars


def serialise(document: Document) -> bytes:
    lines = (type(line)(without_marks(line)) for line in document.content_lines() if line)
    return b"".join(line.to_ical() + b"\r\n" for line in lines)


def define_zones(document: Document, since: datetime) -> None:
    """Adds a VTIMEZONE for each zone of the tz database that it only names."""
    defined = {str(zone.get("TZID")) for zone in document.walk("VTIMEZONE")}
    for name in sorted((document.get_used_tzids() - defined) & known_zones()):
        zone = icalendar.Timezone.from_tzid(name, first_date=date(since.year - 2, 1, 1))
        document.subcomponents.insert(0, zone)


def occurrences(
    name: str, document: Document, start: datetime, end: datetime, own: Sequence[str]
) -> list[Event]:
    """`name` is what the provider keeps the document under."""
    parts = document.walk("VEVENT")
    repeats = any(key in part for part in parts for key in ("RRULE", "RDATE", "RECURRENCE-ID"))
    with reading():
        if is_cancelled(master(document)) or (not repeats and _is_over(parts, start)):
            return []
        for part in parts:
            if is_damaged(part):
                raise Unreadable
        found = recurring_ical_events.of(document).between(start, end)
        doubtful = any(map(_has_unknown_zone, parts))
        events = (_event(name, part, repeats, own) for part in found if not is_cancelled(part))
        return [replace(event, zone_unknown=doubtful) for event in events]


def summary(name: str, document: Document, own: Sequence[str]) -> Event | None:
    """The event as its main part describes it, without working out any recurrence."""
    part = master(document) or document.walk("VEVENT")[0]
    with reading():
        return None if is_cancelled(part) else _event(name, part, False, own)


def master(document: Document) -> Any:
    parts = [part for part in document.walk("VEVENT") if "RECURRENCE-ID" not in part]
    return max(parts, key=sequence, default=None)


def is_cancelled(part: Any) -> bool:
    return part is not None and str(first(part, "STATUS")).upper() == "CANCELLED"


def is_off(document: Document) -> bool:
    """Whether the whole event is cancelled."""
    return is_cancelled(master(document)) or all(map(is_cancelled, document.walk("VEVENT")))


def is_damaged(part: Any) -> bool:
    return bool(TIMING & {problem for problem, _ in part.errors}) or not _is_bounded(part)


def is_indexable(uid: str) -> bool:
    return len(uid.encode()) <= _LONGEST_UID and "\0" not in uid


def sequence(part: Any) -> int:
    text = str(first(part, "SEQUENCE"))
    return int(text) if text.isdecimal() and len(text) < 10 else 0


def every(part: Any, name: str) -> list[Any]:
    found = part.get(name, [])
    return found if isinstance(found, list) else [found]


def first(part: Any, name: str) -> Any:
    return next(iter(every(part, name)), "")


def person_of(value: Any) -> Person:
    """Apple names people by a path or a URN, with the address beside it."""
    scheme, _, rest = str(value).partition(":")
    address = unquote(rest) if scheme.lower() == "mailto" else value.params.get("EMAIL", value)
    address, name = str(address).strip().lower(), one_line(value.params.get("CN", ""))
    return Person("" if name.lower() == address else name, address if is_address(address) else "")


def stamp(moment: date) -> str:
    """A time in iCalendar's form: in UTC, unless it has no zone."""
    if isinstance(moment, datetime) and moment.tzinfo:
        moment = moment.astimezone(UTC)
    return icalendar.vDDDTypes(moment).to_ical().decode()


def unstamp(text: str) -> Any:
    return (datetime if "T" in text else date).fromisoformat(text)


def as_datetime(moment: date) -> datetime:
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time())
    return moment.astimezone(UTC) if moment.tzinfo else moment


def _has_unknown_zone(part: Any) -> bool:
    start = first(part, "DTSTART")
    return isinstance(start.dt, datetime) and not start.dt.tzinfo and "TZID" in start.params


def _decoded(data: bytes) -> str:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf-16", "replace").encode()
    # Some programs fold a line within a character.
    for fold in (b"\r\n ", b"\r\n\t", b"\n ", b"\n\t", b"\r ", b"\r\t"):
        data = data.replace(fold, b"")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _is_bounded(part: Any) -> bool:
    """Anyone can send an invitation, and some rules take minutes to work out, or never end."""
    if not (rules := every(part, "RRULE")):
        return True
    year = part.start.year
    for rule in rules:
        frequency = str(rule["FREQ"][0]).upper()
        narrowing = {name for name in rule if name.startswith("BY")}
        allowed = {
            "HOURLY": not narrowing and year >= 2000,
            "DAILY": narrowing <= _SHORT_RULE_PARTS and year >= 1950,
            "WEEKLY": narrowing <= _SHORT_RULE_PARTS and year >= 1950,
            "MONTHLY": year >= 1900,
            "YEARLY": True,
        }
        a_day = math.prod(len(rule.get(name, [0])) for name in _TIMES_OF_DAY)
        if not allowed.get(frequency) or a_day > 6 or int(rule.get("INTERVAL", [1])[0]) < 1:
            return False
        if not all(1 <= month <= 12 for month in rule.get("BYMONTH", ())):
            return False
    return len(rules) <= 2


def _is_over(parts: list[Any], start: datetime) -> bool:
    """Spares the work on old events, and keeps a damaged one from counting for ever."""
    began = max(as_datetime(first(part, "DTSTART").dt).year for part in parts)
    try:
        ended = max(as_datetime(part.end).year for part in parts)
    except (ValueError, TypeError, AttributeError):
        ended = began + 1
    return max(began, ended) < start.year


def _event(name: str, part: Any, repeats: bool, own: Sequence[str]) -> Event:
    if not is_indexable(uid := str(first(part, "UID"))):
        raise Unreadable
    organizer = person_of(first(part, "ORGANIZER")) if part.get("ORGANIZER") else Person("", "")
    invited = [
        Attendee(person, _RESPONSES.get(str(value.params.get("PARTSTAT")).upper(), "none"))
        for value in every(part, "ATTENDEE")
        if (person := person_of(value)).address not in ("", organizer.address)
        and str(value.params.get("CUTYPE")).upper() not in ("ROOM", "RESOURCE")
    ]
    mine = OwnAddresses(own)
    me = next((one for one in invited if one.person.address in mine), None)
    is_mine = not organizer.address or organizer.address in mine
    address = organizer.address if is_mine else me and me.person.address
    which = stamp(part["RECURRENCE-ID"].dt) if repeats else ""
    start, end = as_datetime(part.start), as_datetime(part.end)
    if start.year < 2 or end.year > 9998:  # it could not be put into every zone
        raise Unreadable
    return Event(
        key=f"{name}#{which}" if repeats else name,
        uid=uid,
        title=one_line(first(part, "SUMMARY")),
        start=start,
        end=max(start, end.replace(tzinfo=start.tzinfo)),
        all_day=not isinstance(part.start, datetime),
        location=one_line(first(part, "LOCATION")),
        organizer=None if is_mine else organizer,
        attendees=tuple(one for one in invited if one.person.address not in mine),
        response=me.response if me and not is_mine else None,
        me=address or next(iter(own), ""),
        transparent=str(first(part, "TRANSP")).upper() == "TRANSPARENT"
        or str(first(part, "X-MICROSOFT-CDO-BUSYSTATUS")).upper() == "FREE",
        series_key=name if repeats else "",
        recurrence_id=which,
        sequence=sequence(part),
        zone_unknown=_has_unknown_zone(part),
        description=str(first(part, "DESCRIPTION")).replace("\0", "")
        if is_mine and invited
        else "",
    )
