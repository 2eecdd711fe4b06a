"""Changes who a draft goes to or comes from, and whether it is a reply."""

from collections.abc import Callable
from dataclasses import replace

from drafting.composer import subject_for
from drafting.reach import as_reached
from drafting.recipients import among
from drafting.rewording import with_attachment_warning, with_files
from drafting.senders import sender_named
from mail.message import Message, Person
from mail.sending.drafts import Draft, Letter
from saymail.arguments.on_show import message_spoken_of
from saymail.arguments.people import is_pronoun, match_name, one_person
from saymail.arguments.questions import as_argument, who_is_meant
from saymail.arguments.spoken_names import other_than, tidied
from saymail.core.listing import with_gaps
from saymail.core.plan import Context, Plan
from saymail.core.registry import handles
from saymail.core.state import Job
from saymail.core.wording import say_people, say_person
from saymail.features.drafts.commands import Readdress
from saymail.features.drafts.compose import advance, readdress_job
from saymail.features.drafts.readback import NO_MAILBOX, about_draft, ref, say_heading
from saymail.features.drafts.revising import UNCHANGED, edited, revised, with_to
from saymail.language.spoken import listed, say_address


@handles
def readdress(context: Context, command: Readdress) -> Plan:
    job = context.state.job
    if job and not job.changes and command.verb == "to":  # the message has no draft yet
        return readdress_job(context, job, command.person)
    return edited(context, command, _CHANGES[command.verb])


def change_recipients(context: Context, command: Readdress, draft: Draft) -> Plan:
    names = command.person
    if command.verb == "to" and len(names) == 1:
        if plan := _with_other_copy(context, names[0], draft):
            return plan
        names = _with_namesake_replaced(names[0], draft.letter.to)
    return advance(context, Job(command.intent, names, changes=ref(draft)))


def _with_other_copy(context: Context, name: str, draft: Draft) -> Plan | None:
    """ "The other Sam", where Sam is only copied, changes that copy."""
    letter, letters, other = draft.letter, context.letters, other_than(name)
    copied = (*letter.cc, *letter.bcc)
    wrong = tuple(person for person in copied if other and among(other, [person]))
    if len(wrong) != 1 or among(other, letter.to):
        return None
    match = match_name(context, name, Job("edit.cc", people=wrong, changes=ref(draft)))
    if not match.sure:
        speech = f"I'm not sure who that is. Say take {other} off, and whom to copy instead."
        return about_draft(context, draft, speech)
    without = letters.without_copies(letter, _addresses(wrong))
    is_blind = wrong[0] in letter.bcc
    return _with_heading(context, draft, letters.with_copies(without, match.people[:1], is_blind))


def _with_namesake_replaced(name: str, to: tuple[Person, ...]) -> tuple[str, ...]:
    """Another Sam takes the place of the Sam who is on it, and the other recipients stay."""
    other = other_than(name)
    if other.lower() in ("one", "person", "guy") and len(to) == 1:
        return (f"the other {to[0].first_name}",)
    first_name, _, surname = (other or name).partition(" ")
    wrong = among(first_name, to) if other or surname else set()
    if len(wrong) != 1 or (surname and among(name, to)):
        return (name,)
    return tuple(name if person.address in wrong else as_argument(person) for person in to)


def _add(context: Context, command: Readdress, draft: Draft) -> Plan:
    """They join `to`, also if they were copied until now."""
    letter, letters = draft.letter, context.letters
    if not command.person:
        raise who_is_meant(context, "")
    people = []
    for name in command.person:
        if not (match := match_name(context, name, Job(command.intent, changes=ref(draft)))).sure:
            raise who_is_meant(context, name, match.people)
        people.append(as_reached(match.people[0], context.people))
    if not (new := {p.address: p for p in people if p.address not in _addresses(letter.to)}):
        return about_draft(context, draft, f"It already goes to {say_people(people)}.")
    to = (*letter.to, *new.values())
    return _with_heading(context, draft, letters.without_copies(with_to(context, letter, to), new))


def _remove(context: Context, command: Readdress, draft: Draft) -> Plan:
    letter = draft.letter
    if not command.person:
        return about_draft(context, draft, f"{UNCHANGED} Say who should come off it.")
    each = [_on_it(context, name, letter) for name in command.person]
    if any(len(addresses) != 1 for addresses in each):
        lead = "I took nobody off."
        return about_draft(context, draft, f"{UNCHANGED} {lead} {say_heading(context, letter)}")
    gone = set().union(*each)
    if not (to := tuple(person for person in letter.to if person.address not in gone)):
        speech = f"{UNCHANGED} It must go to someone, so say who it is for instead."
        return about_draft(context, draft, speech)
    letter = context.letters.without_copies(with_to(context, letter, to), gone)
    return _with_heading(context, draft, letter)


def _no_copies(context: Context, command: Readdress, draft: Draft) -> Plan:
    copied = _addresses((*draft.letter.cc, *draft.letter.bcc))
    letter = context.letters.without_copies(draft.letter, copied)
    return _with_heading(context, draft, letter if copied else context.letters.off_the_list(letter))


