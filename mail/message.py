"""Messages and people, as the other rooms see them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

Folder = Literal["inbox", "sent", "archive", "drafts", "spam", "trash"]
Kind = Literal["person", "bulk", "auto_reply", "bounce"]

_LABEL = r"[^\W_](?:[\w-]*[^\W_])?"
_ADDRESS = re.compile(rf"[\w'+%=&#/-]+(?:\.+[\w'+%=&#/-]+)*@(?:{_LABEL}\.)+{_LABEL}")
_PREFIXES = re.compile(r"^(?:\s*(?:re|aw|sv|fwd?|wg)(?:\[\d+\])?\s*:)+", re.I)
_REPLY_PREFIX = re.compile(r"\s*(?:\[[^]]*\]\s*)?(?:re|aw|sv)(?:\[\d+\])?\s*:", re.I)


@dataclass(frozen=True)
class Folders:
    are_labels: bool
    """Whether a message can be in several, and in the inbox as well."""
    names: Mapping[str, str]
    """By id. A folder inside another is "Outer/Inner"."""


@dataclass(frozen=True)
class Person:
    name: str
    address: str

    @property
    def first_name(self) -> str:
        words = [word for word in self.name.split() if not is_title(word)]
        return words[0] if words else ""

    @property
    def domain(self) -> str:
        return self.address.rpartition("@")[2]


@dataclass(frozen=True)
class Content:
    """What a message itself says, wherever it is kept."""

    message_id: str
    references: tuple[str, ...]
    sender: Person
    to: tuple[Person, ...]
    cc: tuple[Person, ...]
    reply_to: tuple[Person, ...]
    subject: str
    date: datetime
    text: str
    """Without quoted history. Forwarded text stays, under its author's name."""
    spoken: str
    """The text without its signature too."""
    kind: Kind
    attachments: tuple[str, ...]
    """Their names."""
    send_id: str
    """Saymail's id for the message; on a bounce, for the message that came back."""
    undelivered: tuple[str, ...]
    """On a bounce, the addresses that failed for good; none for a mere delay."""
    signs: tuple[str, ...] = field(default=(), kw_only=True)
    """What its headers and make-up show, as named in `mail.parsing.signs`."""
    via: Person | None = field(default=None, kw_only=True)
    """The mailing list that it came through."""
    delivered_to: tuple[str, ...] = field(default=(), kw_only=True)
    """The addresses that servers delivered it to, which To and Cc need not name."""
    utc_offset_min: int | None = field(default=None, kw_only=True)
    """How far its sender's clock was ahead of UTC, if its Date header says."""


@dataclass(frozen=True)
class Message(Content):
    """A message in the index."""

    id: str
    account_id: str
    key: str
    thread_key: str
    thread_id: str
    folder: Folder
    unread: bool
    from_me: bool
    to_me: bool
    flagged: bool = False
    documents: tuple[str, ...] = ()
    """The text of each attachment, in order, once they have been read; empty for a picture."""


def is_address(text: str) -> bool:
    return len(text) <= 254 and _ADDRESS.fullmatch(text) is not None


def is_title(word: str) -> bool:
    return word.lower().rstrip(".") in ("mr", "mrs", "ms", "miss", "dr", "doctor", "prof")


def bare_subject(subject: str) -> str:
    """The subject without its "Re:" and "Fwd:"."""
    return _PREFIXES.sub("", subject).strip()


def is_reply_subject(subject: str) -> bool:
    return _REPLY_PREFIX.match(subject) is not None


def people_to_json(people: Iterable[Person]) -> list[dict[str, str]]:
    return [{"name": person.name, "address": person.address} for person in people]


def people_from_json(rows: Iterable[dict[str, str]]) -> tuple[Person, ...]:
    return tuple(Person(**row) for row in rows)
