"""The files that a user has shared from a device, to be attached to drafts."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import BigInteger, Column, ColumnElement, Index, LargeBinary, String, Table, select

from saymail.store.database import Store
from saymail.store.schema import Instant, metadata, new_id, owner_column

KEPT_FOR = timedelta(days=7)
LARGEST_MB, ROOM_MB = 25, 100
MOST_FILES = 200
MB = 1_000_000

shared_files = Table(
    "shared_files",
    metadata,
    Column("id", String, primary_key=True),
    owner_column(),
    Column("name", String, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("shared_at", Instant, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Index(None, "owner", "shared_at"),
)
_f = shared_files.c


class NoRoom(Exception):
    """The message is one sentence for the user."""


@dataclass(frozen=True)
class SharedFile:
    id: str
    name: str
    size: int
    shared_at: datetime


class SharedFiles:
    def __init__(self, store: Store) -> None:
        self._store = store

    def add(self, name: str, data: bytes, now: datetime) -> SharedFile:
        """The same file again takes the place of the first, so a retry makes no twin."""
        with self._store.transaction():
            for twin in self._select(_f.name == name, _f.size == len(data)):
                if self.data(twin.id) == data:
                    self._store.update(shared_files, _f.id == twin.id, shared_at=now)
                    return SharedFile(twin.id, name, len(data), now)
            kept = self.all()
            if len(kept) >= MOST_FILES or sum(one.size for one in kept) + len(data) > ROOM_MB * MB:
                room = f"{MOST_FILES} files and {ROOM_MB} MB"
                raise NoRoom(f"Your shared files are limited to {room}. Delete some first.")
            file = SharedFile(new_id(), name, len(data), now)
            self._store.insert(shared_files, vars(file) | {"data": data})
        return file

    def all(self) -> list[SharedFile]:
        """Newest first."""
        return self._select()

    def expired(self, now: datetime) -> set[str]:
        return {one.id for one in self._select(_f.shared_at <= now - KEPT_FOR)}

    def data(self, id: str) -> bytes | None:
        rows = self._store.rows(shared_files, select(_f.data).where(_f.id == id))
        return bytes(rows[0].data) if rows else None

    def delete(self, ids: Collection[str]) -> int:
        with self._store.transaction():
            if count := self._store.delete(shared_files, _f.id.in_(ids)):
                self._store.database.ask_for_purge()
        return count

    def _select(self, *where: ColumnElement[bool]) -> list[SharedFile]:
        query = select(_f.id, _f.name, _f.size, _f.shared_at).where(*where)
        rows = self._store.rows(shared_files, query.order_by(_f.shared_at.desc(), _f.name))
        return [SharedFile(*row) for row in rows]
