"""Addresses a composed text: a new letter, or a reply in its thread."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from drafting.composer import subject_for
from drafting.habits import Habits, greeting_for, greets, signs_off
from drafting.rewording import with_attachment_warning
from language.spoken import listed, say_address
from language.words import stems
from mail.accounts import Account, Accounts
from mail.drafts import Letter, Original
from mail.mailbox import Mailbox
from mail.message import Message, Person, bare_subject, is_address, is_reply_subject
from mail.people import People
from mail.sent import SentMail
from store.choices import Choices
from store.database import Store

SIGNATURE = "signature"

_RECENT_MESSAGES = 50
_NAMES_SAID = 3
_REDIRECTED = "Their message asks for replies to go to"
_LEAVES_OFF = "This leaves off"


@dataclass(frozen=True)
class Addressed:
    account_id: str | None
    letter: Letter


@dataclass(frozen=True)
class Letters:
    accounts: Accounts
    mailbox: Mailbox
    people: People
    store: Store

    def message_to_answer(self, person: Person, topic: str) -> Message | None:
        """Their latest message, or the latest that best fits the topic if one was named."""
        received = [
            message
            for address in self.people.addresses_of(person.address)
            for message in self.mailbox.received_from(address, _RECENT_MESSAGES if topic else 1)
        ]
        received.sort(key=lambda message: message.date, reverse=True)
        wanted = stems(topic)

        def fit(message: Message) -> int:
            return 3 * len(wanted & stems(message.subject)) + len(wanted & stems(message.text))

        return max(received, key=fit, default=None)

    def has_written_about(self, person: Person, topic: str) -> bool:
        best = self.message_to_answer(person, topic)
        return best is not None and bool(stems(topic) & stems(f"{best.subject} {best.text}"))

    def new(self, to: Sequence[Person], text: str, topic: str) -> Addressed:
        """It leaves from the account last used with the first recipient."""
        last = self.mailbox.exchanged_with(to[0].address, 1)
        accounts = self.accounts.all()
        account = self.accounts.get(last[0].account_id) if last else next(iter(accounts), None)
        letter = self._letter(
            account, last[0] if last else None, to, subject_for(text, topic), text
        )
        return Addressed(account.id if account else None, letter)

    def reply(self, original: Message, others: Sequence[Person], text: str) -> Addressed:
        answer_to = [p for p in original.reply_to if is_address(p.address)] or [original.sender]
        own = self.accounts.own_addresses()
        if original.from_me:  # a nudge goes to those who were written to
            answer_to = [p for p in original.to if p.address not in own] or answer_to
        to = [*map(self.people.named, answer_to)]
        to += [person for person in others if person.address not in {p.address for p in to}]
        subject = original.subject
        subject = subject if is_reply_subject(subject) else f"Re: {subject}".strip()
        greeted = [self.people.named(original.sender), *to[len(answer_to) :]]  # not "Hi Orders,"
        greeted = to if original.from_me else greeted
        letter = replace(
            self._letter(self.accounts.get(original.account_id), original, greeted, subject, text),
            to=tuple(to),
            original=_pointer(original),
            in_reply_to=original.message_id,
            references=tuple(filter(None, (*original.references, original.message_id))),
        )
        copied = [p for p in original.cc if original.from_me and p.address not in own]
        return Addressed(original.account_id, self.with_copies(letter, copied))

    def forward(self, original: Message, to: Sequence[Person], text: str) -> Addressed:
        subject = f"Fwd: {bare_subject(original.subject)}".strip()
        letter = self._letter(self.accounts.get(original.account_id), original, to, subject, text)
        letter = letter if text else replace(letter, greeting="", closing="")
        pointer = replace(_pointer(original), forwarded=True, attachments=original.attachments)
        letter = with_attachment_warning(replace(letter, original=pointer))
        return Addressed(original.account_id, letter)

    def readdressed(self, letter: Letter, to: Sequence[Person]) -> Letter:
        """The same words for someone else. A reply leaves its thread."""
        sender = letter.sender
        accounts = (a for a in self.accounts.all() if sender and sender.address in a.addresses)
        fresh = self._letter(next(accounts, None), None, to, letter.subject, letter.text)
        fresh = replace(
            fresh,
            sender=sender,
            planned_for=letter.planned_for,
            verbatim=letter.verbatim,
            dictated=letter.dictated,
        )
        if not letter.text or ("\n" in letter.text and letter.text == letter.body):  # typed whole
            fresh = replace(fresh, greeting="", closing="", signature="")
        if letter.forwards:
            return with_attachment_warning(replace(fresh, original=letter.original))
        return replace(fresh, subject=subject_for(letter.text, "")) if letter.original else fresh

    def with_copies(self, letter: Letter, people: Iterable[Person], blind: bool = False) -> Letter:
        """Someone already copied the other way is moved."""
        new = {p.address: self.people.named(p) for p in people if is_address(p.address)}
        for person in letter.to:
            new.pop(person.address, None)
        cc, bcc = (tuple(p for p in old if p.address not in new) for old in (letter.cc, letter.bcc))
        added = tuple(new.values())
        letter = replace(
            letter, cc=cc + (() if blind else added), bcc=bcc + (added if blind else ())
        )
        return self._with_warnings(letter)

    def without_copies(self, letter: Letter, addresses: Collection[str]) -> Letter:
        cc, bcc = (
            tuple(p for p in old if p.address not in addresses) for old in (letter.cc, letter.bcc)
        )
        return self._with_warnings(replace(letter, cc=cc, bcc=bcc))

    def left_off(self, letter: Letter) -> list[Person]:
        """Those on the message that a reply answers, but not on the reply."""
        original = self._answered(letter)
        included = {person.address for person in letter.recipients} | self.accounts.own_addresses()
        on_it = {p.address: p for p in (*original.to, *original.cc)} if original else {}
        return [self.people.named(p) for p in on_it.values() if p.address not in included]

    def sender_for(self, account: Account, address: str) -> Person:
        return Person(account.name or self.mailbox.own_name(account.addresses), address)

    def _answered(self, letter: Letter) -> Message | None:
        return (
            self.mailbox.get(letter.original.id)
            if letter.original and not letter.forwards
            else None
        )

    def _letter(
        self,
        account: Account | None,
        earlier: Message | None,
        to: Sequence[Person],
        subject: str,
        text: str,
    ) -> Letter:
        sender = None
        if account:
            used = (
                [p.address for p in (*earlier.to, *earlier.cc, earlier.sender)] if earlier else []
            )
            address = next((a for a in used if a in account.addresses), account.address)
            sender = self.sender_for(account, address)
        greeting, closing = greeting_for(to), sender.first_name if sender else ""
        if account and sender:
            habits = Habits(SentMail(self.store), account.id)
            greeting, closing = habits.greeting(to), habits.closing(to, sender)
        if greets(text):
            greeting = ""
        if re.search(r"(?i)\b(thanks|thank you)\W*$", text):
            closing = re.sub(r"(?i)^(many thanks|thanks|thank you)\W*", "", closing)
        if sender and _ends_with(text, sender.first_name):
            closing = ""
        signature = Choices(self.store).get(SIGNATURE, "")
        closing = "" if signs_off(signature) else closing
        letter = Letter(sender, tuple(to), subject, text, greeting, closing, signature=signature)
        return with_attachment_warning(letter)

    def _with_warnings(self, letter: Letter) -> Letter:
        warnings = [w for w in letter.warnings if not w.startswith((_REDIRECTED, _LEAVES_OFF))]
        original = self._answered(letter)
        to = {person.address for person in letter.to}
        if original and not original.from_me and original.sender.address not in to:
            warnings.append(f"{_REDIRECTED} {say_address(letter.to[0].address)}.")
        if names := [p.name or say_address(p.address) for p in self.left_off(letter)]:
            if len(names) > _NAMES_SAID:
                names[_NAMES_SAID - 1 :] = [f"{len(names) - _NAMES_SAID + 1} others"]
            warnings.append(f"{_LEAVES_OFF} {listed(names)}.")
        return replace(letter, warnings=tuple(warnings))


def _pointer(message: Message) -> Original:
    return Original(message.id, message.account_id, message.key, message.thread_key, message.sender)


def _ends_with(text: str, name: str) -> bool:
    return text.rstrip(" .!").lower().endswith(f" {name.lower()}")
