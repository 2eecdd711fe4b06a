"""How an event is said against the rest of the calendar. Private mode leaves titles out."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from mail.calendars.agenda import Agenda
from mail.calendars.events import Add, Cancel, Event, Move
from mail.calendars.invitations import Invitations
from mail.calendars.meetings import Meeting
from mail.triage.free_time import clashes, length_of, midnight
from saymail.core.plan import Context
from saymail.language.clock_words import say_clock, say_date, say_days, say_length
from saymail.language.repeats import say_repeat
from saymail.language.spoken import as_sentence, for_the_ear, listed, shortened

UNKNOWN_ZONE = "in a time zone that I don't know"
_ANY_ZONE = timedelta(hours=26)
_TITLE_WORDS = 8
_GAPS = {
    "signed_out": "I'm signed out of {}, so this may be out of date.",
    "failed": "I couldn't read {}, so this may be out of date.",
    "unsynced": "I haven't read {} yet, so this may be incomplete.",
    "uncovered": "I only see {} from a month back to a year ahead.",
    "stale": "I haven't checked {} lately, so this may be out of date.",
}
_ANSWERS = {"accepted": "Accept", "declined": "Decline", "tentative": "Answer maybe to"}


def agenda_of(context: Context) -> Agenda:
    return Agenda(context.store, lambda: context.now)


def events_between(context: Context, start: datetime, end: datetime) -> list[Event]:
    """Without those that the user declined."""
    assert context.now.tzinfo
    found = agenda_of(context).between(start, end, context.now.tzinfo)
    return [event for event in found if event.response != "declined"]


def as_invited(context: Context, event: Event) -> Event:
    """The invitation that an event of the user's own is a copy of, or else the event."""
    return Invitations(context.store).original(event, context.now) or event


def say_gaps(context: Context, start: datetime, end: datetime) -> str:
    """Why the answer for this time may be wrong."""
    agenda = agenda_of(context)
    if not (gaps := agenda.gaps(start, end)):
        near = events_between(context, start - _ANY_ZONE, end + _ANY_ZONE)
        doubtful = (
            e for e in near if e.zone_unknown and e.busy and e.end > context.now - _ANY_ZONE
        )
        if (event := next(doubtful, None)) is None:
            return ""
        return as_sentence(f"{say_title(context, event)} is {UNKNOWN_ZONE}, so this may be wrong")
    if len({gap for _, gap in gaps}) > 1:
        return f"{len(gaps)} of your calendars are not up to date."
    named = listed([for_the_ear(calendar.name) for calendar, _ in gaps])
    which = "your calendar" if len(gaps) == len(agenda.calendars()) else f"the calendar {named}"
    return _GAPS[gaps[0][1]].format(which)


def say_title(context: Context, event: Event | Add) -> str:
    title = "" if context.private else shortened(for_the_ear(event.title), _TITLE_WORDS)
    return f"'{title}'" if title else "an event"


def say_start(context: Context, event: Event | Add, with_day: bool = True) -> str:
    """As in "tomorrow at nine" or "on Friday, all day"."""
    today, zone = context.now.date(), context.now.tzinfo
    start, end = event.start.astimezone(zone), event.end.astimezone(zone)
    if event.all_day:
        first = event.start.date()
        last = max(first, event.end.date() - timedelta(days=1))
        if first < last:
            through = f"all day through {say_date(last, today).removeprefix('on ')}"
            return say_days(first, last, today) if with_day and first >= today else through
        return f"{say_date(first, today)}, all day" if with_day else "all day"
    said = f"at {say_clock(start)}"
    said += f" {UNKNOWN_ZONE}" if isinstance(event, Event) and event.zone_unknown else ""
    if end > midnight(start.date() + timedelta(days=1), zone) + timedelta(hours=6):
        said += f" until {say_date(end.date(), today).removeprefix('on ')} at {say_clock(end)}"
    elif not with_day:
        return said
    day = say_date(start.date(), today)
    return f"{day}{',' if ',' in day else ''} {said}"


