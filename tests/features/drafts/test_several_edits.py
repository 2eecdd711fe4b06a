"""Edits that touch only what they name, alone and several in one breath."""

import pytest

from drafting.clauses import count_clauses, with_clauses
from drafting.composer import Clause, Meant
from drafting.second_thoughts import with_dropped_words
from saymail.core.controls import Answer, Undo
from saymail.features.drafts.commands import Compose, EditText, Readdress, Restyle
from tests.support import in_one_breath

ORDER = "Thanks for the quote. We need 80 chairs on Tuesday at five, and I can pay $400."


def drafted(talk, text=ORDER, to="Dana", **fields):
    talk.clock.advance(seconds=1)
    fields = {"act": "dictate", "fresh": True} | fields
    talk.do(Compose(verb="new", to=(to,), text=text, **fields))


def letter(talk):
    return talk.parts.office.drafts.latest().letter


def test_one_breath_is_one_version_one_read_back_and_one_undo(talk):
    drafted(talk)
    before = letter(talk)
    speech = in_one_breath(
        talk,
        EditText(verb="prepend", text="hi dee"),
        EditText(verb="add", act="apologise", text="for the slow reply"),
        EditText(verb="replace", text="Monday"),
        EditText(verb="replace", old="Monday", text="Friday"),
    )
    assert talk.card.version == 2 and talk.card.body.startswith("Hi Dee,\n\nThanks for the quote.")
    assert "Friday" in speech and "slow reply" in speech and "It opens: Hi Dee." in speech
    assert "Monday" not in speech and "quote" not in speech
    talk.do(Undo(verb="last"))
    assert letter(talk) == before


def test_an_edit_that_fails_is_told_and_the_others_are_made(talk):
    drafted(talk)
    speech = in_one_breath(
        talk, EditText(verb="remove", old="giraffes"), Readdress(verb="cc", person=("Tom",))
    )
    assert speech.startswith("The draft doesn't mention giraffes.") and "copying Tom" in speech
    assert "unchanged" not in speech and len(letter(talk).cc) == 1


def test_an_edit_that_needs_an_answer_waits_for_it(talk):
    drafted(talk)
    speech = in_one_breath(
        talk, Readdress(verb="cc", person=("Sam",)), EditText(verb="add", text="it is urgent")
    )
    assert speech.startswith("Added: It is urgent.") and "Sam Okafor" in speech
    assert "It is urgent." in talk.do(Answer(person=("Sam Okafor",)))
    assert [person.name for person in letter(talk).cc] == ["Sam Okafor"]


def test_several_edits_stop_held_mail(talk):
    drafted(talk), talk.say("send it")
    speech = in_one_breath(talk, EditText(verb="no_greeting"), EditText(verb="no_closing"))
    assert speech.startswith("Stopped.") and talk.card.body == ORDER and talk.sent() == []


def test_a_tone_leaves_a_sign_off_of_the_same_breath_alone(talk):
    drafted(talk)
    in_one_breath(talk, EditText(verb="closing", text="cheers al"), Restyle(verb="formal"))
    assert talk.card.body.startswith("Dear Dana,") and talk.card.body.endswith("Cheers,\nAl")


def test_undo_before_an_edit_does_not_discard_a_new_draft(talk):
    drafted(talk)
    in_one_breath(talk, Undo(verb="last"), EditText(verb="remove", sentence="first"))
    assert talk.card.status == "draft" and letter(talk).text.startswith("We need")


def test_the_other_sam_keeps_the_copies_and_the_sign_off(talk):
    drafted(talk, to="Sam Okafor", cc=("Tom",), bcc=("Priya",))
    talk.do(EditText(verb="closing", text="love Al"))
    talk.do(Readdress(verb="to", person=("the other Sam",)))
    names = [person.name for person in letter(talk).recipients]
    assert names == ["Sam Lindqvist", "Tom Becker", "Priya Raman"]
    assert talk.card.body.endswith("Love,\nAl")


def test_the_other_sam_may_be_the_one_who_is_copied(talk):
    drafted(talk, cc=("Sam Okafor",))
    talk.do(Readdress(verb="to", person=("the other Sam",)))
    assert [one.name for one in letter(talk).recipients] == ["Dana Whitfield", "Sam Lindqvist"]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("It came. I like it.", "It came."),
        ("It came. I like it, and I'll pay on Friday.", "It came. I like it."),
        ("The van is booked, see you at five.", "The van is booked."),
        ("The van is booked see you at five.", "The van is booked."),
        ("We got the boxes today I'll pay on Friday.", "We got the boxes today."),
        ("Hello. I really do think I'll pay.", "Hello."),
        ("Hello. Bring the van and the keys.", "Hello."),
        ("Hello. If it rains, I'll ring.", "Hello."),
    ],
)
def test_the_last_bit_is_one_clause(text, kept):
    assert with_clauses(text, [count_clauses(text) - 1], "New.") == f"{kept} New."


