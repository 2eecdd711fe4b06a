"""What the conversation has put before the user: events, a proposal, or an invitation's mail."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from mail.calendars.events import Add, Event, Move
from mail.calendars.invitations import Invitations
from mail.sending.drafts import Draft
from saymail.arguments.on_show import message_in_focus
from saymail.core.event_wording import agenda_of
from saymail.core.plan import CHANGEABLE, Context
from saymail.core.state import Mention, Ref, State
from saymail.features.calendar.steps import (
    ChooseGuest,
    ConfirmEvent,
    NextEvent,
    NextFreeTime,
    Proposal,
)
from saymail.features.calendar.wording import others


def key_of(event: Event) -> str:
    return f"{event.calendar_id} {event.key}"


def speaking_of(state: State, events: Sequence[Event], day: date | None = None) -> State:
    """After this, "it" and "her" are about these events, and "next" goes on from them.

    If they are from the list on show, "the third one" is still counted in that list.
    """
    people = others(events[0]) if len(events) == 1 else []
    is_clear = len(people) == 1 or (people and events[0].organizer)
    keys = tuple(map(key_of, events))
    is_listed = len(keys) == 1 and keys[0] in state.keys
    return replace(
        state,
        shown="events",
        events=keys,
        keys=state.keys if is_listed else keys,
        free_times=(),
        next=NextEvent(day=day),
        listed=(),
        focus=Mention(people[0]) if is_clear else None,
    )


def is_about_calendar(context: Context) -> bool:
    """False once the talk has moved on to mail."""
    shown, draft = context.state.shown, context.draft
    return shown == "events" or bool(shown == "draft" and draft and draft.letter.meeting)


def in_focus(context: Context) -> list[Event]:
    """The events just spoken of, or else the invitation that the mail in focus carries."""
    if is_about_calendar(context):
        return _by_keys(context, context.state.events)
    return _carried_by(context, message_in_focus(context))


def on_show(context: Context) -> list[Event]:
    """The list of events, as far as it has been said."""
    return _by_keys(context, context.state.keys) if is_about_calendar(context) else []


def meeting_draft(context: Context) -> Draft | None:
    """The draft under discussion, if it is a meeting that can still be changed."""
    draft = context.draft
    return draft if draft and draft.letter.meeting and draft.status in CHANGEABLE else None


def proposed(context: Context) -> Proposal | None:
    """The new event, or the move, that is being talked over."""
    pending, draft = context.state.pending, meeting_draft(context)
    if pending and isinstance(pending.command, ConfirmEvent | ChooseGuest):
        return pending.command.proposal
    if not (draft and (meeting := draft.letter.meeting)):
        return None
    change, version = meeting.change, Ref(draft.id, draft.version)
    if isinstance(change, Move):
        return Proposal(replace(meeting, change=change.to), change.event, draft=version)
    return Proposal(meeting, draft=version) if isinstance(change, Add) else None


def day_spoken_of(context: Context) -> date | None:
    """What "that day" means."""
    state, zone = context.state, context.now.tzinfo
    if proposal := proposed(context):
        return proposal.add.start.astimezone(zone).date()
    if events := in_focus(context):
        return events[0].start.date()
    if isinstance(state.next, NextEvent | NextFreeTime):
        return state.next.day
    return state.free_times[0][0].astimezone(zone).date() if state.free_times else None


def _by_keys(context: Context, keys: Sequence[str]) -> list[Event]:
    agenda, zone = agenda_of(context), context.now.tzinfo
    assert zone
    parts = [key.partition(" ") for key in keys]
    are_filed = all(calendar for calendar, _, _ in parts)
    upcoming = [] if are_filed else Invitations(context.store).upcoming(context.now, zone)
    mailed = {event.key: event for event in upcoming}
    found = (agenda.get(one, key, zone) if one else mailed.get(key) for one, _, key in parts)
    return list(filter(None, found))


def _carried_by(context: Context, message_id: str) -> list[Event]:
    """Its next occurrence."""
    invitations, now = Invitations(context.store), context.now
    assert now.tzinfo
    if not message_id or (uid := invitations.uid_in(message_id)) is None:
        return []
    found = agenda_of(context).with_uid(uid, now.tzinfo) or invitations.upcoming(now, now.tzinfo)
    return [event for event in found if event.uid == uid and event.end > now][:1]
