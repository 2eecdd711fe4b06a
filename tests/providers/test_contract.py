"""What every provider must do, through the real sync and delivery."""

from dataclasses import replace
from email import message_from_bytes, policy
from email.message import EmailMessage

import pytest

from mail.message import Person
from mail.sending.drafts import AttachedFile, Letter, Original
from saymail.store.schema import new_id
from saymail.store.shared_files import SharedFiles
from tests.providers.harness import ADDRESS, ALIAS
from tests.support import eml, sync

ANN = "Ann Lee <ann@a.example>"
LETTER = Letter(Person("Mel Ito", ADDRESS), (Person("Ann Lee", "ann@a.example"),), "Café", "Größe?")
LEASE, PHOTO = bytes(range(256)) * 600, b"\xff\xd8\r\n.\r\n\0"


def mail(subject, days_ago=1.0, sender=ANN, to=ADDRESS):
    return eml(sender, to, subject, days_ago=days_ago, Message_ID=f"<{subject}@a.example>")


def synced(parts):
    """The index after a sync, as sorted (subject, folder, unread)."""
    assert sync(parts).error is None
    office = parts.office
    everything = office.mailbox.since(office.clock().replace(year=2000), "person")
    return sorted((m.subject, m.folder, m.unread) for m in everything)


def parsed(raw):
    return message_from_bytes(raw, policy=policy.default)


def create(parts, letter):
    id = new_id()
    parts.office.outbox.create(id, parts.office.accounts.all()[0].id, letter)
    return id


def send(parts, letter=LETTER, id=None):
    office, id = parts.office, id or create(parts, letter)
    assert office.outbox.confirm(id, office.drafts.get(id).version, office.clock())
    office.delivery.run_due()
    return office.drafts.get(id)


def test_every_folder_is_indexed_and_nothing_is_marked_read(server, parts):
    unread = server.put("inbox", mail("a"))
    for subject, folder in [("b", "inbox"), ("c", "archive"), ("d", "spam"), ("e", "trash")]:
        server.put(folder, mail(subject), unread=False)
    server.put("sent", mail("f", sender=ADDRESS, to=ANN), unread=False)
    server.put("drafts", mail("g", sender=ADDRESS, to=ANN), unread=False)
    assert synced(parts) == [
        ("a", "inbox", True),
        ("b", "inbox", False),
        ("c", "archive", False),
        ("d", "spam", False),
        ("e", "trash", False),
        ("f", "sent", False),
    ]
    assert server.is_unread(unread)
    assert sync(parts).added == 0


@pytest.mark.parametrize("expire", [False, True], ids=["incremental", "expired cursor"])
def test_changes_in_another_client_are_followed(server, parts, expire):
    a, b, c, _ = (server.put("inbox", mail(subject)) for subject in "abcd")
    synced(parts)
    server.mark_read(a), server.move(b, "archive"), server.erase(c)
    server.put("inbox", mail("e", days_ago=0))
    if expire:
        server.expire_cursors()
    assert synced(parts) == [
        ("a", "inbox", False),
        ("b", "archive", True),
        ("d", "inbox", True),
        ("e", "inbox", True),
    ]


def test_a_killed_sync_has_the_newest_mail_and_resumes_without_starting_over(server, parts):
    for number in range(130):
        server.put("inbox", mail(f"m{number}", days_ago=130 - number))

    def kill(added, remaining):
        if added:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        parts.office.sync.run(parts.office.accounts.all()[0], kill)
    first = [message.subject for message in parts.office.mailbox.inbox(None)]
    assert first[0] == "m129" and len(first) < 130
    server.put("inbox", mail("late", days_ago=0))
    assert sync(parts).added == 131 - len(first)
    assert len(synced(parts)) == 131


def test_a_sync_cut_at_any_step_loses_nothing(server, parts, relay):
    for step in range(1, 200, 3):
        server.put("inbox", mail(f"m{step}"))
        relay.fail_at(step)
        sync(parts)
        if not relay.fired:
            break
    relay.fail_at(None)
    assert [row[0] for row in synced(parts)] == sorted(f"m{n}" for n in range(1, step + 1, 3))


def test_a_malformed_message_does_not_stop_the_sync(server, parts):
    server.put(
        "inbox", mail("bad").replace(b"\n\n", b"\nContent-Type: multipart/x; boundary=\n\n\xff\xfe")
    )
    server.put("inbox", mail("good"))
    assert [row[0] for row in synced(parts)] == ["bad", "good"]


def test_aliases_count_as_the_user(server, parts):
    server.put("inbox", mail("a", to=ALIAS))
    synced(parts)
    assert parts.office.mailbox.inbox(1)[0].to_me == server.knows_aliases


def test_a_refused_sign_in_is_told_apart_from_an_outage(server, parts, relay):
    relay.down = True
    assert sync(parts).error and not parts.office.accounts.all()[0].signed_out
    assert send(parts).status == "failed"
    relay.down = False
    server.revoke_sign_in()
    assert sync(parts).error and parts.office.accounts.all()[0].signed_out
    assert send(parts).status == "failed"
    assert server.delivered() == []


