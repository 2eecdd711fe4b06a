"""Files go on a draft from mail or from a device, and only the file that was meant."""

import zipfile
from email import message_from_bytes, policy

import pytest

from drafting.rewording import NOTHING_ATTACHED
from mail.accounts import Account
from mail.sending import files as sending
from saymail.arguments.selectors import MessageSelector
from saymail.cli.exporting import export
from saymail.conversation.chores import finish_chores
from saymail.core.controls import Answer
from saymail.core.plan import PRIVATE_MODE
from saymail.core.state import Ref
from saymail.features.drafts.commands import Attach, Compose, EditText, Readdress
from saymail.features.inbox.commands import ReadMail
from saymail.store.choices import Choices
from saymail.store.shared_files import MB, SharedFiles, shared_files
from saymail.store.users import remove_user
from saymail.understanding.parsed import Parsed
from tests.support import ME, connect, eml

PRIYA, TOM = "Priya Nair <priya@works.example>", "Tom Becker <tom@works.example>"
RAY, IVY = "Ray Cole <ray@roofs.example>", "Ivy Shaw <ivy@works.example>"
BUDGET = "Attached: Q3 Budget spreadsheet from Priya Nair."
TO_TOM = Compose(verb="new", to=("Tom",), text="here are the figures", fresh=True)


def carrying(sender, subject, days_ago, *names, to=ME, text="Nothing much."):
    message = message_from_bytes(eml(sender, to, subject, days_ago=days_ago), policy=policy.SMTP)
    message.set_content("Here you are.")
    for name in names:
        data = f"{name}: {text}".encode()
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message.as_bytes()


INBOX = [
    carrying(PRIYA, "Numbers", 3, "Q3_Budget.xlsx", "FloorPlan.pdf"),
    carrying(RAY, "The roof", 4, "quote.pdf"),
    carrying(RAY, "Bill", 5, "June invoice.pdf"),
    carrying(IVY, "Bill", 6, "invoice-114.pdf"),
    carrying(IVY, "Scanned", 7, "scan0042.txt", text="This warranty covers the boiler."),
    carrying(IVY, "The site", 8, "north.jpg", "south.jpg"),
    carrying(TOM, "Payroll meeting", 9, "agenda.docx"),
]
SENT = [carrying(ME, "Prices", 30, "rate card.pdf", to=", ".join((PRIYA, TOM, RAY, IVY)))]


@pytest.fixture
def parts(make_parts, tmp_path):
    parts = make_parts(demo=False)
    connect(parts, tmp_path / "mail", INBOX, SENT)
    return parts


@pytest.fixture
def drafted(talk):
    talk.do(TO_TOM)
    return talk


def add(file="", **selector):
    return Attach(verb="add", file=file, message=MessageSelector(**selector))


def share(talk, name, data=b"\xff\xd8"):
    return SharedFiles(talk.parts.office.store).add(name, data, talk.clock())


def in_one_breath(talk, *commands):
    with pytest.MonkeyPatch.context() as patch:
        heard = [Parsed(one, "", True, False) for one in commands]
        patch.setattr("saymail.conversation.conversation.requests_in", lambda *_: ("", heard))
        return talk.say("")


def sent_files(talk):
    talk.say("send it")
    [mail] = talk.sent()
    return {one.get_filename(): one.get_content() for one in mail.iter_attachments()}


def test_a_file_from_mail_is_named_and_goes_with_the_draft(drafted):
    assert drafted.say("attach the budget Priya sent me") == f"{BUDGET} Ready to go?"
    assert (drafted.card.attachments, drafted.card.version) == (["Q3_Budget.xlsx"], 2)
    assert BUDGET in drafted.say("read it again")
    assert "already" in drafted.do(add("budget"))
    assert sent_files(drafted) == {"Q3_Budget.xlsx": b"Q3_Budget.xlsx: Nothing much."}


def test_a_file_must_be_heard_of_before_it_goes(drafted):
    drafted.say("attach the budget", heard=False)
    assert drafted.say("send it").startswith("Hear it first.")
    assert drafted.sent() == []
    drafted.say("send it")
    assert drafted.do(add("floor plan")).startswith("Stopped. Attached: FloorPlan PDF")
    assert drafted.sent() == []


def test_a_file_is_found_by_name_kind_sender_or_topic(drafted):
    for command, name in [
        (add("floor plan PDF"), "FloorPlan.pdf"),
        (add("spreadsheet", sender=("Priya",)), "Q3_Budget.xlsx"),
        (add("roof quote"), "quote.pdf"),
        (add("PDF", topic="roof"), "quote.pdf"),
        (add("invoice", sender=("Ivy",)), "invoice-114.pdf"),
        (add("invoice", latest=True), "June invoice.pdf"),
        (add("rate card"), "rate card.pdf"),
        (add("photos", sender=("Ivy",)), "north.jpg south.jpg"),
    ]:
        drafted.do(command)
        assert " ".join(drafted.card.attachments) == name
        assert drafted.say("undo").startswith("Undone. Took off: ")
        assert drafted.card.attachments == []


