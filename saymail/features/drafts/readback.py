"""Presents a draft, and knows whether the user has heard it."""

from dataclasses import replace
from datetime import datetime, timedelta

from drafting.composer import subject_for
from drafting.reach import titled
from drafting.spelling import spell_address
from mail.calendars.events import Add
from mail.message import Person
from mail.parsing.relays import is_automatic
from mail.sending.drafts import Draft, Letter
from saymail.arguments.insights import is_suspect_mail
from saymail.arguments.on_show import message_in_focus
from saymail.core.actions import Action
from saymail.core.event_wording import say_meeting
from saymail.core.file_wording import say_file_name, say_files
from saymail.core.plan import Context, Plan
from saymail.core.state import Mention, Ref, State
from saymail.core.unsubscribe_wording import say_request
from saymail.core.wording import say_about, say_people, say_person, say_topic
from saymail.language.domains import company_of, is_personal
from saymail.language.pronouncing import names_instead
from saymail.language.spoken import as_sentence, count_of, for_the_ear, listed, say_address
from saymail.language.times import say_time

_STAYS_PRESENTED = timedelta(minutes=15)

NO_MAILBOX = "No mailbox is connected, so it can't be sent yet."


def ref(draft: Draft) -> Ref:
    return Ref(draft.id, draft.version)


def is_presented(draft: Draft, context: Context) -> bool:
    state = context.state
    fresh = state.presented_at is not None and context.now - state.presented_at < _STAYS_PRESENTED
    return fresh and state.presented == ref(draft)


def read_back(
    context: Context, draft: Ref, letter: Letter, *actions: Action, lead: str = ""
) -> Plan:
    """Says everything that a confirmation covers: who it goes to, and every word."""
    stored = context.drafts.get(draft.id)
    if stored and ref(stored) == draft and stored.came_back and stored.reported:
        lead = f"{lead} {stored.problem}".strip()  # the first telling may have been cut short
    if letter.meeting:
        # Only an invitation's people were chosen by voice; the others are the event's own.
        is_new = isinstance(letter.meeting.change, Add)
        who = _everyone(letter.to, context) if is_new else say_people(letter.to)
        said = say_meeting(context, letter.meeting, who)
        speech = f"{lead} {_say_sender(context, letter)}{said}".strip()
        return offer(context, draft, letter, speech, *actions)
    if letter.unsubscribing:
        said = say_request(context, letter, letter.unsubscribing)
        speech = f"{lead} {_say_sender(context, letter)}{said}".strip()
        return offer(context, draft, letter, speech, *actions)
    parts = (
        lead,
        *letter.warnings,
        say_heading(context, letter),
        f"Attached: {say_files(context, letter.files)}." if letter.files else "",
        _say_words(letter),
        f"It is to go {say_time(when, context.now)}." if (when := planned(letter, context)) else "",
    )
    plan = offer(context, draft, letter, " ".join(filter(None, parts)), *actions)
    return replace(plan, lead=lead)


def _say_words(letter: Letter) -> str:
    if (translation := letter.translated) is None:
        return as_sentence(for_the_ear(letter.text))
    back = as_sentence(for_the_ear(translation.back))
    return f"It goes in {translation.language}. Translated back, it says: {back}"


def planned(letter: Letter, context: Context) -> datetime | None:
    """The time that the request named for sending, unless it has passed."""
    return letter.planned_for if letter.planned_for and letter.planned_for > context.now else None


def say_heading(context: Context, letter: Letter) -> str:
    """Who it goes to, what it is about, and where it comes from if that could differ."""
    who, about, original = _everyone(letter.to, context), say_topic(letter.subject), letter.original
    if _answers_plainly(context, letter):
        who = say_person(titled(letter.to[0], context.people))
    who += f", copying {_everyone(letter.cc, context)}" if letter.cc else ""
    who += f", with a blind copy to {_everyone(letter.bcc, context)}" if letter.bcc else ""
    if original and original.forwarded:
        files = (
            f", with {count_of(len(original.attachments), 'attachment')}"
            if original.attachments
            else ""
        )
        if files and not context.private:
            files += f": {listed([say_file_name(name) for name in original.attachments])}"
        about = f" {about}" if about and not context.private else ""
        heading = f"Forward to {who}: {say_person(original.author)}'s message{about}{files}."
    elif original:
        heading = (
            f"Reply to {who}, {about}." if about and not context.private else f"Reply to {who}."
        )
    else:  # a subject made of the text's own first words is about to be heard anyway
        heading = (
            f"To {who}."
            if letter.subject == subject_for(letter.text, "")
            else f"To {who}, {say_about(letter.subject)}."
        )
    return f"{_say_sender(context, letter)}{heading}"