def test_a_send_reaches_everyone_hides_bcc_and_leaves_one_copy(server, parts):
    letter = replace(LETTER, cc=(Person("", "cc@a.example"),), bcc=(Person("", "bcc@a.example"),))
    draft = send(parts, letter)
    assert (draft.status, draft.delivered) == ("sent", True)
    [(recipients, raw)] = server.delivered()
    assert sorted(recipients) == ["ann@a.example", "bcc@a.example", "cc@a.example"]
    assert b"bcc@a.example" not in raw
    assert (parsed(raw)["Subject"], parsed(raw).get_body().get_content().strip()) == (
        "Café",
        "Größe?",
    )
    assert synced(parts) == [("Café", "sent", False)]
    assert (len(server.messages("sent")), server.messages("drafts")) == (1, [])
    with parts.office.post.provider(draft.account_id) as provider:
        assert (provider.was_sent(draft.id), provider.was_sent(new_id())) == (True, False)


def test_a_reply_threads_and_leaves_from_the_alias_that_was_written_to(server, parts, talk):
    parts.office.accounts.record(parts.office.accounts.all()[0].id, addresses=[ADDRESS, ALIAS])
    server.put("inbox", mail("Plan", to=ALIAS))
    synced(parts)
    talk.say("Reply to Ann, yes"), talk.say("send it"), talk.sent()
    reply = parsed(server.delivered()[0][1])
    assert (reply["In-Reply-To"], reply["Subject"]) == ("<Plan@a.example>", "Re: Plan")
    assert "<Plan@a.example>" in reply["References"] and ALIAS in reply["From"]
    synced(parts)
    [question, answer] = sorted(
        parts.office.mailbox.exchanged_with("ann@a.example", 9), key=lambda m: m.from_me
    )
    assert (question.thread_id, question.thread_key) == (answer.thread_id, answer.thread_key)


def test_a_forward_keeps_its_attachments(server, parts):
    original = EmailMessage()
    for name, value in parsed(mail("Lease")).items():
        original[name] = value
    original.set_content("Here it is.")
    original.add_attachment(bytes(range(256)), "application", "pdf", filename="bail é.pdf")
    server.put("inbox", original.as_bytes())
    synced(parts)
    [m] = parts.office.mailbox.inbox(1)
    send(
        parts,
        replace(LETTER, original=Original(m.id, m.account_id, m.key, m.thread_key, m.sender, True)),
    )
    forward = parsed(server.delivered()[0][1])
    assert "Here it is." in forward.get_body().get_content()
    [file] = forward.iter_attachments()
    assert (file.get_filename(), file.get_content()) == ("bail é.pdf", bytes(range(256)))


@pytest.fixture
def with_files(server, parts):
    """A letter with the second of two namesakes from a large mail, and a shared picture."""
    original = EmailMessage()
    for name, value in parsed(mail("Lease")).items():
        original[name] = value
    original.set_content("Here they are.")
    for data in (b"the old one", LEASE):
        original.add_attachment(data, "application", "pdf", filename="bail é.pdf")
    key = server.put("inbox", original.as_bytes())
    synced(parts)
    [message] = parts.office.mailbox.inbox(1)
    photo = SharedFiles(parts.office.store).add("door.jpg", PHOTO, parts.office.clock())
    files = (AttachedFile("bail é.pdf", message.id, 1), AttachedFile(photo.name, shared=photo.id))
    return replace(LETTER, files=files), key


def files_of(raw):
    found = parsed(raw).iter_attachments()
    return [(one.get_filename(), one.get_content_type(), one.get_content()) for one in found]


def test_attached_files_are_parked_and_sent_unchanged(server, parts, with_files):
    expected = [("bail é.pdf", "application/pdf", LEASE), ("door.jpg", "image/jpeg", PHOTO)]
    id = create(parts, with_files[0])
    parts.office.outbox.park(id)
    synced(parts)
    assert list(map(files_of, server.messages("drafts"))) == [expected]
    assert send(parts, id=id).status == "sent"
    assert [files_of(raw) for _, raw in server.delivered()] == [expected]


def test_mail_never_goes_without_a_file_whose_message_is_gone(server, parts, with_files):
    letter, key = with_files
    server.erase(key)
    draft = send(parts, letter)
    assert draft.status == "failed" and draft.problem.startswith("Its attachment couldn't be")
    assert server.delivered() == []


@pytest.fixture
def parked(server, parts):
    id = create(parts, LETTER)
    parts.office.outbox.park(id)
    parts.office.parking.run()
    assert [parsed(raw)["Subject"] for raw in server.messages("drafts")] == ["Café"]
    return id


def test_a_parked_draft_follows_edits_and_leaves_drafts_when_sent(server, parts, parked):
    office = parts.office
    office.outbox.revise(
        parked, 1, office.drafts.get(parked).account_id, replace(LETTER, subject="Tea")
    )
    assert synced(parts) == []
    assert [parsed(raw)["Subject"] for raw in server.messages("drafts")] == ["Tea"]
    assert send(parts, id=parked).status == "sent"
    synced(parts)
    assert (len(server.delivered()), server.messages("drafts")) == (1, [])


@pytest.mark.parametrize(
    ("how", "status", "left"),
    [("send", "sent", 0), ("delete", "discarded", 0), ("edit", "discarded", 1)],
)
@pytest.mark.parametrize("confirmed_meanwhile", [False, True])
def test_dealing_with_a_parked_draft_elsewhere_retires_ours(
    server, parts, parked, how, status, left, confirmed_meanwhile
):
    server.finish_draft(how)
    before = len(server.delivered())
    if confirmed_meanwhile:
        send(parts, id=parked)
    synced(parts)
    assert parts.office.drafts.get(parked).status == status
    assert (len(server.delivered()), len(server.messages("drafts"))) == (before, left)
