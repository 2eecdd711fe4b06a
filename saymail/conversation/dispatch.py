"""The one way in which a command is planned, put to the plugins and carried out."""

from collections.abc import Callable, Sequence
from concurrent.futures import wait
from dataclasses import dataclass, replace

from saymail.arguments.offers import without_offer
from saymail.arguments.selectors import MessageSelector
from saymail.conversation import controls, refreshing  # noqa: F401 (it registers a provider call)
from saymail.conversation.executor import Overtaken, start_provider_call
from saymail.conversation.executor.run import Run
from saymail.conversation.executor.vetting import vetted
from saymail.conversation.meeting_edits import as_change_of_meeting
from saymail.conversation.open_change import about_the_mail_just_named
from saymail.conversation.ordering import changes_many, sparing
from saymail.conversation.queued import need_not_wait
from saymail.conversation.tasks import LeftUndone, NotUnderstood, Offer, Task, points_back
from saymail.core.controls import Undo
from saymail.core.event_wording import agenda_of
from saymail.core.loading import load_modules_of
from saymail.core.plan import Context, Plan
from saymail.core.privacy import made_discreet
from saymail.core.registry import plan_for
from saymail.core.services import Services
from saymail.core.state import State
from saymail.features.drafts.commands import Attach
from saymail.features.tidying.commands import ChangeMail
from saymail.language.spoken import for_the_ear, shortened


@dataclass
class Dispatched:
    """A command with its plan, which `run` carries out."""

    task: Task
    plan: Plan
    run: Run


def planned(context: Context, task: Task) -> Plan:
    """Reads only, so it may be done while the user is still speaking."""
    load_modules_of(controls.__name__)
    context = replace(context, origin=task.origin)
    if not task.answers:
        context = about_the_mail_just_named(context, task.command)
    plan = plan_for(context, as_change_of_meeting(context, task.command))
    is_bare_guess = not (task.origin.sure or plan.cards or plan.actions or plan.shows_draft)
    if task.otherwise and (
        not plan.found or is_bare_guess or isinstance(task.command, NotUnderstood)
    ):
        plan = _from_the_mail(context, task, plan)
    if isinstance(task.command, Undo) and task.command.many and (plan.actions or _asks(plan)):
        plan = _led(plan, "I undo one change at a time, so this is only the latest.")
    if not task.command.unused:
        return plan
    return _led(plan, f"I can't do this part: {shortened(for_the_ear(task.command.unused), 8)}.")


def _from_the_mail(context: Context, task: Task, empty: Plan) -> Plan:
    """An answer that is not sure is given only if the words may well have been about mail."""
    assert task.otherwise
    answer = plan_for(context, task.otherwise)
    is_in_doubt = isinstance(task.command, NotUnderstood | Offer) and not task.origin.sure
    is_likely = task.command.may_be_in_mail or is_in_doubt
    if answer.found or (is_likely and answer.actions):
        return replace(answer, intent=task.otherwise.intent)
    has_looked = task.command.may_be_in_mail and agenda_of(context).calendars()
    if has_looked or not is_likely or empty.state.pending:
        return empty
    return replace(empty, speech=f"{empty.speech} I found no answer in your mail either.")


def dispatch(
    services: Services, context: Context, task: Task, plan: Plan | None = None
) -> Dispatched:
    """Plans it, unless that has been done, and lets the plugins object. Nothing is stored yet."""
    run = Run(services)
    with run.timing("plan"):
        context = replace(context, origin=task.origin)
        return Dispatched(
            task, vetted(run, context, task.command, plan or planned(context, task)), run
        )


def carry_out(
    services: Services,
    context_in: Callable[[State], Context],
    before: State,
    first: Dispatched,
    rest: Sequence[Task],
) -> tuple[list[Dispatched], list[Task]]:
    """Inside a transaction, executes `first` and then each of the rest, until one asks something.

    Gives what was dispatched, and the tasks that wait for the answer.
    """
    first.run.execute()
    done, waiting = [first], list(rest)
    while waiting:
        last = done[-1]
        last.plan = without_offer(last.plan)
        task = _about_the_same_mail(waiting[0], [one.plan for one in done])
        task = _sparing_what_was_kept(task, done)
        depends = points_back(task.command) or (_keeps(last) and changes_many(task.command))
        if depends and _found_nothing(last, before) and not _asks(last.plan):
            task = Task(LeftUndone())
        before = last.plan.state
        # The database is locked, so nothing here may wait for a model or for research.
        task = replace(task, origin=replace(task.origin, recorded=False))
        context = replace(context_in(last.plan.state.carried_over()), model=None)
        if not _asks(last.plan):
            done.append(dispatch(services, context, task))
        elif _may_share_a_yes(last.plan, task, plan := planned(context, task)):
            done.append(dispatch(services, context, task, plan))
        else:
            return _with_questions_answered(services, context, done, [task, *waiting[1:]])
        done[-1].run.execute()
        waiting.pop(0)
    return done, waiting