def _everyone(context: Context, command: Readdress, draft: Draft) -> Plan:
    letters, letter = context.letters, draft.letter
    if not letter.original and (original := _message_to_answer(context, letter)):
        reply = _in_thread(context, letter, original)
        if letters.left_off(reply) or _spoken_of(context, letter.to[0]):
            reply = letters.with_copies(reply, letters.left_off(reply))
            return _with_heading(context, replace(draft, account_id=original.account_id), reply)
    if not (others := letters.left_off(letter)):
        return about_draft(context, draft, "There's nobody else to add.")
    letter = letters.with_copies(letter, others)
    return revised(context, draft, letter, change=say_heading(context, letter))


def _as_reply(context: Context, command: Readdress, draft: Draft) -> Plan:
    letter = draft.letter
    if letter.original and not letter.forwards:
        return about_draft(context, draft, f"It is one already. {say_heading(context, letter)}")
    if letter.original:
        author = say_person(letter.original.author)
        speech = f"{UNCHANGED} It's a forward, so cancel it and say reply to {author}."
        return about_draft(context, draft, speech)
    named = [name for name in command.person if not is_pronoun(name)]
    if named and not among(tidied(named[0]), letter.to[:1]):  # "make it a reply to Corbin"
        letter = context.letters.readdressed(letter, [one_person(context, named[0])])
    if (original := _message_to_answer(context, letter)) is None:
        speech = f"I have no mail from {say_person(letter.to[0])}, so it stays a new message."
        return about_draft(context, draft, with_gaps(context, speech))
    reply = _in_thread(context, letter, original)
    return _with_heading(context, replace(draft, account_id=original.account_id), reply)


def _as_new(context: Context, command: Readdress, draft: Draft) -> Plan:
    letter = draft.letter
    if not letter.original:
        return about_draft(context, draft, "It is a new message already.")
    if not letter.text:
        return about_draft(context, draft, f"{UNCHANGED} It has no words of its own yet.")
    subject = subject_for(letter.text, "")
    letter = replace(letter, original=None, in_reply_to="", references=(), subject=subject)
    letter = context.letters.with_copies(with_attachment_warning(letter), ())  # renews warnings
    change = " ".join(["It's a new message now.", *letter.warnings, say_heading(context, letter)])
    return revised(context, draft, letter, change=change)


def _send_from(context: Context, command: Readdress, draft: Draft) -> Plan:
    accounts = context.accounts.all()
    if (found := sender_named(command.account, accounts)) is None:
        choices = listed([f"from {account.label}" for account in accounts], "or")
        return about_draft(
            context,
            draft,
            f"I don't know that account. Say send {choices}." if accounts else NO_MAILBOX,
        )
    account, address = found
    letter = replace(draft.letter, sender=context.letters.sender_for(account, address))
    change = say_heading(context, letter)
    if len(accounts) == 1 and address == account.address:  # which the heading takes for granted
        change = f"From {say_address(address)}."
    return revised(context, replace(draft, account_id=account.id), letter, change=change)


_CHANGES: dict[str, Callable[[Context, Readdress, Draft], Plan]] = {
    "to": change_recipients,
    "cc": change_recipients,
    "bcc": change_recipients,
    "add": _add,
    "remove": _remove,
    "no_copies": _no_copies,
    "everyone": _everyone,
    "as_reply": _as_reply,
    "as_new": _as_new,
    "sender": _send_from,
}


def _with_heading(context: Context, draft: Draft, letter: Letter) -> Plan:
    change = " ".join([*letter.warnings, say_heading(context, letter)])
    return revised(context, draft, letter, change=change)


def _on_it(context: Context, name: str, letter: Letter) -> set[str]:
    """The addresses on the letter that the name may mean. Those who are copied come first."""
    copied = (*letter.cc, *letter.bcc)
    if is_pronoun(name):
        return _addresses(copied or letter.to)
    if named := among(tidied(name), copied) or among(tidied(name), letter.to):
        return named
    match = match_name(context, name)
    return _addresses(match.people if match.sure else ()) & _addresses(letter.recipients)


def _message_to_answer(context: Context, letter: Letter) -> Message | None:
    """The first recipient's mail that was being talked about, or else their latest."""
    return _spoken_of(context, letter.to[0]) or context.letters.message_to_answer(letter.to[0], "")


def _spoken_of(context: Context, person: Person) -> Message | None:
    """The draft has taken the focus, so this looks at the mail that had it before."""
    state = context.state
    focus = state.focus if state.focus and state.focus.message else state.last_mail
    return message_spoken_of(replace(context, state=replace(state, focus=focus)), person)


def _in_thread(context: Context, letter: Letter, original: Message) -> Letter:
    """The same words and copies, as a reply."""
    letters = context.letters
    reply = replace(
        with_files(letters.reply(original, letter.to[1:], letter.text).letter, letter.files),
        greeting=letter.greeting,
        closing=letter.closing,
        signature=letter.signature,
        planned_for=letter.planned_for,
        verbatim=letter.verbatim,
        dictated=letter.dictated,
        translation=letter.translation,
    )
    return letters.with_copies(letters.with_copies(reply, letter.cc), letter.bcc, blind=True)


def _addresses(people: tuple[Person, ...]) -> set[str]:
    return {person.address for person in people}
