"""New events. It proposes a whole one, which the user then accepts or changes."""

import re
from dataclasses import replace
from datetime import timedelta

from mail.calendars.events import Add, Cancel
from mail.calendars.meetings import Meeting
from mail.message import Person, bare_subject
from mail.triage.free_time import Stretch, clashes, length_of
from saymail.arguments.on_show import message_in_focus
from saymail.arguments.people import is_pronoun, match_name, people_meant
from saymail.arguments.positions import places
from saymail.core.event_wording import agenda_of, events_between, say_start, say_title
from saymail.core.plan import Context, Plan
from saymail.core.registry import Unresolved, handles
from saymail.core.state import Job
from saymail.features.calendar.commands import AddEvent
from saymail.features.calendar.limits import without_limits
from saymail.features.calendar.placing import Placed, place
from saymail.features.calendar.proposing import (
    as_guest,
    changing,
    copy_of,
    made_by,
    propose,
    with_people,
)
from saymail.features.calendar.steps import ChooseGuest, ConfirmEvent, Proposal, UndoCalendarChange
from saymail.features.calendar.timing import NO_SUCH_DATE, NO_SUCH_ZONE, has_hours, unread, when_of
from saymail.features.calendar.wording import NO_CALENDAR, answer, as_title, say_further_days
from saymail.features.drafts.finding import find_people, take_answer
from saymail.language.spoken import listed, shortened
from saymail.language.when import Limits, When, on_own_clock
from saymail.store.schema import new_id

_PASSED = "That time has passed, so I haven't added anything."
_THREAD_IS_LIVE = timedelta(days=30)
_NO_TITLE = re.compile(
    r"(?i)\?|^(?:hi|hello|thanks?|invitation|accepted|declined|cancelled|quick)\b"
)
_KIND = re.compile(r"(?i)(?:quick |short )?(meeting|appointment|catch[ -]up|call|chat)")
_NO_KIND = re.compile(r"(?i)(?:an? |some )?(?:event|meet|time|slot|entry)?")
_WHOLE = re.compile(r"(?i)\b(?:all|whole|entire|rest of)\b")
_SECOND_THOUGHT = re.compile(r"(?i)\|\W*(?:no\b\W*)?(?:no|sorry|wait|actually|i mean)\W*\|")


@handles
def add_event(context: Context, command: AddEvent) -> Plan:
    agenda = agenda_of(context)
    if (calendar := agenda.default()) is None:
        return answer(context, "Your calendar is read-only." if agenda.calendars() else NO_CALENDAR)
    title, kind = _title_and_kind(command)
    named = _named_time(context, command, is_untitled=not title)
    when = _in_free_time(context, command, named)
    placed = _placed(context, command, when, title or kind)
    job, uninvited = _guests(context, command)
    found = find_people(context, job)
    if not (title or found.question):
        title = _topic(context, found.job.people) or _subject_in_focus(context, command, when)
    title = (title or kind) + (f" with {listed(uninvited)}" if uninvited else "")
    event = Add(calendar.id, new_id(), title, placed.start, placed.end, placed.all_day)
    event = replace(event, location=command.location[:200])
    proposal = Proposal(Meeting(event, when.repeat, when.start is not None))
    is_missed = uninvited and command.verb == "meeting"
    leads = (
        f"I have no address for {listed(uninvited, 'or')}." if is_missed else "",
        f"I couldn't use '{unread(named)}'." if unread(named) else "",
        "I've put that in your time zone." if when.zone else "",
        say_further_days(context, when),
    )
    return with_people(context, proposal, found, " ".join(filter(None, leads)))


def _title_and_kind(command: AddEvent) -> tuple[str, str]:
    """The title is empty unless the user gave one. The kind, such as "Call", does failing that."""
    kind, about = _KIND.fullmatch(command.title), command.about
    if not (kind or _NO_KIND.fullmatch(command.title)):
        return as_title(f"{command.title} about {about}" if about else command.title), ""
    is_busy = command.verb == "own" and not command.guest
    return as_title(about), as_title(kind[1]) if kind else "Busy" if is_busy else "Meeting"


def _named_time(context: Context, command: AddEvent, is_untitled: bool) -> When:
    words, limits = without_limits(context, context.composer.corrected(command.when))
    when = when_of(words, context.now)
    if when.impossible:
        raise Unresolved(NO_SUCH_DATE)
    if _SECOND_THOUGHT.search(when.rest):
        raise Unresolved("I didn't catch which time you meant. Please say it again.")
    if limits.avoided and (when.repeat or when.lasts):
        raise Unresolved("I can't leave days out of that. Name the days that you want.")
    is_busy = command.verb == "own" and is_untitled and not (command.guest or command.title)
    fills = command.block or is_busy or bool(_WHOLE.search(command.when))
    return replace(when, limits=limits, fills=fills)


def _in_free_time(context: Context, command: AddEvent, when: When) -> When:
    """What the user left out is taken from the free time that they were just offered."""
    if (slot := _free_time_meant(context, command, when)) is None:
        return when
    start, end = slot
    days = start.date(), start.date() + timedelta(days=1)
    when = replace(when, days=days, length=when.length or length_of(start, end))
    return when if has_hours(when) else replace(when, start=start.time())