def test_no_other_file_takes_the_place_of_the_one_asked_for(drafted):
    for command in (add("lease"), add("budget", sender=("Ray",)), add("budget PDF")):
        assert "so I attached nothing" in drafted.do(command)
    for file, offered in [
        ("May invoice", "June invoice"),
        ("signed quote", "quote PDF"),
        ("payroll", "agenda"),
        ("video", "attached nothing"),
    ]:
        assert offered in drafted.do(add(file))
        assert (drafted.card.attachments, drafted.card.version) == ([], 1)


def test_a_file_that_fits_by_its_contents_is_offered(drafted):
    assert drafted.do(add("warranty")) == "Shall I attach scan0042 text file from Ivy Shaw?"
    assert drafted.say("no") == "Okay, I attached nothing."
    drafted.do(add("warranty")), drafted.say("yes")
    assert (drafted.card.attachments, drafted.card.status) == (["scan0042.txt"], "draft")


@pytest.mark.parametrize(
    ("answer", "names"),
    [
        (Answer(position="second"), ["invoice-114.pdf"]),
        (Answer(person=("Ivy's",)), ["invoice-114.pdf"]),
        (Answer(text="the June one"), ["June invoice.pdf"]),
        (Answer(many=True), ["June invoice.pdf", "invoice-114.pdf"]),
        (Answer(text="the blue one"), []),
    ],
)
def test_it_asks_when_several_fit(drafted, answer, names):
    assert drafted.do(add("invoice")).startswith("Which one: June invoice PDF from Ray Cole")
    drafted.do(answer)
    assert drafted.card.attachments == names


def test_the_mail_just_heard_comes_first(talk):
    talk.do(ReadMail(verb="text", message=MessageSelector(topic="roof")))
    talk.do(TO_TOM), talk.do(add("PDF"))
    assert talk.card.attachments == ["quote.pdf"]


def test_taking_off_and_the_warning(talk):
    talk.do(TO_TOM.model_copy(update={"text": "the figures are attached"}))
    assert talk.card.warnings == [NOTHING_ATTACHED]
    talk.do(add("budget")), talk.do(add("roof quote"))
    assert talk.card.warnings == []
    assert talk.say("remove the attachment").startswith("Which one:")
    assert talk.do(Answer(text="the quote")).startswith("Took off: quote PDF from Ray Cole.")
    assert talk.do(Attach(verb="remove", file="photo")).startswith("Shall I take off Q3 Budget")
    assert NOTHING_ATTACHED in talk.say("yes")
    assert talk.say("undo") == f"Undone. {BUDGET} Ready to go?"
    assert talk.card.warnings == []


def test_files_stay_through_other_edits(drafted):
    drafted.do(add("budget"))
    for edit in (
        Readdress(verb="to", person=("Ivy",)),
        Readdress(verb="as_reply"),
        EditText(verb="add", text="it is attached"),
        Readdress(verb="as_new"),
    ):
        drafted.do(edit)
        assert (drafted.card.attachments, drafted.card.warnings) == (["Q3_Budget.xlsx"], [])


def test_a_forward_carries_its_own_files_and_the_added_one(talk):
    talk.do(Compose(verb="forward", to=("Tom",), message=MessageSelector(topic="roof")))
    talk.do(add("budget"))
    assert "A forward keeps" in talk.do(Attach(verb="remove", file="quote"))
    assert list(sent_files(talk)) == ["quote.pdf", "Q3_Budget.xlsx"]


def test_in_one_breath_the_draft_is_read_once_with_its_file(talk):
    reply = Compose(verb="reply", message=MessageSelector(sender=("Tom",)), text="it is attached")
    for commands in ((TO_TOM, add("budget")), (add("budget"), reply)):
        speech = in_one_breath(talk, *commands)
        assert BUDGET in speech and NOTHING_ATTACHED not in speech
        assert speech.count("Tom Becker") == 1
    assert list(sent_files(talk)) == ["Q3_Budget.xlsx"]


def test_in_one_breath_nothing_that_went_wrong_is_left_unsaid(talk):
    copied = TO_TOM.model_copy(update={"cc": ("Zebediah",)})
    speech = in_one_breath(talk, copied, add("lease"), add("budget"))
    assert "haven't copied" in speech and "I found no lease" in speech and BUDGET in speech
    assert "Here are the figures." in in_one_breath(talk, TO_TOM, add("lease"))
    to_ivy = Compose(verb="new", to=("Ivy",), text="hello", fresh=True)
    assert "later message's file" in in_one_breath(talk, TO_TOM, to_ivy, add("budget"))
    assert [card.attachments for card in talk.turn.cards] == [[], []]


