"""What the mail being answered is, and what to call it.

Its sender's text picks a kind, and lends a name of a few common nouns at most. No verb, figure,
link or sentence of theirs reaches the reply.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from drafting.composer.questions import is_direct_question
from drafting.composer.shapes import EVENTS
from saymail.language.spoken import sentences
from saymail.language.words import (
    FUNCTION_WORDS,
    MONTHS,
    NUMBER_WORDS,
    QUESTION_WORDS,
    TIME_WORDS,
    WEEKDAYS,
    parts_of_speech,
    plain,
    verb_forms,
    word_set,
)

Kind = Literal[
    "invitation", "meeting", "quote", "offer", "application", "request", "permission", "yes_or_no",
    "question", "loss", "success", "file", "news", "unknown",
]  # fmt: skip

_READ = 1500  # characters
_LONGEST_TOPIC = 3  # words
_CALLED: dict[str, Kind] = {
    "invitation": "invitation", "invite": "invitation", "quote": "quote", "quotation": "quote",
    "estimate": "quote", "bid": "quote", "offer": "offer", "proposal": "offer",
    "application": "application", "meeting": "meeting",
}  # fmt: skip
_DOCUMENTS = word_set(
    "agenda agreement brief budget certificate contract deck designs draft drawings figures form "
    "invoice itinerary lease minutes notes photos pictures plans presentation receipt report "
    "schedule slides spreadsheet statement tickets timetable"
)
_NO_TOPIC = word_set(
    "hello hi hey thanks question questions note update updates reminder news favour favor help "
    "request quick urgent important follow info message email subject action invitation invite "
    "sorry please welcome congratulations morning afternoon evening week weekend good great idea "
    "thing things catch check heads test notice"
)
_CUES = {
    "invites": "invite you|invited|invitation|join us|join me|like to come|you come|come to|come"
    " over|come round|come along|rsvp|fancy|you free|make it|up for|you like to|love to have you"
    "|love you to|want to come|want to grab|want to get|how about",
    "meets": "you free|you available|we meet|to meet|we talk|we speak|a call|quick call|catch up"
    "|work for you|suit you|you make it|you do monday|you do tuesday|you do wednesday|you do"
    " thursday|you do friday|you attend|we move|we reschedule",
    "chooses": "work better|work best|work for you|works|suit|suits|prefer|better for you|you free"
    "|you available|you do|we meet",
    "offers": "offer you|to offer|our offer|my offer|my proposal",
    "applies": "to apply|am applying|my application|my cv|my resume",
    "quotes": "our quote|my quote|the quote|your quote|revised quote|updated quote|our quotation"
    "|our estimate|my estimate|the estimate",
    "asks leave": "can i|could i|may i|shall i|ok if|okay if|alright if|all right if|mind if"
    "|you approve|your approval|please approve|sign off|shall we|can we|could we|ok to|okay to",
    "asks to hear": "let me know|let us know|tell me|confirm|remind me",
    "requests": "can you|could you|would you|will you|please send|please sign|please review"
    "|please fill|please complete|please return|need you to",
    "loss": "passed away|died peacefully|died suddenly|his funeral|her funeral",
    "success": "got the job|been promoted|got engaged|are engaged|were engaged|baby was born"
    "|had a baby|i passed|we won|i won",
}
_AMOUNT = re.compile(r"[$€£] ?\d|\d ?(?:dollars|euros|pounds)")


@dataclass(frozen=True)
class Matter:
    kind: Kind = "unknown"
    name: str = ""
    """The mail, or what came with it: "the invitation to dinner on Saturday"."""
    topic: str = ""
    """What it is about: "the kitchen refit"."""
    days: tuple[str, ...] = ()
    """The two weekdays between which it asks the user to choose."""


def matter_of(named: str, subject: str = "", text: str = "", files: Sequence[str] = ()) -> Matter:
    """`named` is what the user called it, which counts for more than the mail's own words."""
    text, called = text[:_READ], plain(named).split()
    heading = plain(subject).split()
    kind = next((_CALLED[word] for word in reversed(called) if word in _CALLED), None)
    kind = "request" if "request" in called and kind == "quote" else kind
    kind = kind or _kind(called, heading, text, bool(files))
    words = [*called, *heading]
    if kind == "invitation":
        return Matter(kind, f"the invitation{_to_event(words, text)}")
    topic = _topic(subject)
    if kind in ("quote", "offer", "application"):
        word = next((word for word in words if _CALLED.get(word) == kind), kind)
        thing = _topic(re.sub(rf"(?i)^(?:\w+ )?{word}(?: for|:| -) ", "", subject))
        is_for = kind == "quote" and thing and word not in thing
        name = f"{'the' if kind == 'quote' else 'your'} {word}"
        return Matter(kind, f"{name} for {thing}" if is_for else name, topic)
    if kind == "file":
        said = (*words, *plain(" ".join(files)).split())
        some = "files" if files[1:] else "file"
        return Matter(kind, f"the {next((w for w in said if w in _DOCUMENTS), some)}", topic)
    return Matter(kind, "", topic, _days_to_choose(text) if kind in ("meeting", "question") else ())


