"""Reads what is said of times to offer: "for a half-hour call, early next week"."""

import re
from dataclasses import dataclass, replace
from datetime import date, timedelta

from mail.triage.free_time import days_between
from saymail.arguments.event_times import in_plain_forms, without_exclusions
from saymail.core.plan import Context
from saymail.language.spans import find_span
from saymail.language.when import GAP, Limits, When, on_own_clock, read_when
from saymail.language.words import (
    DETERMINERS,
    FUNCTION_WORDS,
    PREPOSITIONS,
    TIME_WORDS,
    plain,
    word_set,
)

_DAY, _WEEK = timedelta(days=1), timedelta(weeks=1)
_LONGEST_TIME = 14  # words
_JOINS = word_set("for on in at the of and or any some over during from but")
_SLIGHT = _JOINS | word_set(
    "day days each only please time sometime long early late later instead before after by ideally "
    "preferably"
)
_OWNS_WHAT_FOLLOWS = (DETERMINERS - {"any", "some"}) | word_set("about of discuss review plan")
_CONDITIONS = word_set("after before between during until till by once around except")
_PERIODS = TIME_WORDS | word_set("week weeks month weekend holidays christmas easter summer")
_AFTER_NEXT = re.compile(r"(?i)\b(?:the )?week after next\b")
_PART_OF_WEEK = 3  # days


@dataclass(frozen=True)
class Wanted:
    when: When
    days: list[date] | None
    """None if no day was named."""
    rest: str
    """The other words, such as "for a call"."""
    is_understood: bool
    """False if the other words seem to say when, too."""


def wanted_times(context: Context, words: str) -> Wanted:
    """A time that belongs to a thing, as in "to discuss the March figures", stays in `rest`."""
    tokens, at = words.strip(" .,!?").split(), 0
    timing, others = list[str](), list[str]()
    while at < len(tokens):
        stop = _end_of_time(context, tokens, at)
        (timing if stop else others).extend(tokens[at : stop or at + 1])
        at = stop or at + 1
    while others and plain(others[-1]) in _JOINS:
        others.pop()
    rest, said = " ".join(others).strip(" ,"), " ".join(timing)
    when = _read(context, said)
    when = replace(when, length=when.length or read_when(rest, context.now).length)
    left = plain(rest).split()
    is_last_a_time = bool(left) and (left[-1] in _PERIODS or "week" in left)
    is_open = not _CONDITIONS.isdisjoint(left) or (is_last_a_time and "about" not in left)
    is_read = not (is_open or when.impossible or when.zone or _is_left_over(when))
    return Wanted(*_with_days(context, when), rest, is_read)


def _end_of_time(context: Context, tokens: list[str], at: int) -> int:
    """Where the longest phrase that starts here and only says when ends; 0 if there is none."""
    first = plain(tokens[at])
    if first == "to" or (at and plain(tokens[at - 1]) in _OWNS_WHAT_FOLLOWS):
        return 0
    for stop in range(min(len(tokens), at + _LONGEST_TIME), at, -1):
        last, following = tokens[stop - 1], plain("".join(tokens[stop : stop + 1]))
        is_cut = not following or following in FUNCTION_WORDS or last.endswith(",")
        if not is_cut or plain(last) in _JOINS | PREPOSITIONS:
            continue
        when = _read(context, " ".join(tokens[at:stop]))
        if not (when.is_empty or _is_left_over(when)):
            return stop
    return 0


def _read(context: Context, words: str) -> When:
    now, said = context.now, in_plain_forms(context, words.strip(" ,").removeprefix("for "))
    said, later = _AFTER_NEXT.subn("next week", said.replace(" or ", " and "))
    said, avoided = without_exclusions(said, now.date())
    when = read_when(said, now)
    when = replace(on_own_clock(when, now) or when, limits=Limits(avoided))
    if not when.days and (span := find_span(when.rest, now, future=True)):  # "the next two weeks"
        days = span.start.date(), (span.end - timedelta(microseconds=1)).date() + _DAY
        when = replace(when, days=days, rest=when.rest.replace(span.words, GAP))
    if later and when.days:
        when = replace(when, days=(when.days[0] + _WEEK, when.days[1] + _WEEK))
    if when.repeat and not when.days and when.repeat.unit != "month":  # "on Tuesdays"
        soon = days_between(now.date() + _DAY, now.date() + _DAY + 3 * _WEEK)
        each = [(day, day + _DAY) for day in soon if when.repeat.falls_on(day)]
        when = replace(when, days=next(iter(each), None), further_days=tuple(each[1:]))
    return when


def _is_left_over(when: When) -> bool:
    return not set(plain(when.rest.replace(GAP, " ")).split()) <= _SLIGHT


def _with_days(context: Context, when: When) -> tuple[When, list[date] | None]:
    """Applies "early", "late", "before" and "after" to the days that were named."""
    if not when.days:
        return when, None
    today, said = context.now.date(), set(plain(when.rest.replace(GAP, " ")).split())
    first, end = when.days
    if "after" in said:
        first, end = end, end + _WEEK
    elif said & {"before", "by"}:
        first, end = today, first if "before" in said else end
    spans = [(first, end), *when.further_days]
    days = [day for span in spans for day in days_between(*span, weekends=False) if day >= today]
    if "early" in said or said & {"late", "later"}:
        is_early = "early" in said
        if len(days) == 1:
            return replace(when, part=when.part or ("morning" if is_early else "afternoon")), days
        count = max(_PART_OF_WEEK, len(days) // 3)
        days = days[:count] if is_early else days[-count:]
    return when, days
