"""Writes a provider's changes into the local index."""

import logging
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from mail.accounts import Accounts
from mail.index.pending import Pending
from mail.index.rekeying import recognise
from mail.index.relating import RELATED, User
from mail.index.tallies import Tallies
from mail.index.thread_rules import Envelope, subject_key
from mail.index.threads import assign_threads
from mail.message import Content, people_to_json
from mail.parsing.parse import MessageLimits, parse
from mail.providers import Fetched, Page, Place
from mail.providers.editing import Mark
from mail.rows import batches, ordered_id, rows_among
from mail.tables import messages, participants
from saymail.store.database import AnyRow, AnySelect, Store

_log = logging.getLogger(__name__)
_Row = dict[str, Any]
_UNSTORABLE = "[Not read: the message could not be stored.]"
_OVER_A_LIMIT = "54000"  # PostgreSQL indexes no more than about 2700 bytes of a row
_SAME_FILES = ("message_id", "date", "attachments")  # then its documents are not fetched again
PLACE = tuple(messages.c[name] for name in ("folder", "unread", "flagged", "box", "labels"))


class Index:
    def __init__(self, store: Store, limits: MessageLimits) -> None:
        self._store = store
        self._limits = limits
        self._accounts = Accounts(store)
        self._tallies = Tallies(store)

    def places(self, account_id: str) -> dict[str, Place]:
        m = messages.c
        query = select(m.key, *PLACE).where(m.account_id == account_id)
        query = query.order_by(m.key).limit(5000)
        places: dict[str, Place] = {}
        shared: dict[Place, Place] = {}
        rows = self._store.rows(messages, query)
        while rows:  # in parts, since rows are several times the size of the answer
            for key, folder, unread, flagged, box, labels in rows:
                place = Place(folder, unread, flagged, box, tuple(labels))
                places[key] = shared.setdefault(place, place)
            rows = self._store.rows(messages, query.where(m.key > rows[-1].key))
        return places

    def apply(self, account_id: str, page: Page, read_after: str | None = None) -> None:
        """Stores the page and its cursor together, beneath the changes that it cannot show yet.

        `read_after` is an ordered id taken before the provider was asked for the page.
        """
        rows = self._parse(account_id, page.added)  # before the write lock is taken
        marks = {row["key"]: Mark(*map(row.__getitem__, Mark._fields)) for row in rows}
        with self._store.transaction():
            again = recognise(self._store, account_id, marks, page.is_void) if page.is_void else ()
            places = {one.key: one.place for one in page.added} | dict(page.moved)
            pending = Pending(self._store, account_id, [*places, *page.removed], read_after)
            kept = pending.changed.union(again)
            new = [
                row
                for row in rows
                if row["key"] not in kept
                and (row["folder"], marks[row["key"]]) not in pending.arriving
            ]
            self._add(account_id, new)
            moved = kept & places.keys() | {key for key, _ in page.moved}
            self.move(account_id, {key: pending.over(key, places[key]) for key in moved})
            self._remove(account_id, [key for key in page.removed if key not in pending.moving])
            self._accounts.record(account_id, cursor=page.cursor)

    def rekey(self, account_id: str, keys: Mapping[str, str | None]) -> None:
        """Gives messages their new keys, and removes those with none. Needs a transaction."""
        changed = {old: new for old, new in keys.items() if new != old}
        self._remove(account_id, [new or old for old, new in changed.items()])
        for old, new in changed.items():
            if new:
                named = messages.c.account_id == account_id, messages.c.key == old
                self._store.update(messages, *named, key=new)

    def recognise_user(self) -> None:
        """Marks indexed mail again, after the user's addresses have changed."""
        user, m, p = User(self._accounts.all()), messages.c, participants.c
        changed = [
            row["id"] for rows in self._envelopes() for row in rows if _relation_changes(row, user)
        ]
        with self._store.transaction():
            for rows in self._envelopes(changed):
                self._store.delete(participants, p.message.in_([row["id"] for row in rows]))
                for row in rows:
                    if changes := _relation_changes(row, user):
                        self._store.update(messages, m.id == row["id"], **changes)
                    self._store.insert(participants, *user.participants(row | changes))
            known = self._store.rows(participants, select(p.address).distinct())
            own = [row.address for row in known if row.address in user.addresses]
            for some in batches(own):
                self._store.delete(participants, p.address.in_(some))
            if changed or own:
                self._tallies.recount()

    def rebuild_people(self) -> None:
        """Works out again, from the messages, who is on each."""
        user = User(self._accounts.all())
        with self._store.transaction():
            self._store.delete(participants)
            for rows in self._envelopes():
                self._store.insert(participants, *(p for r in rows for p in user.participants(r)))
            self._tallies.recount()

    def _envelopes(self, ids: Collection[str] | None = None) -> Iterator[list[_Row]]:
        """These messages or all, a few hundred at a time, without their text."""
        if ids is None:
            ids = [row.id for row in self._store.rows(messages, select(messages.c.id))]
        query = select(*(c for c in messages.c if c.name not in ("text", "spoken", "documents")))
        for some in batches(ids):
            rows = self._store.rows(messages, query.where(messages.c.id.in_(some)))
            yield [row._asdict() for row in rows]

    def add(self, account_id: str, message: Fetched) -> None:
        self._add(account_id, self._parse(account_id, [message]))

    def _parse(self, account_id: str, fetched: Sequence[Fetched]) -> list[_Row]:
        return [
            _row(parse(one.raw, one.received, self._limits))
            | vars(one.place)
            | {"account_id": account_id, "key": one.key, "thread_key": one.thread_key}
            for one in {one.key: one for one in fetched}.values()
        ]

    def _add(self, account_id: str, rows: list[_Row]) -> None:
        """All at once; if that fails, one by one, and of a message that fails, who sent it."""
        if not rows or self._try_to_store(account_id, rows):
            return
        for row in rows:
            if not any(self._try_to_store(account_id, [one]) for one in (row, _outline(row))):
                _log.warning("A message was left out of the index.")

    def _try_to_store(self, account_id: str, rows: list[_Row]) -> bool:
        try:
            with self._store.transaction() as connection, connection.begin_nested():
                self._store_rows(account_id, rows)
        except Exception as error:
            if _is_outage(error) or self._accounts.get(account_id) is None:
                raise
            _log.warning("Storing mail failed with %s.", type(error).__name__)
            return False
        return True

    def _store_rows(self, account_id: str, rows: list[_Row]) -> None:
        user, m = User(self._accounts.all()), messages.c
        keys = [row["key"] for row in rows]
        # A message that comes again keeps its id, which a draft or a conversation may hold.
        kept = select(m.key, m.id, m.thread_id, m.documents, *(m[name] for name in _SAME_FILES))
        old = {r.key: r for r in self._find(kept, account_id, keys)}
        self._remove(account_id, old)
        for row in rows:
            before = old.get(row["key"])
            row["id"], row["thread_id"] = before[1:3] if before else (ordered_id(), "")
            is_same = before and all(getattr(before, name) == row[name] for name in _SAME_FILES)
            row["documents"] = before.documents if before and is_same else None
            user.relate(row)
        threads = assign_threads(self._store, [Envelope(row) for row in rows])
        self._store.insert(messages, *(row | {"thread_id": threads[row["id"]]} for row in rows))
        people = [one for row in rows for one in user.participants(row)]
        self._store.insert(participants, *people)
        self._tallies.count_in(account_id, people)

    def move(self, account_id: str, places: Mapping[str, Place]) -> None:
        """Needs a transaction."""
        m = messages.c
        keys: dict[Place, list[str]] = defaultdict(list)
        judged_anew = []
        for key, folder in self._find(select(m.key, m.folder), account_id, places):
            keys[places[key]].append(key)
            if folder != places[key].folder and {folder, places[key].folder} & {"spam", "sent"}:
                judged_anew.append(key)
        for place, moved in keys.items():
            for some in batches(moved):
                self._store.update(
                    messages, m.account_id == account_id, m.key.in_(some), **vars(place)
                )
        # These folders decide whose mail it is, and whether its people count as contacts.
        for some in batches(judged_anew):
            found = self._find(messages.select(), account_id, some)
            self._store_rows(account_id, [row._asdict() for row in found])

    def _remove(self, account_id: str, keys: Collection[str]) -> None:
        people = self._find(participants.select().join(messages), account_id, keys)
        for some in batches(keys):
            named = messages.c.key.in_(some)
            self._store.delete(messages, messages.c.account_id == account_id, named)
        self._tallies.count_out(account_id, people)

    def _find(self, query: AnySelect, account_id: str, keys: Collection[str]) -> list[AnyRow]:
        query = query.where(messages.c.account_id == account_id)
        return rows_among(self._store, query, messages.c.key, keys)