def _days_to_choose(text: str) -> tuple[str, ...]:
    """As in "does Tuesday or Thursday suit you?", but not "did it go on Monday or Tuesday?"."""
    asked = [one for one in sentences(" ".join(text.split())) if one.endswith("?")]
    if len(asked) != 1 or not _has(asked[0], _CUES["chooses"]):
        return ()
    words = plain(asked[0]).split()
    days = [word for word in words if word in WEEKDAYS]
    is_choice = len(days) == 2 and _has(asked[0], "{0} or {1}|{0} or on {1}".format(*days))
    return tuple(map(str.capitalize, days)) if is_choice else ()


def _kind(called: list[str], heading: list[str], text: str, has_files: bool) -> Kind:
    asked = [one for one in sentences(" ".join(text.split())) if one.endswith("?")]
    asked = [one for one in asked if not _has(one, "how are|how have|hows it|hows things")]
    questions, whole = " ".join(asked), f"{' '.join(heading)} {text}"
    titled = {_CALLED.get(word) for word in heading}
    if _has(text, _CUES["loss"]):
        return "loss"
    is_priced = has_files or _AMOUNT.search(text)
    if is_priced and ("quote" in titled or _has(text, _CUES["quotes"])):
        return "quote"
    is_event = not EVENTS.isdisjoint([*called, *heading, *plain(questions).split()])
    is_invited = "invitation" in titled or _has(text, "invite you|youre invited|you are invited")
    is_invited = is_invited or (is_event and _has(text, "join us|join me|rsvp|love to have you"))
    if is_invited or (is_event and _has(whole if asked else "", _CUES["invites"])):
        return "invitation"
    if _has(text, _CUES["applies"]):
        return "application"
    if _has(text, _CUES["offers"]):
        return "offer"
    if _has(questions, _CUES["meets"]):
        return "meeting"
    if _has(questions, _CUES["asks leave"]) or _has(text, "please approve|your approval"):
        return "permission"
    wanted = [one for one in sentences(text) if _has(one, _CUES["requests"])]
    if len(wanted) == 1 and not _has(wanted[0], f"{_CUES['asks to hear']}|like|prefer|rather"):
        return "request"
    if asked:
        words = plain(asked[-1]).split()
        is_closed = QUESTION_WORDS.isdisjoint(words) and "or" not in words and not asked[1:]
        return "yes_or_no" if is_closed and is_direct_question(asked[-1]) else "question"
    if not text and not EVENTS.isdisjoint(called):
        return "invitation"
    if _has(text, _CUES["success"]):
        return "success"
    return "file" if has_files else "news" if text else "unknown"


def _has(text: str, phrases: str) -> bool:
    said = f" {plain(text)} "
    return any(f" {phrase} " in said for phrase in phrases.split("|"))


def _to_event(words: list[str], text: str) -> str:
    """Such as " to dinner on Saturday". The day is left out if the mail names several."""
    said = [*words, *plain(text).split()]
    events = [w for w in words if w in EVENTS] or list(EVENTS.intersection(said))
    if len(set(events)) != 1:
        return ""
    is_meal = events[0] in word_set("dinner lunch brunch breakfast supper coffee tea drinks")
    event = events[0] if is_meal else f"the {events[0].replace('bbq', 'barbecue')}"
    days = WEEKDAYS.intersection(said)
    # "Reply by Friday" is not the day of the event, and "Saturday the 9th of June" is far off.
    is_the_day = len(days) == 1 and not _has(text, f"by {min(days)}|last {min(days)}|next")
    is_near = (MONTHS - {"may"}).isdisjoint(said)
    return f" to {event}" + (f" on {min(days).capitalize()}" if is_the_day and is_near else "")


def _topic(subject: str) -> str:
    """A subject that is a few common nouns, with "the" before it."""
    subject = re.sub(r"(?i)^the ", "", subject.strip(" ?."))
    words = subject.lower().split()
    if not 0 < len(words) <= _LONGEST_TOPIC or not all(map(_is_common, words)):
        return ""
    is_named = any(word[0].isupper() for word in subject.split()[1:]) or subject[:2].isupper()
    is_activity = "VBG" in verb_forms(words[0])[1] and words[0] not in ("meeting", "booking")
    if is_named or is_activity or "NOUN" not in parts_of_speech(words[-1]):
        return ""
    return f"the {' '.join(words)}"


def _is_common(word: str) -> bool:
    if word in FUNCTION_WORDS | TIME_WORDS | MONTHS | NUMBER_WORDS | _NO_TOPIC:
        return False
    return word.isalpha() and "NOUN" in parts_of_speech(word) and "VBD" not in verb_forms(word)[1]
