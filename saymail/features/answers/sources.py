"""Gathers the few dozen messages that may answer a question."""

import math
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace

from drafting.relations import role_in
from mail.index.meanings import Meanings
from mail.index.search import Query, Search
from mail.message import Message
from saymail.arguments.insights import insight_of
from saymail.arguments.messages import one_message
from saymail.arguments.on_show import message_in_focus
from saymail.arguments.querying import wanted
from saymail.arguments.selectors import MessageSelector
from saymail.arguments.senders import senders_meant
from saymail.arguments.spoken_names import is_pronoun
from saymail.arguments.times import period_of
from saymail.arguments.which_message import WhichMessage
from saymail.core.plan import Context
from saymail.core.registry import Unresolved
from saymail.features.answers.commands import AskMail
from saymail.features.answers.expected import expected_of
from saymail.features.answers.question import Question, question_of
from saymail.features.answers.sentences import all_roots, vector
from saymail.features.inbox.searching import thread_of
from saymail.language.roots import root, roots
from saymail.language.words import plain, word_set

_FOR_A_WORD, _BY_WORDS, _BY_MEANING, _RECENT, _OF_A_THREAD = 200, 16, 16, 20, 8
_NO_ONE_IN_PARTICULAR = word_set("they them their")
_POINTS_BACK = re.compile(
    r"(?i)\b(?:it|they|he|she|(?:that|this) (?:e-?mail|message|one))\b|\b(?:that|this)\W*$"
)


@dataclass(frozen=True)
class Sources:
    question: Question
    scope: Query
    """All the mail that may be quoted."""
    messages: list[Message]
    weights: dict[str, float]
    """For the root of each of the question's words. They add up to one; a rare word has more."""
    meant: frozenset[str]
    """The ids of those that the user named or pointed at."""
    in_some_mail: frozenset[str]
    """Those of the roots that any mail in the scope has."""
    vouched: frozenset[str] = frozenset()
    """The ids of those that were asked about themselves, and so are quoted even if suspect."""

    def share(self, present: Collection[str]) -> float:
        """Of the question's words, by weight."""
        return sum(weight for word, weight in self.weights.items() if word in present)

    def share_in(self, message: Message) -> float:
        return self.share(all_roots(message))


def sources_for(context: Context, command: AskMail) -> Sources:
    asked = command.message
    question, described = _taken_apart(context, command)
    if not (asked.ids or described.position or (asked.latest and not asked.topic)):
        return _searched(context, command, question, described)
    pinned = _pinned(context, described)
    ids = [one.id for one in pinned]
    scope = Query(folders=(), among=tuple(ids))
    _, weights, known = _by_words(Search(context.store), scope, question)
    return Sources(question, scope, pinned, weights, frozenset(ids), known, frozenset(ids[:1]))


def _taken_apart(context: Context, command: AskMail) -> tuple[Question, MessageSelector]:
    """What can choose mail does so. The rest of its description is looked for as words."""
    asked = command.message
    senders = tuple(name for name in asked.sender if not asked.sent and _is_sender(context, name))
    recipients = tuple(name for name in asked.recipient if _is_sender(context, name))
    period = asked.period if _has_mail(context, asked.period) else ""
    unknown = [name for name in (*asked.sender, *asked.recipient) if name not in senders]
    question = question_of(
        command.question, asked.topic, [*unknown, asked.unclear], [*senders, period]
    )
    position = asked.position if context.state.listed else ()  # or it is "the first aid course"
    usable = {"sender": senders, "recipient": recipients, "period": period, "position": position}
    described = asked.model_copy(update=usable | {"topic": "", "unclear": ""})
    return question.expecting(expected_of(context.encoder(), question)), described


def _searched(
    context: Context, command: AskMail, question: Question, described: MessageSelector
) -> Sources:
    # "That receipt" or "the attached list" is too loose a description to rule other mail out.
    described = described.model_copy(update={"kind": (), "attached": False})
    search = Search(context.store)
    theirs = scope = wanted(context, described, "").query(context, Query())
    is_of_people = bool(described.sender or described.recipient or described.sent)
    names = [name for name in described.sender if plain(name) not in _NO_ONE_IN_PARTICULAR]
    if is_of_people and not any(map(is_pronoun, names)):
        anyones = described.model_copy(update={"sender": (), "recipient": (), "sent": False})
        scope = wanted(context, anyones, "").query(context, Query())
    focus, points_back = context.mailbox.get_all([message_in_focus(context)]), _points_back(command)
    thread = tuple(one.id for message in focus for one in thread_of(context, message))
    in_focus = search.ids(_among(search, theirs, thread), _OF_A_THREAD)
    vouched = frozenset(one.id for one in focus if points_back and not command.message.topic)
    if points_back and in_focus and not question.words:
        found = context.mailbox.get_all(in_focus)
        return Sources(question, scope, found, {}, frozenset(in_focus), frozenset(), vouched)

    ids, weights, known = _gathered(context, theirs, question, is_of_people)
    found = context.mailbox.get_all(list(dict.fromkeys([*in_focus, *ids])))
    meant = frozenset(in_focus if points_back and in_focus else ids if is_of_people else [])
    if scope is not theirs and question.words:
        # What someone said is often reported in other mail, which then names them.
        named = roots(" ".join(name for name in names if not role_in(name)))
        others, weights, known = _gathered(context, scope, question, False)
        others = [id for id in others if id not in ids and id not in in_focus]
        found += (m for m in context.mailbox.get_all(others) if not named or named & all_roots(m))
    vouched = frozenset(ids) if "spam" in scope.folders else vouched
    return Sources(question, scope, found, weights, meant, known, vouched)