def say_clashes(context: Context, event: Event | Add, but: Event | None = None) -> str:
    """Empty if nothing is in its way."""
    start, end = (moment.astimezone(context.now.tzinfo) for moment in (event.start, event.end))
    near = [e for e in events_between(context, start, end) if e.uid != event.uid]
    near = [e for e in near if not (but and (e.uid, e.start) == (but.uid, but.start))]
    if isinstance(event, Event) and not event.calendar_id:
        near = [e for e in near if as_invited(context, e).uid != event.uid]
    if event.all_day:
        return ""
    if found := clashes(near, start, end):
        more = f", and {len(found) - 1} more" if len(found) > 1 else ""
        return (
            f"It clashes with {say_title(context, found[0])} at {say_clock(found[0].start)}{more}."
        )
    return say_whole_days(context, near)


def say_whole_days(context: Context, events: Sequence[Event]) -> str:
    """An all-day event that is marked busy may or may not be in the way."""
    found = [event for event in events if event.all_day and event.busy]
    if not found:
        return ""
    return f"You have {say_title(context, found[0])} {say_start(context, found[0])}."


def say_proposal(
    context: Context, meeting: Meeting, who: str = "", but: Event | None = None
) -> str:
    """Everything about a new event, as a question."""
    add = meeting.change
    assert isinstance(add, Add)
    when, what = say_start(context, add), f"'{for_the_ear(add.title)}'"
    what = say_title(context, but) if but and but.title == add.title else what
    what += f" with {who}" if who else ""
    details = [what, *([] if add.all_day else [say_length(length_of(add.start, add.end))])]
    is_placed = add.location and not (but and but.location == add.location)
    details += [f"at {for_the_ear(add.location)}"] if is_placed else []
    details += [say_repeat(meeting.repeat)] if meeting.repeat else []
    doubts = [say_gaps(context, add.start, add.end), say_clashes(context, add, but)]
    is_free = not (any(doubts) or add.all_day)
    opening = f"You're free {when}." if is_free else as_sentence(when)
    return " ".join([opening, *filter(None, doubts), as_sentence(", ".join(details), "?")])


def say_meeting(context: Context, meeting: Meeting, who: str) -> str:
    """All that confirming it covers. `who` names everyone that it reaches."""
    change = meeting.change
    if isinstance(change, Add):
        return say_proposal(context, meeting, who)
    if isinstance(change, Move):
        return _say_move(context, change, who)
    what, when = say_title(context, change.event), say_start(context, change.event)
    if change.event.repeats:
        when = f"the whole series, next {when}" if change.series else f"only {when}"
    if isinstance(change, Cancel):
        return f"Cancel {what}, {when}, and tell {who}?"
    clash = "" if change.answer == "declined" else say_clashes(context, change.event)
    note = f"Your note says: {as_sentence(for_the_ear(change.note))}" if change.note else ""
    question = f"{_ANSWERS[change.answer]} {what} from {who}, {when}?"
    return " ".join(filter(None, (clash, note, question)))


def _say_move(context: Context, move: Move, who: str) -> str:
    old, new = move.event, move.to
    what, was = say_title(context, old), say_start(context, old)
    what += ", this time only," if old.repeats else ""
    length = length_of(new.start, new.end)
    is_resized = not new.all_day and (old.all_day or length != length_of(old.start, old.end))
    details = [
        f"make it {say_length(length)}" if is_resized else "",
        f"call it '{for_the_ear(new.title)}'" if "title" in move.texts else "",
        f"hold it at {for_the_ear(new.location)}" if "location" in move.texts else "",
    ]
    if (now := say_start(context, new)) == was:
        opening = f"Keep {what} {was}"
    else:
        opening = f"Move {what} from {was.removeprefix('on ')} to {now.removeprefix('on ')}"
    doubts = say_gaps(context, new.start, new.end), say_clashes(context, new, old)
    question = ", ".join(filter(None, (opening, *details, f"and tell {who}?")))
    return " ".join(filter(None, (*(doubts if move.changes_time else ()), question)))
