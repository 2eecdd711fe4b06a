"""How people, subjects and the fate of a draft are said."""

from collections.abc import Sequence
from datetime import datetime

from mail.calendars.events import Add, Cancel, Move
from mail.message import Person, bare_subject
from mail.sending.drafts import Draft
from saymail.language.pronouncing import names_instead
from saymail.language.spoken import for_the_ear, listed, say_address, shortened
from saymail.language.times import say_time
from saymail.language.words import plain

_NAMES_SAID = 2
_SUBJECT_WORDS = 7
_NO_TOPIC = ("", "hi", "hi there", "hello", "hey", "hiya", "no subject", "none", "untitled")

# How answers most often begin. A server makes their audio when it starts.
FIXED_OPENINGS = (
    *("Okay.", "Yes?", "I heard:", "I'm back.", "Hear it first.", "Kept as a draft.", "Undone."),
    *("I didn't catch that.", "I didn't hear anything.", "Nothing has gone yet.", "Who is it for?"),
    *("Since your last briefing:", "Since yesterday:", "There's nothing more.", "Okay, dropped."),
)


def say_person(person: Person) -> str:
    name, address = for_the_ear(shortened(person.name, 4)), say_address(person.address)
    # "Text in Chinese", which is all that the voice makes of some names, tells nobody apart.
    return f"{name}, {address}" if address and names_instead(name) else name or address


def say_people(people: Sequence[Person]) -> str:
    if len(people) > _NAMES_SAID:
        return f"{say_person(people[0])} and {len(people) - 1} others"
    return listed([say_person(person) for person in people])


def say_about(subject: str) -> str:
    words = shortened(for_the_ear(bare_subject(subject)), _SUBJECT_WORDS).rstrip("?!")
    if "about" in words.lower().split():  # "Question about the table"
        return words
    return f"about {words}" if words else "with no subject"


def say_topic(subject: str) -> str:
    """As `say_about`, but nothing for a subject that is empty or only a greeting."""
    bare = bare_subject(subject)
    return "" if bare.isascii() and plain(bare) in _NO_TOPIC else say_about(subject)


def say_draft(draft: Draft) -> str:
    """As in "your reply to Dana Whitfield"."""
    letter = draft.letter
    if letter.unsubscribing:
        return f"request to unsubscribe from {say_person(letter.unsubscribing.mailing)}"
    noun = "forward" if letter.forwards else "reply" if letter.original else "message"
    if letter.meeting:
        change = letter.meeting.change
        noun = {Add: "invitation", Cancel: "cancellation", Move: "update"}.get(
            type(change), "answer"
        )
    return f"{noun} to {say_people(letter.to)}"


def say_status(draft: Draft, now: datetime) -> str:
    lags = draft.letter.meeting and draft.status == "sent" and draft.unfiled
    return _say_fate(draft, now) + (" Your calendar may not show that yet." if lags else "")


def _say_fate(draft: Draft, now: datetime) -> str:
    yours = f"Your {say_draft(draft)}"
    match draft.status:
        case "draft" if draft.problem:
            return f"{yours} did not go. {draft.problem} It is a draft again."
        case "draft" if draft.parked:
            return f"{yours} is parked as a draft."
        case "draft":
            return f"{yours} is still a draft."
        case "discarded" if draft.problem:
            return f"I dropped your {say_draft(draft)}. {draft.problem}"
        case "discarded":
            return f"{yours} was discarded."
        case "held" if draft.scheduled and draft.send_at:
            return f"{yours} is scheduled to go {say_time(draft.send_at, now)}."
        case "held":
            return f"{yours} is confirmed and about to go."
        case "sending":
            return f"{yours} has started to go out; I don't know yet how that ended."
        case "sent" if {p.address for p in draft.letter.recipients} <= set(draft.bounced):
            return f"{yours} bounced, so it did not arrive."
        case "sent" if draft.bounced or draft.refused:
            return f"{yours} was sent, but {_say_undelivered(draft)}."
        case "sent" if draft.problem:
            return f"{yours} was sent from your mail app."
        case "sent" if draft.delivered:
            return f"{yours} was sent."
        case "sent":
            return f"{yours} is filed, but not delivered: this mailbox is local."
        case "failed":
            return f"{yours} did not go. {draft.problem} I kept the draft, so you can try again."
        case "unknown" if draft.letter.is_one_click:
            return (
                f"I can't tell whether your {say_draft(draft)} was taken, and I won't repeat it. "
                "If their mail keeps coming, ask again or block them."
            )
        case "unknown":
            return (
                f"I can't tell whether your {say_draft(draft)} went, and I won't resend it. "
                "Once you know, say it went, or it didn't go, and I'll note that."
            )


def _say_undelivered(draft: Draft) -> str:
    known = {person.address: person for person in draft.letter.recipients}

    def who(addresses: Sequence[str]) -> str:
        return say_people([known.get(address, Person("", address)) for address in addresses])

    refused = [f"the server refused {who(draft.refused)}"] if draft.refused else []
    return listed(refused + ([f"it bounced for {who(draft.bounced)}"] if draft.bounced else []))
