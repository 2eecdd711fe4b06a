"""Gives requests the words that the parser leaves out of them, where that changes what is done."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from saymail.core.controls import Undo
from saymail.features.calendar.commands import AddEvent, AnswerInvitation, ChangeEvent, RemoveEvent
from saymail.features.drafts.commands import Attach, Compose
from saymail.language.words import plain, word_set
from saymail.understanding.parsed import Parsed

Read = Callable[[str], list[Parsed]]

_SEVERAL = word_set("both all everything two three four 2 3 4 couple")
_MAIL = word_set("email emails mail message messages thread")
_TELLING = word_set("tell say let explain mention apologise apologize apologies apology")
_JOINERS = word_set("and but then with")
_MEANT = ("i meant", "i mean", "i said", "i wanted", "i want", "it should be", "its", "use", "")
_ARTICLES = word_set("the my that a an")
_IN_PLACE_OF = (("instead", "of"), ("rather", "than"))
_LONGEST_REFUSAL = 7  # words


def with_overlooked_words(heard: str, requests: list[Parsed], read: Read) -> list[Parsed]:
    """`read` understands other words, as if they had been said just now."""
    if all(one.exact for one in requests):
        return requests
    if {"file", "attachment"} & set(plain(heard).split()):
        requests = _after_a_wrong_file(heard.split(), read) or requests
    if all(isinstance(one.command, Attach) for one in requests):
        requests = _in_place_of_a_file(heard.split(), read) or requests
    return [_completed(one) for one in requests]


def _completed(request: Parsed) -> Parsed:
    command, words = request.command, set(plain(request.heard).split())
    match command:
        case Attach(verb="add") if "instead" in words and "instead of" not in plain(request.heard):
            return _with(request, instead=True)
        case Undo(verb="last") if words & _SEVERAL:
            return _with(request, many=True)
        case Compose(verb="forward") if (words - set(plain(command.text).split())) & _MAIL:
            is_the_verb = plain(request.heard).split()[0] in _MAIL  # "email Dana the plan"
            return _with(request, whole=command.whole or not is_the_verb)
        case ChangeEvent() | AddEvent() | RemoveEvent(note="") | AnswerInvitation(note=""):
            return _with(request, unused=command.unused or _untold(request))
    return request


def _untold(request: Parsed) -> str:
    """A closing "and tell them…" that no argument holds."""
    words = request.heard.split()
    held = set(plain(str(list(request.command.model_dump(exclude_defaults=True).values()))).split())
    for at in range(1, len(words)):
        is_apart = plain(words[at - 1]) in _JOINERS or words[at - 1][-1] in ",.;"
        if is_apart and (set(map(plain, words[at : at + 2])) - held) & _TELLING:
            return " ".join(words[at:]).strip(" .!?")
    return ""


def _after_a_wrong_file(words: Sequence[str], read: Read) -> list[Parsed]:
    """In "wrong file, I meant the lease", the lease is what is to be attached."""
    for at in range(2, min(len(words), _LONGEST_REFUSAL + 1)):
        if plain(words[at - 1]) not in ("file", "attachment"):
            continue
        first = read(" ".join(words[:at]))[0]
        if first.exact and first.command == Attach(verb="remove"):
            wanted = _meant(words[at:])
            return _replacing(read(f"attach {wanted}")) if wanted else []
    return []


def _meant(words: Sequence[str]) -> str:
    for lead in map(str.split, _MEANT):
        opening, rest = words[: len(lead)], words[len(lead) :]
        if list(map(plain, opening)) == lead and rest and (lead or plain(rest[0]) in _ARTICLES):
            return " ".join(rest)
    return ""


def _in_place_of_a_file(words: Sequence[str], read: Read) -> list[Parsed]:
    for at in range(2, len(words) - 2):
        if (plain(words[at]), plain(words[at + 1])) in _IN_PLACE_OF:
            old = " ".join(words[at + 2 :]).strip(" .!?")
            return _replacing(read(" ".join(words[:at])), old=old)
    return []


def _replacing(requests: list[Parsed], old: str = "") -> list[Parsed]:
    first, *rest = requests
    if not (isinstance(first.command, Attach) and first.command.verb == "add"):
        return []
    return [replace(one, exact=False) for one in (_with(first, instead=True, old=old), *rest)]


def _with(request: Parsed, **fields: object) -> Parsed:
    return replace(request, command=request.command.model_copy(update=fields))
