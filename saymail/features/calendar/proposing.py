"""Puts a change to the user: as a draft if it reaches anyone, else as a question."""

from collections.abc import Sequence
from dataclasses import replace

from drafting.meetings import meeting_letter
from mail.accounts import Account
from mail.calendars.events import Add, Cancel, Change, Event, Move, Rsvp
from mail.calendars.meetings import Meeting
from mail.message import Person
from mail.sending.drafts import Draft
from saymail.arguments.people import is_pronoun, people_meant
from saymail.core.actions import Action
from saymail.core.actions.calendar import ChangeCalendar, Changed
from saymail.core.actions.drafts import Create, Discard, Revise, TakeBack
from saymail.core.cards.events import event_card
from saymail.core.cards.people import ChoiceCard
from saymail.core.command import Command
from saymail.core.event_wording import agenda_of, events_between, say_proposal
from saymail.core.listing import ITEMS_SAID
from saymail.core.plan import CHANGEABLE, Context, Plan
from saymail.core.state import Pending, Ref
from saymail.features.calendar.focus import key_of, meeting_draft, speaking_of
from saymail.features.calendar.steps import (
    ChooseEvent,
    ChooseGuest,
    ConfirmEvent,
    Proposal,
    UndoCalendarChange,
)
from saymail.features.calendar.wording import answer, discreet, say_which
from saymail.features.drafts.finding import Found
from saymail.features.drafts.readback import read_back, ref
from saymail.language.spoken import count_of
from saymail.store.schema import new_id

NO_NOTE = "I can't add a note to it."

_NO_MAILBOX = "No mailbox is connected, so I can't tell anyone."


def keeping_proposal(context: Context, plan: Plan) -> Plan:
    """A look at the calendar in the middle of settling an event does not lose the event."""
    pending, state = context.state.pending, plan.state
    if not (pending and isinstance(pending.command, ConfirmEvent)):
        return plan
    if state.offers_more or state.pending:
        return plan
    step = ConfirmEvent(proposal=replace(pending.command.proposal, set_aside=True))
    return replace(plan, state=replace(state, pending=replace(pending, command=step)))


def which_event(context: Context, command: Command, lead: str, events: Sequence[Event]) -> Plan:
    offered = events[:ITEMS_SAID]
    pending = Pending(ChooseEvent(command=command), "value", asked_at=context.now)
    state = replace(speaking_of(context.state.without_draft(), offered), pending=pending)
    speech = f"{lead} {say_which(context, offered) if offered else ''}".strip()
    return discreet(Plan(speech, state, cards=tuple(map(event_card, offered))))


def not_found(context: Context, *sentences: str) -> Plan:
    """What was spoken of before is no longer "it", since the user has named something else."""
    plan = answer(context, *sentences)
    return replace(plan, state=speaking_of(plan.state, []))


def to_others(context: Context, change: Cancel | Rsvp, lead: str = "") -> Plan:
    """A second thought about the same event changes its draft, rather than making another."""
    draft = meeting_draft(context)
    meeting = draft.letter.meeting if draft else None
    old = ref(draft) if draft and meeting and meeting.event.uid == change.event.uid else None
    plan = through_gate(context, Meeting(change), old, lead)
    state = speaking_of(plan.state, [change.event])
    return replace(plan, state=replace(state, shown="draft") if plan.shows_draft else state)


def as_guest(context: Context, name: str) -> str:
    """For a pronoun, the author's own name where their mail came through a list or a service."""
    meant = people_meant(context) if is_pronoun(name) else []
    return (context.people.author_behind(meant[0]) if len(meant) == 1 else "") or name


def with_people(context: Context, proposal: Proposal, found: Found, lead: str = "") -> Plan:
    """Asks whom a name means, or proposes the event with everyone on it."""
    if found.question:
        step = ChooseGuest(proposal=replace(proposal, job=found.job))
        pending = Pending(step, "value", asked_at=context.now)
        state = replace(context.state.without_draft(), pending=pending)
        cards = (ChoiceCard(people=list(found.job.options)),) if found.job.options else ()
        stops = _stops(context, proposal.draft)
        return discreet(
            Plan(f"{lead} {found.question}".strip(), state, (*stops, *found.actions), cards)
        )
    own = context.accounts.own_addresses()
    people = {p.address: p for p in (*proposal.add.attendees, *found.job.people)}
    attendees = tuple(person for person in people.values() if person.address not in own)
    plan = propose(context, replace(proposal, job=None).but(attendees=attendees), lead)
    return replace(plan, actions=(*found.actions, *plan.actions))


def propose(context: Context, proposal: Proposal, lead: str = "") -> Plan:
    add, repeat, zone = proposal.add, proposal.meeting.repeat, context.now.tzinfo
    assert zone
    # Under an id of its own, no version can be mistaken for one that a calendar already has.
    rule = repeat.rule(zone, add.all_day) if repeat else ""
    proposal = proposal.but(id=new_id(), rule=rule, zone=getattr(zone, "key", ""))
    spoken = (key_of(proposal.moves),) if proposal.moves else ()
    context = replace(context, state=replace(context.state, events=spoken))
    if proposal.moves and (move := Move(proposal.moves, proposal.add)).reaches:
        if not (move.changes_time or move.texts):
            return _not_moved(context, proposal)
        plan = through_gate(context, replace(proposal.meeting, change=move), proposal.draft, lead)
        return replace(plan, state=replace(plan.state, shown="draft")) if plan.shows_draft else plan
    if add.attendees:
        return through_gate(context, proposal.meeting, proposal.draft, lead)
    dropped = (
        (Discard(proposal.draft.id),)
        if _current(context, proposal.draft) and proposal.draft
        else ()
    )
    lead = "Stopped." if _stops(context, proposal.draft) else lead
    proposal = replace(proposal, draft=None, set_aside=False).but(organizer=None)
    step = ConfirmEvent(proposal=proposal)
    pending = Pending(step, "yes_or_no", asked_at=context.now, is_proposal=True)
    state = replace(context.state.without_draft(), pending=pending)
    speech = f"{lead} {say_proposal(context, proposal.meeting, but=proposal.moves)}".strip()
    return discreet(Plan(speech, state, dropped, (event_card(proposal.add),)))


