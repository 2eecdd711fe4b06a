"""Answers an invitation, or hands over to an ordinary reply where there is only a mail."""

from collections.abc import Sequence
from dataclasses import replace

from drafting.composer import Act, Clause, Matter
from drafting.composer.shapes import is_time
from drafting.vocabulary import Vocabulary
from mail.calendars.events import Answer, Event, Rsvp
from saymail.arguments.on_show import message_in_focus
from saymail.arguments.selectors import MessageSelector
from saymail.core.event_wording import agenda_of, as_invited, say_title
from saymail.core.plan import Context, Plan
from saymail.core.registry import handles, plan_for
from saymail.features.calendar.commands import AnswerInvitation
from saymail.features.calendar.focus import in_focus, is_about_calendar
from saymail.features.calendar.picking import (
    described_by,
    events_fitting,
    invitations,
    mail_about,
    one_of_each,
)
from saymail.features.calendar.proposing import not_found, to_others, which_event
from saymail.features.calendar.timing import read_asked
from saymail.features.calendar.wording import answer
from saymail.features.drafts.commands import Compose
from saymail.features.drafts.setting import setting_for
from saymail.features.drafts.times import worded_with_times
from saymail.language.spoken import as_sentence, for_the_ear, shortened

_NONE = "I don't see such an invitation."
_ANSWERS: dict[str, Answer] = {
    "accept": "accepted",
    "decline": "declined",
    "tentative": "tentative",
}
_ACTS: dict[str, Act] = {"accept": "accept", "decline": "decline", "tentative": "tell"}


@handles
def answer_invitation(context: Context, command: AnswerInvitation) -> Plan:
    described = described_by(context, command.events)
    if described.is_focus:
        return _in_focus(context, command)
    pool = invitations(context) if described.narrows else None
    if found := events_fitting(context, described, pool):
        return answer_one_of(context, command, found)
    # A day says which meeting is meant, but nothing about which mail.
    is_mail = described.names or not described.asked.span
    if is_mail and (in_mail := mail_about(context, command.events)):
        return _reply(context, command, in_mail[0])
    own = events_fitting(context, described) if described.words else []
    return answer_one_of(context, command, own) if own else not_found(context, _NONE)


def answer_one_of(context: Context, command: AnswerInvitation, events: Sequence[Event]) -> Plan:
    """Of several invitations, those still to be answered come first."""
    invited = (event if event.organizer else as_invited(context, event) for event in events)
    found = one_of_each(event for event in invited if event.organizer and event.response)
    if not found:
        what = say_title(context, events[0]) if len(one_of_each(events)) == 1 else ""
        said = f"{what} is not" if what else "none of those is"
        return answer(context, as_sentence(f"{said} an invitation, so nothing is answered"))
    found = [event for event in found if event.response == "none"] or found
    if len(found) > 1 and not command.events.many:
        return which_event(context, command, "", found)
    event, selector = found[0], command.events
    # An invitation is to a whole series, but once most of it is answered a day is usually meant.
    waiting = [e.response == "none" for e in invitations(context) if e.uid == event.uid]
    is_new = event.response == "none" and 2 * sum(waiting) >= len(waiting)
    is_whole = not read_asked(context, selector.at).when.days and (is_new or selector.series)
    note, leads = _note(context, command, event)
    if found[1:]:
        leads.insert(0, f"I answer one at a time, and this is the first of {len(found)}.")
    change = Rsvp(event, _ANSWERS[command.verb], is_whole and event.repeats, note)
    return to_others(context, change, " ".join(leads))


def _note(context: Context, command: AnswerInvitation, event: Event) -> tuple[str, list[str]]:
    """The note for the organizer, and what the user is to hear before it."""
    if not (command.note and event.organizer):
        return "", []
    organizer, calendar = event.organizer, agenda_of(context).calendar(event.calendar_id)
    if calendar and calendar.notifies and calendar.provider == "caldav":
        return "", ["Your calendar's server carries no note, so send that as an email."]
    if calendar and calendar.notifies and event.response == _ANSWERS[command.verb]:
        return "", ["You have given that answer already, so send the note as an email."]
    meant = context.composer.read(
        _ACTS[command.verb], command.note, [organizer.first_name or "them"]
    )
    setting = replace(setting_for(context, [organizer], None), matter=Matter("meeting"))
    clauses = meant.clauses
    if command.verb == "decline" and is_time(command.note):  # no reason, so another time
        clauses = Clause("decline"), Clause("suggest", command.note)
    text, leads = worded_with_times(context, clauses, [organizer], setting, event)
    if meant.described:
        left_out = shortened(for_the_ear(meant.described), 10)
        leads.append(f"I left out “{left_out}”, because I need your own words for that.")
    return Vocabulary(context.store).respelled(text), leads


def _in_focus(context: Context, command: AnswerInvitation) -> Plan:
    spoken, is_many = in_focus(context), command.events.many
    waiting = one_of_each(event for event in invitations(context) if event.response == "none")
    if spoken and not (is_many and len(spoken) == 1 and not spoken[0].repeats and waiting):
        return answer_one_of(context, command, spoken)
    if not (is_about_calendar(context) or is_many) and (message := message_in_focus(context)):
        return _reply(context, command, MessageSelector(ids=(message,)))
    if not waiting:
        return answer(context, "No invitations are waiting for an answer.")
    if context.state.shown == "events" and not is_many:  # "it" may be an event that was not found
        return which_event(context, command, "Which invitation?", waiting)
    return answer_one_of(context, command, waiting)


def _reply(context: Context, command: AnswerInvitation, mail: MessageSelector) -> Plan:
    reply = Compose(verb="reply", message=mail, act=_ACTS[command.verb], text=command.note)
    return replace(plan_for(context, reply), intent=reply.intent)
