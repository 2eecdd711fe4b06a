"""The requests behind a question: which need not wait for it, and which were never done."""

from collections.abc import Sequence
from dataclasses import replace

from saymail.arguments.selectors import MessageSelector
from saymail.arguments.spoken_names import is_pronoun
from saymail.conversation.open_change import say_open_changes
from saymail.conversation.tasks import Offer, Task
from saymail.core.command import Command, Selector
from saymail.core.plan import Context, Plan
from saymail.features.answers.commands import AskMail
from saymail.features.calendar.commands import FindFreeTime, ListEvents
from saymail.features.people.commands import LookUpPerson
from saymail.language.spoken import for_the_ear, listed
from saymail.language.words import plain, word_set

_POINTING = word_set("it that this them they those these he she him her his their")


def need_not_wait(task: Task, earlier: Sequence[Command], later: Sequence[Task]) -> bool:
    """Whether it is a question whose answer the `earlier` requests cannot change, and which no
    `later` one builds on. Lists and counts of mail wait, since a change to mail alters them."""
    command = task.command
    if any(_leans(one.command) for one in (task, *later)):
        return False
    if isinstance(command, ListEvents | FindFreeTime):
        return not later and not any(one.intent.startswith("calendar.") for one in earlier)
    if isinstance(command, LookUpPerson):
        return not any(one.intent.startswith("contact.") for one in earlier)
    return isinstance(command, AskMail)


def with_what_was_dropped(context: Context, tasks: Sequence[Task], plan: Plan) -> Plan:
    """A new request drops an open question, and with it the requests that waited behind it."""
    queued = context.state.queued
    is_control = tasks[0].command.intent.startswith("control.")
    if not queued or tasks[0].answers or is_control or plan.state.queued == queued:
        return plan
    asked = (one.commands[0] if isinstance(one, Offer) else one for one in queued)
    kept = (*plan.state.queued, *(task.command for task in tasks))
    dropped = [one for one in asked if one not in kept]
    # Mail that was to be kept has been kept. What is left undone is the change beside it.
    offers = [one.offer for one in dropped if one.intent != "act.keep"]
    if dropped and not offers:
        offers = say_open_changes(context)
    if not offers:
        return plan
    is_named = all(offers) and len(offers) < 3 and not context.private
    what = listed(list(dict.fromkeys(offers)), "or") if is_named else "do the rest"
    return replace(plan, speech=f"From before, I didn't {for_the_ear(what)}. {plan.speech}")


def _leans(command: Command) -> bool:
    """Whether it points at a person or a thing that a request before it brings up."""
    if isinstance(command, Offer):
        return any(map(_leans, command.commands))
    if isinstance(command, AskMail) and command.message.is_focus:
        return not _POINTING.isdisjoint(plain(command.question).split())
    if isinstance(command, LookUpPerson) and not command.person:
        return True
    selectors = [value for _, value in command if isinstance(value, Selector)]
    is_new = command.intent == "write.new"
    if any(_points(one) for one in selectors if isinstance(one, MessageSelector) and not is_new):
        return True
    values = [value for holder in (command, *selectors) for _, value in holder]
    words = [one for value in values for one in (value if isinstance(value, tuple) else (value,))]
    return any(isinstance(one, str) and is_pronoun(one) for one in words)


def _points(selector: MessageSelector) -> bool:
    return selector.is_focus or selector.listed or bool(selector.position)
