"""Edits and changes of status, given as commands."""

from dataclasses import replace

import pytest

from drafting.rewording import reworded
from saymail.arguments.selectors import ItemSelector, MessageSelector
from saymail.core.controls import Answer, Control, Send, Undo
from saymail.core.state import Ref
from saymail.features.drafts.commands import (
    CheckDelivery,
    Compose,
    EditText,
    ListDrafts,
    Readdress,
    SetDraftStatus,
)
from saymail.features.inbox.commands import ReadMail
from tests.support import ME, Talk, connect, eml

ANN, BO, CY = "Ann Lee <ann@a.example>", "Bo Ek <bo@a.example>", "Cy Twombly <cy@c.example>"
SAMS = "Sam Oh <oh@s.example>, Sam Roy <roy@r.example>"


@pytest.fixture
def talk(make_parts, tmp_path, clock):
    inbox = [
        eml(ANN, ME, "Budget", "See the figures.", 3, Cc=BO, Message_ID="<budget@x>"),
        eml(ANN, ME, "Lunch", "Are you free?", 1, Message_ID="<lunch@x>"),
    ]
    talk = Talk(make_parts(demo=False), clock)
    connect(talk.parts, tmp_path / "mail", inbox, [eml(ME, f"{ANN}, {BO}, {CY}, {SAMS}", "Old")])
    return talk


def write(talk, *to, text="the van is booked", **fields):
    talk.clock.advance(seconds=1)
    return talk.do(Compose(verb="new", to=to, text=text, **fields))


def read(talk, topic):
    talk.do(ReadMail(verb="text", message=MessageSelector(topic=topic)))


def who(people):
    return [person.address.partition("@")[0] for person in people]


def open_drafts(talk):
    return [who(one.letter.to)[0] for one in talk.parts.office.drafts.with_status("draft")]


def test_a_new_message_becomes_a_reply_to_the_latest_mail(talk):
    write(talk, "Ann", cc=("Cy",))
    body = talk.card.body
    assert "Reply to Ann Lee" in talk.do(Readdress(verb="as_reply"))
    assert (talk.card.body, who(talk.card.cc)) == (body, ["cy"])
    talk.do(Send())
    assert [message["In-Reply-To"] for message in talk.sent()] == ["<lunch@x>"]


def test_reply_all_on_a_new_message_answers_the_mail_that_was_heard(talk):
    read(talk, "budget")
    write(talk, "Ann", subject="van")
    assert talk.card.subject == "Van"
    talk.do(Readdress(verb="everyone"))
    assert (talk.card.subject, who(talk.card.cc)) == ("Re: Budget", ["bo"])


def test_with_no_mail_from_them_it_stays_a_new_message(talk):
    write(talk, "Cy")
    assert "no mail from Cy Twombly" in talk.do(Readdress(verb="as_reply"))
    assert talk.card.version == 1


def test_a_reply_leaves_its_thread(talk):
    talk.do(Compose(verb="reply", message=MessageSelector(topic="budget"), text="I agree"))
    talk.do(Readdress(verb="as_new"))
    assert talk.card.warnings == []
    talk.do(Send())
    [message] = talk.sent()
    assert message["In-Reply-To"] is None and "Budget" not in message["Subject"]


def test_recipients_are_added_and_taken_off_but_never_the_last(talk):
    write(talk, "Ann", cc=("Bo",))
    talk.do(Readdress(verb="add", person=("Cy",)))
    assert (who(talk.card.to), who(talk.card.cc)) == (["ann", "cy"], ["bo"])
    talk.do(Readdress(verb="remove", person=("Ann",)))
    assert who(talk.card.to) == ["cy"] and "Ann" not in talk.card.body
    assert "unchanged" in talk.do(Readdress(verb="remove", person=("Cy",)))


def test_a_question_about_whom_to_add_stops_held_mail(talk):
    write(talk, "Ann"), talk.do(Send())
    assert talk.do(Readdress(verb="add", person=("Sam",))).startswith("Stopped.")
    assert talk.sent() == []
    talk.do(Answer(person=("Roy",)))
    assert who(talk.card.to) == ["ann", "roy"]


def test_the_other_sam_replaces_only_sam(talk):
    write(talk, "Ann", "Sam Oh")
    talk.do(Readdress(verb="to", person=("the other Sam",)))
    assert who(talk.card.to) == ["ann", "roy"]


