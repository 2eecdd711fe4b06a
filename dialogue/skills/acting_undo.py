"""Takes back a change to the mailbox."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from sqlalchemy import select

from dialogue.actions import Action
from dialogue.actions.changes import Carry, Mute, UndoChange
from dialogue.actions.drafts import Discard
from dialogue.actions.triage import LearnSpam
from dialogue.inbox.selecting import one_message
from dialogue.plan import Context, Plan, saying
from dialogue.request import Request
from dialogue.skills import handed_to, skill
from dialogue.state import Question
from dialogue.tidying.changing import DONE, Done, Order
from dialogue.tidying.wording import say_where, worst
from language.spoken import as_sentence, count_of
from mail.changes import Batch, Result
from mail.changes.log import ChangeLog
from mail.changes.tables import change_batches
from mail.drafts import OPEN
from store.schema import new_id
from triage.rules import Deed, Verb
from triage.rules.book import RuleBook

_RECENT = timedelta(minutes=30)
_NAMED: dict[str, tuple[Verb, ...]] = {
    "archiv": ("archive",), "delet": ("delete",), "trash": ("delete",), "bin": ("delete",),
    "flag": ("flag",), "star": ("flag",), "snooz": ("snooze",), "mut": ("mute",),
    "mov": ("move", "inbox"), "label": ("label", "move"), "spam": ("spam",), "junk": ("spam",),
    "mark": ("read", "unread", "spam"),
}  # fmt: skip
_NOW_IS: dict[Verb, str] = {
    "flag": "no longer flagged",
    "unflag": "flagged again",
    "read": "unread again",
    "unread": "read again",
    "label": "back as before",
    "mute": "no longer muted",
    "unmute": "muted again",
    "not_spam": "back as before",
    "inbox": "back as before",
}


@skill("act.undo")
def undo(context: Context, request: Request) -> Plan:
    if request.cue:
        return undoing(context, DONE.validate_python(request.cue.kept))
    if request.pointer:
        return _named(context, request)
    if asked := request.answers:
        if request.words == "no":
            return saying(context, "Okay, nothing changed.")
        return undoing(context, DONE.validate_python(asked.kept["done"]))
    batch = ChangeLog(context.store).latest()
    if batch is None or context.now - batch.at > _RECENT:
        return saying(context, "There's nothing to undo.")
    done, draft = done_in(context, batch), context.draft
    if draft and draft.status in OPEN and batch.at <= draft.changed_at:
        question = Question("act.undo", "yes_or_no", {"done": DONE.dump_python(done, mode="json")})
        speech, discreet = (
            f"Undo the earlier change to {what}?" for what in (done.order.what, done.order.discreet)
        )
        return saying(context, speech, discreet, question)
    return undoing(context, done)


def _named(context: Context, request: Request) -> Plan:
    """ "Undo the archive" takes back that, whatever has happened since."""
    cue = context.state.undo
    if request.pointer == "rule":
        if cue and cue.intent in ("act.remove_rule", "act.restore_rule"):
            return handed_to(cue.intent, context, replace(request, cue=cue))
        return saying(context, "Say which rule to remove, or ask what rules you have.")
    last = DONE.validate_python(cue.kept) if cue and cue.intent == "act.undo" else None
    log, b = ChangeLog(context.store), change_batches.c
    recent = select(b.id).where(~b.undone, ~b.undoes, ~b.automatic, b.at >= context.now - _RECENT)
    for row in context.store.rows(change_batches, recent.order_by(b.serial.desc())):
        result, batch = log.result(row.id), log.get(row.id)
        if not (batch and (result.acknowledged or result.local or result.queued)):
            continue
        done = done_in(context, batch)
        if done.order.deeds[0].verb in _NAMED[request.pointer]:
            before = last.before if last and batch.id in last.batches else cue
            return undoing(context, replace(done, before=before))
    return saying(context, "I've done nothing like that lately, so nothing is undone.")


def done_in(context: Context, batch: Batch) -> Done:
    what = discreet = count_of(len(batch.message_ids), "message")
    if len(batch.message_ids) == 1 and (message := context.mailbox.get(batch.message_ids[0])):
        selection = one_message(context, message)
        what, discreet = selection.description, selection.discreet
    verb: Verb = "mute" if RuleBook(context.store).mutes_with(batch.id) else batch.change.verb
    return Done(Order((Deed(verb),), batch.message_ids, what, discreet), [batch.id])


def undoing(context: Context, done: Done) -> Plan:
    order, log = done.order, ChangeLog(context.store)
    verbs = [deed.verb for deed in order.deeds]
    undone = [UndoChange(batch, new_id()) for batch in reversed(done.batches)]
    drafts = [d for d in map(context.drafts.get, done.drafts) if d and d.status in OPEN]
    actions: list[Action] = [*undone, *(Discard(draft.id) for draft in drafts)]
    if {"spam", "not_spam"} & set(verbs):
        actions.append(LearnSpam(order.messages, None))
    if "unmute" in verbs:
        actions += [Mute(id, "") for id in order.messages]
    state = replace(context.state.carried_over(), undo=done.before)
    results = [log.result(batch) for batch in done.batches]
    is_saymails = bool({"mute", "unmute", "not_spam"} & set(verbs))
    changed = any(one.acknowledged or one.local or one.queued for one in results)
    discarded = f"Discarded {count_of(len(drafts), 'draft')}." if drafts else ""
    if not (changed or is_saymails):
        speech = discarded or "That changed nothing, so there's nothing to undo."
        return Plan(speech, state, tuple(actions), discreet=speech)

    def say(what: str, results: Sequence[Result] | None) -> str:
        result = worst(results or ())
        if result.failed:
            return f"I couldn't undo the change to {what}. {result.problem}"
        if result.queued or (results is None and changed):
            return f"Queued: undo the change to {what}. {result.problem}"
        if not (result.acknowledged or result.local or is_saymails):
            return as_sentence(f"{what} {'were' if order.many else 'was'} already back as before")
        now = _NOW_IS.get(verbs[0], "back") if len(verbs) == 1 else "back as before"
        where = say_where(result) if result.acknowledged else ""
        return f"Undone. {as_sentence(f'''{what} {'are' if order.many else 'is'} {now}{where}''')}"

    def plan(results: Sequence[Result] | None) -> Plan:
        lines = (say(what, results).strip() for what in (order.what, order.discreet))
        speech, discreet = (f"{line} {discarded}".strip() for line in lines)
        return Plan(speech, state, discreet=discreet)

    errand = Carry(tuple(one.as_batch for one in undone))
    return replace(plan(None), actions=tuple(actions), errand=errand, then=lambda _, r: plan(r))
