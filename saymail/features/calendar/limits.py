"""Reads the conditions in a `when`: "not on Monday", "after the dentist"."""

import re
from dataclasses import replace

from mail.calendars.events import Event
from mail.triage.free_time import midnight
from saymail.arguments.event_times import BUT, without_exclusions
from saymail.core.plan import Context
from saymail.features.calendar.picking import described_in, events_fitting
from saymail.features.calendar.timing import plainer
from saymail.language.periods import period_at
from saymail.language.times import WEEKDAYS
from saymail.language.when import GAP, Limits

_BESIDE = re.compile(
    rf"(?i){BUT}(?:(?:right|just|straight|some ?time) )?(?<!day )(?P<side>after|before) "
    r"(?P<what>.+?)(?= (?:for|but)\b|,|\W*$)"
)
_ON_A_DAY = re.compile(r"(?i)(?<!the )\b(\w+day) (?=after|before)")
_DAY_NAMED = re.compile(rf"(?i)\b(?:tomorrow|{'|'.join(WEEKDAYS)})\b")


def without_limits(context: Context, words: str) -> tuple[str, Limits]:
    """The other words, for `when_of`. An "after…" that names no event or day stays among them."""
    today = context.now.date()
    text, avoided = without_exclusions(plainer(context, words), today)
    text, limits = _ON_A_DAY.sub(r"\1, ", text), Limits(avoided)
    for found in reversed(list(_BESIDE.finditer(text))):
        day, stop = _DAY_NAMED.search(text[: found.start()]), found.end()
        if event := _event_called(context, found["what"], day[0] if day else ""):
            start, end = event.start, event.end
        elif (days := period_at(text.lower(), found.start("what"), today, True)) and days[0]:
            start, end = (midnight(one, context.now.tzinfo) for one in days[0])
            stop = days[1]
        else:
            continue
        is_after = found["side"].lower() == "after"
        limits = replace(limits, earliest=end) if is_after else replace(limits, latest=start)
        text = text[: found.start()] + text[stop:]
    return text.strip(), limits


def _event_called(context: Context, words: str, day: str) -> Event | None:
    described = described_in(context, f"{words} {day}")
    is_a_time = described.asked.when.rest.startswith(GAP) and not described.words
    is_named = described.words or re.match(r"(?i)my |the .*meeting", words)
    if is_a_time or not is_named:
        return None
    return next(iter(events_fitting(context, described)), None)
