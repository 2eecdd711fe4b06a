"""Who is waiting on me?"""

from functools import partial

from mail.index.search import Query
from mail.message import Message
from mail.triage.attention import Attention
from mail.triage.followups.requests import request_in
from mail.triage.followups.wording import sentences_of
from mail.triage.gist import requests_in
from saymail.arguments.insights import card_of, insight_of, sorting_caveats
from saymail.core.listing import items_needed, list_aloud
from saymail.core.plan import Context, Plan
from saymail.core.wording import say_about, say_person
from saymail.features.followups.wording import quoted
from saymail.features.triage.commands import ListAttention
from saymail.features.triage.narrowing import narrowed
from saymail.language.spoken import count_of, say_day


def who_is_waiting(context: Context, command: ListAttention) -> Plan:
    """The people among what needs attention, each with what they asked."""
    part = narrowed(context, command, Query(kinds=("person",)))
    attention, needed = Attention(context.store, context.now, part.only), items_needed(context)
    waiting = attention.current()
    count = len(waiting) + attention.count_older()
    waiting += attention.older(needed) if len(waiting) < min(needed, count) else []
    total = f"{count_of(count, 'message') if count else 'No message'}{part.words}"
    total += f" {'are' if count > 1 else 'is'} waiting for your answer."
    total = " ".join(filter(None, [*sorting_caveats(context), part.caveat, total]))
    found = context.mailbox.get_all([one.id for one in waiting[:needed]])
    say, card = partial(_say, context), partial(card_of, context)
    return list_aloud(context, part.again, total, found, say, card, count=count)


def _say(context: Context, message: Message) -> str:
    who = say_person(context.people.named(message.sender))
    line = f"{who}, {say_day(message.date, context.now)}, {say_about(message.subject)}"
    said = dict(enumerate(sentences_of(message)[:-1]))
    asked = said.get(request_in(message, context.encoder))
    asked = asked or next((one.text for one in requests_in(message, context.encoder())), "")
    line += f": {quoted(asked)}" if asked else "."
    return f"{line} {insight_of(context, message).warning}".strip()
