"""Joins a name that the parser took for several people."""

from dataclasses import replace

from saymail.core.command import Arguments, Selector, Text
from saymail.core.plan import Context
from saymail.language.words import plain
from saymail.understanding.building import slots_of
from saymail.understanding.parsed import Parsed


def with_whole_names(request: Parsed, context: Context) -> Parsed:
    """ "Sam" and "Ortiz" are one person if a contact is called so, unless "and" came between."""
    slots = slots_of(type(request.command)).values()
    fields = {slot.field for slot in slots if slot.text is Text.PERSON and slot.is_list}

    def changes(holder: Arguments) -> dict[str, object]:
        found: dict[str, object] = {}
        for name, value in holder:
            if isinstance(value, Selector):
                found[name] = value.model_copy(update=changes(value))
            elif name in fields and len(value) > 1:
                found[name] = _joined(value, f" {plain(request.heard)} ", context)
        return found

    if not fields:
        return request
    return replace(request, command=request.command.model_copy(update=changes(request.command)))


def _joined(names: tuple[str, ...], heard: str, context: Context) -> tuple[str, ...]:
    known = {plain(contact.person.name) for contact in context.contacts}

    def is_one(run: tuple[str, ...]) -> bool:
        whole = plain(" ".join(run))
        return whole in known and (f" {whole}" in heard or not heard.strip())

    joined = []
    while names:
        size = next((n for n in range(len(names), 1, -1) if is_one(names[:n])), 1)
        joined.append(" ".join(names[:size]))
        names = names[size:]
    return tuple(joined)
