"""What the dates on someone's mail show of their time zone."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from mail.index.mailbox import Mailbox
from mail.message import Message, Person

_LOOKED_AT = 20
_STAYS_TRUE = timedelta(days=60)


@dataclass(frozen=True)
class Clocks:
    differ: bool = False
    """Someone's may not be the user's."""
    theirs: tzinfo | None = None
    """The one recipient's, where it is sure for all the times in question."""


def clocks_of(
    mailbox: Mailbox, people: Sequence[Person], times: Sequence[datetime], now: datetime
) -> Clocks:
    """`now` is in the user's zone."""
    dated = (_latest_dated(mailbox, person) for person in people)
    apart = [m for m in dated if m and _offset(m) != m.date.astimezone(now.tzinfo).utcoffset()]
    # Many servers date all mail in UTC, wherever its writer is.
    if not apart or people[1:] or not _offset(apart[0]) or now - apart[0].date > _STAYS_TRUE:
        return Clocks(differ=bool(apart))
    from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON  # it is slow to import

    offset, written = _offset(apart[0]), apart[0].date
    places = map(ZoneInfo, WINDOWS_TO_OLSON.values())
    zones = [one for one in places if written.astimezone(one).utcoffset() == offset]
    # An offset names no place, so it holds only while no place with it changes its clocks.
    holds = all(time.astimezone(one).utcoffset() == offset for one in zones for time in times)
    return Clocks(True, timezone(offset) if holds else None)


def _latest_dated(mailbox: Mailbox, person: Person) -> Message | None:
    recent = mailbox.exchanged_with(person.address, _LOOKED_AT)
    theirs = (m for m in recent if m.sender.address == person.address and m.kind == "person")
    return next((m for m in theirs if m.utc_offset_min is not None), None)


def _offset(message: Message) -> timedelta:
    return timedelta(minutes=message.utc_offset_min or 0)
