"""Addresses a composed text: a new letter, or a reply in its thread."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from drafting.composer import subject_for
from drafting.habits import Habits, greeting_for, greets, signs_off
from drafting.reach import GOES, as_reached, reach_warnings, titled
from drafting.rewording import with_attachment_warning, with_files
from mail.accounts import Account, Accounts
from mail.index.mailbox import Mailbox
from mail.index.search import Query, Search, entries
from mail.index.sent import SentMail
from mail.message import Message, Person, bare_subject, is_address, is_reply_subject
from mail.parsing.relays import is_no_reply
from mail.people.contacts import People
from mail.people.hidden_authors import own_address
from mail.sending.drafts import Letter, Original
from saymail.language.spoken import listed, say_address
from saymail.language.words import stems
from saymail.store.choices import Choices
from saymail.store.database import Store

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
        received = self._received_from(person, _RECENT_MESSAGES if topic else 1)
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
        return Addressed(account.id if account else None, self._with_warnings(letter))

    def reply(self, original: Message, others: Sequence[Person], text: str) -> Addressed:
        answer_to = [p for p in original.reply_to if is_address(p.address)] or [original.sender]
        own = self.accounts.own_addresses()
        if original.from_me:  # a nudge goes to those who were written to
            answer_to = [p for p in original.to if p.address not in own] or answer_to
        to = [as_reached(person, self.people) for person in answer_to]
        theirs = own_address(original.sender, original.reply_to, (*original.to, *original.cc))
        author = self.people.author_behind(original.sender)
        to = [Person(p.name or author, p.address) if p.address == theirs else p for p in to]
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
        return Addressed(original.account_id, self._with_warnings(letter))

    def readdressed(self, letter: Letter, to: Sequence[Person]) -> Letter:
        """The same words and copies for someone else. A reply leaves its thread, unless they
        wrote it."""
        sender = letter.sender
        accounts = (a for a in self.accounts.all() if sender and a.sends_as(sender.address))
        account = next(accounts, None)
        fresh = self._letter(account, None, to, letter.subject, letter.text)
        fresh = self.with_copies(with_files(fresh, letter.files), letter.cc)
        usual = self._letter(account, None, letter.to, letter.subject, letter.text)
        if letter.closing != usual.closing or letter.signature != usual.signature:  # it was chosen
            fresh = replace(fresh, closing=letter.closing, signature=letter.signature)
        names = [[person.first_name for person in people] for people in (to, letter.to)]
        if letter.greeting != usual.greeting and (names[0] == names[1] or not letter.greeting):
            is_theirs = not _surnames(letter.to) & set(re.findall(r"\w+", letter.greeting))
            fresh = replace(fresh, greeting=letter.greeting) if is_theirs else fresh
        fresh = replace(
            self.with_copies(fresh, letter.bcc, blind=True),
            translation=letter.translation,
            sender=sender,
            planned_for=letter.planned_for,
            verbatim=letter.verbatim,
            dictated=letter.dictated,
        )
        if not letter.text or ("\n" in letter.text and letter.text == letter.body):  # typed whole
            fresh = replace(fresh, greeting="", closing="", signature="")
        if letter.forwards:
            return with_attachment_warning(replace(fresh, original=letter.original))
        answered = self._answered(letter)
        if answered and [person.address for person in to] == [answered.sender.address]:
            fresh = replace(
                fresh,
                original=letter.original,
                in_reply_to=letter.in_reply_to,
                references=letter.references,
            )
            return self._with_warnings(fresh)
        return replace(fresh, subject=subject_for(letter.text, "")) if letter.original else fresh

    def with_copies(self, letter: Letter, people: Iterable[Person], blind: bool = False) -> Letter:
        """Someone already copied the other way is moved."""
        new = {p.address: as_reached(p, self.people) for p in people if is_address(p.address)}
        for person in letter.to:
            new.pop(person.address, None)
        cc, bcc = (tuple(p for p in old if p.address not in new) for old in (letter.cc, letter.bcc))
        added = tuple(new.values())
        letter = replace(
            letter, cc=cc + (() if blind else added), bcc=bcc + (added if blind else ())
        )
        return self._with_warnings(letter)

    def off_the_list(self, letter: Letter) -> Letter:
        """A reply to a list's post, for the post's author alone if their address is known."""
        answered = self._answered(letter)
        if answered is None or answered.from_me or self.people.is_shared(answered.sender):
            return letter
        if not any(self.people.is_list(person.address) for person in letter.to):
            return letter
        return self.readdressed(letter, [self.people.named(answered.sender)])

    def without_copies(self, letter: Letter, addresses: Collection[str]) -> Letter:
        cc, bcc = (
            tuple(p for p in old if p.address not in addresses) for old in (letter.cc, letter.bcc)
        )
        return self._with_warnings(replace(letter, cc=cc, bcc=bcc))

    def left_off(self, letter: Letter) -> list[Person]:
        """Those on the message that a reply answers, but not on the reply."""
        if (original := self._answered(letter)) is None:
            return []
        own, included = self.accounts.own_addresses(), {p.address for p in letter.recipients}
        if original.via and original.via.address in included:
            included.add(original.sender.address)  # some lists move their author to Cc
        if "form" in original.signs and len(original.to) == 1:
            included.add(original.to[0].address)  # the user's, though it may not be listed
        on_it = {p.address: p for p in (*original.to, *original.cc)}
        return [
            as_reached(person, self.people)
            for address, person in on_it.items()
            if not (address in included or address in own or is_no_reply(address))
        ]

    def sender_for(self, account: Account, address: str) -> Person:
        return Person(account.name or self.mailbox.own_name(account.addresses), address)

    def _received_from(self, person: Person, count: int) -> list[Message]:
        is_apart = person.name and self.people.is_shared(person)
        if is_apart and (theirs := self._under_name(person, count)):
            return theirs
        addresses = self.people.addresses_of(person.address)
        written = [one for a in addresses for one in self.mailbox.received_from(a, count)]
        # Some lists' posts cannot be told from bulk mail, whose senders are not contacts.
        return written or [one for one in self._under_name(person, count) if one.via]

    def _under_name(self, person: Person, count: int) -> list[Message]:
        called = (entries.c.sender_name == person.name,)
        query = Query(senders=(person.address,), from_me=False, where=called)
        return Search(self.store).find(query, count)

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
            used = map(account.sends_as, _addresses_on(earlier) if earlier else ())
            address = next(filter(None, used), account.address)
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
        renewed = (_REDIRECTED, _LEAVES_OFF, GOES)
        warnings = [warning for warning in letter.warnings if not warning.startswith(renewed)]
        original = self._answered(letter)
        reach = reach_warnings(letter, original, self.people)
        to = {person.address for person in letter.to}
        is_redirected = original and not original.from_me and original.sender.address not in to
        if is_redirected and letter.to[0].address not in reach:
            warnings.append(f"{_REDIRECTED} {say_address(letter.to[0].address)}.")
        warnings += dict.fromkeys(reach.values())
        left_off = (titled(person, self.people) for person in self.left_off(letter))
        if names := [person.name or say_address(person.address) for person in left_off]:
            if len(names) > _NAMES_SAID:
                names[_NAMES_SAID - 1 :] = [f"{len(names) - _NAMES_SAID + 1} others"]
            warnings.append(f"{_LEAVES_OFF} {listed(names)}.")
        return replace(letter, warnings=tuple(warnings))


def _pointer(message: Message) -> Original:
    return Original(message.id, message.account_id, message.key, message.thread_key, message.sender)


def _addresses_on(message: Message) -> list[str]:
    """Those likeliest to be the alias that the user is known by come first."""
    addressed = [person.address for person in (*message.to, *message.cc)]
    if message.from_me:
        return [message.sender.address, *addressed]
    return [*addressed, *message.delivered_to]


def _surnames(people: Sequence[Person]) -> set[str]:
    return {word for one in people for word in re.findall(r"\w+", one.name)} - {
        one.first_name for one in people
    }


def _ends_with(text: str, name: str) -> bool:
    return text.rstrip(" .!").lower().endswith(f" {name.lower()}")
