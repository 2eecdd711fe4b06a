"""Says what the address book has for someone, and how many it holds."""

from dataclasses import replace

from drafting.recipients import given_address
from mail.message import Person
from mail.people.address_book import Entry
from saymail.arguments.spoken_names import as_written
from saymail.core.listing import ITEMS_SAID
from saymail.core.plan import Context, Plan
from saymail.core.registry import handles
from saymail.core.wording import say_person
from saymail.features.people.commands import ListPeople, LookUpPerson
from saymail.features.people.dictated import label_in
from saymail.features.people.finding import (
    entry_for,
    entry_of,
    known_contact,
    match_contact,
    say_name,
    told,
)
from saymail.features.people.relationships import last_contact, who_is_drifting
from saymail.features.people.signed import signed_numbers
from saymail.features.people.vips import is_a_vip, list_vips
from saymail.features.people.wording import NOUNS, say_detail
from saymail.language.spoken import count_of, listed, say_day


@handles
def look_up(context: Context, command: LookUpPerson) -> Plan:
    if command.verb == "last_contact":
        return last_contact(context, command.person)
    if command.verb == "vip":
        return is_a_vip(context, command.person)
    person = known_contact(context, command.person)
    given = given_address(command.person)
    is_whose = given is not None and not given.name and command.verb == "details"
    if (command.verb == "saved" and not command.detail) or (
        is_whose and "phone" not in command.detail
    ):
        return told(context, _say_whether_saved(context, person), person)
    lead = "I can't make calls. " if command.verb == "call" else ""
    entry, source = entry_for(context, person), ""
    if not entry.phones and ("phone" in command.detail or command.verb == "call"):
        numbers, message = signed_numbers(context, person)
        entry = replace(entry, phones=tuple(numbers))
        source = (
            f" That's from a signature {say_day(message.date, context.now)}." if message else ""
        )
    plan = told(context, lead + _say_details(context, command, person, entry) + source, person)
    return replace(plan, found=bool(entry.phones) or "phone" not in command.detail)


@handles
def list_people(context: Context, command: ListPeople) -> Plan:
    if command.verb == "vips":
        return list_vips(context)
    if command.verb != "contacts":
        return who_is_drifting(context, command)
    if not command.called:
        return told(context, _say_count(context))
    match = match_contact(context, command.called)
    people = match.people if match.named else ()
    names = listed([say_person(person) for person in people[:ITEMS_SAID]])
    lead = f"{count_of(len(people), 'contact')} called {as_written(command.called)}"
    joint = ", among them" if len(people) > ITEMS_SAID else ":"
    return told(context, f"{lead}{joint} {names}." if people else f"{lead}.")


def _say_count(context: Context) -> str:
    saved = len(context.people.entries())
    others = sum(not contact.saved for contact in context.contacts)
    speech = f"You have {count_of(saved, 'saved contact') if saved else 'no saved contacts'}."
    people = f"{others} {'more ' if saved else ''}{'person' if others == 1 else 'people'}"
    return f"{speech} I know {people} from your mail." if others else speech


def _say_whether_saved(context: Context, person: Person) -> str:
    name = say_name(context, person)
    if entry_of(context, person):
        return f"{name} is in your contacts."
    return f"{name} isn't a saved contact, but I know them from your mail."


def _say_details(context: Context, command: LookUpPerson, person: Person, entry: Entry) -> str:
    name = say_name(context, person)
    preferred_first = sorted(entry.addresses, key=lambda address: address != person.address)
    entry, label = replace(entry, addresses=tuple(preferred_first)), label_in(command.label)
    asked: list[str] = [detail for detail in command.detail if detail != "address"]
    if command.detail == ("address",):
        asked = ["email", *(["postal"] if entry.postal else [])][not entry.addresses :]
        asked = ["postal"] if label == "home" and entry.postal else asked
    if not asked and (command.verb != "details" or label):
        asked = ["email" if command.verb == "spell" else "phone"]
    said = {
        detail: say_detail(name, entry, detail, label, spelled=command.verb == "spell")
        for detail in asked or ("email", "phone")
    }
    known = list(filter(None, said.values()))
    missing = [NOUNS[detail] for detail, sentence in said.items() if not sentence]
    if missing and (asked or not known):
        known.append(f"I have no {listed(missing, 'or')} for {name}.")
    first, *rest = known
    return " ".join([first, *(one.replace(f"{name}'s ", "The ", 1) for one in rest)])
