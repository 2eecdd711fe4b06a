"""TLS and signing in, against a real Dovecot and aiosmtpd."""

import imaplib
import logging
import re

import pytest
import trustme

from mail.providers import ProviderError, SendRefused
from tests.providers.imap_setup import (
    configured_server,  # noqa: F401
    only_imap,  # noqa: F401
    outgoing,
    provider,
    recorded_wire,  # noqa: F401
)
from tests.providers.test_contract import mail, send, synced
from tests.support import sync


@pytest.mark.parametrize("starttls", [False, True])
@pytest.mark.parametrize("fault", ["authority", "name"])
def test_a_bad_certificate_is_refused_before_the_password(server, parts, wire, starttls, fault):
    kind = "starttls" if starttls else "implicit"
    where = {"starttls": starttls, "host": "localhost" if fault == "name" else "127.0.0.1"}
    changed = {
        "imap": where | {"port": server.ports[kind]},
        "smtp": where | {"port": server.smtp.ports[kind]},
    }
    if fault == "authority":
        changed["certificates"] = trustme.CA().cert_pem.bytes().decode()
    with provider(parts, server, **changed) as mailbox:
        with pytest.raises(ProviderError, match=r"certificate .* is not trusted"):
            mailbox.identity()
        with pytest.raises(SendRefused, match=r"certificate .* is not trusted"):
            mailbox.send(outgoing())
    assert not re.search(b"LOGIN|AUTHENTICATE", wire) and server.smtp.sign_ins == 0


def test_a_server_without_tls_never_gets_the_password(server, parts, wire, monkeypatch):
    real = imaplib.IMAP4._get_line
    monkeypatch.setattr(imaplib.IMAP4, "_get_line", lambda s: real(s).replace(b" STARTTLS", b""))
    imap = {"port": server.ports["starttls"], "starttls": True}
    with provider(parts, server, imap=imap, smtp={"port": server.smtp.ports["plain"]}) as mailbox:
        for attempt in (mailbox.identity, mailbox.check_sending):
            with pytest.raises(ProviderError, match="offers no TLS"):
                attempt()
    assert not re.search(b"LOGIN|AUTHENTICATE", wire) and server.smtp.sign_ins == 0


def test_servers_without_auth_plain_take_a_utf8_password(server, parts, wire, monkeypatch):
    real = imaplib.IMAP4._get_line
    monkeypatch.setattr(imaplib.IMAP4, "_get_line", lambda s: real(s).replace(b" AUTH=PLAIN", b""))
    server.smtp.options["auth_exclude_mechanism"] = ["PLAIN"]
    assert send(parts).status == "sent"
    assert b" LOGIN " in wire and len(server.messages("sent")) == 1


def test_a_debug_log_holds_no_mail(server, parts, caplog):
    server.put("inbox", mail("confidential"))
    with caplog.at_level(logging.DEBUG):
        assert len(synced(parts)) == 1
    assert "confidential" not in caplog.text and "AUTHENTICATE" not in caplog.text


def test_a_cut_is_never_taken_for_a_refused_password(server, parts, relay):
    for step in range(1, 12):
        relay.fail_at(step)
        sync(parts)
        assert relay.fired and not parts.office.accounts.all()[0].signed_out
