"""The letter that carries a meeting. All that it says is made from the meeting."""

from datetime import timedelta, tzinfo

from mail.calendars.events import Add, Cancel, Event, Move, Rsvp
from mail.calendars.meetings import Meeting
from mail.message import Person
from mail.sending.drafts import Letter
from saymail.language.repeats import say_repeat

_ANSWERS = {"accepted": "Accepted", "declined": "Declined", "tentative": "Tentative"}


def meeting_letter(sender: Person, meeting: Meeting, zone: tzinfo | None) -> Letter:
    change, event = meeting.change, meeting.event
    if isinstance(change, Add):
        kind = "Invitation"
        repeats = f"Repeats {say_repeat(meeting.repeat)}" if meeting.repeat else ""
    elif isinstance(change, Move):
        kind = "Moved" if change.changes_time else "Updated"
        repeats = "This occurrence only" if change.event.repeats else ""
    else:
        kind = "Cancelled" if isinstance(change, Cancel) else _ANSWERS[change.answer]
        repeats = "The whole series" if change.series and change.event.repeats else ""
    subject = f"{kind}: {event.title}"
    was = f"It was on {_when(change.event, zone)}" if isinstance(change, Move) else ""
    note = f"{change.note}\n" if isinstance(change, Rsvp) and change.note else ""
    lines = (note, subject, _when(event, zone), was * (kind == "Moved"), repeats, event.location)
    return Letter(sender, change.reaches, subject, "\n".join(filter(None, lines)), meeting=meeting)


def _when(event: Add | Event, zone: tzinfo | None) -> str:
    day = "{0:%A, %B} {0.day}, {0.year}".format
    if event.all_day:
        last = event.end - timedelta(days=1)
        return day(event.start) + (f" to {day(last)}" if last > event.start else ", all day")
    start, end = event.start.astimezone(zone), event.end.astimezone(zone)
    end_day = "" if end.date() == start.date() else f"{day(end)}, "
    return f"{day(start)}, {start:%H:%M} to {end_day}{end:%H:%M %Z}"
