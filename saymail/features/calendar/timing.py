"""Reads the words of a `when` or an `at`: days, hours, length and repetition."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta

from mail.triage.free_time import Stretch, midnight
from saymail.arguments.event_times import in_plain_forms
from saymail.arguments.times import period_of
from saymail.core.plan import Context
from saymail.core.registry import Unresolved
from saymail.features.calendar.focus import day_spoken_of
from saymail.language.spans import find_span
from saymail.language.spoken import for_the_ear, shortened
from saymail.language.when import GAP, PARTS_OF_DAY, When, on_own_clock, read_when
from saymail.language.words import word_set

NO_SUCH_DATE = "There's no such date."
NO_SUCH_ZONE = "I can't work that out in your time zone. Say it in your own time."
NEAR = timedelta(days=14)
"""How far every event is loaded and compared; beyond it, words must be found as written."""

_DAY = timedelta(days=1)
_PAST = re.compile(r"(?i)\b(?:yesterday|ago|(?:last|past) (?!\w+ of)\w+)\b")
_EDGES = {"morning": (0, 12), "afternoon": (12, 18), "evening": (17, 24), "night": (17, 24)}
_SLIGHT = word_set(
    "a an the my s on at in for to of from over during by and this that coming around about all "
    "whole entire rest some sometime time any day same itself only just long starting sharp now "
    "right moment later earlier lunch dinner slot instead"
)
_RELATIVE_DAY = re.compile(
    r"(?i)\b(?:on )?(?:(?:that|the same) day|(?P<next>the day after(?! tomorrow)"
    r"|the (?:next|following) day))\b"
)


@dataclass(frozen=True)
class Asked:
    """The time that a question or a description is about."""

    when: When
    span: Stretch | None
    looks_back: bool = False
    words: str = ""
    """Those of them that name the span."""

    def within(self, now: datetime) -> Stretch:
        return self.span or ((now - 2 * NEAR, now) if self.looks_back else (now, now + NEAR))


def plainer(context: Context, words: str) -> str:
    """As `in_plain_forms`, with a date in place of "that day"."""
    said = " ".join(words.strip(" ,?!").split())
    if (relative := _RELATIVE_DAY.search(said)) and (day := day_spoken_of(context)):
        day += _DAY * bool(relative["next"])
        said = said.replace(relative[0], f"on {day:%B} {day.day} {day.year}")
    return in_plain_forms(context, said)


def when_of(said: str, now: datetime, future: bool = True) -> When:
    """`said` is from `plainer`. ISO 8601 gives a day or a moment, or two of them with a slash."""
    if not re.match(r"\d{4}-\d\d-\d\d", said) or not (span := period_of(said, now, future)):
        return read_when(said, now, future=future, bare=True)
    first, last = span.start.date(), (span.end - timedelta(microseconds=1)).date()
    if ":" not in said:
        return When("", (first, last + _DAY), lasts=first < last)
    end = span.end.time() if "/" in said else None
    lasts = span.end - span.start >= _DAY
    return When("", (first, (last if lasts else first) + _DAY), lasts, span.start.time(), end=end)


def unread(when: When, known: str = "") -> str:
    """The words that were not understood, apart from those in `known`."""
    slight = _SLIGHT | set(_words(known))
    pieces = [piece for piece in when.rest.split(GAP) if set(_words(piece)) - slight]
    return shortened(for_the_ear(" ".join(" ".join(pieces).split()).strip(" ,.")), 8)


def has_hours(when: When) -> bool:
    return bool(when.start or when.end or when.part or when.after or when.before)


def asked_time(context: Context, words: str, looks_back: bool = False) -> Asked:
    """Raises `Unresolved` unless all of the words are understood."""
    asked = read_asked(context, words, looks_back)
    if asked.when.impossible or asked.when.zone:
        raise Unresolved(NO_SUCH_ZONE if asked.when.zone else NO_SUCH_DATE)
    if unread(asked.when, asked.words):
        raise Unresolved(f"I can't tell what time you mean by {shortened(for_the_ear(words), 8)}.")
    return asked


def read_asked(context: Context, words: str, looks_back: bool = False) -> Asked:
    """Words that name no time are left in `when.rest`."""
    now, said = context.now, plainer(context, words).replace(" or ", " and ")
    looks_back = looks_back or bool(_PAST.search(said))
    when = when_of(said, now, future=not looks_back)
    when = on_own_clock(when, now) or when
    found = find_span(said, now, future=not looks_back) if when.rest else None
    span = (found.start, found.end) if found else None
    if found and not when.days and found.words in when.rest:  # "for the next two weeks"
        when = replace(when, rest=when.rest.replace(found.words, GAP))
    first, end = when.days or (now.date(), now.date() + _DAY)
    if end - first == _DAY and (when.start or when.after or when.before or when.part):
        span = hours_on(first, when, now)
    elif when.days and (not span or (when.lasts and span[0] == midnight(first, now.tzinfo))):
        span = midnight(first, now.tzinfo), midnight(end, now.tzinfo)
    return Asked(when, span, looks_back, found.words if found else "")


def hours_on(day: date, when: When, now: datetime) -> Stretch:
    def at(clock: time) -> datetime:
        return datetime.combine(day, clock, now.tzinfo)

    if when.start:
        start, hour = at(when.start), timedelta(hours=1)
        if not when.days and start + hour <= now:  # "at nine", asked at noon, is tomorrow's
            start += _DAY
        end = datetime.combine(start.date(), when.end, now.tzinfo) if when.end else None
        end = end + timedelta(days=end <= start) if end else None
        return start, end or start + (when.length or hour / 2)
    if when.part == "lunchtime":
        return at(PARTS_OF_DAY[when.part][0]), at(PARTS_OF_DAY[when.part][1])
    first, last = (at(time()) + timedelta(hours=hour) for hour in _EDGES.get(when.part, (0, 24)))
    return at(when.after) if when.after else first, at(when.before) if when.before else last


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())