def through_gate(
    context: Context, meeting: Meeting, old: Ref | None = None, lead: str = ""
) -> Plan:
    """Makes the draft, or the next version of `old`, and reads it back in full."""
    change, draft = meeting.change, _current(context, old)
    if old and not draft:
        return discreet(
            Plan("That draft has changed since, so I left it alone.", context.state.without_draft())
        )
    if (found := _sender(context, change, draft)) is None:
        return answer(context, _NO_MAILBOX)
    account, sender = found
    if isinstance(change, Add):
        calendar = agenda_of(context).default(account.id)
        change = replace(
            change, organizer=sender, calendar_id=calendar.id if calendar else change.calendar_id
        )
    letter = meeting_letter(sender, replace(meeting, change=change), context.now.tzinfo)
    letter = replace(letter, to=tuple(map(context.people.named, letter.to)))
    if draft:
        actions = (*_stops(context, old), Revise(ref(draft), account.id, letter))
        lead = f"Stopped. {lead}".strip() if draft.status == "held" else lead
        return discreet(
            read_back(context, Ref(draft.id, draft.version + 1), letter, *actions, lead=lead)
        )
    create = Create(new_id(), account.id, letter)
    return discreet(read_back(context, Ref(create.id, 1), letter, create, lead=lead))


def changing(
    context: Context,
    changes: Sequence[Change],
    doing: str,
    done: str,
    undo: UndoCalendarChange | None,
) -> Plan:
    """Changes that reach nobody. `done` is said only once the calendar has taken them all."""
    state = replace(context.state.without_draft(), undo=undo)

    def then(context: Context, result: Changed) -> Plan:
        if result.problem:
            some = f"After {count_of(result.count, 'change')}, " if result.count else ""
            fate = (
                "your calendar refused"
                if result.is_certain
                else "I can't tell whether your calendar took"
            )
            said = f"{some}{fate} {'the next' if some else 'that'}. {result.problem}"
            kept = state if result.count or not result.is_certain else replace(state, undo=None)
            return discreet(Plan(said[0].upper() + said[1:], kept))
        added = [e for add in changes if isinstance(add, Add) for e in made_by(context, add)]
        return discreet(Plan(done, speaking_of(state, added), cards=tuple(map(event_card, added))))

    speech = f"{doing} Your calendar hasn't answered yet; I'll tell you if it fails."
    return discreet(Plan(speech, state, provider_call=ChangeCalendar(tuple(changes)), then=then))


def made_by(context: Context, add: Add) -> list[Event]:
    """Its first occurrence. Some servers give an event a UID of their own."""
    near = [
        e for e in events_between(context, add.start, add.end) if e.calendar_id == add.calendar_id
    ]
    alike = [e for e in near if (e.title, e.start) == (add.title, add.start) and not e.attendees]
    return ([event for event in near if event.uid == add.uid] or alike)[:1]


def copy_of(event: Event) -> Add:
    times = event.start, event.end, event.all_day
    zone = getattr(event.start.tzinfo, "key", "")
    return Add(event.calendar_id, new_id(), event.title, *times, location=event.location, zone=zone)


def _not_moved(context: Context, proposal: Proposal) -> Plan:
    draft = _current(context, proposal.draft)
    actions = (*_stops(context, proposal.draft), Discard(draft.id)) if draft else ()
    speech = "That's how it is already, so there is nothing to tell anyone."
    return discreet(Plan(speech, context.state.without_draft(), actions))


def _current(context: Context, version: Ref | None) -> Draft | None:
    draft = context.drafts.get(version.id) if version else None
    return draft if draft and ref(draft) == version and draft.status in CHANGEABLE else None


def _stops(context: Context, version: Ref | None) -> tuple[Action, ...]:
    draft = _current(context, version)
    return (TakeBack(draft.id),) if draft and draft.status == "held" else ()


def _sender(context: Context, change: Change, draft: Draft | None) -> tuple[Account, Person] | None:
    """The address that the event knows the user by, or that the first guest does."""
    agenda, accounts = agenda_of(context), context.accounts
    if isinstance(change, Add):
        usual = draft or context.letters.new(change.attendees, "", "")
        calendar = agenda.default(usual.account_id)
        address = usual.letter.sender.address if usual.letter.sender else ""
    else:
        calendar, address = agenda.calendar(change.calendar_id), change.event.me
    linked = accounts.get(calendar.account_id) if calendar and calendar.notifies else None
    own = (account for account in accounts.all() if account.sends_as(address))
    if (account := linked or next(own, None) or next(iter(accounts.all()), None)) is None:
        return None
    address = account.sends_as(address) or account.address
    return account, context.letters.sender_for(account, address)