def test_a_name_that_is_not_in_the_words_corrects_the_recipient(talk):
    write(talk, "Ann")
    talk.do(EditText(verb="replace", old="Ann", text="Cy"))
    assert who(talk.card.to) == ["cy"]


def test_an_edit_with_mail_in_focus_and_no_draft_says_so(talk):
    read(talk, "lunch")
    assert talk.do(EditText(verb="add", text="that I'll be late")).startswith("There's no draft")
    assert open_drafts(talk) == []


def test_words_are_added_to_an_earlier_draft_only_after_asking(talk):
    write(talk, "Cy"), read(talk, "lunch")
    assert "Cy Twombly?" in talk.do(EditText(verb="add", text="thanks"))
    assert talk.parts.office.drafts.latest().version == 1
    talk.do(Control(verb="yes"))
    assert "Thanks." in talk.card.body


@pytest.mark.parametrize(
    ("edit", "answer", "text"),
    [
        (EditText(verb="add"), Answer(text="Can you drive?"), "It is red. Can you drive?"),
        (EditText(verb="remove"), Answer(position="first"), "\n\nIt is red."),
        (EditText(verb="remove"), Answer(text="the part about the van"), "\n\nIt is red."),
        (EditText(verb="replace", old="red"), Answer(text="blue"), "It is blue."),
        (EditText(verb="replace", text="blue"), Answer(text="red"), "It is blue."),
        (EditText(verb="replace", sentence="last"), Answer(text="It is old"), "booked. It is old."),
    ],
)
def test_an_edit_asks_for_what_it_lacks(talk, edit, answer, text):
    write(talk, "Ann", text="the van is booked. It is red.")
    assert talk.do(edit).endswith("?")
    talk.do(answer)
    assert text in talk.card.body


def test_a_listed_draft_is_discarded_by_its_place(talk):
    write(talk, "Ann"), write(talk, "Cy"), talk.do(ListDrafts(verb="open"))
    talk.do(SetDraftStatus(verb="discard", draft=ItemSelector(position="second")))
    assert open_drafts(talk) == ["cy"]


def test_of_two_drafts_to_one_person_neither_is_guessed(talk):
    write(talk, "Ann", subject="keys"), write(talk, "Ann", subject="lease")
    discard = SetDraftStatus(verb="discard", draft=ItemSelector(person=("Ann",)))
    assert talk.do(discard).startswith("Which one")
    talk.do(Answer(text="the one about the keys"))
    assert [one.letter.subject for one in talk.parts.office.drafts.unsent()] == ["Lease"]


def test_discarding_all_drafts_asks_first_and_can_be_undone(talk):
    write(talk, "Ann"), write(talk, "Cy")
    assert talk.do(SetDraftStatus(verb="discard", draft=ItemSelector(many=True))).endswith("?")
    assert len(open_drafts(talk)) == 2
    talk.do(Control(verb="yes"))
    assert open_drafts(talk) == []
    talk.do(Undo(verb="last"))
    assert len(open_drafts(talk)) == 2


def test_a_cards_button_discards_that_draft_even_when_held(talk):
    write(talk, "Ann"), talk.do(Send())
    card = Ref(talk.card.id, talk.card.version)
    write(talk, "Cy")
    talk.conversation.press("discard", card)
    assert (open_drafts(talk), talk.sent()) == (["cy"], [])


def test_all_scheduled_mail_is_cancelled(talk):
    for name in ("Ann", "Cy"):
        write(talk, name), talk.do(Send(send_at="tomorrow"))
    talk.clock.advance(minutes=5)
    talk.do(SetDraftStatus(verb="unschedule", draft=ItemSelector(many=True)))
    assert sorted(open_drafts(talk)) == ["ann", "cy"]


def test_delivery_is_told_of_the_message_that_was_described(talk):
    write(talk, "Ann", subject="keys"), talk.do(Send()), talk.sent(), write(talk, "Cy")
    assert "Ann Lee is filed" in talk.do(CheckDelivery(draft=ItemSelector(topic="keys")))
    assert "haven't" in talk.do(CheckDelivery(draft=ItemSelector(topic="lease")))


def test_a_subject_that_an_earlier_release_chose_survives_an_edit(talk):
    write(talk, "Ann", text="I owe you forty dollars for the tickets")
    fresh = talk.parts.office.drafts.latest().letter
    stored, text = replace(fresh, subject="Dollars"), "I owe you forty dollars for the taxi."
    assert (reworded(stored, text).subject, reworded(fresh, text).subject) == ("Dollars", "Taxi")
