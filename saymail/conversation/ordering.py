"""Orders and merges the requests of one breath."""

from dataclasses import replace
from itertools import takewhile

from saymail.arguments.ages import beside
from saymail.arguments.messages import is_many
from saymail.arguments.selectors import MessageSelector
from saymail.conversation.tasks import (
    Task,
)
from saymail.core.command import Command
from saymail.core.controls import Send, Undo
from saymail.core.plan import CHANGEABLE, Context
from saymail.features.drafts.attaching import AttachLater
from saymail.features.drafts.commands import (
    Attach,
    Compose,
    EditText,
    Readdress,
    Restyle,
    TranslateDraft,
)
from saymail.features.drafts.several_edits import EditSeveral
from saymail.features.drafts.steps import ComposeSeveral
from saymail.features.tidying.commands import ChangeMail, Unsubscribe

EDITS = (Attach, EditText, Restyle, Readdress, TranslateDraft)


def in_order(tasks: list[Task]) -> list[Task]:
    """Messages are drafted together, and a draft is edited before it is sent."""
    tasks = _with_one_unsubscribing(_with_exceptions(_with_old_and_new(tasks)))
    tasks = _with_words(_with_files_last(_with_language(tasks)))
    written = [task for task in tasks if isinstance(task.command, Compose)]
    if len(written) > 1:
        several = ComposeSeveral(
            commands=tuple(t.command for t in written if isinstance(t.command, Compose))
        )
        at = tasks.index(written[0])
        others = [task for task in tasks[at:] if task not in written]
        tasks = [*tasks[:at], Task(several, written[0].origin), *others]
    if any(isinstance(task.command, EDITS) for task in tasks):
        tasks = sorted(tasks, key=lambda task: isinstance(task.command, Send))
    # After another request, "send it" may mean a draft that the request has failed to make.
    return [
        replace(task, origin=replace(task.origin, exact=False))
        if at and isinstance(task.command, Send) and _concerns_a_draft(tasks[:at])
        else task
        for at, task in enumerate(tasks)
    ]


def with_edits_together(tasks: list[Task], context: Context) -> list[Task]:
    """Edits in a row become one, if it is certain which draft they are about."""
    draft, state = context.draft, context.state
    is_open = draft and draft.status in CHANGEABLE and draft.letter.is_editable
    if not (draft and is_open) or state.job or (state.pending and state.pending.is_proposal):
        return tasks
    start = len(list(takewhile(lambda task: task.command == Undo(verb="last"), tasks)))
    run = list(takewhile(lambda task: isinstance(task.command, EDITS), tasks[start:]))
    if run and start and draft.version == 1 and draft.status != "held" and not state.undo:
        tasks, start = tasks[start:], 0  # with no edit to take back, it would discard the draft
    if len(run) < 2:
        return tasks
    unused = " and ".join(filter(None, (task.command.unused for task in run)))
    several = EditSeveral(commands=tuple(task.command for task in run), unused=unused)
    origin = replace(run[0].origin, sure=all(task.origin.sure for task in run))
    return [*tasks[:start], Task(several, origin), *tasks[start + len(run) :]]


def _with_language(tasks: list[Task]) -> list[Task]:
    """Only a breath's first request may wait for the model, so a message is written in the
    language that the next request would put it into."""
    match [task.command for task in tasks[:2]]:
        case [Compose() as first, TranslateDraft(language=language)] if language:
            written = first.model_copy(update={"language": language})
            return [replace(tasks[0], command=written), *tasks[2:]]
    return tasks


def _with_words(tasks: list[Task]) -> list[Task]:
    """In "email Tom with the lease attached and say…", the addition is the whole message."""
    match [task.command for task in tasks[:2]]:
        case [Compose(text="", act="tell") as first, EditText(verb="add") as more] if more.text:
            written = first.model_copy(update={"text": more.text, "act": more.act})
            return [replace(tasks[0], command=written), *tasks[2:]]
    return tasks


def _with_files_last(tasks: list[Task]) -> list[Task]:
    """A file needs a draft, and its size is checked against the last version of that. Of several
    messages only the first is open, so a file for a later one must not go on it."""
    files, others, written, place = list[Task](), list[Task](), 0, 0
    for task in tasks:
        written += isinstance(task.command, Compose)
        if isinstance(task.command, Attach) and task.command.verb == "add":
            files.append(task if written < 2 else replace(task, command=AttachLater()))
        else:
            others.append(task)
        if isinstance(task.command, (Compose, *EDITS)):
            place = len(others)
    return [*others[:place], *files, *others[place:]]


def _with_old_and_new(tasks: list[Task]) -> list[Task]:
    """ "Bin the old flight email but keep the new one" describes the mail only once."""
    paired = tasks[:1]
    for task in tasks[1:]:
        earlier, command = paired[-1].command, task.command
        if isinstance(earlier, ChangeMail) and isinstance(command, ChangeMail):
            messages = beside(command.messages, earlier.messages)
            if command.verb == "keep" and messages != command.messages:
                continue  # the first request takes one message, and leaves the other alone
            command = command.model_copy(update={"messages": messages})
        paired.append(replace(task, command=command))
    return paired


def _with_exceptions(tasks: list[Task]) -> list[Task]:
    """In "bin the adverts but keep the pizza one", the second request narrows the first."""
    joined: list[Task] = []
    for task in tasks:
        kept = task.command
        is_kept = isinstance(kept, ChangeMail) and kept.verb == "keep"
        bulk = (at for at, one in reversed(list(enumerate(joined))) if changes_many(one.command))
        if not is_kept or (at := next(bulk, None)) is None:
            joined.append(task)
            continue
        change, origin = joined[at].command, joined[at].origin
        assert isinstance(change, ChangeMail) and isinstance(kept, ChangeMail)
        origin = replace(origin, sure=origin.sure and task.origin.sure)
        joined[at] = Task(sparing(change, kept.messages), origin)
    return joined


def _with_one_unsubscribing(tasks: list[Task]) -> list[Task]:
    """Each mailing needs a confirmation of its own, so one request takes them in turn."""
    each = {
        at: task.command
        for at, task in enumerate(tasks)
        if isinstance(task.command, Unsubscribe) and task.command.verb == "unsubscribe"
    }
    if len(each) < 2:
        return tasks
    (place, first), *others = each.items()
    also = (*first.messages.also, *(one.messages for _, one in others))
    whole = first.model_copy(update={"messages": first.messages.model_copy(update={"also": also})})
    return [
        replace(task, command=whole) if at == place else task
        for at, task in enumerate(tasks)
        if at == place or at not in each
    ]


def changes_many(command: Command) -> bool:
    return isinstance(command, ChangeMail) and command.verb != "keep" and is_many(command.messages)


def sparing(change: ChangeMail, exception: MessageSelector) -> ChangeMail:
    messages = change.messages.model_copy(update={"but": (*change.messages.but, exception)})
    return change.model_copy(update={"messages": messages})


def _concerns_a_draft(tasks: list[Task]) -> bool:
    return any(not task.command.intent.startswith("act.") for task in tasks)
