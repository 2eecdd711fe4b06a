"""Puts a forwarded message, with its attachments, under the user's own words."""

from email.message import EmailMessage

from mail.parsing.attachments import attached_parts
from mail.parsing.body import body_text
from mail.parsing.parse import read_headers
from mail.parsing.structure import read_mime
from mail.sending.enclosures import enclose, enclosure_of


def add_forward(message: EmailMessage, words: str, original: bytes) -> None:
    headers = read_headers(original)
    shown = [f"{name}: {headers.text(name.lower())}" for name in ("From", "Date", "Subject", "To")]
    quoted = "\n".join(["---------- Forwarded message ----------", *shown])
    try:
        mime = read_mime(original)
        text = body_text(mime)
        files = list(map(enclosure_of, attached_parts(mime)))
    except Exception:  # the standard library raises many types on malformed mail
        message.set_content("\n\n".join(filter(None, (words, quoted))))
        message.add_attachment(original, "application", "octet-stream", filename="message.eml")
        return
    message.set_content("\n\n".join(filter(None, (words, quoted, text))))
    for file in files:
        enclose(message, file)
