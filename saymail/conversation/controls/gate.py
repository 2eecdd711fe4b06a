"""Confirming a draft. This is the only place where a `Confirm` is made."""

from dataclasses import replace
from datetime import datetime

from drafting.rewording import with_files
from mail.sending.drafts import OPEN, Draft
from mail.sending.newer import Newer, say_newer
from saymail.arguments.insights import is_suspect_mail
from saymail.conversation.echo import SAY_AGAIN
from saymail.core.actions import Action
from saymail.core.actions.drafts import Confirm, Discard, Revise, StopForNewer, TakeBack
from saymail.core.controls import Send
from saymail.core.event_wording import agenda_of
from saymail.core.plan import Context, Plan
from saymail.core.registry import handles
from saymail.core.state import Approval, Ref
from saymail.core.steps import NearSend
from saymail.core.unsubscribe_wording import offer_to_archive, say_confirmed
from saymail.core.wording import say_draft, say_people, say_status
from saymail.features.drafts.readback import (
    NO_MAILBOX,
    about_draft,
    is_presented,
    offer,
    planned,
    prompt,
    read_back,
    ref,
)
from saymail.language.spoken import say_span
from saymail.language.times import future_time, say_time


@handles
def send(context: Context, command: Send) -> Plan:
    origin, asked = context.origin, context.state.pending
    if asked and asked.command.intent == "calendar.add" and not origin.card:
        return Plan(
            "Nobody is invited, so there's nothing to send. Add it?"
            if asked.wants == "yes_or_no"
            else context.state.speech,
            context.state,
        )
    if context.state.job and not origin.card:  # there is no draft yet
        return Plan(context.state.speech, context.state)
    if origin.card:
        draft = context.drafts.get(origin.card.id)
    else:
        draft = context.draft or next(iter(context.drafts.with_status(*OPEN)), None)
    if draft is None:
        return Plan("There's no draft waiting.", context.state.carried_over())
    when = future_time(command.send_at, context.now) if command.send_at else None
    if draft.status in OPEN and not (origin.exact and (when or not command.send_at)):
        return _near_miss(context, draft, command, when)
    rescheduling = origin.exact and draft.status == "held" and (draft.scheduled or when is not None)
    # A bare "send it" after scheduling may be a repeat, and must not bring the mail forward.
    rescheduling &= bool(when or origin.card or command.now)
    if draft.status not in OPEN and not rescheduling:
        return about_draft(context, draft, say_status(draft, context.now))
    if (account := context.accounts.get(draft.account_id)) is None:
        return _from_first_account(context, draft)
    if not (origin.card == ref(draft) if origin.card else is_presented(draft, context)):
        return read_back(context, ref(draft), draft.letter, lead="Hear it first.")
    if not origin.whole:  # "send it" may be the start of "send it to Sam"
        return about_draft(context, draft, f"Nothing has gone. {SAY_AGAIN}")

    if not (when or command.now or rescheduling):
        asked_for = approval.when if (approval := context.state.approval) else None
        is_same = context.state.draft == ref(draft)
        when = (asked_for if is_same else None) or planned(draft.letter, context)
    if when and when <= context.now:
        return about_draft(context, draft, "That time has passed, so nothing has changed.")

    if draft.came_back and not draft.reported:  # these words were said without knowing that
        return _ask_again(context, when, draft, say_status(draft, context.now))
    if newer := Newer(context.store).unknown_to(draft):
        stop = StopForNewer(draft, tuple(newer))
        lead = "Stopped." if rescheduling else "Nothing has gone."
        return _ask_again(context, when, draft, f"{lead} {say_newer(newer)}", stop)

    window = context.preferences.undo_window
    meeting = draft.letter.meeting
    if meeting and meeting.is_over(when or context.now):
        return about_draft(context, draft, "That meeting would be over, so nothing has changed.")
    request = draft.letter.unsubscribing
    theirs = context.mailbox.get(request.message) if request else None
    if theirs and is_suspect_mail(context, theirs):
        speech = "Their mail now counts as spam, so I dropped the request. You can block them."
        return about_draft(context, draft, speech, Discard(draft.id))
    going = f"in {say_span(window)}" if window else "now"
    if when:
        going = say_time(when, context.now)
    who = say_people(draft.letter.to)
    speech = (
        f"Sending {f'your {say_draft(draft)}' if meeting else f'to {who}'} {going}."
        if account.delivers or (meeting and meeting.goes_by_calendar(agenda_of(context)))
        else f"Filing it {going}. This mailbox is local, so it will not be delivered to {who}."
    )
    if request:
        speech = say_confirmed(request, going, account.delivers)
    if when or window:
        speech += " You can cancel until then." if when else " You can still undo that."
    if request:
        speech += offer_to_archive(context, request)
    confirm = Confirm(ref(draft), when or context.now + window, scheduled=bool(when))
    return about_draft(
        context, draft, speech, *([TakeBack(draft.id)] if rescheduling else []), confirm
    )


def yes(context: Context) -> Plan:
    """A yes to "Ready to go?". Hands-free it never sends."""
    state, draft = context.state, context.draft
    if draft is None:
        return Plan("Okay.", state.carried_over())
    if draft.status not in OPEN:
        return about_draft(context, draft, say_status(draft, context.now))
    if context.mode == "hands_free":
        return about_draft(context, draft, f"Nothing has gone yet. {prompt(context)}")
    if state.offers_send:
        return send(context, Send())
    return read_back(context, ref(draft), draft.letter, lead="This is still a draft.")


def _near_miss(context: Context, draft: Draft, command: Send, when: datetime | None) -> Plan:
    """The parser takes the words for a confirmation, but only a set phrase is one. So it asks."""
    if command.send_at and not when:
        speech = "I didn't catch a time still to come, so nothing has gone."
        return Plan(speech, context.state.carried_over())
    if not is_presented(draft, context):
        return read_back(context, ref(draft), draft.letter, lead="Hear it first.")
    if context.mode == "hands_free" and not when:
        return near_send(context, NearSend())
    why = f"It would go {say_time(when, context.now)}." if when else ""
    asked_for = when or (context.state.approval.when if context.state.approval else None)
    return _ask_again(context, asked_for, draft, f"Nothing has gone yet. {why}".strip())


@handles
def near_send(context: Context, command: NearSend) -> Plan:
    """Whisper hears "send it" as "Senate". The longer phrase that is offered is heard better."""
    state = replace(context.state.carried_over(), approval=context.state.approval)
    return Plan(f"I didn't catch that. {SAY_AGAIN}", state)


def _ask_again(
    context: Context, when: datetime | None, draft: Draft, why: str, *actions: Action
) -> Plan:
    """Once this has been heard, the next confirmation counts, for the time that this one named."""
    plan = offer(context, ref(draft), draft.letter, why, *actions)
    approval = Approval(context.state.approval.keys if context.state.approval else (), when)
    state = replace(plan.state, presented=None, presented_at=None, approval=approval)
    return replace(plan, state=state)


def _from_first_account(context: Context, draft: Draft) -> Plan:
    """For a draft that was dictated before any mailbox was connected."""
    if draft.letter.meeting:
        return about_draft(context, draft, NO_MAILBOX)
    addressed = context.letters.new(draft.letter.to, draft.letter.text, "")
    if addressed.account_id is None:
        return about_draft(context, draft, NO_MAILBOX)
    letter = with_files(replace(addressed.letter, subject=draft.letter.subject), draft.letter.files)
    action = Revise(ref(draft), addressed.account_id, letter)
    return read_back(context, Ref(draft.id, draft.version + 1), letter, action)
