"""Finds the files that a description may mean, in mail and among those that were shared.

Only a file's own name, or being the one file of its kind at hand, makes it certain. A file that
fits by its mail or its contents is only ever offered.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from sqlalchemy import select

from mail.index.search import Query, Search, entries
from mail.message import Message
from mail.sending.drafts import AttachedFile, Letter
from mail.tables import messages
from saymail.arguments.file_words import FileWords, file_words, words_in
from saymail.arguments.insights import is_suspect_mail
from saymail.arguments.on_show import message_in_focus
from saymail.arguments.querying import narrows, wanted
from saymail.arguments.selectors import MessageSelector
from saymail.core.plan import Context
from saymail.language.roots import roots
from saymail.store.shared_files import SharedFiles

_NAMES_READ = 3000  # messages
_LOOKED_AT = 30
_JUST_SHARED = timedelta(hours=1)
_SHARED_TOGETHER = timedelta(minutes=10)
_AGES = ("latest", "newest", "last", "most recent")


@dataclass(frozen=True)
class Candidate:
    file: AttachedFile
    date: datetime
    message: Message | None = None
    text: str = ""


@dataclass(frozen=True)
class FoundFiles:
    options: list[list[Candidate]]
    """Newest first. Each is one file, or for a plural those that came together."""
    sure: bool = False
    where: str = ""
    """The mail that was described, as in "messages from Priya"."""


def find_files(context: Context, said: str, selector: MessageSelector, to: Letter) -> FoundFiles:
    """Raises `Unresolved` for a description of mail that cannot be used."""
    asked = file_words(said)
    if len(selector.position) == 1 and selector.position[0].lower() in _AGES:
        selector = selector.model_copy(update={"position": (), "latest": True})
    asked = replace(asked, newest=asked.newest or selector.latest, many=asked.many or selector.many)
    selector = selector.model_copy(update={"attached": False})
    if narrows(selector) or selector.ids or selector.position or selector.listed:
        want = wanted(context, selector, "")
        query = want.query(context, Query(with_attachment=True))
        # A topic also fits mail that only mentions it, so the subject is tried first.
        every, topic = _in_mail(context, asked, query), set(words_in(selector.topic))
        titled = [one for one in every if topic <= set(words_in(_heading(one)))]
        found = _best(context, asked, titled)
        found = found if found.sure else _best(context, asked, every)
        is_known = all(one.sure and not one.guessed for one in want.people)
        where = want.say_what(2, context.private)
        return replace(found, sure=found.sure and is_known, where=where)
    shared = shared_candidates(context)
    at_hand = [one for one in shared if context.now - one.date < _JUST_SHARED]
    at_hand += [one for message in _spoken_of(context) for one in _files_of(context, message)]
    near = _best(context, asked, at_hand)
    if near.options and not asked.words:
        # People are seldom sent their own file back, unless it is asked for by name.
        answered = to.original.id if to.original else None
        is_theirs = near.options[0][0].file.message == answered
        return replace(near, sure=near.sure and not is_theirs)
    if near.sure and not asked.newest:
        return near
    every = [*at_hand, *shared, *_in_mail(context, asked, Query(with_attachment=True))]
    found = _best(context, asked, list({one.file: one for one in every}.values()))
    return replace(found, sure=found.sure and bool(asked.words))


def files_named_in(context: Context, asked: FileWords, message: Message) -> list[AttachedFile]:
    of_kind = [one for one in _files_of(context, message) if asked.is_of_kind(one.file.name)]
    named = [one for one in of_kind if _is_named(asked, one)]
    named = named or [one for one in of_kind if _is_named_with_its_mail(asked, one)]
    exact = [] if asked.many else [one for one in named if asked.is_all_of(one.file.name)]
    return [one.file for one in exact or named]


def shared_candidates(context: Context) -> list[Candidate]:
    shared = SharedFiles(context.store).all()
    return [Candidate(AttachedFile(one.name, shared=one.id), one.shared_at) for one in shared]


def _spoken_of(context: Context) -> list[Message]:
    last = context.state.last_mail
    return context.mailbox.get_all([message_in_focus(context) or (last.message if last else "")])


def _in_mail(context: Context, asked: FileWords, query: Query) -> list[Candidate]:
    search = Search(context.store)
    names = select(entries.c.message, messages.c.attachments)
    names = names.join_from(entries, messages, messages.c.id == entries.c.message)
    rows = search.rows(query, names.order_by(entries.c.date.desc()).limit(_NAMES_READ))
    ids = [
        row.message
        for row in rows
        if any(asked.is_of_kind(name) and not asked.missing_from(name) for name in row.attachments)
    ][:_LOOKED_AT]
    if asked.words:
        ids += search.ids(replace(query, words=" ".join([query.words, *asked.words])), _LOOKED_AT)
        ids += [row.message for row in rows[:_LOOKED_AT]]
    found = context.mailbox.get_all(list(dict.fromkeys(ids)))
    return [one for message in found for one in _files_of(context, message)]


def _files_of(context: Context, message: Message) -> Iterator[Candidate]:
    author = None if message.from_me else context.people.named(message.sender)
    for at, name in enumerate(message.attachments):
        file = AttachedFile(name, message.id, message.attachments[:at].count(name), author)
        yield Candidate(file, message.date, message, "".join(message.documents[at : at + 1]))


def _best(context: Context, asked: FileWords, every: Sequence[Candidate]) -> FoundFiles:
    of_kind = [one for one in every if asked.is_of_kind(one.file.name)]
    of_kind.sort(key=lambda one: one.date, reverse=True)
    for fits, is_certain in ((_is_named, True), (_is_named_with_its_mail, True), (_is_like, False)):
        if fitting := [one for one in of_kind if fits(asked, one)]:
            options = _together(fitting) if asked.many else [[one] for one in fitting]
            options = options[:1] if asked.newest else options
            message = options[0][0].message
            is_certain &= asked.count in (None, len(options[0]))
            is_certain &= not (message and is_suspect_mail(context, message))
            return FoundFiles(options, is_certain)
    return FoundFiles([])


def _is_named(asked: FileWords, one: Candidate) -> bool:
    return not asked.missing_from(one.file.name)


def _is_named_with_its_mail(asked: FileWords, one: Candidate) -> bool:
    """ "The roof quote" is quote.pdf in a mail about the roof."""
    missing = asked.missing_from(one.file.name)
    return asked.words[-1] not in missing and missing <= set(words_in(_heading(one)))


def _is_like(asked: FileWords, one: Candidate) -> bool:
    missing = asked.missing_from(one.file.name)
    if asked.words[-1] not in missing:
        return True
    body = one.message.text if one.message else ""
    around = f"{' '.join(words_in(one.file.name))} {_heading(one)} {body} {one.text}"
    return roots(" ".join(missing)) <= roots(around)


def _heading(one: Candidate) -> str:
    return f"{one.message.subject} {one.message.sender.name}" if one.message else ""


def _together(newest_first: Sequence[Candidate]) -> list[list[Candidate]]:
    groups: list[list[Candidate]] = []
    for one in newest_first:
        for group in groups:
            if group[-1].file.message == one.file.message and (
                group[-1].date - one.date < _SHARED_TOGETHER
            ):
                group.append(one)
                break
        else:
            groups.append([one])
    return groups
