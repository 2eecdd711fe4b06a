"""What a conversation remembers from one turn to the next. It is stored with each turn."""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from drafting.composer import Clause
from mail.message import Message, Person
from saymail.core.stored import StoredCommand

Shown = Literal["idle", "mail", "draft", "drafts", "followups", "rules", "events", "person"]


@dataclass(frozen=True)
class Ref:
    """One version of one draft."""

    id: str
    version: int


@dataclass(frozen=True)
class Job:
    """A message being put together, kept while a missing piece is asked for."""

    intent: str
    names: tuple[str, ...] = ()
    """Recipients as spoken, still to be found."""
    people: tuple[Person, ...] = ()
    options: tuple[Person, ...] = ()
    """Those the user was asked to choose between."""
    topic: str = ""
    text: str = ""
    """With `clauses`, their wording as far as it needs no mail."""
    clauses: tuple[Clause, ...] = ()
    """They are worded anew once the mail that they answer is known."""
    described: str = ""
    """Words that only describe what to write, such as "something funny"."""
    named: str = ""
    """What the user called the mail that is answered: "dinner", "quote"."""
    copy: tuple[str, ...] = ()
    to_all: bool = False
    blind_copy: tuple[str, ...] = ()
    words: str = ""
    """The message, before it was composed."""
    wish: str = ""
    """Such as "mention their new office", which research is to fill."""
    recorded: bool = False
    tone: str = ""
    language: str = ""
    verbatim: bool = False
    when: datetime | None = None
    original: str = ""
    """The message to answer or forward, if it was pointed at."""
    first_asked: str = ""
    """The name as it was first heard, while the user's answers about it are being looked up."""
    changes: Ref | None = None
    """The draft whose recipients are being changed."""
    whole: bool = False
    """The mail itself is to be forwarded, even if `named` fits one of its files."""
    may_join_thread: bool = False
    """A new message becomes a reply if it answers mail that its recipient is waiting on."""

    @property
    def recipients(self) -> list[Person]:
        """In a forward, the first person is the message's author."""
        people = self.people[1:] if self.intent == "write.forward" else self.people
        return list({person.address: person for person in people}.values())

    @property
    def wants_text(self) -> bool:
        return self.intent in ("write.new", "write.reply") and bool(self.people) and not self.names


@dataclass(frozen=True)
class Pending:
    """A question that Saymail has asked. A new request drops it."""

    command: StoredCommand
    """What the answer goes to. A `Step` gets it as it is. Any other command runs on a yes, or
    runs again with the answer's words in `field`."""
    wants: Literal["yes_or_no", "value", "text"]
    """ "text" is a message's words, which may sound like anything; "value" is a short answer."""
    field: str = ""
    asked_at: datetime | None = None
    is_proposal: bool = False
    """It offers an event, which the user may amend in place of answering."""
    follows_change: bool = False
    """Its turn also changed something, which "undo" is then about."""
    offer: str = ""
    """Its words, if it only ends an answer that is whole without it. Nothing waits for those."""


@dataclass(frozen=True)
class Mention:
    """A person that was spoken of, and the message of or to them, if there was one."""

    person: Person
    message: str = ""
    draft: str = ""

    @classmethod
    def of(cls, message: Message) -> "Mention":
        """With its sender, or for the user's own message its first recipient."""
        return cls(next(iter(message.to if message.from_me else ()), message.sender), message.id)


@dataclass(frozen=True)
class Listing:
    """A list that has more."""

    command: StoredCommand
    said: tuple[str, ...]
    """The keys of the items, so that new mail makes none of them come twice."""


@dataclass(frozen=True)
class Item:
    """One item of a list, as a turn says it."""

    key: str
    ways: tuple[str, ...]
    """Its words, and those of private mode."""
    mention: Mention | None


@dataclass(frozen=True)
class Cut:
    """Where a turn was broken off."""

    whole: "State"
    """As if it had been heard to its end."""
    unheard: str
    answered: bool = False
    """Another turn, such as the "Okay" to "stop", has come since."""


@dataclass(frozen=True)
class Approval:
    """A question about a send, such as a plugin's, which confirming again answers."""

    keys: tuple[str, ...]
    when: datetime | None
    """The time that the first confirmation named."""


@dataclass(frozen=True)
class State:
    draft: Ref | None = None
    """The draft under discussion."""
    presented: Ref | None = None
    """The version that the user has heard to the end or seen."""
    presented_at: datetime | None = None
    listed: tuple[Mention, ...] = ()
    """The last list, as far as it has been said."""
    page: int = 0
    """How many of `listed` came before the latest "more", after which "the first" is the next."""
    keys: tuple[str, ...] = ()
    """The keys of that list's items, whatever they are, in the order in which they were said."""
    shown: Shown = "idle"
    """What kind of thing the list or the focus is."""
    events: tuple[str, ...] = ()
    """The calendar events last spoken of."""
    free_times: tuple[tuple[datetime, datetime], ...] = ()
    """The free times last offered."""
    focus: Mention | None = None
    """What "her" or "that" means."""
    last_mail: Mention | None = None
    """The message that was last in focus, which a draft has since taken from it."""
    waiting: tuple[Ref | Job, ...] = ()
    """The other messages of a memo, which "next" takes up."""
    listing: Listing | None = None
    last_list: StoredCommand | None = None
    """The command behind the last list, which "work mail only" asks again."""
    next: StoredCommand | None = None
    """What "next" goes on with, if not a list."""
    undo: StoredCommand | None = None
    """What "undo" takes back, if the last change was not to a draft."""
    changes: tuple[str, ...] = ()
    """Its own latest batches of changes to mail, which "undo" goes back through unasked."""
    unfinished: str = ""
    """A request that the user broke off with "hold on"."""

    # The rest describes the last turn only.
    reads_draft: bool = False
    """Its speech reads the draft back, so hearing all of it presents that version."""
    offers_send: bool = False
    """It left "Ready to go?" open, so a yes is about the draft."""
    job: Job | None = None
    offers_more: bool = False
    pending: Pending | None = None
    queued: tuple[StoredCommand, ...] = ()
    """The rest of the user's requests, which wait for the answer to `pending`."""
    speech: str = ""
    scope: str | None = None
    """Takes the place of the stored scope while that is being changed."""
    once_heard: dict[str, Any] = field(default_factory=dict)
    """Choices to store when the speech has been heard to its end."""
    reads_mail: tuple[str, ...] = ()
    """The messages that are read to their end, and so marked read once the speech is heard."""
    items: tuple[Item, ...] = ()
    said_before: tuple[str, ...] = ()
    """The keys of the same list's earlier items."""
    cut: Cut | None = None
    on_hold: bool = False
    listens: bool = False
    """It invited the user to speak, so whatever comes next is meant for Saymail."""
    dictates: bool = False
    """Whatever comes next goes on from `unfinished`."""
    approval: Approval | None = None
    undo_fell_short: bool = False
    """It was an undo that did not bring everything back, so another may be meant as a retry."""

    def carried_over(self) -> "State":
        return replace(
            self,
            reads_draft=False,
            offers_send=False,
            offers_more=False,
            job=None,
            pending=None,
            queued=(),
            speech="",
            scope=None,
            once_heard={},
            reads_mail=(),
            items=(),
            said_before=(),
            cut=None,
            on_hold=False,
            listens=False,
            dictates=False,
            approval=None,
            undo_fell_short=False,
            unfinished="" if self.dictates else self.unfinished,
        )

    def without_draft(self) -> "State":
        return replace(self.carried_over(), draft=None, presented=None, presented_at=None)