def _say_sender(context: Context, letter: Letter) -> str:
    accounts, address = context.accounts.all(), letter.sender.address if letter.sender else ""
    account = next((account for account in accounts if account.sends_as(address)), None)
    if account and account.signed_out:
        return f"From your {account.label} account, which is signed out. "
    if account and address != account.address:
        return f"From {say_address(address)}. "
    return f"From your {account.label} account. " if account and len(accounts) > 1 else ""


def offer(context: Context, draft: Ref, letter: Letter, speech: str, *actions: Action) -> Plan:
    """Ends `speech`, which must present this version, by asking whether to send."""
    state = replace(context.state.carried_over(), draft=draft, reads_draft=True, offers_send=True)
    state = replace(state, focus=_mention(draft.id, letter), undo=None)
    ending = prompt(context) if letter.sender else NO_MAILBOX
    if letter.meeting and context.mode != "hands_free":  # it was put as a question already
        ending = "A yes sends the invitation." if isinstance(letter.meeting.change, Add) else ""
    if names_instead(speech) and names_instead(f"{letter.subject} and {letter.text}"):
        speech += " I only named part of that, and did not read it out."
    return Plan(f"{speech} {ending}".strip(), state, actions, shows_draft=True)


def prompt(context: Context) -> str:
    # It never ends on the confirming words: a late Bluetooth echo would say them back.
    return "Say send it when you're ready." if context.mode == "hands_free" else "Ready to go?"


def about_draft(context: Context, draft: Draft, speech: str, *actions: Action) -> Plan:
    """A turn that shows the draft's card without reading it."""
    state: State = replace(context.state.carried_over(), draft=ref(draft))
    state = replace(state, focus=_mention(draft.id, draft.letter))
    state = replace(state, undo=None) if actions else state
    return Plan(speech, state, actions, shows_draft=True)


def _mention(draft_id: str, letter: Letter) -> Mention:
    if request := letter.unsubscribing:
        return Mention(request.mailing, request.message, draft_id)
    answered = letter.original.id if letter.original and not letter.forwards else ""
    return Mention(letter.to[0], answered, draft_id)


def _everyone(people: tuple[Person, ...], context: Context) -> str:
    return listed([_recipient(person, context) for person in people])


def _answers_plainly(context: Context, letter: Letter) -> bool:
    """Whether it goes only to the writer of the mail that it answers, and nothing casts doubt on
    who that is. Anyone can open a personal address, so its mail must have been read or named."""
    if not letter.original or letter.forwards or len(letter.to) != 1:
        return False
    message, person = context.mailbox.get(letter.original.id), letter.to[0]
    if message is None or message.from_me or message.sender.address != person.address:
        return False
    is_met = not message.unread or message.id == message_in_focus(context)
    return (
        (is_met or not is_personal(person.domain))
        and _is_only_one_called(context, person)
        and not is_suspect_mail(context, message)
    )


def _is_only_one_called(context: Context, person: Person) -> bool:
    name = person.name.casefold()
    others = (one.person for one in context.contacts if one.person.address != person.address)
    return len(name.split()) > 1 and all(other.name.casefold() != name for other in others)


def _is_colleague(context: Context, person: Person) -> bool:
    domains = {address.rpartition("@")[2] for address in context.accounts.own_addresses()}
    return person.domain in domains and company_of(person.domain) is not None


def _recipient(person: Person, context: Context) -> str:
    if person.address in context.accounts.own_addresses():
        return "yourself"
    contact, person = context.people.find(person.address), titled(person, context.people)
    # A notifier's address may be a long token, and the warnings say what it is.
    if (contact and contact.written_to) or (person.name and is_automatic(person.address)):
        return say_person(person)
    if contact and person.name:  # it comes from their own mail, or from the address book
        who = say_person(person)  # a name that the voice cannot say has the address already
        is_plain = _is_colleague(context, person) and _is_only_one_called(context, person)
        return (
            who
            if is_plain or names_instead(person.name)
            else f"{who}, {say_address(person.address)}"
        )
    domains = {c.person.domain for c in context.contacts if c.is_trusted}
    address = spell_address(person.address, domains)
    return f"{say_person(person)}, {address}" if person.name else f"a new address, {address}"