def _free_time_meant(context: Context, command: AddEvent, when: When) -> Stretch | None:
    state, zone = context.state, context.now.tzinfo
    slots = [(start.astimezone(zone), end.astimezone(zone)) for start, end in state.free_times]
    if when.days:
        slots = [slot for slot in slots if when.days[0] <= slot[0].date() < when.days[1]]
    if command.position:
        position = command.position.lower().replace("earliest", "first").replace("latest", "last")
        if len(at := places(position, len(slots), 0)) == 1:
            return slots[at[0]]
        raise Unresolved("I haven't offered such a time. Say a day and an hour.")
    is_fresh = state.shown == "events" or not (command.title or command.when)
    if not is_fresh or when.repeat or when.lasts or when.all_day or when.limits != Limits():
        return None
    if when.start:
        slots = [slot for slot in slots if slot[0].time() == when.start] or slots
    still_free = (
        slot
        for slot in slots
        if slot[0] > context.now and not clashes(events_between(context, *slot), *slot)
    )
    return None if when.part and not when.start else next(still_free, None)


def _placed(context: Context, command: AddEvent, when: When, title: str) -> Placed:
    now = context.now
    if (own := on_own_clock(when, now)) is None:
        raise Unresolved(NO_SUCH_ZONE)
    placed = place(context, own, title)
    if not placed and when.days and f"{now:%A}".lower() in command.when.lower():
        first, end = (day + timedelta(weeks=1) for day in when.days)
        later = on_own_clock(replace(when, days=(first, end)), now)
        placed = place(context, later, title) if later else None
    if not placed and when.limits != Limits():
        raise Unresolved("I found no such time, so I haven't added anything.")
    if not placed:
        raise Unresolved(_PASSED)
    return placed


def _guests(context: Context, command: AddEvent) -> tuple[Job, list[str]]:
    """Whom to invite, and the names that only go into the title."""
    names, uninvited = [], []
    for name in command.guest:
        is_known = is_pronoun(name) or match_name(context, name).people
        if command.invite or (command.verb == "meeting" and is_known):
            names.append(as_guest(context, name))
        else:
            meant = people_meant(context) if is_pronoun(name) else []
            uninvited.append(meant[0].name or name if len(meant) == 1 else name)
    return Job(command.intent, tuple(names)), uninvited


def _subject_in_focus(context: Context, command: AddEvent, when: When) -> str:
    """The title for "put that in my calendar", said of a mail."""
    if command.title or command.guest or command.block or context.private or when.end:
        return ""
    is_mail = context.state.shown == "mail" and command.verb == "own"
    message = context.mailbox.get(message_in_focus(context)) if is_mail else None
    return as_title(shortened(bare_subject(message.subject), 8)) if message else ""


def _topic(context: Context, people: tuple[Person, ...]) -> str:
    """The subject of the latest thread that all of them were on."""
    if not people or context.private:
        return ""
    for message in context.mailbox.exchanged_with(people[0].address, 5):
        subject = bare_subject(message.subject)
        on_it = {person.address for person in (message.sender, *message.to, *message.cc)}
        is_live = message.kind == "person" and context.now - message.date < _THREAD_IS_LIVE
        if is_live and on_it >= {p.address for p in people} and not _NO_TITLE.search(subject):
            return as_title(shortened(subject, 8))
    return ""


@handles
def confirm_event(context: Context, command: ConfirmEvent) -> Plan:
    proposal = command.proposal
    if command.agreed is False:
        return answer(context, f"Okay, {'it stays as it is' if proposal.moves else 'not added'}.")
    if proposal.set_aside or not command.agreed:
        return propose(context, proposal)
    new, old = proposal.add, proposal.moves
    if proposal.meeting.is_over(context.now):
        return answer(context, _PASSED)
    title, when = say_title(context, new), say_start(context, new)
    if old:
        undo = UndoCalendarChange(removes=(new,), adds=(copy_of(old),))
        moved = f"Moved {title} to {when.removeprefix('on ')}."
        done = f"Changed {title}, {when}." if new.start == old.start else moved
        return changing(context, [new, Cancel(old)], "Moving it.", done, undo)
    done = f"Added {title} {'starting ' if new.rule else ''}{when}."
    return changing(context, [new], "Adding it.", done, UndoCalendarChange(removes=(new,)))


@handles
def choose_guest(context: Context, command: ChooseGuest) -> Plan:
    proposal, job = command.proposal, command.proposal.job
    assert job
    if command.cancelled or (command.agreed is False and not job.options):
        return answer(context, "Okay, dropped.")
    if command.answer and command.answer.verb == "neither" and not job.options:
        found = find_people(context, replace(job, names=job.names[1:], first_asked=""))
    else:
        found = take_answer(context, job, command)
    if not found.question and proposal.add.title == "Meeting" and not proposal.draft:
        proposal = proposal.but(title=_topic(context, found.job.people) or "Meeting")
    return with_people(context, proposal, found)


@handles
def undo_calendar_change(context: Context, command: UndoCalendarChange) -> Plan:
    made = [event for one in command.removes for event in made_by(context, one)]
    if len(made) < len(command.removes):
        return answer(context, "I don't see it on your calendar, so nothing has changed.")
    removals = [Cancel(event, series=event.repeats) for event in made]
    if any(removal.reaches for removal in removals):
        return answer(context, "Others have been invited to it since, so ask me to cancel it.")
    adds = command.adds
    if len(adds) > 1:
        done = f"All {len(adds)} are back on your calendar."
    elif adds:
        done = f"Undone: {say_title(context, adds[0])} is back {say_start(context, adds[0])}."
    else:
        done = f"Undone: {say_title(context, made[0])} is off your calendar."
    return changing(context, [*adds, *removals], "Undoing it.", done, None)
