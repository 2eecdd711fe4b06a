"""For each training question, the evidence that the product gathers, and what is right."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from mail.index.search import Query, Search
from saymail.cli.wiring import Parts
from saymail.core.plan import Context
from saymail.core.registry import Unresolved
from saymail.core.state import Mention
from saymail.features.answers.commands import AskMail
from saymail.features.answers.corrections import latest_word
from saymail.features.answers.evidence import Candidate, candidates_in
from saymail.features.answers.later_figures import later_figure
from saymail.features.answers.shortlist import best_passages
from saymail.features.answers.sources import Sources, sources_for
from training.answers import mailboxes
from training.answers.asked import ABOUT_ENRON, HELD_OUT, Asked, key_of

_STRAY_EVERY = 5
_ANSWER_IN_FOCUS, _OTHER_IN_FOCUS = 0.12, 0.12


@dataclass(frozen=True)
class Case:
    mailbox: str
    asked: Asked
    evidence: list[dict[str, float]]
    right: list[bool]


def cases(data: Path, homes: Path) -> Iterator[Case]:
    strays: list[Asked] = []
    for file in HELD_OUT:
        parts, questions = mailboxes.fictional(file, homes / file.stem)
        yield from cases_of(file.stem, parts, questions + strays)
        # The next mailbox is asked some of these too, to learn what a stranger's question is like.
        strays = [Asked(one.say) for one in questions[::_STRAY_EVERY]]
    for name in mailboxes.ENRON:
        yield from cases_of(name, *mailboxes.enron(data, name, ABOUT_ENRON, homes / name))


def cases_of(name: str, parts: Parts, questions: list[Asked]) -> Iterator[Case]:
    """Now and then a mail is in focus, as often the right one as another."""
    chance, idle = random.Random(name), parts.services().context()
    mail = Search(idle.store).find(Query(), None)
    for asked in questions:
        context, draw, other = idle, chance.random(), chance.choice(mail)
        if draw < _ANSWER_IN_FOCUS + _OTHER_IN_FOCUS:
            own = (one for one in mail if key_of(one.message_id) == asked.key)
            focus = next(own, other) if draw < _ANSWER_IN_FOCUS else other
            context = replace(
                idle, state=replace(idle.state, focus=Mention.of(focus), shown="mail")
            )
        command = parts.interpreter.read(asked.say, context, [context.state.shown])[0].command
        try:
            sources = sources_for(
                context, command if isinstance(command, AskMail) else AskMail(question=asked.say)
            )
        except Unresolved:
            continue
        if found := candidates_in(context, sources, best_passages(context, sources)):
            right = _right(context, sources, asked, found)
            yield Case(name, asked, [one.evidence for one in found], right)


def _right(context: Context, sources: Sources, asked: Asked, found: list[Candidate]) -> list[bool]:
    """A sentence is also right if the search for later corrections leads from it to the answer."""

    def answers(one: Candidate) -> bool:
        if asked.is_in(one.line.text):
            is_same = key_of(one.message.message_id) == asked.key
            return is_same or one.evidence["words near"] > 0.5
        if not (asked.answer and one.line.gives(sources.question.facts)):
            return False
        later = latest_word(context, sources, one.message, one.line)[1]
        maybe = later_figure(context, sources, one.message, one.line)
        is_led_on = asked.is_in(later.text) or bool(maybe and asked.is_in(maybe[1].text))
        return one.evidence["reader"] > -2 and is_led_on

    return list(map(answers, found))
