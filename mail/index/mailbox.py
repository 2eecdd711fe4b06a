"""Questions to the local index. Nothing here writes, or waits for a provider."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import ColumnElement, and_, case, exists, func, or_, select

from mail.index.copies import is_best_copy
from mail.message import Kind, Message, Person, people_from_json
from mail.rows import rows_among
from mail.tables import messages, participants
from saymail.store.database import AnyRow, AnySelect, Store

_m = messages.c
_LIVE = _m.folder.in_(("inbox", "sent", "archive"))
_EITHER_WAY = ("wrote", "written_to", "list")
_LATER = messages.alias()
_LATEST = 200
_WITH_ONE_PERSON = 40
"""How many messages back their open threads are looked for."""


class Mailbox:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, id: str) -> Message | None:
        row = self._store.first(messages, _m.id == id)
        return message_of(row) if row else None

    def get_all(self, ids: Sequence[str]) -> list[Message]:
        """In the order given, less those that are gone."""
        rows = rows_among(self._store, messages.select(), _m.id, ids)
        found = {row.id: message_of(row) for row in rows}
        return [found[id] for id in ids if id in found]

    def ids_ending(self, end: str) -> list[str]:
        """At most two."""
        if self.get(end):
            return [end]
        query = select(_m.id).where(_m.id.endswith(end, autoescape=True)).limit(2)
        return [row.id for row in self._store.rows(messages, query)]

    def matching(self, *where: ColumnElement[bool]) -> list[Message]:
        """Oldest first, with every copy."""
        return self._messages(messages.select().where(*where).order_by(_m.date, _m.id))

    def count(self, account_id: str) -> int:
        query = select(func.count()).where(_m.account_id == account_id)
        return int(self._store.rows(messages, query)[0][0])

    def thread(self, thread_id: str) -> list[Message]:
        """Newest first."""
        return self._messages(_newest_first(_m.thread_id == thread_id))

    def since(self, start: datetime, kind: Kind, sent_by_saymail: bool = False) -> list[Message]:
        query = _newest_first(_m.kind == kind, _m.date >= start)
        return self._messages(query.where(_m.send_id != "") if sent_by_saymail else query)

    def inbox(self, count: int | None, unread_only: bool = False) -> list[Message]:
        """Newest first."""
        query = _newest_first(_m.folder == "inbox").limit(count)
        return self._messages(query.where(_m.unread) if unread_only else query)

    def received_from(self, address: str, count: int) -> list[Message]:
        """What a person wrote, newest first."""
        return self._latest_with(address, ("wrote",), count, _LIVE)

    def exchanged_with(self, address: str, count: int) -> list[Message]:
        """Mail between the user and a person, in either direction, newest first."""
        return self._latest_with(address, _EITHER_WAY, count)

    def last_word_mine(self, before: datetime, address: str) -> list[Message]:
        """In each thread with them, the last message, if the user wrote it by `before`."""
        return self._last_words(address, _m.from_me, _LIVE, _m.date <= before)

    def last_word_theirs(self, address: str) -> list[Message]:
        """In each thread with them, the latest inbox mail that the user has not answered."""
        return self._last_words(address, ~_m.from_me, _m.to_me, _m.folder == "inbox", theirs=True)

    def own_name(self, addresses: list[str]) -> str:
        """The name that the user's latest sent mail carries most often."""
        query = select(_m.sender_name, _m.sender_address).where(_m.folder == "sent")
        rows = self._store.rows(messages, query.order_by(_m.date.desc()).limit(_LATEST))
        names = Counter(name for name, address in rows if name and address in addresses)
        return max(names, key=names.__getitem__, default="")

    def _latest_with(
        self, address: str, roles: Sequence[str], count: int, *where: ColumnElement[bool]
    ) -> list[Message]:
        """It looks further back only if copies and deleted mail leave too few."""
        reach = count
        while True:
            ids = self._ids_with(address, roles, reach)
            found = self._among(ids, *where)
            if len(found) >= count or len(ids) < reach:
                return found[:count]
            reach *= 4

    def _ids_with(self, address: str, roles: Sequence[str], count: int) -> list[str]:
        p = participants.c
        query = select(p.message).where(p.address == address, p.role.in_(roles))
        rows = self._store.rows(participants, query.order_by(p.date.desc()).limit(count))
        return [row.message for row in rows]

    def _among(self, ids: Sequence[str], *where: ColumnElement[bool]) -> list[Message]:
        """Newest first. Given the test as a condition, SQLite would go by its index, not by id."""
        fits = case((and_(*where, is_best_copy()), 1), else_=0) == 1
        rows = rows_among(self._store, messages.select().where(fits), _m.id, ids)
        found = sorted(map(message_of, rows), key=lambda message: message.id)
        return sorted(found, key=lambda message: message.date, reverse=True)

    def _last_words(
        self, address: str, *where: ColumnElement[bool], theirs: bool = False
    ) -> list[Message]:
        later = _LATER.c
        followed = exists().where(
            later.owner == _m.owner,
            later.thread_id == _m.thread_id,
            or_(later.date > _m.date, and_(later.date == _m.date, later.id > _m.id)),
            later.folder.not_in(("drafts", "spam")),
            # An automatic reply or a bounce is nobody's word; a reply through a list is.
            later.kind.in_(("person", "bulk")),
            is_best_copy(_LATER),
        )
        if theirs:  # third parties do not answer for the user, though the writer may move on
            same_writer = later.sender_address == _m.sender_address
            followed = followed.where(or_(later.from_me, later.to_me, same_writer))
        is_last = (_m.kind == "person", ~followed, *where)
        return self._among(self._ids_with(address, _EITHER_WAY, _WITH_ONE_PERSON), *is_last)

    def _messages(self, query: AnySelect) -> list[Message]:
        return [message_of(row) for row in self._store.rows(messages, query)]


def _newest_first(*where: ColumnElement[bool]) -> AnySelect:
    return messages.select().where(*where, is_best_copy()).order_by(_m.date.desc(), _m.id)


def message_of(row: AnyRow) -> Message:
    return Message(
        id=row.id,
        account_id=row.account_id,
        thread_id=row.thread_id,
        folder=row.folder,
        unread=row.unread,
        from_me=row.from_me,
        to_me=row.to_me,
        message_id=row.message_id,
        references=tuple(row.references),
        sender=Person(row.sender_name, row.sender_address),
        to=people_from_json(row.to),
        cc=people_from_json(row.cc),
        reply_to=people_from_json(row.reply_to),
        subject=row.subject,
        date=row.date,
        text=row.text,
        spoken=row.spoken,
        attachments=tuple(row.attachments),
        send_id=row.send_id,
        undelivered=tuple(row.undelivered),
        key=row.key,
        thread_key=row.thread_key,
        kind=row.kind,
        signs=tuple(row.signs),
        flagged=row.flagged,
        via=Person(**row.via) if row.via else None,
        utc_offset_min=row.utc_offset_min,
        delivered_to=tuple(row.delivered_to or ()),
        documents=tuple(row.documents or ()),
    )
