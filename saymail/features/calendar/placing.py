"""Chooses a time for an event from as much or as little as the user said."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from mail.calendars.events import Event
from mail.triage.free_time import (
    Stretch,
    clashes,
    days_between,
    free_starts,
    length_of,
    midnight,
    not_away,
    windows,
)
from saymail.arguments.event_times import hours_for
from saymail.core.event_wording import events_between
from saymail.core.plan import Context
from saymail.language.times import after, in_the_night
from saymail.language.when import PARTS_OF_DAY, When

_DAY = timedelta(days=1)
_SEARCHED = timedelta(days=14)
_EVERY_REPEAT_WITHIN = timedelta(days=40)
_HALF_HOUR = timedelta(minutes=30)
_WHOLE_DAYS = re.compile(
    r"(?i)\b(?:birthday|anniversary|holiday|vacation|day off|out of office|trip)$"
    r"|^(?:off|away|(?:on |annual )?leave)$"
)
_OCCASIONS = (
    (r"breakfast", (time(8), time(10))),
    (r"lunch|brunch", PARTS_OF_DAY["lunchtime"]),
    (r"dinner|supper|drinks|party|concert|movie|night", (time(19), time(23))),
)


@dataclass(frozen=True)
class Placed:
    start: datetime
    end: datetime
    all_day: bool = False


def place(context: Context, when: When, title: str, ignoring: Event | None = None) -> Placed | None:
    """The first free time that fits the words, else the first at all. None if all have passed."""
    now, zone = context.now, context.now.tzinfo
    usual = next((h for words, h in _OCCASIONS if re.search(rf"(?i)\b(?:{words})\b", title)), None)
    has_hours = when.start or when.part or when.length or when.after or when.before or when.end
    if not (days := _days(context, when, is_work=not (usual or when.start))):
        return None
    lasts = when.lasts or (when.fills and when.days and len(days) > 1)
    if when.all_day or (not has_hours and (lasts or _WHOLE_DAYS.search(title))):
        is_long = when.days and not when.repeat and (lasts or (when.days[1] - days[0]).days < 8)
        is_long = is_long and not re.search(r"(?i)birthday|anniversary", title)
        end = when.days[1] if when.days and is_long else days[0] + _DAY
        return Placed(midnight(days[0], zone), midnight(end, zone), all_day=True)
    length = when.length or _HALF_HOUR * (2 if usual else 1)
    events = events_between(context, midnight(days[0], zone), midnight(days[-1] + 2 * _DAY, zone))
    events = [event for event in events if event != ignoring]
    if when.days or not when.start:
        days = not_away(events, days) or days
    earliest, latest = max(now, when.limits.earliest or now).astimezone(zone), when.limits.latest
    if when.start:
        is_evening = usual is not None and usual[0].hour > 12
        options = [one for day in days if (one := _at(day, when, length, now, is_evening))]
        options = [one for one in options if earliest <= one[0] and one[1] <= (latest or one[1])]
        # With no day named, "at three" is the next three o'clock, whatever else is on then.
        free = (one for one in options if when.days and not clashes(events, *one))
        found = next(free, options[0]) if options else None
        return Placed(*found) if found else None
    within = windows(
        days, hours_for(context, when, usual or context.preferences.working_hours), earliest
    )
    if not within and days == [now.date()] and not (when.part or usual):
        within = windows(days, (now.time(), time.max), earliest)
    if latest:
        within = [(start, min(end, latest)) for start, end in within if start + length <= latest]
    if not within:
        return None
    if when.end:  # "until noon"
        end = datetime.combine(within[0][0].date(), when.end, zone)
        return Placed(within[0][0], end) if end > within[0][0] else None
    if when.fills and not when.length and (when.days or when.part):
        return Placed(*within[0])
    start = next(free_starts(events, within, length), None) or next(
        free_starts([], within, length), within[0][0]
    )
    return Placed(start, after(start, length))


def nudged(context: Context, old: Placed, later: bool, ignoring: Event | None) -> Placed | None:
    """The nearest free time after or before it, in working hours unless it is outside them."""
    now, length = context.now, length_of(old.start, old.end)
    hours, day = context.preferences.working_hours, old.start.date()
    if not hours[0] <= old.start.time() < hours[1]:
        hours = (time(7), time(23))
    first, end = (day, day + _SEARCHED) if later else (max(now.date(), day - _SEARCHED), day + _DAY)
    days = sorted({day, *days_between(first, end, weekends=False)})
    events = events_between(context, midnight(first, now.tzinfo), midnight(end, now.tzinfo))
    events = [event for event in events if event != ignoring]
    days = sorted({day, *not_away(events, days)})
    starts = free_starts(events, windows(days, hours, now), length)
    if later:
        start = next((one for one in starts if one >= old.end), None)
    else:
        start = max((one for one in starts if one < old.start), default=None)
    return Placed(start, after(start, length)) if start else None


def _days(context: Context, when: When, is_work: bool) -> Sequence[date]:
    today, repeat = context.now.date(), when.repeat
    limits = when.limits
    # Someone who names no time at all needs a day's notice.
    first = today if when.start or when.end else today + _DAY
    if limits.earliest:
        first = limits.earliest.date()
    elif limits.latest and limits.latest < midnight(first + _DAY, context.now.tzinfo):
        first = today
    while first in limits.avoided:
        first += _DAY
    first, end = when.days or (first, first + _SEARCHED)
    first = max(first, today)
    if repeat:
        days = [
            day for day in days_between(first, first + _EVERY_REPEAT_WITHIN) if repeat.falls_on(day)
        ]
        days = [day for day in days if day <= (repeat.last_day or day)]
        return days[: 2 if today in days else 1]
    is_range = when.days is not None and not when.lasts
    days = days_between(first, end, weekends=not (is_range or (is_work and not when.days)))
    return [day for day in days if day not in limits.avoided]


def _at(
    day: date, when: When, length: timedelta, now: datetime, is_evening: bool
) -> Stretch | None:
    assert when.start
    start = datetime.combine(day, when.start, now.tzinfo)
    is_today = when.days == (now.date(), now.date() + _DAY)
    if when.could_be_later and (is_evening or (is_today and start <= now)):
        start += timedelta(hours=12)
    if when.part == "night":
        start = in_the_night(start, now)
    start = after(start, timedelta(0))  # an hour that the clocks skip becomes the one after
    if start <= now:
        return None
    if not when.end:
        return start, after(start, length)
    last = when.days[1] - _DAY if when.days and when.lasts else day
    end = datetime.combine(last, when.end, now.tzinfo)
    while end <= start:
        end += timedelta(hours=12)
    return start, end
