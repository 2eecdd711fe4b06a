"""A command on its way to dispatch, and the steps for what cannot simply be run."""

from dataclasses import dataclass

from saymail.core.command import Command, Selector
from saymail.core.plan import Origin
from saymail.core.steps import Several, Step
from saymail.core.stored import StoredCommand


@dataclass(frozen=True)
class Task:
    """A command to dispatch, with how it came."""

    command: Command
    origin: Origin = Origin()
    otherwise: Command | None = None
    """A question to the mail, for when `command` finds nothing."""
    answers: bool = False
    """It answers the open question, so what waited behind that is taken care of."""


class NotUnderstood(Step):
    """Words for which Saymail has no command."""

    intents = {"": "other"}
    heard: str
    nearest: StoredCommand | None = None


class Offer(Several):
    """The parser's best reading, which the user is asked about first."""

    intents = {"": "other"}

    @property
    def intent(self) -> str:
        return self.commands[0].intent


class LeftUndone(Step):
    """A request about "it", after one in the same breath that found nothing."""

    intents = {"": "other"}


class WhichOnes(Step):
    """The user asks which mail a question about several changes means."""

    intents = {"": "control.answer"}


class StartOver(Step):
    """Drops the draft in hand, with any question about it."""

    intents = {"": "control.cancel"}


class Declined(Step):
    """A no to something that was offered."""

    intents = {"": "control.no"}


def expanded(command: Command, origin: Origin) -> list[Task]:
    """A command, or each of those that it stands for."""
    if type(command) is not Several:
        return [Task(command, origin)]
    answer = {"agreed": command.agreed, "cancelled": command.cancelled}
    each = [
        one.model_copy(update=answer) if isinstance(one, Step) else one for one in command.commands
    ]
    return [task for one in each for task in expanded(one, origin)]


def points_back(command: Command) -> bool:
    """Whether it is about nothing but "it" or "them"."""
    selectors = [value for _, value in command if isinstance(value, Selector)]
    return len(selectors) == 1 and set(selectors[0].model_dump(exclude_defaults=True)) <= {
        "listed",
        "many",
    }
