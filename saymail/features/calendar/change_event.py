"""Changes a proposed event, or moves one of the user's own."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import count

from drafting.recipients import among
from mail.calendars.events import Add, Event, Rsvp
from mail.calendars.meetings import Meeting
from mail.message import Person
from mail.triage.free_time import SHORTEST, length_of
from saymail.arguments import times
from saymail.arguments.people import is_pronoun, match_name
from saymail.core.actions.drafts import TakeBack
from saymail.core.event_wording import agenda_of, as_invited, say_clashes, say_title
from saymail.core.plan import Context, Plan
from saymail.core.registry import handles
from saymail.core.state import Job
from saymail.core.wording import say_person
from saymail.features.calendar.commands import ChangeEvent
from saymail.features.calendar.focus import in_focus, meeting_draft, proposed, speaking_of
from saymail.features.calendar.limits import without_limits
from saymail.features.calendar.picking import (
    Described,
    described_by,
    events_fitting,
    one_of_each,
    title_holds,
)
from saymail.features.calendar.placing import Placed, nudged, place
from saymail.features.calendar.proposing import (
    as_guest,
    copy_of,
    not_found,
    propose,
    which_event,
    with_people,
)
from saymail.features.calendar.steps import Proposal
from saymail.features.calendar.timing import NO_SUCH_DATE, NO_SUCH_ZONE, unread, when_of
from saymail.features.calendar.wording import NO_CALENDAR, answer, as_title, discreet, others
from saymail.features.drafts.finding import find_people
from saymail.features.drafts.readback import about_draft, ref
from saymail.language.spoken import as_sentence
from saymail.language.times import after
from saymail.language.when import When, on_own_clock

_HOW = "You can change its day, time, length, title, place or people."
_DAY = timedelta(days=1)
_STEP = timedelta(minutes=30)


@dataclass(frozen=True)
class _NewTime:
    when: When
    shift: str | None
    by: timedelta | None = None


@handles
def change_event(context: Context, command: ChangeEvent) -> Plan:
    """Every edit of a meeting's draft also ends up here."""
    described, proposal = described_by(context, command.events), proposed(context)
    if proposal and _means_proposal(context, described, proposal):
        if _is_empty(command):
            return _unchanged(context, _HOW)
        return _amended(context, proposal, command)
    if described.is_focus and context.state.shown == "draft" and (draft := meeting_draft(context)):
        change = draft.letter.meeting.change if draft.letter.meeting else None
        if isinstance(change, Rsvp) and change.note:
            return _unchanged(context, "To change the note, say your whole answer again.")
        return _unchanged(context, "It carries no message, so there is nothing to edit.")
    if not agenda_of(context).calendars():
        return answer(context, NO_CALENDAR)
    if found := events_fitting(context, described):
        is_several = described.asked.span is not None or described.is_focus
        return move_one_of(context, command, found if is_several else one_of_each(found))
    if described.is_focus:
        return which_event(context, command, "Which event?", [])
    return not_found(context, "I don't see that on your calendar.")


def move_one_of(context: Context, command: ChangeEvent, found: Sequence[Event]) -> Plan:
    if len(found) > 1:
        why = ", and I move one at a time" if command.events.many else ""
        return which_event(context, command, f"{len(found)} events fit{why}.", found)
    event, draft = found[0], meeting_draft(context)
    meeting = draft.letter.meeting if draft else None
    is_second_thought = (
        meeting and not isinstance(meeting.change, Add) and meeting.change.event.key == event.key
    )
    old = ref(draft) if draft and is_second_thought else None
    context = replace(context, state=speaking_of(context.state.without_draft(), [event]))
    if organizer := as_invited(context, event).organizer:
        said = f"Only {say_person(organizer)} can move {say_title(context, event)}."
        return answer(context, said, "You can decline it and suggest another time.")
    calendar = agenda_of(context).calendar(event.calendar_id)
    if not (calendar and calendar.writable):
        return answer(context, "It's on a calendar that is read-only.")
    if _is_empty(command):
        command = command.model_copy(update={"shift": "later"})
    lead = "I can only move one occurrence." if command.events.series and event.repeats else ""
    proposal = Proposal(Meeting(copy_of(event), time_named=True), moves=event, draft=old)
    return _amended(context, proposal, command, lead)