def test_a_bit_is_less_than_a_sentence(talk):
    for clause, left in ((True, "We need 80 chairs on Tuesday at five. "), (False, "")):
        drafted(talk)
        talk.do(EditText(verb="replace", sentence="last", clause=clause, text="call me"))
        assert letter(talk).text == f"Thanks for the quote. {left}Call me."


def test_a_figure_goes_to_what_it_counts_or_is_asked_about(talk):
    for fields, now in [
        ({"text": "ninety"}, "90 chairs"),
        ({"text": "three hundred", "topic": "chairs"}, "300 chairs"),
        ({"text": "ninety", "topic": "price"}, "$90."),
        ({"text": "ten past three"}, "at ten past three,"),
        ({"text": "next friday"}, "next Friday at five"),
    ]:
        drafted(talk), talk.do(EditText(verb="replace", **fields))
        assert now in letter(talk).text
    for fields in ({"text": "180"}, {"text": "55817"}, {"text": "nine", "topic": "tables"}):
        drafted(talk)
        assert talk.do(EditText(verb="replace", **fields)).startswith("Instead of")
        assert letter(talk).text == ORDER
    drafted(talk, "Meet at gate 9 at ten."), talk.do(EditText(verb="replace", text="gate twelve"))
    assert letter(talk).text == "Meet at gate twelve at ten."


def test_a_greeting_put_first_replaces_the_greeting(talk):
    for words, body in [
        ("hi Bruce", "Hi Bruce,\n\nIt came."),
        ("hello dana sorry for the wait", "Hello Dana,\n\nSorry for the wait. It came."),
        ("Morning deliveries are best", "Hi Dana,\n\nMorning deliveries are best. It came."),
    ]:
        drafted(talk, "It came."), talk.do(EditText(verb="prepend", text=words))
        assert talk.card.body.startswith(body)


@pytest.mark.parametrize(
    ("text", "spoken", "corrected", "restored"),
    [
        ("Can you come Friday?", "if she can come Monday, no, Friday", "if she can come Friday",
         "Can you come Monday, no, Friday?"),
        ("Thank you for the cake.", "for the cake, I mean it", "for the cake",
         "Thank you for the cake, I mean it."),
        ("Could you ring?", "to ring", "to ring", "Could you ring?"),
    ],
)  # fmt: skip
def test_dropped_words_go_back_into_the_wording(text, spoken, corrected, restored):
    assert with_dropped_words(text, spoken, corrected) == restored


def test_not_what_i_said_brings_back_the_words_but_no_instruction(talk):
    drafted(talk, "if she can come on Monday, no wait, Friday", act="ask")
    assert "Monday" not in letter(talk).text
    talk.say("that's not what I said")
    assert letter(talk).text.startswith("Can you come on Monday, no wait, Friday")


def test_a_description_is_never_typed_in(talk, monkeypatch):
    drafted(talk, "It came.")
    meant = Meant((Clause("tell", "I'm late"),), described="make up an excuse")
    monkeypatch.setattr(talk.parts.composer, "read", lambda *given: meant)
    speech = talk.do(EditText(verb="add", text="I'm late and make up an excuse"))
    assert letter(talk).text == "It came. I'm late." and speech.startswith("I left out")


@pytest.mark.parametrize(
    ("tone", "text", "now"),
    [
        ("friendly", "Send me the 3 forms.", "Please send me the 3 forms. Thanks so much."),
        ("friendly", "The rent is $900.", "I hope you're well. The rent is $900."),
        ("friendly", "The funeral is on Monday.", "The funeral is on Monday."),
        ("formal", "Sorry, I can't make it on Monday.", "I am afraid I cannot attend on Monday."),
        ("brief", "Would you be able to sign by Friday? Have a good day.",
         "Could you sign by Friday?"),
    ],
)  # fmt: skip
def test_a_tone_changes_the_words_and_keeps_the_facts(talk, tone, text, now):
    drafted(talk, text, act="verbatim")
    speech = talk.do(Restyle(verb=tone))
    assert letter(talk).text == now and (now == text) == speech.startswith("The wording is the")


def test_one_contraction_is_not_shorter(talk):
    drafted(talk, "I am in Leeds on Monday.")
    assert talk.do(Restyle(verb="brief")).startswith("I found no way to make it shorter.")
