"""A message's bytes to its content. No message is refused: at worst its headers are kept."""

import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from email.message import Message as Mime

from mail.message import Content, Person, is_reply_subject
from mail.parsing.attachments import attachment_names
from mail.parsing.body import body_text
from mail.parsing.bounces import read_bounce
from mail.parsing.export_names import named, named_sender
from mail.parsing.headers import Headers
from mail.parsing.kinds import kind_of
from mail.parsing.passages import Passage, forwarded_from, text_and_spoken
from mail.parsing.quotes import history_heading, passages
from mail.parsing.routes import with_route
from mail.parsing.signs import signs_of
from mail.parsing.structure import children, inner_message, leaves, read_head, read_mime

_log = logging.getLogger(__name__)
_MOST_REFERENCES = 50
_MOST_ATTACHED_MESSAGES = 20
_NAME_PART = re.compile(r"[^\W_]{2,}")


@dataclass(frozen=True)
class MessageLimits:
    megabytes: float = 50
    mime_levels: int = 50


def parse(raw: bytes, fallback_date: datetime, limits: MessageLimits) -> Content:
    problem = f"over the limit of {limits.megabytes:g} MB"
    if len(raw) <= limits.megabytes * 1_000_000:
        problem = f"over the limit of {limits.mime_levels} MIME levels"
        try:
            mime = read_mime(raw)
            if _depth(mime) <= limits.mime_levels:
                return _read(mime, fallback_date)
        except RecursionError:
            pass
        except Exception as error:  # the standard parser raises many types on malformed mail
            _log.warning("A message's body could not be read: %s", type(error).__name__)
            problem = "malformed"
    headers = read_headers(raw)
    content, note = _envelope(headers, fallback_date), f"[Not read: the message is {problem}.]"
    return replace(content, text=note, spoken=note, kind=kind_of(headers, content.sender, "", ()))


def read_headers(raw: bytes) -> Headers:
    return Headers(read_head(raw))


def _read(mime: Mime, fallback_date: datetime) -> Content:
    headers, body = Headers(mime), body_text(mime)
    content = _envelope(headers, fallback_date)
    said = passages(body, content.sender, content.subject, bool(content.references))
    types = {part.get_content_type() for part in leaves(mime)}
    kind = kind_of(headers, content.sender, said[0].text, types)
    if kind == "bounce":
        bounce = read_bounce(mime, headers, body)
        earlier = [other for other in content.references if other != bounce.message_id]
        return replace(
            content,
            kind="auto_reply" if bounce.delivered else "bounce",
            text=bounce.notice,
            spoken=bounce.notice,
            references=tuple(filter(None, (*earlier, bounce.message_id))),
            send_id="" if bounce.delivered else bounce.send_id or content.send_id,
            undelivered=bounce.undelivered,
        )
    text, spoken = text_and_spoken(said + _attached_passages(mime))
    return replace(
        content,
        kind=kind,
        text=text,
        spoken=spoken,
        attachments=attachment_names(mime),
        signs=signs_of(headers, types, len(said) == 1 and _quotes_others(content, body)),
    )


def _quotes_others(content: Content, body: str) -> bool:
    """Whether it stands over earlier mail whose heading leaves out one of its recipients."""
    is_new = not (content.references or is_reply_subject(content.subject))
    named = set(_NAME_PART.findall(history_heading(body, is_new).lower()))
    return bool(named) and any(
        named.isdisjoint(_NAME_PART.findall(f"{one.name} {one.address.split('@')[0]}".lower()))
        for one in (*content.to, *content.cc)
    )


def _envelope(headers: Headers, fallback_date: datetime) -> Content:
    parent = headers.ids("in-reply-to")[:1]
    earlier = [other for other in headers.ids("references") if other not in parent]
    references = list(dict.fromkeys(earlier + parent))
    del references[1 : 1 - _MOST_REFERENCES]
    content = Content(
        message_id=(headers.ids("message-id") or [""])[0],
        references=tuple(references),
        sender=_sender(headers),
        to=named(headers.people("to"), headers.text("x-to")),
        cc=named(headers.people("cc"), headers.text("x-cc")),
        reply_to=headers.people("reply-to"),
        subject=headers.text("subject")[:1000],
        date=headers.date() or fallback_date,
        utc_offset_min=headers.utc_offset_min(),
        text="",
        spoken="",
        attachments=(),
        send_id=headers.text("x-saymail-id")[:200],
        undelivered=(),
        kind="person",
    )
    return with_route(content, headers)


def _sender(headers: Headers) -> Person:
    sender = (headers.people("from") or headers.people("sender") or (Person("", ""),))[0]
    return named_sender(sender, headers.text("x-from"))


def spoken_message(mime: Mime) -> str:
    """A message that came as a file, as it is read out: who wrote it, about what, and its words."""
    headers = Headers(mime)
    sender, subject = _sender(headers), headers.text("subject")[:200]
    opening = f"From {sender.name or sender.address or 'an unknown sender'}"
    spoken = text_and_spoken(_passages(mime) + _attached_passages(mime))[1]
    return f"{opening}{f', about {subject}' if subject else ''}\n\n{spoken or 'It has no text.'}"


def _passages(mime: Mime) -> list[Passage]:
    headers = Headers(mime)
    has_parent = bool(headers.ids("in-reply-to") or headers.ids("references"))
    return passages(body_text(mime), _sender(headers), headers.text("subject"), has_parent)


def _attached_passages(mime: Mime) -> list[Passage]:
    found: list[Passage] = []
    for _, inner in zip(range(_MOST_ATTACHED_MESSAGES), _attached_messages(mime), strict=False):
        first, *rest = _passages(inner)
        found += [replace(first, introduction=forwarded_from(first.author)), *rest]
    return found


def _attached_messages(mime: Mime) -> Iterator[Mime]:
    for part in leaves(mime):
        if (inner := inner_message(part)) is not None:
            yield inner
            yield from _attached_messages(inner)


def _depth(part: Mime) -> int:
    return 1 + max(map(_depth, children(part)), default=0)
