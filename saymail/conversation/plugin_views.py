"""The executor's actions as plugins see them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

from mail.message import Message, Person
from mail.sending.drafts import Letter
from saymail.arguments.insights import insight_of
from saymail.core import hooks
from saymail.core.actions import Action, ProviderCall
from saymail.core.actions.attachments import FetchDocument
from saymail.core.actions.calendar import ChangeCalendar
from saymail.core.actions.changes import Mute, QueueChange, UndoChange, Unmute
from saymail.core.actions.choices import Choose
from saymail.core.actions.contacts import DeleteContact, StoreContact
from saymail.core.actions.drafts import Confirm, Create, Discard, Park, Revise, TakeBack
from saymail.core.actions.edits import StepBack
from saymail.core.actions.notices import AddNotice, Watch
from saymail.core.actions.reading import ReadOut
from saymail.core.actions.rules import DeleteRule, StoreRule
from saymail.core.plan import Context
from saymail.core.wording import say_people
from saymail.language.spoken import count_of
from saymail.store.choices import Choices, choices
from saymail.store.database import Store

UNDO = "undo"
NOTE = "plugin:"

_PLAIN: dict[type, tuple[str, str]] = {
    UndoChange: (UNDO, "undo a change"),
    TakeBack: (UNDO, "take a message back"),
    Unmute: ("unmute", "unmute a thread"),
    StoreRule: ("add_rule", "add a rule"),
    DeleteRule: ("remove_rule", "remove a rule"),
    StoreContact: ("save_contact", "save a contact"),
    DeleteContact: ("forget_contact", "forget a contact"),
    AddNotice: ("remind", "set a reminder"),
    Watch: ("remind", "watch for someone's mail"),
    Choose: ("setting", "change a setting"),
}
_ON_DRAFT: dict[type, tuple[str, str]] = {
    Create: ("draft", "draft a message"),
    Revise: ("edit", "change a draft"),
    StepBack: ("edit", "change a draft"),
    Confirm: ("send", "confirm a message"),
    Park: ("park", "park a draft"),
    Discard: ("discard", "discard a draft"),
}
_CHANGES = {
    "read": ("mark_read", "mark {} as read"),
    "unread": ("mark_unread", "mark {} as unread"),
    "spam": ("spam", "report {} as spam"),
    "inbox": ("inbox", "put {} back in the inbox"),
}


@dataclass(frozen=True)
class StoredNotes:
    _store: Store

    def get(self, name: str, default: Any = None) -> Any:
        return Choices(self._store).get(NOTE + name, default)

    def set(self, name: str, value: Any) -> None:
        Choices(self._store).set(NOTE + name, value)


def erase_notes(store: Store) -> None:
    store.delete(choices, choices.c.name.startswith(NOTE))


def view_of(context: Context, action: Action | ProviderCall) -> hooks.Action | None:
    """None for Saymail's own bookkeeping, such as a spelling that it has learnt."""
    if type(action) in _PLAIN:
        return hooks.Action(*_PLAIN[type(action)])
    if letter := _letter_of(context, action):
        kind, words = _ON_DRAFT[type(action)]
        recipients = tuple(_recipient(context, person) for person in letter.recipients)
        if letter.unsubscribing:  # the address is from the user's mail, and cannot be misheard
            recipients = tuple(replace(one, first_time=False) for one in recipients)
        return hooks.Action(
            kind,
            f"{words} to {say_people(letter.to)}",
            recipients=recipients,
            subject=letter.subject_sent,
            body=letter.body,
        )
    match action:
        case QueueChange(ids, change) if ids:
            kind, words = _CHANGES.get(change.verb, (change.verb, change.verb + " {}"))
            return _on_mail(context, kind, words.format(count_of(len(ids), "message")), ids)
        case Mute(id, batch):  # with no batch, it takes back an unmute
            return _on_mail(context, "mute" if batch else UNDO, "mute a thread", [id])
        case ReadOut(id):
            return _on_mail(context, "read", "read a message out", [id])
        case FetchDocument(id):
            return _on_mail(context, "read_attachment", "read an attachment out", [id])
        case ChangeCalendar(changes):
            words = f"make {count_of(len(changes), 'change')} to the calendar"
            return hooks.Action("calendar", words, count=len(changes))
    return None


def mail_of(context: Context, messages: Sequence[Message]) -> list[hooks.Mail]:
    def view(message: Message) -> hooks.Mail:
        known = vars(message) | vars(insight_of(context, message))
        known |= {"sender_name": message.sender.name, "sender_address": message.sender.address}
        known["deadline"] = known["deadline"] and known["deadline"].astimezone(context.now.tzinfo)
        return hooks.Mail(**{field.name: known[field.name] for field in fields(hooks.Mail)})

    return list(map(view, messages))


def _on_mail(context: Context, kind: str, words: str, ids: Sequence[str]) -> hooks.Action:
    def load() -> list[hooks.Mail]:
        return mail_of(context, context.mailbox.get_all(ids))

    return hooks.Action(kind, words, count=len(ids), mail=load)


def _letter_of(context: Context, action: Action | ProviderCall) -> Letter | None:
    match action:
        case Create() | Revise():
            return action.letter
        case StepBack():
            return action.earlier.letter
        case Confirm() | Park() | Discard():
            draft = context.drafts.get(
                action.draft.id if isinstance(action, Confirm) else action.id
            )
            return draft.letter if draft else None
    return None


def _recipient(context: Context, person: Person) -> hooks.Recipient:
    known = context.people.find(person.address)
    is_familiar = known is not None and bool(known.is_trusted or known.wrote)
    is_own = person.address in context.accounts.own_addresses()
    return hooks.Recipient(person.name, person.address, not (is_familiar or is_own))
