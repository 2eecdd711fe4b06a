"""Words a message against the calendar: it offers free times, and warns of a busy one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import groupby, pairwise

from drafting.composer import Clause, Setting, worded
from drafting.composer.wordings import offer
from drafting.their_clock import Clocks, clocks_of
from mail.calendars.events import Event
from mail.message import Person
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
from saymail.arguments.offered_times import Wanted, wanted_times
from saymail.core.event_wording import (
    agenda_of,
    events_between,
    say_gaps,
    say_start,
    say_title,
    say_whole_days,
)
from saymail.core.plan import Context
from saymail.language.clock_words import say_clock
from saymail.language.spoken import for_the_ear, shortened
from saymail.language.times import after
from saymail.language.when import PARTS_OF_DAY
from saymail.language.words import PREPOSITIONS

_OFFERED = 3
_DAY = timedelta(days=1)
_NOTICE = timedelta(hours=1)
_USUAL_LENGTH = timedelta(minutes=30)
_SEARCHED = timedelta(days=14)
_WORKING_WEEK = 5  # days
_LIKED_HOURS = (10, 14, 11)
_THEIR_DAY = (time(8), time(18))
_MEALS = (
    (r"\b(?:lunch|brunch)\b", PARTS_OF_DAY["lunchtime"]),
    (r"\b(?:dinner|supper|drinks)\b", PARTS_OF_DAY["evening"]),
)
_ASKS_INSTEAD = "The message offers no times, and asks what would suit."


def worded_with_times(
    context: Context,
    clauses: Sequence[Clause],
    to: Sequence[Person],
    setting: Setting,
    instead_of: Event | None = None,
) -> tuple[str, list[str]]:
    """The text, and what the user is to hear first. `instead_of` is the meeting being answered."""
    done, notes = [], []
    for clause in clauses:
        if clause.act == "suggest":
            notes.append(_say_busy(context, clause.words, instead_of))
        elif clause.act == "offer_times":
            clause, note = _offer(context, clause, to, setting, instead_of)
            notes.append(note)
        done.append(clause)
    return worded(done, setting), list(filter(None, notes))


def _offer(
    context: Context,
    clause: Clause,
    to: Sequence[Person],
    setting: Setting,
    instead_of: Event | None,
) -> tuple[Clause, str]:
    """Unless the calendar vouches for some times, the clause only asks, and the note says why."""
    if not agenda_of(context).calendars():
        return clause, f"No calendar is connected. {_ASKS_INSTEAD}"
    wanted = wanted_times(context, clause.words)
    if not wanted.is_understood:
        said = shortened(for_the_ear(clause.words.strip(" .")), 10)
        return clause, f"I can't tell when you mean by “{said}”. {_ASKS_INSTEAD}"
    first = wanted.rest.lower().partition(" ")[0]
    purpose = wanted.rest if first in PREPOSITIONS else ""
    any_time = replace(clause, words=purpose)
    now, length = context.now, _length(wanted, instead_of)
    days = wanted.days
    if days is None:
        days = days_between(now.date() + _DAY, now.date() + _DAY + _SEARCHED, weekends=False)
    days = [day for day in days if day not in wanted.when.limits.avoided]
    if not (within := _hours(context, wanted, days, length)):
        return any_time, f"That time has passed. {_ASKS_INSTEAD}"
    span = within[0][0], within[-1][1]
    if doubt := say_gaps(context, *span):
        return clause, f"{doubt} {_ASKS_INSTEAD}"
    events = events_between(context, *span)
    within = _hours(context, wanted, not_away(events, days), length)
    if not (free := list(free_starts(events, within, length))):
        return any_time, f"You have no free time then. {_ASKS_INSTEAD}"
    starts = _spread(free, wanted)
    clocks = clocks_of(context.mailbox, to, starts, now)
    if clocks.theirs:
        suiting = [start for start in free if _is_in_their_day(start, length, clocks)]
        starts = _spread(suiting or free, wanted)
        clocks = clocks_of(context.mailbox, to, starts, now)
    is_lost = wanted.rest and not purpose and first not in ("that", "which")
    note = f"I left out “{shortened(for_the_ear(wanted.rest), 10)}”." if is_lost else ""
    times = [
        _written(start, before, wanted.when.length, clocks)
        for before, start in pairwise([None, *starts])
        if start
    ]
    return replace(clause, act="verbatim", words=offer(times, purpose, setting)), note


def _length(wanted: Wanted, instead_of: Event | None) -> timedelta:
    if wanted.when.length:
        return wanted.when.length
    if instead_of and not instead_of.all_day:
        return length_of(instead_of.start, instead_of.end) or _USUAL_LENGTH
    return _USUAL_LENGTH * (2 if _meal(wanted) else 1)


def _meal(wanted: Wanted) -> tuple[time, time] | None:
    return next((hours for meal, hours in _MEALS if re.search(meal, wanted.rest, re.I)), None)


def _hours(
    context: Context, wanted: Wanted, days: Sequence[date], length: timedelta
) -> list[Stretch]:
    when = wanted.when
    if when.start and not when.end:
        when = replace(when, end=(datetime.combine(date.min, when.start) + length).time())
    elif when.end and not when.start:
        when = replace(when, before=when.end)
    usual = _meal(wanted) or context.preferences.working_hours
    return windows(days, hours_for(context, when, usual), after(context.now, _NOTICE))


def _is_in_their_day(start: datetime, length: timedelta, clocks: Clocks) -> bool:
    there = start.astimezone(clocks.theirs)
    first, last = (datetime.combine(there.date(), one, clocks.theirs) for one in _THEIR_DAY)
    return first <= there and there + length <= last


def _spread(free: list[datetime], wanted: Wanted) -> list[datetime]:
    """The first, a middle and the last of the days, at different hours. Few days share them."""
    by_day = [list(starts) for _, starts in groupby(free, datetime.date)]
    by_day = by_day if wanted.days else by_day[:_WORKING_WEEK]
    days = [by_day[round(at * (len(by_day) - 1) / (_OFFERED - 1))] for at in range(_OFFERED)]
    gap, chosen = max(wanted.when.length or _NOTICE, _NOTICE), list[datetime]()
    for starts, hour in zip(days, _LIKED_HOURS, strict=True):
        liked = midnight(starts[0].date(), starts[0].tzinfo) + timedelta(hours=hour)
        apart = [one for one in starts if all(abs(one - other) >= gap for other in chosen)]
        chosen += sorted(apart, key=lambda one: abs(one - liked))[:1]
    return sorted(chosen)


def _written(
    start: datetime, before: datetime | None, length: timedelta | None, clocks: Clocks
) -> str:
    """As in "on Monday, March 16 at 10 am New York time (3 pm your time)".

    The zone and the day are not repeated from the time that is offered `before` it.
    """
    hours = f"at {_clock(start)}"
    hours = f"from {_clock(start)} to {_clock(after(start, length))}" if length else hours
    is_same_day = before and before.date() == start.date()
    text = hours if is_same_day else f"on {start:%A, %B} {start.day} {hours}"
    text += f" {_zone_name(start)}" if clocks.differ and not before else ""
    if clocks.theirs is None:
        return text
    there = start.astimezone(clocks.theirs)
    day = "" if there.date() == start.date() else f"{there:%A} "
    return f"{text} ({day}{'from ' if length else ''}{_clock(there)} your time)"


def _clock(moment: datetime) -> str:
    minutes = f":{moment:%M}" if moment.minute else ""
    return f"{moment.hour % 12 or 12}{minutes} {'am' if moment.hour < 12 else 'pm'}"


def _zone_name(moment: datetime) -> str:
    area, _, city = getattr(moment.tzinfo, "key", "").rpartition("/")
    if area and area != "Etc":
        return f"{city.replace('_', ' ')} time"
    return f"UTC{moment:%z}" if moment.utcoffset() else "UTC"


def _say_busy(context: Context, words: str, instead_of: Event | None) -> str:
    """Of a suggestion that names one hour, what is in its way or why that cannot be told."""
    wanted, zone = wanted_times(context, words), context.now.tzinfo
    days = wanted.days or ([instead_of.start.astimezone(zone).date()] if instead_of else [])
    if not (wanted.when.start and days and agenda_of(context).calendars()):
        return ""
    start = datetime.combine(days[0], wanted.when.start, zone)
    end = after(start, _length(wanted, instead_of))
    own = (instead_of.uid, instead_of.start) if instead_of else None
    events = [e for e in events_between(context, start, end) if (e.uid, e.start) != own]
    if busy := clashes(events, start, end):
        what, when = say_title(context, busy[0]), say_start(context, busy[0])
        return f"You're busy then: you have {what} {when}, until {say_clock(busy[0].end)}."
    return say_gaps(context, start, end) or say_whole_days(context, events)
