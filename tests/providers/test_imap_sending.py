"""Sending, filing and drafts, against a real Dovecot and aiosmtpd."""

from dataclasses import replace

import pytest

from mail.message import Person
from mail.providers import ProviderError, SendRefused
from mail.providers.imap import hosts
from tests.providers.harness import REFUSED
from tests.providers.imap_setup import (
    BARE,
    NO_FOLDERS,
    QUOTA,
    configured_server,  # noqa: F401
    on,
    only_imap,  # noqa: F401
    outgoing,
    provider,
)
from tests.providers.test_contract import LETTER, create, mail, send, synced


def test_partly_refused_recipients_are_reported_and_bcc_stays_in_sent(server, parts):
    hidden = tuple(Person(f"Hidden Person {n}", f"hidden{n}@a.example") for n in range(4))
    draft = send(parts, replace(LETTER, cc=(Person("", REFUSED),), bcc=hidden))
    assert (draft.status, list(draft.refused)) == ("sent", [REFUSED])
    [(recipients, raw)] = server.delivered()
    assert len(recipients) == 5 and b"hidden" not in raw.lower()
    assert b"hidden3@a.example" in server.messages("sent")[0]


def test_a_refusal_is_told_from_an_unclear_answer(server, parts):
    with provider(parts, server) as mailbox:
        with pytest.raises(SendRefused, match=f"refused {REFUSED}: No such user."):
            mailbox.send(replace(outgoing(), recipients=[REFUSED]))
        server.smtp.verdict = "554 5.7.1 Looks like spam"
        with pytest.raises(SendRefused, match="the message: Looks like spam"):
            mailbox.send(outgoing())
        server.smtp.verdict = "gibberish"
        with pytest.raises(ProviderError, match="did not say"):
            mailbox.send(outgoing())
    assert (len(server.delivered()), server.messages("sent")) == (1, [])


def test_a_line_with_a_dot_does_not_end_the_message(server, parts):
    with provider(parts, server) as mailbox:
        mailbox.send(outgoing(b"\r\na\r\n.\r\nb\n.\n..c\r\nBcc: text"))
    assert server.delivered()[0][1].endswith(b"\r\n\r\na\r\n.\r\nb\r\n.\r\n..c\r\nBcc: text\r\n")


def test_an_accented_address_needs_smtputf8(server, parts):
    letter = replace(LETTER, to=(Person("", "zoë@a.example"),))
    assert send(parts, letter).status == "sent"
    server.smtp.options["enable_SMTPUTF8"] = False
    assert send(parts, letter).status == "failed"
    assert [recipients for recipients, _ in server.delivered()] == [["zoë@a.example"]]


@on(QUOTA)
def test_a_failed_append_is_filed_later_and_never_resent(server, parts):
    filler = server.put("inbox", mail("a"))
    draft = send(parts)
    synced(parts)
    assert (draft.status, parts.office.drafts.unfiled()) == ("sent", [draft])
    assert server.messages("sent") == []
    server.erase(filler)
    assert synced(parts) == [("Café", "sent", False)]
    assert (len(server.delivered()), parts.office.drafts.unfiled()) == (1, [])


@on(NO_FOLDERS)
def test_sent_is_created_and_filing_looks_first(server, parts, monkeypatch):
    monkeypatch.setattr("mail.providers.imap.provider._RECENT", 1)
    with provider(parts, server) as mailbox:
        mailbox.send(outgoing())
        server.put("INBOX.Sent", mail("later"))
        mailbox.file_sent(outgoing())
    assert len(server.messages("INBOX.Sent")) == 2


def test_nothing_is_appended_where_the_server_files_sent_mail(server, parts, monkeypatch):
    monkeypatch.setattr(hosts, "_FILE_SENT_MAIL", ("127.0.0.1",))
    assert (send(parts).status, parts.office.drafts.unfiled()) == ("sent", [])
    assert server.messages("sent") == []


@on({}, BARE)
def test_deleting_a_draft_expunges_nothing_else(server, parts):
    server.put("drafts", mail("theirs"), flags=[r"\Deleted"])
    with provider(parts, server) as mailbox:
        key = mailbox.save_draft(outgoing())
        assert mailbox.has_draft(key)
        mailbox.delete_draft(key)
        assert not mailbox.has_draft(key)
    assert b"theirs" in server.messages("drafts")[0]


def test_a_parked_draft_survives_a_new_uidvalidity(server, parts):
    id = create(parts, LETTER)
    parts.office.outbox.park(id)
    parts.office.parking.run()
    server.expire_cursors()
    synced(parts)
    assert (send(parts, id=id).status, len(server.delivered())) == ("sent", 1)
    synced(parts)
    assert server.messages("drafts") == []
