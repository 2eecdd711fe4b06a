"""Changes to one event's iCalendar document. `which` is a RECURRENCE-ID, as `ics.stamp` has it."""

from datetime import UTC, date, datetime, timedelta
from typing import Any

import icalendar
import recurring_ical_events

from mail.calendars import ics
from mail.calendars.events import Event, Move
from mail.message import Person

_MARGIN = timedelta(days=2)


def around(moment: date) -> tuple[datetime, datetime]:
    """A span that holds this time, whichever zone it is in."""
    start = ics.as_datetime(moment).replace(tzinfo=UTC)
    return start - _MARGIN, start + _MARGIN


def address_of(person: Person, **parameters: str) -> Any:
    value = icalendar.vCalAddress(f"mailto:{person.address}")
    value.params.update(parameters | ({"CN": person.name} if person.name else {}))
    return value


def which_of(part: Any) -> str:
    """Empty for the main part."""
    return ics.stamp(part["RECURRENCE-ID"].dt) if "RECURRENCE-ID" in part else ""


def override(document: ics.Document, which: str) -> Any:
    return next((part for part in document.walk("VEVENT") if which_of(part) == which), None)


def add_time(part: Any, name: str, moment: date, master: Any) -> None:
    """In its series' zone, under the name that the document gives that."""
    start = master and master.get("DTSTART")
    named = start.params.get("TZID") if start else None
    if not isinstance(moment, datetime):
        part.add(name, moment)
    elif named and (zone := getattr(start.dt, "tzinfo", None)):
        part.add(name, moment.astimezone(zone), parameters={"TZID": named})
    elif named and not moment.tzinfo:
        part.add(name, moment, parameters={"TZID": named})
    else:
        part.add(name, ics.as_datetime(moment))


def leave_out(document: ics.Document, event: Event) -> None:
    which = event.recurrence_id
    document.subcomponents = [part for part in document.subcomponents if which_of(part) != which]
    if master := ics.master(document):
        add_time(master, "EXDATE", ics.unstamp(which), master)
        if not event.organizer:
            master["SEQUENCE"] = ics.sequence(master) + 1


def answer(
    document: ics.Document, which: str, me: str, given: str, up_to: int | None = None
) -> None:
    """For one occurrence, or with no `which` for all. Revisions after `up_to` stay unanswered."""
    for part in _set_apart(document, which) if which else document.walk("VEVENT"):
        if up_to is None or ics.sequence(part) <= up_to:
            set_status(part, me, given.upper())


def move(document: ics.Document, change: Move, now: datetime) -> None:
    """Everything else about the event stays. At a new time, its guests have yet to answer."""
    event, which = change.moved, change.event.recurrence_id
    [part] = _set_apart(document, which) if which else [ics.master(document)]
    old = {"DTSTART": (ics.master(document) or part)["DTSTART"]}
    for name in ("DTSTART", "DTEND", "DURATION", "DTSTAMP"):
        part.pop(name, None)
    for name, moment in (("DTSTART", event.start), ("DTEND", event.end)):
        add_time(part, name, moment.date() if event.all_day else moment, old)
    for name, text in change.texts.items():
        part["SUMMARY" if name == "title" else "LOCATION"] = icalendar.vText(text)
    part.add("DTSTAMP", now.astimezone(UTC))
    part["SEQUENCE"] = max(event.sequence, ics.sequence(part) + 1)
    for guest in change.reaches if change.changes_time else ():
        if _attendee(part, guest.address) is not None:
            set_status(part, guest.address, "NEEDS-ACTION")


def _set_apart(document: ics.Document, which: str) -> list[Any]:
    """The occurrence's own part, which is made if it has none. Empty if it does not occur."""
    if part := override(document, which):
        return [part]
    found = recurring_ical_events.of(document).between(*around(ics.unstamp(which)))
    parts, master = [one for one in found if which_of(one) == which][:1], ics.master(document)
    for part in parts:
        for name in ("DTSTART", "DTEND", "RECURRENCE-ID"):
            add_time(part, name, part.pop(name).dt, master)
        part["SEQUENCE"] = ics.sequence(master)  # so that the organizer's next change wins
    document.subcomponents += parts
    return parts


def status_of(part: Any, me: str) -> str:
    mine = _attendee(part, me)
    return "" if mine is None else str(mine.params.get("PARTSTAT", ""))


def set_status(part: Any, me: str, status: str) -> None:
    # Occurrences share their series' values, so the user's is replaced rather than changed.
    old = _attendee(part, me)
    new = address_of(Person("", me)) if old is None else type(old)(str(old))
    new.params.update({} if old is None else old.params)
    new.params["PARTSTAT"] = status
    new.params.pop("RSVP", None)
    part["ATTENDEE"] = [*(one for one in ics.every(part, "ATTENDEE") if one is not old), new]


def _attendee(part: Any, address: str) -> Any:
    invited = ics.every(part, "ATTENDEE")
    return next((one for one in invited if ics.person_of(one).address == address), None)