def _is_empty(command: ChangeEvent) -> bool:
    return command == ChangeEvent(events=command.events, unused=command.unused)


def _means_proposal(context: Context, described: Described, proposal: Proposal) -> bool:
    if described.is_focus:  # an invitation's draft gives way to an event that was asked about since
        is_behind = not context.state.pending and context.state.shown == "events"
        return not (is_behind and len(in_focus(context)) == 1)
    add = proposal.add
    people = others(proposal.moves) if proposal.moves else add.attendees
    return (
        not (described.asked.span or described.position)
        and all(title_holds(add.title, word) for word in described.words)
        and all(among(one, people) or title_holds(add.title, one) for one in described.names)
    )


def _amended(context: Context, proposal: Proposal, command: ChangeEvent, lead: str = "") -> Plan:
    add, wanted = proposal.add, _new_time(context, command)
    if wanted.when.impossible:
        return _unchanged(context, NO_SUCH_DATE)
    if unread(wanted.when):
        return _unchanged(context, "I didn't catch the new time.")
    if proposal.moves and (command.guest or wanted.when.repeat):
        return _unchanged(context, "I can't add guests or a repeat to an event that you have.")
    if proposal.moves and proposal.moves.attendees and (command.leave_out or command.alone):
        return _unchanged(context, "I can't take guests off an event that you have.")
    day = add.start.astimezone(context.now.tzinfo).date()
    if (when := on_own_clock(wanted.when, context.now, day)) is None:
        return _unchanged(context, NO_SUCH_ZONE)
    if when.limits.avoided and (when.repeat or proposal.meeting.repeat) and not when.days:
        return _unchanged(context, "Say on which days it repeats.")
    when = _not_today(context, add, when, command.when)
    if (staying := _staying(context, add, command)) is None:
        return _unchanged(context, "I'm not sure who to leave off.")
    repeat = None if wanted.shift == "once" else when.repeat or proposal.meeting.repeat
    if repeat and len(repeat.weekdays) == 1 and when.days and not when.repeat:
        repeat = replace(repeat, weekdays=(when.days[0].weekday(),))
    named = proposal.meeting.time_named or when.start is not None
    proposal = replace(proposal, meeting=replace(proposal.meeting, repeat=repeat, time_named=named))
    if (placed := _placed(context, proposal, replace(wanted, when=when))) is None:
        return _unchanged(
            context, "I found no such time." if wanted.shift else "That time has passed."
        )
    title, names = _guests_in_title(as_title(command.title) or add.title, command.guest)
    location = command.location[:200] or add.location
    proposal = proposal.but(**vars(placed), title=title, location=location, attendees=staying)
    job = proposal.job if proposal.job and not command.alone else Job(command.intent)
    job = replace(job, names=(*job.names, *(as_guest(context, name) for name in names)))
    if not (job.names or job.people):
        return propose(context, replace(proposal, job=None), lead)
    return with_people(context, proposal, find_people(context, job), lead)


def _new_time(context: Context, command: ChangeEvent) -> _NewTime:
    """A length says by how much it shifts, unless it follows "to": "shorten it to an hour"."""
    amount = re.sub(r"(?i)^by ", "", command.when)
    shift = command.shift or ("later" if amount != command.when else None)
    is_by = shift in ("later", "earlier", "longer", "shorter")
    if is_by and not amount.lower().startswith("to ") and (by := times.length_of(amount)):
        return _NewTime(When(""), shift, by)
    words, limits = without_limits(context, command.when)
    when = replace(when_of(words, context.now), limits=limits)
    is_resized = when.length and command.shift in ("longer", "shorter")
    return _NewTime(when, None if is_resized else command.shift)


def _not_today(context: Context, add: Add, when: When, words: str) -> When:
    """Today's weekday means next week's, once the event's hour has passed today."""
    now, today, start = context.now, context.now.date(), add.start.astimezone(context.now.tzinfo)
    is_named = f"{now:%A}".lower() in words.lower() and when.days == (today, today + _DAY)
    if is_named and start.date() > today and (when.start or start.time()) <= now.time():
        return replace(when, days=(today + 7 * _DAY, today + 8 * _DAY))
    return when