def _points_back(command: AskMail) -> bool:
    """Whether it may be about the mail in focus."""
    asked = command.message
    return (
        not (asked.topic or asked.sender)
        or asked.thread
        or any(map(is_pronoun, asked.sender))
        or bool(_POINTS_BACK.search(command.question))
    )


def _gathered(
    context: Context, scope: Query, question: Question, with_newest: bool
) -> tuple[list[str], dict[str, float], frozenset[str]]:
    """As `_by_words`, with the messages that are nearest in meaning."""
    search, meanings = Search(context.store), Meanings(context.store)
    ids, weights, known = _by_words(search, scope, question)
    ids += meanings.nearest(vector(context.encoder(), question.text), scope, _BY_MEANING)
    if with_newest or not question.words or not meanings.is_complete():
        ids += search.ids(scope, _RECENT)
    return list(dict.fromkeys(ids)), weights, known


def written_since(context: Context, scope: Query, message: Message) -> list[Message]:
    """Later mail of its thread or its sender, newest first."""
    search = Search(context.store)
    thread = tuple(one.id for one in thread_of(context, message))
    theirs = Query(folders=(), senders=(message.sender.address,), where=(search.condition(scope),))
    ids = [*search.ids(_among(search, scope, thread), _OF_A_THREAD), *search.ids(theirs, _RECENT)]
    later = [one for one in context.mailbox.get_all(list(set(ids))) if one.date > message.date]
    return sorted(later, key=lambda one: one.date, reverse=True)


def is_trusted(context: Context, message: Message) -> bool:
    if message.from_me:
        return True
    insight = insight_of(context, message)
    return message.folder != "spam" and insight.category != "spam" and not insight.warning


def is_from(context: Context, name: str, message: Message) -> bool:
    senders = senders_meant(context, name)
    is_theirs = message.sender.address in senders.addresses
    return senders.sure and (is_theirs or message.sender.domain in senders.domains)


def _is_sender(context: Context, name: str) -> bool:
    """A name that nobody writes under may be a child, a pet or a place that the mail speaks of."""
    try:
        senders = senders_meant(context, name)
    except Unresolved:
        return False
    return senders.found and not (senders.guessed or senders.is_inferred)


def _has_mail(context: Context, period: str) -> bool:
    """If no mail came then, the time is part of the matter: "the dinner next Friday"."""
    try:
        span = period_of(period, context.now)
    except Unresolved:
        return False
    return bool(span and Search(context.store).ids(Query(span=(span.start, span.end)), 1))


def _pinned(context: Context, asked: MessageSelector) -> list[Message]:
    """The messages named by their place, with what was written later in their threads."""
    try:
        found = [one_message(context, asked)]
    except WhichMessage as question:
        if not (found := list(question.rivals)):
            raise
    later = [
        one
        for message in found
        for one in thread_of(context, message)[-_OF_A_THREAD:]
        if one.date > message.date and one.from_me == message.from_me
    ]
    return list({one.id: one for one in (*found, *later)}.values())


def _among(search: Search, scope: Query, ids: tuple[str, ...]) -> Query:
    return Query(folders=(), among=ids, where=(search.condition(scope),))


def _by_words(
    search: Search, scope: Query, question: Question
) -> tuple[list[str], dict[str, float], frozenset[str]]:
    """The messages with most of the words, the weight of each word, and the words in any."""
    shares: Counter[str] = Counter()
    weights, known, topic = {}, set(), set(map(root, question.topic))
    for word in question.words:
        ids = search.ids(replace(scope, words=word), _FOR_A_WORD)
        weight = (2 if root(word) in topic else 1) / (3 + math.log(len(ids) or 1))
        weights[root(word)] = weight
        known |= {root(word)} if ids else set()
        shares.update(dict.fromkeys(ids, round(100 * weight)))
    # Each word may be too common for its newest messages to include the one that has them all.
    whole = search.ids(replace(scope, words=" ".join(question.topic)), 6) if len(topic) > 1 else []
    total = sum(weights.values())
    found = [*whole, *(id for id, _ in shares.most_common(_BY_WORDS))]
    return found, {word: weight / total for word, weight in weights.items()}, frozenset(known)
