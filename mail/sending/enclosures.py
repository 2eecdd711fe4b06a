"""Takes a file out of one message, and puts it into another with its bytes unchanged."""

import re
from dataclasses import dataclass
from email.generator import BytesGenerator
from email.message import EmailMessage
from email.message import Message as Mime
from email.policy import Compat32
from io import BytesIO

from mail.parsing.attachments import file_name
from mail.parsing.structure import children, content, inner_message, parameter

_TOKEN = re.compile(r"[\w.+-]{1,100}", re.A)


@dataclass(frozen=True)
class Enclosure:
    name: str
    content_type: str
    data: bytes
    charset: str = ""


class _Verbatim(Compat32):
    def fold_binary(self, name: str, value: str) -> bytes:
        return f"{name}: {value}\n".encode("utf-8", "surrogateescape")


def enclosure_of(part: Mime) -> Enclosure:
    name = file_name(part) or ("message.eml" if part.is_multipart() else "")
    return Enclosure(name, part.get_content_type(), _bytes(part), parameter(part, "charset"))


def enclose(message: EmailMessage, file: Enclosure) -> None:
    kind, _, subtype = file.content_type.partition("/")
    # These two types may not be base64-encoded, and their bytes must not change.
    if kind in ("message", "multipart") or not all(map(_TOKEN.fullmatch, (kind, subtype))):
        kind, subtype = "application", "octet-stream"
    params = {"charset": file.charset} if _TOKEN.fullmatch(file.charset) else {}
    # A name that still looks encoded would be decoded once more, line breaks and all.
    name = file.name.replace("=?", "=_")
    message.add_attachment(file.data, kind, subtype, filename=name or None, params=params)


def _bytes(part: Mime) -> bytes:
    if not part.is_multipart():
        return content(part)
    inner, written = inner_message(part), BytesIO()
    for child in children(part) if inner is None else [inner]:
        BytesGenerator(written, mangle_from_=False, policy=_Verbatim()).flatten(child)
    return written.getvalue()
