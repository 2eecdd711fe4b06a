"""Decides what understood requests mean just now: an answer, an objection, or new business."""

from collections.abc import Sequence
from dataclasses import replace

from saymail.arguments.times import deadline_of
from saymail.conversation.answering import answering
from saymail.conversation.ordering import EDITS, in_order, with_edits_together
from saymail.conversation.tasks import (
    NotUnderstood,
    Offer,
    StartOver,
    Task,
    expanded,
    points_back,
)
from saymail.conversation.whole_names import with_whole_names
from saymail.core.command import Command, Effect
from saymail.core.controls import Answer, Control, Send, Undo, Unsupported
from saymail.core.plan import Context, Origin
from saymail.core.steps import Several
from saymail.features.drafts.commands import Compose, Readdress, SetDraftStatus
from saymail.features.drafts.compose import goes_on_with_job
from saymail.features.followups.commands import AwaitReply
from saymail.features.tidying.commands import ChangeMail, Repair
from saymail.language.spoken import for_the_ear, shortened
from saymail.language.words import plain, word_set
from saymail.understanding.parsed import Parsed

_OBJECTIONS = word_set("no not wait stop oops dont hold hang sorry")
_HESITATIONS = word_set("oh uh um actually")


def tasks_for(requests: Sequence[Parsed], context: Context, origin: Origin) -> list[Task]:
    requests = [with_whole_names(one, context) for one in requests]
    first, *rest = requests
    if _stops_the_send(first, context):
        return [Task(Control(verb="stop"), origin)]
    if rest and context.mode == "hands_free":  # only a whole utterance confirms there
        origin = replace(origin, whole=False)
    if _starts_over(first, context):
        return [Task(StartOver(), origin), *in_order([_task(one, origin) for one in rest])]
    pending, undo = context.state.pending, context.state.undo
    is_undo = first.command in (Undo(verb="last"), Undo(verb="last", many=True)) and first.sure
    is_undo &= pending is None or pending.follows_change
    if is_undo and isinstance(undo, Several) and not _has_other_mail_to_stop(context, undo):
        return [
            *expanded(undo, replace(origin, agreed=True)),
            *(_task(one, origin) for one in rest),
        ]
    if pending and pending.wants == "yes_or_no" and isinstance(first.command, Repair):
        return [Task(first.command, replace(origin, sure=False))]  # nothing is done yet, so it asks
    if pending and (answered := answering(first, pending, context, origin)):
        tasks = in_order([*answered, *(_task(one, origin) for one in rest)])
        return [replace(task, answers=True) for task in tasks]
    if context.state.queued and _goes_on_with_job(first.command, context):
        queued = [Task(one, replace(origin, exact=False)) for one in context.state.queued]
        tasks = in_order([_task(first, origin), *queued, *(_task(one, origin) for one in rest)])
        return [replace(task, answers=True) for task in tasks]
    is_chatter = [
        isinstance(one.command, Control) and one.command.verb == "thanks" for one in requests
    ]
    if isinstance(first.command, Unsupported) and not any(
        one.sure and not isinstance(one.command, Unsupported) for one in rest
    ):  # it is all talk that was meant for someone else
        heard = " ".join(one.heard for one in requests)
        return [_task(replace(first, heard=heard, nearest=None if rest else first.nearest), origin)]
    wanted = [one for one, skip in zip(requests, is_chatter, strict=True) if not skip] or [first]
    return with_edits_together(in_order([_task(one, origin) for one in wanted]), context)


def _starts_over(request: Parsed, context: Context) -> bool:
    """A question about anything but the draft is dropped alone, as by "cancel"."""
    state, is_cancel = context.state, request.command == Control(verb="cancel")
    if not (is_cancel and request.sure and "start" in plain(request.heard).split()):
        return False
    if state.job:
        return state.job.changes is not None
    return not state.pending or (state.shown == "draft" and not state.pending.is_proposal)


def _goes_on_with_job(command: Command, context: Context) -> bool:
    if isinstance(command, Compose):
        return goes_on_with_job(context, command)
    return isinstance(command, Readdress) and context.state.job is not None


def _task(request: Parsed, origin: Origin) -> Task:
    command, origin = request.command, replace(origin, sure=request.sure, exact=request.exact)
    if isinstance(command, Unsupported | Answer):
        nearest = request.nearest
        heard = shortened(for_the_ear(request.heard), 10)
        return Task(
            NotUnderstood(heard=heard, nearest=nearest), origin, otherwise=request.otherwise
        )
    changes = command.effect in (Effect.REVERSIBLE, Effect.CONTROL)
    is_offered = not command.asks_itself and (request.doubtful or (changes and not request.sure))
    if is_offered and command.offer:
        command = Offer(commands=(command,))
    return Task(command, origin, otherwise=request.otherwise)


def _has_other_mail_to_stop(context: Context, undo: Several) -> bool:
    is_going = any(map(context.just_confirmed, context.drafts.with_status("held")))
    return is_going and Undo(verb="send") not in undo.commands


def _stops_the_send(request: Parsed, context: Context) -> bool:
    """With seconds left, whatever is not plainly something else is taken as an objection."""
    command, draft = request.command, context.draft
    if draft is None or (isinstance(command, Unsupported) and not request.heard):
        return False
    is_hold = isinstance(command, Control) and command.verb == "hold"
    if is_hold and draft.status == "sending":
        return True
    if not context.just_confirmed(draft):
        return False
    if isinstance(command, Control | Send | Undo | SetDraftStatus):
        is_harmless = isinstance(command, Control) and command.verb in ("thanks", "done")
        return is_hold or not (request.exact or (request.sure and is_harmless))
    pending = context.state.pending
    if isinstance(command, Answer) and pending and isinstance(pending.command, AwaitReply):
        return deadline_of(command.text, context.now, context.preferences.working_hours) is None
    if isinstance(command, EDITS):  # an edit stops it too
        return request.doubtful
    opening = next((word for word in plain(request.heard).split() if word not in _HESITATIONS), "")
    is_about_it = isinstance(command, ChangeMail) and command.verb in ("delete", "keep")
    return (
        opening in _OBJECTIONS
        or (request.doubtful if command.effect is Effect.READ else not request.sure)
        or (is_about_it and points_back(command))
        or isinstance(command, Unsupported | Answer | Repair)
    )
