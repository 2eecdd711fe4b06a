"""What words for a meeting's time mean, as far as that needs no look at the calendar."""

import re
from datetime import date, time, timedelta

from mail.triage.free_time import days_between
from saymail.core.plan import Context
from saymail.language.periods import MONTHS, NUMBER, ORDINALS, period_at
from saymail.language.times import WEEKDAYS
from saymail.language.when import PARTS_OF_DAY, When

_DATE = rf"(?:\d\d?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -])?(?:{'|'.join(ORDINALS)}))"
_REWORDINGS = (
    (r"['’]s\b", ""),
    (rf"\bhalf (?={NUMBER}\b(?![ -](?:hour|min)))", "half past "),
    (r"^for (?=the weekend)|\bweekly (?=on \w+days\b)", ""),
    (r"\barvo\b", "afternoon"),
    (r"\b(?:a |one )?fortnight\b", "two weeks"),
    (r"(?<!the )\bday after tomorrow", "the day after tomorrow"),
    (r"\b(?:after|post) lunch\b", "after 1:30 pm"),
    (r"\bbefore lunch\b", "before noon"),
    (r"\b(?:clear|free|spare) (?=hour|minute)", ""),
    (r"^(?:the|my) (?=week$|month$)", "this "),
    (r"^(?:the|my) day$|\bthe rest of the day\b", "today"),
    (r"\blater in the week\b", "this week"),
    (r"\bthe week of (?:the )?(\w+)$", r"the \1 for a week"),
    (rf"^(?:for |to )?(?=the {_DATE}\b(?! (?:\w+day|week)))", "on "),
    (rf"^(?:for |to )?(?=(?:{'|'.join(MONTHS)})$)", "in "),
)
BUT = r"(?:,? (?:but|just|though))?(?:^(?:but )?|,? )"
_NOT = re.compile(
    rf"{BUT}(?:not|except(?: for)?|other than|avoid(?:ing)?|any ?(?:day|time) (?:but|except)"
    r"|i can(?:'t|not) (?:do|make)) (?:on )?"
)
_NOR = re.compile(r"(?:,? (?:or|nor|and)|,) (?:not )?(?:on )?")
_THAT_DAYS_HOURS = re.compile(r"s?(?: morning| afternoon| evening| at \S+(?: [ap]\.?m\b)?)?")
_NO_GOOD = re.compile(
    rf"(?i)^({'|'.join(WEEKDAYS)}|today|tomorrow) (?:doesn't work|won't work|is no good)( for me)?"
)
_OPPOSITES = (
    (rf"{BUT}(?:not before|no earlier than) (?=\d|\w+(?:\W*$| [ap]\.?m| o'clock))", " after "),
    (rf"{BUT}(?:not after|no later than) (?=\d|\w+(?:\W*$| [ap]\.?m| o'clock))", " before "),
    (rf"{BUT}not in the morning\b", " in the afternoon"),
    (rf"{BUT}not in the afternoon\b", " in the morning"),
)
_WEEKS_AVOIDED = 8


def in_plain_forms(context: Context, said: str) -> str:
    """The same time, in the forms that `read_when` knows."""
    for pattern, plain in _REWORDINGS:
        said = re.sub(pattern, plain, said, flags=re.I)
    closing = context.preferences.working_hours[1]
    return re.sub(r"(?i)\bafter work\b", f"after {closing:%H:%M}", said)


def without_exclusions(words: str, today: date) -> tuple[str, frozenset[date]]:
    """The other words, and the days ruled out. "Not before ten" becomes "after ten"."""
    text = _NO_GOOD.sub(r"not \1", words)
    for opposite, plain in _OPPOSITES:
        text = re.sub(opposite, plain, text, flags=re.I)
    lower, avoided = "".join(c.lower()[0] for c in text), set[date]()
    for opening in reversed(list(_NOT.finditer(lower))):
        joint: re.Match[str] | None = opening
        stop = 0
        while joint and (found := period_at(lower, joint.end(), today, True)) and found[0]:
            weeks = _WEEKS_AVOIDED if lower[joint.end() : found[1]] in WEEKDAYS else 1
            days = days_between(*found[0])
            avoided |= {day + timedelta(weeks=week) for day in days for week in range(weeks)}
            hours = _THAT_DAYS_HOURS.match(lower, found[1])
            stop = hours.end() if hours else found[1]
            joint = _NOR.match(lower, stop)
        if stop:
            text = text[: opening.start()] + text[stop:]
    return text.strip(), frozenset(avoided)


def hours_for(
    context: Context, when: When, otherwise: tuple[time, time] | None = None
) -> tuple[time, time]:
    """The hours of a day that are meant: working hours, unless the words go beyond them."""
    start, end = work = context.preferences.working_hours
    if when.part:
        start, end = PARTS_OF_DAY[when.part]
        start, end = (time(12), end) if when.part == "afternoon" and not otherwise else (start, end)
        if max(start, work[0]) < min(end, work[1]):
            start, end = max(start, work[0]), min(end, work[1])
    elif otherwise:
        start, end = otherwise
    if when.start and when.end:
        return when.start, when.end
    if when.after:
        start, end = when.after, end if end > when.after else time.max
    if when.before:
        start, end = start if start < when.before else time(0), when.before
    return start, end
