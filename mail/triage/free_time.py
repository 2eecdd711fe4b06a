"""When the user is free. An all-day event blocks no hour here: callers mention it instead."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from mail.calendars.events import Event
from saymail.language.times import after

Stretch = tuple[datetime, datetime]

SHORTEST = timedelta(minutes=15)
_STEP = timedelta(minutes=30)


def length_of(start: datetime, end: datetime) -> timedelta:
    return end.astimezone(UTC) - start.astimezone(UTC)


def midnight(day: date, zone: tzinfo | None) -> datetime:
    return datetime.combine(day, time(), zone)


def days_between(first: date, end: date, weekends: bool = True) -> list[date]:
    """Without `weekends` they are left out, unless there is nothing else."""
    days = [first + timedelta(days=count) for count in range((end - first).days)]
    return days if weekends else [day for day in days if day.weekday() < 5] or days


def not_away(events: Sequence[Event], days: Sequence[date]) -> list[date]:
    """Without the days of an all-day event that is marked busy."""
    away = [(e.start.date(), e.end.date()) for e in events if e.all_day and e.busy]
    return [day for day in days if not any(first <= day < end for first, end in away)]


def windows(days: Iterable[date], hours: tuple[time, time], now: datetime) -> list[Stretch]:
    """What is still to come of these hours on each day. They may run past midnight."""
    overnight = timedelta(days=hours[1] <= hours[0])
    spans = (
        (
            max(datetime.combine(day, hours[0], now.tzinfo), now.replace(second=0, microsecond=0)),
            datetime.combine(day + overnight, hours[1], now.tzinfo),
        )
        for day in days
    )
    return [(start, end) for start, end in spans if start < end]


def clashes(events: Iterable[Event], start: datetime, end: datetime) -> list[Event]:
    return [e for e in events if e.busy and not e.all_day and e.start < end and e.end > start]


def free_stretches(
    events: Sequence[Event], within: Iterable[Stretch], shortest: timedelta = SHORTEST
) -> list[Stretch]:
    """`events` are in the order of their starts."""
    found = []
    for start, end in within:
        for event in clashes(events, start, end):
            found.append((start, event.start))
            start = max(start, event.end)
        found.append((start, end))
    return [(start, end) for start, end in found if length_of(start, end) >= shortest]


def free_starts(
    events: Sequence[Event], within: Iterable[Stretch], length: timedelta
) -> Iterator[datetime]:
    """Each hour and half hour at which something of this length fits, earliest first."""
    for start, end in free_stretches(events, within, length):
        start = after(start, timedelta(minutes=-start.minute % 30))
        while after(start, length) <= end:
            yield start
            start = after(start, _STEP)
