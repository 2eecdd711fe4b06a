"""Answers "am I free at three?" and "when am I free Thursday?"."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import groupby

from mail.calendars.events import Event
from mail.triage.free_time import (
    SHORTEST,
    Stretch,
    clashes,
    days_between,
    free_stretches,
    midnight,
    windows,
)
from saymail.arguments.event_times import hours_for
from saymail.core.event_wording import agenda_of, events_between, say_gaps, say_whole_days
from saymail.core.listing import ITEMS_SAID
from saymail.core.plan import CHANGEABLE, Context, Plan
from saymail.core.registry import handles
from saymail.features.calendar.commands import FindFreeTime
from saymail.features.calendar.focus import speaking_of
from saymail.features.calendar.limits import without_limits
from saymail.features.calendar.proposing import keeping_proposal
from saymail.features.calendar.steps import NextEvent, NextFreeTime
from saymail.features.calendar.timing import Asked, asked_time, has_hours, hours_on
from saymail.features.calendar.wording import (
    NO_CALENDAR,
    answer,
    discreet,
    say_event,
    say_further_days,
)
from saymail.language.clock_words import say_clock, say_date, say_length
from saymail.language.spoken import as_sentence, count_of, listed
from saymail.language.times import after
from saymail.language.when import PARTS_OF_DAY, Limits, When

_CLEAR_DAYS_SAID = 4
_DAY = timedelta(days=1)
_LOOKS_AHEAD = timedelta(days=14)
_USUAL_LENGTH = timedelta(minutes=30)


@handles
def find_free_time(context: Context, command: FindFreeTime) -> Plan:
    if not agenda_of(context).calendars():
        return answer(context, NO_CALENDAR)
    words, limits = without_limits(context, command.when)
    asked = asked_time(context, words)
    plan = _availability(context, replace(asked, when=replace(asked.when, limits=limits)))
    if command.person:
        plan = discreet(replace(plan, speech=f"I can only see your own calendar. {plan.speech}"))
    return keeping_proposal(context, plan)


@handles
def next_free_time(context: Context, command: NextFreeTime) -> Plan:
    day = days_between(command.day + _DAY, command.day + 4 * _DAY, weekends=False)[0]
    plan = asked_again(context, command, asked_time(context, day.isoformat()))
    return keeping_proposal(context, plan)


def asked_again(context: Context, last: NextFreeTime, asked: Asked) -> Plan:
    """The last question about free time, with its hour and length, for another time."""
    when = replace(asked.when, length=asked.when.length or last.length)
    when = when if has_hours(when) else replace(when, start=last.start)
    if when.start and not when.days:
        when = replace(when, days=(last.day, last.day + _DAY))
    if when.start and when.days and when.days[1] - when.days[0] == _DAY:
        asked = replace(asked, span=hours_on(when.days[0], when, context.now))
    return _availability(context, replace(asked, when=when))


def hours_asked(context: Context, asked: Asked) -> list[Stretch]:
    """The times among which free ones are wanted."""
    now, when = context.now, asked.when
    start, end = asked.span or (now, now + _LOOKS_AHEAD)
    last = (end - timedelta(microseconds=1)).date()
    days = days_between(max(start, now).date(), last + timedelta(days=1), weekends=False)
    meal = PARTS_OF_DAY["lunchtime"] if re.search(r"(?i)\blunch\b", when.rest) else None
    meal = PARTS_OF_DAY["evening"] if re.search(r"(?i)\bdinner\b", when.rest) else meal
    days = [day for day in days if day not in when.limits.avoided]
    earliest = max(now, when.limits.earliest or now).astimezone(now.tzinfo)
    within = windows(days, hours_for(context, when, meal), earliest)
    if latest := when.limits.latest:
        return [(first, min(until, latest)) for first, until in within if first < latest]
    if asked.span and start == now and end - start < timedelta(days=1) and not when.days:
        return [(start, end)]  # "in the next two hours"
    if not within and days == [now.date()] and not (when.part or when.start or when.before):
        within = windows(days, (now.time(), time.max), now)  # the working day is over
    return within


def _availability(context: Context, asked: Asked) -> Plan:
    now, when, span = context.now, asked.when, asked.span
    if re.search(r"(?i)\b(?:now|at the moment)\b", when.rest) and not span:
        return _at(context, when, now, now + timedelta(minutes=1), "now")
    if span and when.start and not when.end and span[1] - span[0] <= _DAY:
        named = f"{say_date(span[0].date(), now.date())} at {say_clock(span[0])}"
        return _at(context, when, *span, named)
    if not (within := hours_asked(context, asked)):
        is_limited = when.limits != Limits()
        return answer(context, "I found no such time." if is_limited else "That time has passed.")
    events = events_between(context, within[0][0], within[-1][1])
    free = free_stretches(events, within, when.length or SHORTEST)
    if not span and free:
        free = [one for one in free if one[0].date() == free[0][0].date()]
        within = [one for one in within if one[0].date() == free[0][0].date()]
        events = events_between(context, *within[0])
    gaps = say_gaps(context, within[0][0], within[-1][1])
    said, offered = _say_free(context, free, within, when)
    if when.part in ("evening", "night"):
        said = said.replace(" in the evening", "").replace("Today", "Tonight")
    notes = say_whole_days(context, events), say_further_days(context, when)
    plan = answer(context, gaps, said, *notes)
    return _offering(context, plan, when, within[-1][0].date(), offered)


def _offering(
    context: Context,
    plan: Plan,
    when: When,
    day: date,
    free: Sequence[Stretch],
    in_the_way: Sequence[Event] = (),
) -> Plan:
    """Keeps the start of each free time, at the length asked for, for "book the first one".

    A question about free time is often an aside, so the mail being dealt with stays in focus.
    """
    state, draft = plan.state, context.draft
    has_mail = state.listed or (state.focus and state.focus.message)
    is_writing = state.shown == "draft" and draft and draft.status in CHANGEABLE
    goes_on = state.next and not isinstance(state.next, NextEvent | NextFreeTime)
    if not (has_mail or is_writing or goes_on):
        step = NextFreeTime(day=day, start=None if when.end else when.start, length=when.length)
        state = replace(speaking_of(state, in_the_way), next=step, listing=None)
    slots = []
    for start, end in free:
        if start <= context.now:  # nothing can be booked for a moment that is already passing
            start = after(start, timedelta(minutes=5 - start.minute % 5))
            start = start.replace(second=0, microsecond=0)
        usual = min(_USUAL_LENGTH, max(SHORTEST, end - start))
        slots.append((start, after(start, when.length or usual)))
    return replace(plan, state=replace(state, free_times=tuple(slots)))


def _at(context: Context, when: When, start: datetime, end: datetime, named: str) -> Plan:
    if end <= context.now:
        return answer(context, "That time has passed.")
    day_end = midnight(start.date() + timedelta(days=1), start.tzinfo)
    events, gaps = events_between(context, start, max(end, day_end)), say_gaps(context, start, end)
    if busy := clashes(events, start, end):
        first = busy[0]
        begins = "" if first.start == start else f" from {say_clock(first.start)}"
        said = f"{named} you have {say_event(context, first)}{begins} until {say_clock(first.end)}."
        later = free_stretches(events, [(start, day_end)])
        is_at_once = bool(later) and later[0][0] <= first.end
        then = f"You're free from {say_clock(later[0][0])}." if later and not is_at_once else ""
        plan = answer(context, gaps, as_sentence(said), then)
        return _offering(context, plan, when, start.date(), later[:1] if then else [], [first])
    following = clashes(events, end, day_end)
    until = f", until {say_clock(following[0].start)}" if following else ""
    whole = say_whole_days(context, events)
    opening = "I see nothing booked" if gaps or whole else "You're free"
    plan = answer(
        context, gaps, f"{opening} {named}{until}.", whole, say_further_days(context, when)
    )
    free = start, following[0].start if following else max(end, day_end)
    return _offering(context, plan, when, start.date(), [free])


def _say_free(
    context: Context, free: list[Stretch], within: list[Stretch], when: When
) -> tuple[str, list[Stretch]]:
    """With the free times that it names, in that order."""
    today = context.now.date()
    if not free:
        what = f"no gap of {say_length(when.length)}" if when.length else "no free time"
        start, end = within[0]
        day = say_date(start.date(), today) if len(within) == 1 else "on those days"
        return f"You have {what} {day} between {say_clock(start)} and {say_clock(end)}.", []
    by_day = [(day, list(spans)) for day, spans in groupby(free, lambda one: one[0].date())]
    if len(within) == 1:
        said = _say_spans(context, free, ITEMS_SAID + 1)
        return f"{_day(by_day[0][0], today)} you're free {said}.", free[: ITEMS_SAID + 1]
    if free == within:
        return f"You have nothing booked on those days between {_say_hours(within[-1])}.", free
    is_whole = not (when.part or when.after or when.before or when.start)
    clear = [day for day, spans in by_day if spans[0] in within and is_whole][:_CLEAR_DAYS_SAID]
    partly = [one for one in by_day if one[0] not in clear][: ITEMS_SAID - bool(clear)]
    in_one_week = by_day[-1][0] - by_day[0][0] < timedelta(weeks=1)

    def name(day: date) -> str:
        return f"{day:%A}" if in_one_week else f"{day:%A}, {day:%B} {day.day}"

    lines = [f"You have free time on {count_of(len(by_day), 'day')}."]
    if clear:
        lines.append(f"{listed([*map(name, clear)])} {'is' if len(clear) == 1 else 'are'} clear.")
    lines += [f"On {name(day)}, {_say_spans(context, spans, 2)}." for day, spans in partly]
    offered = [spans[0] for day, spans in by_day if day in clear]
    return " ".join(lines), offered + [span for _, spans in partly for span in spans[:2]]


def _say_spans(context: Context, spans: list[Stretch], most: int) -> str:
    def one(start: datetime, end: datetime) -> str:
        since = "now" if start <= context.now else say_clock(start)
        return f"from {since} on" if end.time() == time.max else f"from {since} to {say_clock(end)}"

    more = [count_of(len(spans) - most, "later gap")] if len(spans) > most else []
    return listed([*(one(*span) for span in spans[:most]), *(f"in {m}" for m in more)])


def _say_hours(span: Stretch) -> str:
    return f"{say_clock(span[0])} and {say_clock(span[1])}"


def _day(day: date, today: date) -> str:
    return as_sentence(say_date(day, today), "")
