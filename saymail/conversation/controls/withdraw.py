"""No, cancel, stop and undo."""

from drafting.vocabulary import lessons_between
from mail.calendars.events import Add, Cancel, Move
from mail.sending.drafts import OPEN, Draft
from saymail.conversation.open_change import say_open_changes
from saymail.conversation.tasks import StartOver
from saymail.core.actions.drafts import Discard, TakeBack
from saymail.core.actions.edits import StepBack, UnlearnTerm
from saymail.core.controls import Undo
from saymail.core.cut_short import paused
from saymail.core.plan import CHANGEABLE, Context, Plan, saying
from saymail.core.registry import handles, plan_for
from saymail.core.steps import Several
from saymail.core.wording import say_draft, say_status
from saymail.features.drafts.later import say_how_to_cancel
from saymail.features.drafts.readback import about_draft, ref
from saymail.features.drafts.revising import present, say_change
from saymail.features.tidying.undo import UndoMailChange
from saymail.language.spoken import listed


def stop(context: Context) -> Plan:
    """Held mail comes first, whichever conversation confirmed it: it cannot wait."""
    draft = _held(context) or context.draft
    if draft and context.just_confirmed(draft):
        return _stop(context, draft)
    if draft and draft.status == "sending":
        return _too_late(context, draft)
    return Plan("Okay.", paused(context.state))


@handles
def undo(context: Context, command: Undo) -> Plan:
    state, card = context.state, context.origin.card
    if command.change:
        return plan_for(context, UndoMailChange(change=command.change))
    draft = context.drafts.get(card.id) if card else _held(context) or context.draft
    # Confirming clears `state.undo`, so what is there now came after the mail was scheduled.
    is_later = state.undo is not None and not card and command.verb != "send"
    if draft and draft.status == "held" and (context.just_confirmed(draft) or not is_later):
        return _stop(context, draft)
    if command.verb == "send":
        if draft and draft.status not in (*OPEN, "discarded"):
            return _too_late(context, draft)
        return Plan("Nothing is about to go.", state.carried_over())
    if not card and (state.job or (state.pending and not state.pending.follows_change)):
        return Plan("Okay, dropped.", state.carried_over())
    if not card and state.undo_fell_short:
        return saying(context, "That's all I can undo of it. Say undo again for the change before.")
    if not card and state.undo and not isinstance(state.undo, Several):
        return plan_for(context, state.undo)
    if draft and draft.status == "discarded":
        return about_draft(context, draft, f"Your {say_draft(draft)} is back.", TakeBack(draft.id))
    if draft and draft.status not in OPEN:
        return _too_late(context, draft)
    if draft and not card and (earlier := context.drafts.before_last_edit(draft.id)):
        if draft.letter.meeting:
            back = StepBack(ref(draft), earlier)
            return present(context, draft, earlier.letter, "", back, lead="Undone.")
        lessons = lessons_between(earlier.letter.text, draft.letter.text)
        actions = (StepBack(ref(draft), earlier), *map(UnlearnTerm, lessons))
        change = say_change(context, draft.letter, earlier.letter)
        return present(context, draft, earlier.letter, change, *actions, lead="Undone.")
    if draft and context.state.offers_send and draft.version == 1 and not card:
        speech = f"Discarded your {say_draft(draft)}. Undo brings it back."
        return about_draft(context, draft, speech, Discard(draft.id))
    if not card:
        return plan_for(context, UndoMailChange())
    return Plan("There's nothing to undo.", context.state.carried_over())


@handles
def start_over(context: Context, command: StartOver) -> Plan:
    job = context.state.job
    draft = context.drafts.get(job.changes.id) if job and job.changes else context.draft
    if draft and draft.status in OPEN:
        return about_draft(context, draft, f"Discarded your {say_draft(draft)}.", Discard(draft.id))
    if _held(context):
        return stop(context)
    return saying(context, "Okay. What would you like to do?")


def decline(context: Context, discards: bool) -> Plan:
    """No keeps the draft; cancel discards it."""
    if context.state.job:
        return Plan("Okay, dropped.", context.state.carried_over())
    draft = context.draft
    is_answer = draft and draft.status in OPEN and context.state.offers_send
    change = draft.letter.meeting.change if draft and draft.letter.meeting else None
    if draft and is_answer and change and not isinstance(change, Add):
        stands = isinstance(change, Cancel | Move)
        speech = "Okay, the meeting stands." if stands else "Okay, not answered."
        return about_draft(context, draft, speech, Discard(draft.id))
    if draft and is_answer and draft.letter.unsubscribing:
        return about_draft(context, draft, "Okay, I won't ask them.", Discard(draft.id))
    if not (draft and draft.status in OPEN):
        draft = _held(context) or draft
    if draft and draft.status == "held":
        return _stop(context, draft)
    # After a list, "no" or "never mind" is about the list.
    if (
        draft is None
        or draft.status == "discarded"
        or context.state.offers_more
        or (draft.status in OPEN and context.state.shown not in ("draft", "idle"))
    ):
        if not discards:
            return Plan("Okay.", context.state.carried_over())
        return Plan(
            f"Nothing was cancelled.{say_how_to_cancel(context)}", context.state.carried_over()
        )
    if draft.status not in CHANGEABLE:
        return _too_late(context, draft)
    if not discards:
        return about_draft(context, draft, "Kept as a draft.")
    return about_draft(context, draft, f"Discarded your {say_draft(draft)}.", Discard(draft.id))


def _held(context: Context) -> Draft | None:
    held = [draft for draft in context.drafts.with_status("held") if context.just_confirmed(draft)]
    return context.draft if context.draft in held else next(iter(held), None)


def _stop(context: Context, draft: Draft) -> Plan:
    speech = f"Stopped. Your {say_draft(draft)} is a draft again."
    if unmade := say_open_changes(context):
        speech += f" And I didn't {listed(unmade, 'or')}."
    elif (pending := context.state.pending) and not pending.offer:
        speech += " I've dropped my question too."
    return about_draft(context, draft, speech, TakeBack(draft.id))


def _too_late(context: Context, draft: Draft) -> Plan:
    return about_draft(
        context, draft, f"It's too late to stop it. {say_status(draft, context.now)}"
    )