@pytest.mark.parametrize(
    "words", [Answer(text="Here it is."), Compose(verb="new", to=("him",), text="here it is")]
)
@pytest.mark.parametrize("at_once", [True, False])
def test_the_file_waits_for_the_questions_of_its_message(talk, words, at_once):
    unaddressed = Compose(verb="new", fresh=True)
    if at_once:
        assert in_one_breath(talk, unaddressed, add("budget")) == "Who is it for?"
    else:
        talk.do(unaddressed)
        assert talk.do(add("budget")).endswith("a draft. Who is it for?")
    assert talk.do(Answer(person=("Tom",))).startswith("What should I say")
    speech = talk.do(words)
    assert BUDGET in speech and "Here it is." in speech and "From before" not in speech


def test_passengers_do_not_hear_its_name(drafted):
    Choices(drafted.parts.office.store).set(PRIVATE_MODE, True)
    assert drafted.do(add("budget")) == "Attached: a spreadsheet from Priya Nair. Ready to go?"


def test_a_shared_file_goes_by_voice_or_from_the_card(drafted):
    share(drafted, "IMG_7.jpg")
    assert drafted.say("attach the photo I just shared").startswith("Attached: IMG 7 picture that")
    picked, card = share(drafted, "notes.bin", b"\0\1"), drafted.card
    turn = drafted.conversation.press("attach", Ref(card.id, card.version), file=picked.id)
    drafted.conversation.turn_delivered(turn.id)
    assert sent_files(drafted) == {"IMG_7.jpg": b"\xff\xd8", "notes.bin": b"\0\1"}


def test_a_file_that_does_not_fit_is_refused(drafted, monkeypatch):
    monkeypatch.setattr(sending, "_USUAL_MB", 2)
    share(drafted, "plans.zip", bytes(MB + 1)), share(drafted, "tour.mp4", bytes(MB))
    drafted.do(add("plans"))
    speech = drafted.do(add("video"))
    assert speech.startswith("I can't attach tour video: this account takes 2 megabytes")
    assert drafted.card.attachments == ["plans.zip"]
    monkeypatch.setattr(sending, "_USUAL_MB", 1)  # as after a change of account
    drafted.say("send it")
    assert drafted.sent() == []
    assert "more than this account's 1 mega" in drafted.parts.office.drafts.latest().problem


def test_other_smtp_servers_get_less_than_gmail():
    hosts = ("smtp.gmail.com", "smtp.post.example")
    accounts = [Account("", "imap", "", [ME], {"smtp": {"host": host}}, "") for host in hosts]
    assert list(map(sending.room_mb, accounts)) == [25, 18]


def test_mail_fails_without_its_shared_file(drafted):
    file = share(drafted, "door.jpg")
    drafted.do(add("door"))
    SharedFiles(drafted.parts.office.store).delete([file.id])
    drafted.say("send it")
    assert drafted.sent() == []
    assert "has been deleted" in drafted.parts.office.drafts.latest().problem


def test_shared_files_expire_unless_a_draft_needs_them(drafted):
    def left_after(days):
        drafted.clock.advance(days=days)
        finish_chores(drafted.parts.services())
        return [file.name for file in SharedFiles(drafted.parts.office.store).all()]

    share(drafted, "door.jpg"), share(drafted, "gate.jpg"), drafted.do(add("door"))
    assert left_after(6) == ["door.jpg", "gate.jpg"]
    assert left_after(1) == ["door.jpg"]
    drafted.parts.office.outbox.discard(drafted.card.id)
    assert left_after(0) == []


def test_shared_files_are_exported_and_erased_with_their_user(talk, parts, tmp_path):
    file = share(talk, "door.jpg")
    export(parts, parts.office.store, tmp_path / "all.zip")
    with zipfile.ZipFile(tmp_path / "all.zip") as packed:
        assert packed.read(f"shared_files/{file.id}/door.jpg") == b"\xff\xd8"
        assert b"door.jpg" in packed.read("shared_files.jsonl")
    remove_user(parts.office.store)
    assert parts.database.rows(shared_files.select()) == []


def test_it_says_what_the_draft_carries(drafted):
    question = ReadMail(verb="attachments")
    assert drafted.do(question) == "Your draft has no files."
    drafted.do(add("budget"))
    assert drafted.do(question) == "Your draft has Q3 Budget spreadsheet from Priya Nair."
    drafted.do(Compose(verb="forward", to=("Tom",), message=MessageSelector(topic="numbers")))
    assert "Q3 Budget spreadsheet and FloorPlan PDF from Priya" in drafted.do(question)


def test_a_further_file_is_counted_and_a_wrong_one_comes_off(drafted):
    drafted.do(add("budget"))
    assert "That makes 2 files." in drafted.do(add("floor plan"))
    drafted.say("undo")
    assert drafted.say("no, that's the wrong file").startswith("Took off: Q3 Budget")


def test_words_that_follow_the_file_are_the_message(talk):
    words = EditText(verb="add", text="the figures look good")
    in_one_breath(talk, Compose(verb="new", to=("Tom",), fresh=True), add("budget"), words)
    assert talk.card.attachments == ["Q3_Budget.xlsx"]
    assert "The figures look good." in talk.card.body
