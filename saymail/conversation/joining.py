"""Makes one answer, and one undo, of the plans for several requests in one breath."""

from collections.abc import Sequence
from dataclasses import replace

from saymail.arguments.selectors import MessageSelector
from saymail.conversation.tasks import Offer, Task
from saymail.core.actions.changes import QueueChange
from saymail.core.actions.drafts import Confirm
from saymail.core.command import Command, Effect
from saymail.core.controls import Undo
from saymail.core.plan import Context, Plan
from saymail.core.steps import Several
from saymail.features.drafts.readback import prompt
from saymail.features.tidying.commands import Unsubscribe
from saymail.features.tidying.steps import UnsubscribeNext


def joined(context: Context, plans: Sequence[Plan], waiting: Sequence[Task]) -> Plan:
    """`context` is from before the first plan. A draft is read last, before any question."""
    state = plans[-1].state
    state = replace(state, queued=(*state.queued, *map(_queued, waiting)))
    if len(plans) == 1:
        return replace(plans[0], state=state)
    of_draft = next((plan for plan in reversed(plans) if plan.shows_draft), None)
    reading = of_draft if of_draft and of_draft.state.reads_draft else None
    questions = [plan for plan in plans if plan.state.pending and plan is not reading]
    # An earlier read-back is of a version, or of a state of the draft, that is no more.
    told = [
        plan.lead if plan.state.reads_draft and _is_outdated(plan, of_draft) else plan.speech
        for plan in plans
        if plan not in questions and plan is not reading
    ]
    told = list(filter(None, told))
    if questions and not state.pending:  # it came with a provider's answer, after the rest was done
        state = replace(state, pending=questions[-1].state.pending)
    if reading and questions and (again := _unsubscribing_in(context, reading)):
        # Read out before another question, it would sound as if that yes covered it.
        state = replace(state, queued=(again, *state.queued))
    elif reading and questions:
        told.append(reading.speech.removesuffix(prompt(context)).strip())
    elif reading:
        told.append(reading.speech)
        kept = reading.state
        state = replace(
            state,
            draft=kept.draft,
            reads_draft=True,
            offers_send=kept.offers_send,
            offers_more=False,
            approval=kept.approval,
            focus=kept.focus,
            shown=kept.shown,
        )
    if len(questions) > 1 and state.pending:
        asked = tuple(plan.state.pending.command for plan in questions if plan.state.pending)
        state = replace(state, pending=replace(state.pending, command=Several(commands=asked)))
    undo = _one_undo(context, plans)
    if state.pending and undo != context.state.undo:
        state = replace(state, pending=replace(state.pending, follows_change=True))
    return Plan(
        " ".join([*told, _one_question([plan.speech for plan in questions])]).strip(),
        replace(state, undo=undo, reads_mail=_read_to_the_end(plans)),
        tuple(action for plan in plans for action in plan.actions),
        tuple(card for plan in plans for card in plan.cards),
        shows_draft=of_draft is not None and of_draft.state.draft == state.draft,
        also_shows=tuple(id for plan in plans for id in plan.also_shows),
    )


def _read_to_the_end(plans: Sequence[Plan]) -> tuple[str, ...]:
    """Without the mail of "read it, and keep it unread"."""
    changes = (one for plan in plans for one in plan.actions if isinstance(one, QueueChange))
    unread = {id for one in changes if one.change.verb == "unread" for id in one.messages}
    return tuple(id for plan in plans for id in plan.state.reads_mail if id not in unread)


def _unsubscribing_in(context: Context, reading: Plan) -> Unsubscribe | None:
    """The command that reads its draft back again, if that is a request to unsubscribe."""
    draft = context.drafts.get(reading.state.draft.id) if reading.state.draft else None
    if not (draft and (request := draft.letter.unsubscribing)):
        return None
    others = reading.state.next.messages if isinstance(reading.state.next, UnsubscribeNext) else ()
    return Unsubscribe(verb="unsubscribe", messages=MessageSelector(ids=(request.message, *others)))


def _is_outdated(plan: Plan, latest: Plan | None) -> bool:
    ours, theirs = plan.state.draft, latest and latest.state.draft
    return bool(ours and theirs and ours.id == theirs.id)


def _queued(task: Task) -> Command:
    """A change that was only guessed must still be asked about when its time comes."""
    command = task.command
    is_guess = not task.origin.sure and command.effect is Effect.REVERSIBLE
    return Offer(commands=(command,)) if is_guess else command


def _one_question(questions: list[str]) -> str:
    first, *rest = questions or [""]
    for question in rest:
        first = f"{first.removesuffix('?')}, and {question[:1].lower()}{question[1:]}"
    return first


def _one_undo(context: Context, plans: Sequence[Plan]) -> Command | None:
    undoing: list[Command] = []
    before = context.state.undo
    for plan in plans:
        if any(isinstance(action, Confirm) for action in plan.actions):
            undoing.append(Undo(verb="send"))
        elif plan.state.undo and plan.state.undo != before:
            undoing.append(plan.state.undo)
        before = plan.state.undo
    if len(undoing) > 1:
        return Several(commands=tuple(reversed(undoing)))
    return next((one for one in undoing if not isinstance(one, Undo)), before)