def place_of(row: AnyRow) -> Place:
    return Place(row.folder, row.unread, row.flagged, row.box, tuple(row.labels))


def _is_outage(error: Exception) -> bool:
    """A full disk is not the message's fault, so the cursor must wait. A value too long is."""
    if not isinstance(error, OperationalError):
        return False
    return getattr(error.orig, "sqlstate", None) != _OVER_A_LIMIT


def _row(content: Content) -> _Row:
    return {
        "message_id": content.message_id,
        "references": list(content.references),
        "sender_name": content.sender.name,
        "sender_address": content.sender.address,
        "to": people_to_json(content.to),
        "cc": people_to_json(content.cc),
        "reply_to": people_to_json(content.reply_to),
        "via": vars(content.via) if content.via else None,
        "delivered_to": list(content.delivered_to),
        "subject": content.subject,
        "subject_key": subject_key(content),
        "date": content.date,
        "utc_offset_min": content.utc_offset_min,
        "kind": content.kind,
        "text": content.text,
        "spoken": content.spoken,
        "attachments": list(content.attachments),
        "send_id": content.send_id,
        "undelivered": list(content.undelivered),
        "signs": list(content.signs),
    }


def _outline(row: _Row) -> _Row:
    """The row with only its sender, subject and date, in characters that any database takes."""
    kept = ("sender_name", "sender_address", "subject", "subject_key")
    return (
        row
        | {name: "".join(filter(str.isprintable, row[name][:200])) for name in kept}
        | {name: [] for name, value in row.items() if isinstance(value, list)}
        | dict.fromkeys(("message_id", "send_id", "thread_key"), "")
        | dict.fromkeys(("text", "spoken"), _UNSTORABLE)
        | {"via": None}
    )


def _relation_changes(row: _Row, user: User) -> _Row:
    related = dict(row)
    user.relate(related)
    return {name: related[name] for name in RELATED if related[name] != row[name]}
