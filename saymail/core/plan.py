"""What a handler is given, and what it returns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time, timedelta, tzinfo
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from drafting.composer import Composer
from drafting.letters import Letters
from drafting.research import Researcher
from mail.accounts import Accounts
from mail.index.mailbox import Mailbox
from mail.people.contacts import Contact, People
from mail.sending.drafts import OPEN, Draft, Drafts, Status
from saymail.core.actions import Action, ProviderCall
from saymail.core.cards import Card
from saymail.core.command import Command
from saymail.core.hooks import Skill
from saymail.core.state import Pending, Ref, State
from saymail.language.embeddings import SentenceEncoder
from saymail.language.models import LanguageModel
from saymail.language.readers import Readers
from saymail.store.choices import Choices
from saymail.store.database import Store
from saymail.store.users import name_of

Mode = Literal["push_to_talk", "hands_free"]

PRIVATE_MODE = "private_mode"
CHANGEABLE: tuple[Status, ...] = (*OPEN, "held")
"""A draft can still be edited, parked or discarded: confirmed perhaps, but not yet going."""


@dataclass(frozen=True)
class Preferences:
    undo_window: timedelta = timedelta(seconds=10)
    followup_days: float = 3
    followup_working_days: bool = False
    warning_days: float = 7
    critical_days: float = 14
    working_hours: tuple[time, time] = (time(9), time(17))
    zone: tzinfo = UTC
    """For work outside a conversation, which has its own."""
    memo_folder: Path | None = None
    wake_phrase: str = ""


@dataclass(frozen=True)
class Origin:
    """How a command came, which decides how far it is trusted."""

    sure: bool = True
    """False if the parser only guessed it."""
    exact: bool = True
    """It is a set phrase or a button, and not the trained parser's reading. Only that confirms."""
    agreed: bool = False
    """The user has said yes to exactly this, or listed its messages themselves."""
    whole: bool = True
    """False if the recording was cut off."""
    recorded: bool = False
    """A memo from a file, for which a short wait is fine, rather than a live turn."""
    late: bool = False
    """It was kept on a device with no connection, so nobody is there to answer a question."""
    to: str = ""
    """A recipient given apart from the words, who takes the place of any that they name."""
    card: Ref | None = None
    """The card whose button was pressed."""


@dataclass(frozen=True)
class Context:
    """The conversation and the mail, for reading."""

    state: State
    mode: Mode
    now: datetime
    """In the user's time zone."""
    preferences: Preferences
    accounts: Accounts
    mailbox: Mailbox
    people: People
    drafts: Drafts
    researcher: Researcher
    model: LanguageModel | None
    store: Store
    encoder: Callable[[], SentenceEncoder]
    readers: Callable[[], Readers]
    composer: Composer
    added_skills: Sequence[Skill] = ()
    origin: Origin = Origin()
    continues: bool = False
    """The command is being run again, for more of its list."""
    has_model: bool = False
    """One is set up, even if `model` is withheld because nothing may wait for it just now."""

    @property
    def why_no_model(self) -> str:
        if self.has_model:
            return "I can use the language model only for the first thing you ask"
        return "that needs a language model, and none is set up"

    @cached_property
    def user(self) -> str:
        return name_of(self.store)

    @cached_property
    def contacts(self) -> list[Contact]:
        return self.people.all()

    @cached_property
    def draft(self) -> Draft | None:
        """The draft under discussion, as it stands now."""
        return self.drafts.get(self.state.draft.id) if self.state.draft else None

    @cached_property
    def private(self) -> bool:
        """With passengers listening, only counts and senders are spoken."""
        return bool(Choices(self.store).get(PRIVATE_MODE))

    def just_confirmed(self, draft: Draft) -> bool:
        """Whether it is held, and so lately that a "no" or a "stop" is about it."""
        recent = self.now - draft.changed_at < timedelta(seconds=30)
        return draft.status == "held" and (recent or not draft.scheduled)

    @property
    def letters(self) -> Letters:
        return Letters(self.accounts, self.mailbox, self.people, self.store)


@dataclass(frozen=True)
class Plan:
    speech: str
    state: State
    actions: tuple[Action, ...] = ()
    cards: tuple[Card, ...] = ()
    shows_draft: bool = False
    """Adds the card of `state.draft`, as it stands once the actions are done."""
    also_shows: tuple[str, ...] = ()
    """The ids of further drafts whose cards follow."""
    discreet: str | None = None
    """The speech in private mode, where it would otherwise hold more than counts and senders."""
    messages: tuple[str, ...] = ()
    """The mail that it changes or asks about, which "them" means in the same breath."""
    agreed: bool = False
    """The user picked out each of those messages, so no plugin need ask about their number."""
    found: bool = True
    """False if a question got no answer, so that the mail may be searched for one."""
    intent: str = ""
    """The turn's, where the command was handed to another feature."""
    lead: str = ""
    """What its speech says before a read-back, which holds even if a later one replaces that."""
    provider_call: ProviderCall | None = None
    then: "Callable[[Context, Any], Plan] | None" = None
    """Given that call's result in time, a plan that takes this one's place. Its actions follow."""


def saying(context: Context, speech: str, discreet: str | None = None) -> Plan:
    """A turn that only speaks. Without `discreet`, passengers hear `speech` itself."""
    return Plan(speech, context.state.carried_over(), discreet=discreet or speech)


def asking(
    context: Context,
    speech: str,
    command: Command,
    wants: Literal["yes_or_no", "value", "text"] = "yes_or_no",
    field: str = "",
    discreet: str | None = None,
) -> Plan:
    """A turn that asks. See `Pending` for what becomes of the answer."""
    plan = saying(context, speech, discreet)
    pending = Pending(command, wants, field, context.now)
    return replace(plan, state=replace(plan.state, pending=pending))
