"""Events and changes to them, as the other rooms see them."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal
from zoneinfo import ZoneInfo

from mail.message import Person

Answer = Literal["accepted", "declined", "tentative"]
Response = Literal["accepted", "declined", "tentative", "none"]

CHANGED = "That event has changed since I last looked, so I left it alone."
ZONE_UNKNOWN = " (time zone unknown)"
"""Ends the title of a copy whose original has `zone_unknown`, for other programs to show."""


@dataclass(frozen=True)
class Attendee:
    person: Person
    response: Response = "none"


@dataclass(frozen=True)
class Event:
    """One occurrence. Cancelled ones are never kept."""

    key: str
    """The provider's name for this occurrence."""
    uid: str
    """The iCalendar UID, which a series and its invitation share."""
    title: str
    start: datetime
    end: datetime
    """Exclusive. An all-day event runs from midnight to midnight."""
    all_day: bool = False
    location: str = ""
    organizer: Person | None = None
    """None where it is the user's own event."""
    attendees: tuple[Attendee, ...] = ()
    """Without the user, the organizer and rooms."""
    response: Response | None = None
    """The user's answer; None where they are not among the invited."""
    me: str = ""
    """The user's address, as the event has it."""
    transparent: bool = False
    """Marked as leaving the time free."""
    series_key: str = ""
    """The provider's name for its series, if it repeats."""
    recurrence_id: str = ""
    """Which of the series it is, in iCalendar's form, where the provider says."""
    sequence: int = 0
    calendar_id: str = ""
    """Empty for an invitation that was read from a message."""
    zone_unknown: bool = False
    """Its times are as written, in a zone that cannot be worked out. Say so with them."""
    description: str = ""
    """Only of the user's own iCalendar meetings: an update by mail replaces the guests' copy."""

    @property
    def repeats(self) -> bool:
        return bool(self.series_key)

    @property
    def busy(self) -> bool:
        return not self.transparent and self.response != "declined"


@dataclass(frozen=True)
class Add:
    calendar_id: str
    id: str
    """From `new_id()`. Adding it again under the same id adds nothing."""
    title: str
    start: datetime
    end: datetime
    all_day: bool = False
    attendees: tuple[Person, ...] = ()
    location: str = ""
    organizer: Person | None = None
    """The user, as the attendees are to see them. Needed with attendees."""
    rule: str = ""
    """An iCalendar RRULE value, if it repeats."""
    zone: str = ""
    """The IANA zone whose clock a series follows, or whose days it covers; UTC if empty."""

    @property
    def times(self) -> tuple[datetime, datetime]:
        """Its start and end in the zone that providers are to be told."""
        if self.all_day:
            return self.start, self.end
        zone = ZoneInfo(self.zone_name)
        return self.start.astimezone(zone), self.end.astimezone(zone)

    @property
    def zone_name(self) -> str:
        return self.zone if self.zone and self.rule and not self.all_day else "UTC"

    @property
    def uid(self) -> str:
        return f"{self.id}@saymail"

    @property
    def target(self) -> str:
        return self.id

    @property
    def reaches(self) -> tuple[Person, ...]:
        return self.attendees


class _OnEvent:
    event: Event
    series: bool

    @property
    def calendar_id(self) -> str:
        return self.event.calendar_id

    @property
    def whole(self) -> bool:
        """False for one occurrence of a series."""
        return self.series or not self.event.repeats

    @property
    def target(self) -> str:
        return (self.series and self.event.series_key) or self.event.key


@dataclass(frozen=True)
class Cancel(_OnEvent):
    """Calls off the user's own event. Someone else's is only taken off the calendar."""

    event: Event
    series: bool = False

    @property
    def reaches(self) -> tuple[Person, ...]:
        return () if self.event.organizer else tuple(one.person for one in self.event.attendees)


@dataclass(frozen=True)
class Rsvp(_OnEvent):
    event: Event
    answer: Answer
    series: bool = False
    note: str = ""
    """For the organizer."""

    @property
    def reaches(self) -> tuple[Person, ...]:
        return (self.event.organizer,) if self.event.organizer else ()


@dataclass(frozen=True)
class Move(_OnEvent):
    """Gives one occurrence of the user's own meeting another time, title or place."""

    event: Event
    to: Add
    """How it is to be. The guests stay those of `event`."""
    series: bool = False

    @property
    def reaches(self) -> tuple[Person, ...]:
        return Cancel(self.event).reaches

    @property
    def changes_time(self) -> bool:
        return not at_same_time(self.event, self.to)

    @property
    def moved(self) -> Event:
        """The event afterwards."""
        return replace(
            self.event,
            **{name: getattr(self.to, name) for name in ("start", "end", "all_day")},
            **self.texts,
            sequence=self.event.sequence + 1,
            zone_unknown=False,
        )

    @property
    def texts(self) -> dict[str, Any]:
        """Of the title and location, those that change."""
        new = {"title": self.to.title, "location": self.to.location}
        return {name: text for name, text in new.items() if text != getattr(self.event, name)}


Change = Add | Cancel | Rsvp | Move


def at_same_time(one: Event | Add, other: Event | Add) -> bool:
    def times(event: Event | Add) -> list[object]:
        return [
            moment.date() if event.all_day else moment.timestamp()
            for moment in (event.start, event.end)
        ]

    return times(one) == times(other)


@dataclass(frozen=True)
class Revision:
    """What one message says of a meeting: that it is on, has changed or is off."""

    uid: str
    date: datetime
    sender: str
    organizer: str
    """As the message claims."""
    me: str
    text: str
    """In iCalendar's form."""
    calls_off: bool
    """It only cancels."""


class ChangeRefused(Exception):
    """The change certainly was not made. The message is one sentence, fit to be spoken."""


class CannotRepeat(ChangeRefused):
    """The calendar has no form for this rule."""


def one_line(value: object) -> str:
    return " ".join(str(value or "").split())[:500]
