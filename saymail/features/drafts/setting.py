"""What a message's wording depends on: the mail that it answers, and the user's manners."""

from collections.abc import Sequence
from dataclasses import replace

from drafting.composer import Matter, Setting, matter_of
from drafting.habits import Habits
from mail.index.sent import SentMail
from mail.message import Message, Person, bare_subject
from saymail.arguments.insights import is_suspect_mail
from saymail.core.plan import Context


def setting_for(
    context: Context,
    to: Sequence[Person],
    answered: Message | None,
    named: str = "",
    tone: str = "",
) -> Setting:
    """`named` is what the user called the mail."""
    names = tuple(_called(person) for person in to)
    formal = tone == "formal" or (tone != "friendly" and _is_formal(context, to[0]))
    return Setting(_matter(context, answered, named), formal, names)


def _matter(context: Context, answered: Message | None, named: str) -> Matter:
    if answered is None or answered.from_me or is_suspect_mail(context, answered):
        return matter_of(named)
    subject = bare_subject(answered.subject)
    matter = matter_of(named, subject, answered.spoken, answered.attachments)
    if not context.private:
        return matter
    # A draft is read aloud before it goes, so with passengers it repeats nothing of the mail.
    return replace(matter, name="your email", topic="") if matter.name else Matter(matter.kind)


def _is_formal(context: Context, person: Person) -> bool:
    last = context.mailbox.exchanged_with(person.address, 1)
    account = last[0].account_id if last else next((a.id for a in context.accounts.all()), "")
    return Habits(SentMail(context.store), account).is_formal(person)


def _called(person: Person) -> str:
    """Their name from the first name on, so without a title, and not "Becker, Tom"."""
    words = person.name.split()
    if person.first_name in words and "," not in person.name:
        return " ".join(words[words.index(person.first_name) :])
    return person.first_name or person.address