def _with_questions_answered(
    services: Services, context: Context, done: list[Dispatched], rest: list[Task]
) -> tuple[list[Dispatched], list[Task]]:
    """The user's own questions go before Saymail's, whose plan stays last and sets the state."""
    *before, asking = done
    earlier, waiting = [one.task.command for one in done], []
    for at, task in enumerate(rest):
        task = replace(task, origin=replace(task.origin, recorded=False))
        plan = planned(context, task) if need_not_wait(task, earlier, rest[at + 1 :]) else None
        if plan and not (_asks(plan) or plan.state.offers_more):
            before.append(dispatch(services, context, task, plan))
            before[-1].run.execute()
        else:
            waiting.append(task)
            earlier.append(task.command)
    return [*before, asking], waiting


def with_provider_results(
    services: Services, context: Context, done: Sequence[Dispatched]
) -> list[Plan]:
    """The stored turn says only what is certain. A provider that answers in time adds to it."""
    plans = []
    for one in done:
        plan, call = one.plan, one.plan.provider_call
        if call and plan.then:
            running = start_provider_call(call, services)
            with one.run.timing_provider_call():
                is_done = wait([running], call.wait_s).done
            if is_done:
                final = plan.then(context, running.result())
                plan = made_discreet(context, one.task.command.intent, final)
                plan = _carried_out(services, context, one, plan) if plan.actions else plan
        plans.append(plan)
    return plans


def _carried_out(services: Services, context: Context, one: Dispatched, later: Plan) -> Plan:
    """For what could only be planned from the provider's answer, such as a draft."""
    later = vetted(one.run, replace(context, origin=one.task.origin), one.task.command, later)
    try:
        with services.office.store.transaction():
            one.run.execute()
    except Overtaken:
        return one.plan
    return later


def _keeps(one: Dispatched) -> bool:
    return isinstance(one.task.command, ChangeMail) and one.task.command.verb == "keep"


def _sparing_what_was_kept(task: Task, done: Sequence[Dispatched]) -> Task:
    kept = tuple(id for one in done if _keeps(one) for id in one.plan.messages)
    if not (kept and isinstance(task.command, ChangeMail) and changes_many(task.command)):
        return task
    return replace(task, command=sparing(task.command, MessageSelector(ids=kept)))


def _found_nothing(last: Dispatched, before: State) -> bool:
    """Whether it left "it" meaning whatever that meant before the user described something else."""
    plan = last.plan
    has_moved = plan.state.focus not in (None, before.focus) or plan.state.listed != before.listed
    has_found = plan.cards or plan.shows_draft or plan.messages or plan.actions or has_moved
    return not (has_found or points_back(last.task.command))


def _asks(plan: Plan) -> bool:
    return bool(plan.state.pending or plan.state.job)


def _may_share_a_yes(asking: Plan, task: Task, plan: Plan) -> bool:
    """Two changes to mail that both need a yes are asked about together."""
    questions = (asking.state.pending, plan.state.pending)
    are_closed = all(
        one and one.wants == "yes_or_no" and one.command.intent.startswith("act.")
        for one in questions
    )
    return are_closed and isinstance(task.command, ChangeMail) and not plan.actions


def _about_the_same_mail(task: Task, earlier: Sequence[Plan]) -> Task:
    """In one breath, "them" is what the last request found, and "the rest" what none did."""
    if isinstance(task.command, Attach):  # with no mail described, its file may be in any
        return task
    fields = {}
    for name, selector in task.command:
        if not isinstance(selector, MessageSelector):
            continue
        dealt_with = tuple(id for plan in earlier for id in plan.messages)
        if selector.position == ("rest",) and dealt_with:
            but = (*selector.but, MessageSelector(ids=dealt_with))
            fields[name] = selector.model_copy(update={"position": (), "listed": True, "but": but})
        elif earlier[-1].messages and points_back(task.command):
            fields[name] = MessageSelector(ids=earlier[-1].messages)
    return replace(task, command=task.command.model_copy(update=fields))


def _led(plan: Plan, lead: str) -> Plan:
    then = plan.then
    return replace(
        plan,
        speech=f"{lead} {plan.speech}",
        discreet=plan.discreet and f"{lead} {plan.discreet}",
        then=then and (lambda context, result: _led(then(context, result), lead)),
    )
