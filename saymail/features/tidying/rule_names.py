"""Looks up the senders, recipients and folders that a rule names."""

from collections.abc import Collection
from dataclasses import replace

from drafting.relations import role_in
from mail.message import Person
from mail.triage.rules import Condition, MailChange, Rule
from mail.triage.rules.kinds import kind_named
from saymail.arguments.descriptions import name_and_description
from saymail.arguments.people import is_pronoun, one_person
from saymail.arguments.questions import who_is_meant
from saymail.arguments.selectors import MessageSelector
from saymail.arguments.senders import Senders, senders_meant
from saymail.arguments.which_person import which_person
from saymail.core.command import Command
from saymail.core.plan import Context, Plan, asking
from saymail.core.registry import Unresolved
from saymail.features.tidying.confirming import filed
from saymail.features.tidying.steps import ConfirmSender
from saymail.language.spoken import as_sentence


class SoundsLike(Unresolved):
    """Nobody has the name. It may have been misheard, or be someone who has yet to write."""

    def __init__(self, name: str, person: Person) -> None:
        super().__init__(which_person(name, (person,))[0])
        self.name, self.person = name, person

    def plan(self, context: Context, command: Command) -> Plan:
        step = ConfirmSender(command=command, name=self.name, person=self.person)
        return asking(context, self.speech, step)


def looked_up(context: Context, rule: Rule, as_said: Collection[str] = ()) -> Rule:
    """The names `as_said` are of nobody known. Raises a question about any other in doubt."""
    condition = _with_sender_found(context, rule.condition)
    if condition.sender and condition.sender not in as_said:
        condition = _with_addresses(context, condition)
    return Rule(condition, tuple(_completed(context, change) for change in rule.changes))


def sender_called(context: Context, words: str) -> Senders | None:
    """The sender whose name the words are, if any: "Heron Parcels", but not "job offers"."""
    senders = senders_meant(context, words)
    is_called = senders.name.casefold().startswith(words.casefold())
    return senders if senders.found and senders.sure and is_called else None


def with_topic_as_sender(context: Context, selector: MessageSelector) -> MessageSelector:
    """ "The Orbit one" is mail from Orbit, if a sender is called that."""
    if selector.topic and not selector.sender and sender_called(context, selector.topic):
        return selector.model_copy(update={"sender": (selector.topic,), "topic": ""})
    return selector


def _with_sender_found(context: Context, condition: Condition) -> Condition:
    if condition.sender or condition.in_subject:
        return condition
    if condition.topic and sender_called(context, condition.topic):
        return replace(condition, sender=condition.topic, topic="")
    kind = condition.kinds[0] if len(condition.kinds) == 1 else ""
    if kind and not kind_named(kind) and sender_called(context, kind):
        return replace(condition, sender=kind, kinds=())
    return condition


def _with_addresses(context: Context, condition: Condition) -> Condition:
    name = condition.sender
    senders, is_described = senders_meant(context, name), role_in(name) or is_pronoun(name)
    if senders.by_sound or not (senders.found and senders.sure):
        if senders.guessed and senders.options and not is_described:
            raise SoundsLike(name, senders.options[0])
        if senders.options or is_described:
            raise who_is_meant(context, name, senders.options)
        described = name_and_description(name)
        return replace(condition, sender=described.name) if described else condition
    # A company's name stands for its domains, whoever writes from them.
    addresses = [one for one in senders.addresses if one.partition("@")[2] not in senders.domains]
    if senders.called:  # others write from that address too, so the rule goes by the name
        addresses = []
    return replace(
        condition,
        sender=senders.name,
        addresses=tuple(sorted(addresses)),
        domains=tuple(sorted(senders.domains)),
    )


def _completed(context: Context, change: MailChange) -> MailChange:
    if change.verb == "forward":
        return MailChange("forward", to=context.people.named(one_person(context, change.words)))
    if change.verb == "reply":
        text = context.composer.compose("tell", change.words)
        return MailChange("reply", text or as_sentence(change.words))
    return filed(context, change)