def _staying(context: Context, add: Add, command: ChangeEvent) -> tuple[Person, ...] | None:
    """None unless each name to leave out is exactly one guest."""
    gone: set[str] = set()
    for name in command.leave_out:
        addresses = {person.address for person in add.attendees}
        if not is_pronoun(name):
            match = match_name(context, name)
            known = {match.people[0].address} if match.sure else set()
            addresses = among(name, add.attendees) or addresses & known
        if len(addresses) != 1:
            return None
        gone |= addresses
    return tuple(one for one in add.attendees if one.address not in gone and not command.alone)


def _guests_in_title(title: str, guests: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """For "Lunch with Sam", "invite him" means Sam, whom the title then need not name."""
    what, joint, who = title.rpartition(" with ")
    names = tuple(who if joint and is_pronoun(name) else name for name in guests)
    return what if joint and who.lower() in map(str.lower, names) else title, names


def _placed(context: Context, proposal: Proposal, wanted: _NewTime) -> Placed | None:
    add, when, shift, by = proposal.add, wanted.when, wanted.shift, wanted.by
    zone, repeat = context.now.tzinfo, proposal.meeting.repeat
    old = Placed(add.start.astimezone(zone), add.end.astimezone(zone), add.all_day)
    day, length = old.start.date(), length_of(old.start, old.end)
    if shift in ("later", "earlier") and when.is_empty and (old.all_day or (by and by >= _DAY)):
        first = day + max(by or _DAY, _DAY) * (1 if shift == "later" else -1)
        when = replace(when, days=(first, first + _DAY))
    if shift in ("later", "earlier") and when.is_empty and not old.all_day:
        if by:
            start = after(old.start, by if shift == "later" else -by)
            new = Placed(start, after(start, length)) if start > context.now else None
        else:
            new = nudged(context, old, shift == "later", proposal.moves)
        return new if new and (not repeat or repeat.falls_on(new.start.date())) else None
    if shift in ("longer", "shorter") and not old.all_day:
        step = by or (_STEP if shift == "longer" or length > _STEP else SHORTEST)
        when = replace(when, length=max(SHORTEST, length + (step if shift == "longer" else -step)))
    if shift in ("day", "week"):
        first = day + (
            timedelta(weeks=1) if shift == "week" else _DAY * (3 if day.weekday() == 4 else 1)
        )
        when = replace(when, days=(first, first + _DAY))
    if day in when.limits.avoided and not when.days:
        first = next(one for n in count(1) if (one := day + n * _DAY) not in when.limits.avoided)
        when = replace(when, days=(first, first + timedelta(weeks=1)))
    elif not when.days:
        when = replace(when, limits=replace(when.limits, avoided=frozenset()))
    if when.is_empty:
        return old
    edge = when.limits.earliest or when.limits.latest
    has_hours = when.start or when.part or when.after or when.before or edge
    stays_whole = when.all_day or when.lasts or (old.all_day and not (has_hours or when.length))
    days = when.days or (day, day + _DAY)
    if stays_whole:
        days = days if when.lasts else (days[0], days[0] + max(_DAY, old.end.date() - day))
        return place(context, replace(when, days=days, repeat=repeat, all_day=True, lasts=True), "")
    is_evening = when.could_be_later and old.start.hour >= 17 and not old.all_day
    if when.start and is_evening:
        when = replace(
            when, start=when.start.replace(hour=when.start.hour + 12), could_be_later=False
        )
    when = replace(
        when,
        days=when.days if edge else days,
        repeat=repeat,
        length=when.length or (None if old.all_day else length),
    )
    if has_hours or old.all_day:
        return place(context, when, add.title, proposal.moves)
    kept = place(context, replace(when, start=old.start.time()), "", proposal.moves)
    is_in_the_way = kept and say_clashes(context, proposal.but(**vars(kept)).add, proposal.moves)
    if kept and (proposal.meeting.time_named or when.end or not is_in_the_way):
        return kept
    return place(context, when, add.title, proposal.moves)


def _unchanged(context: Context, why: str) -> Plan:
    speech = f"{as_sentence(why)} Nothing has changed."
    pending, draft = context.state.pending, meeting_draft(context)
    if pending or not draft:
        return discreet(Plan(speech, replace(context.state.carried_over(), pending=pending)))
    if draft.status == "held":  # whoever wants it changed does not want it sent as it is
        return discreet(about_draft(context, draft, f"Stopped. {why}", TakeBack(draft.id)))
    return discreet(about_draft(context, draft, speech))
