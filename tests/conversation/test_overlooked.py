"""Words that the parser splits or leaves out still count, or are said to have been left out."""

import pytest

from saymail.arguments.selectors import MessageSelector
from saymail.core.controls import Answer
from saymail.features.drafts.commands import Attach, Compose, EditText
from tests.features.drafts.test_attaching import TO_TOM, TOM, add, carrying, sent_files
from tests.support import ME, Talk, connect

SAM, DANA = "Sam Ortiz <sam@flats.example>", "Dana Wu <dana@works.example>"
OTHER_SAM = "Sam Lee <lee@works.example>"


@pytest.fixture
def flat(make_parts, tmp_path, clock):
    parts = make_parts(demo=False)
    inbox = [
        carrying(SAM, "The flat", 2, "floor plan.pdf", "lease.pdf"),
        carrying(DANA, "Bills", 3, "May invoice.pdf", "June invoice.pdf"),
    ]
    sent = [carrying(ME, "Hello", 9, to=", ".join((SAM, OTHER_SAM, DANA, TOM)))]
    connect(parts, tmp_path / "mail", inbox, sent)
    return Talk(parts, clock)


def letter(talk):
    return talk.parts.office.drafts.latest().letter


def test_a_split_name_is_one_person(flat):
    flat.do(Compose(verb="new", to=("Sam", "Ortiz", "Tom"), cc=("Dana", "Wu"), text="hello"))
    assert [one.name for one in letter(flat).to] == ["Sam Ortiz", "Tom Becker"]
    assert [one.name for one in letter(flat).cc] == ["Dana Wu"]


def test_only_the_file_that_was_named_goes(flat):
    speech = flat.say("Send Dana the floor plan from Sam Ortiz")
    assert "Attached: floor plan PDF from Sam Ortiz" in speech and "lease" not in speech
    assert list(sent_files(flat)) == ["floor plan.pdf"]


def test_a_forward_names_its_files(flat):
    both = "2 attachments: floor plan PDF and lease PDF"
    assert both in flat.say("forward Sam Ortiz's email about the floor plan to Dana")
    about_the_flat = MessageSelector(topic="flat")
    assert both in flat.do(Compose(verb="forward", to=("Tom",), message=about_the_flat))


@pytest.mark.parametrize(
    "words",
    [
        "attach the lease instead",
        "attach the lease instead of the floor plan",
        "wrong file, I meant the lease",
        "no that's the wrong file, I meant the lease",
        "not that file, the lease",
    ],
)
def test_one_file_takes_the_place_of_another(flat, words):
    flat.do(TO_TOM), flat.do(add("floor plan"))
    assert "Took off: floor plan" in flat.say(words)
    assert list(sent_files(flat)) == ["lease.pdf"]


def test_the_old_file_stays_until_the_new_one_is_settled(flat):
    flat.do(TO_TOM), flat.do(add("lease"))
    assert flat.do(Attach(verb="add", file="invoice", instead=True)).startswith("Which one")
    assert flat.card.attachments == ["lease.pdf"]
    flat.do(Answer(text="the June one"))
    assert flat.card.attachments == ["June invoice.pdf"]


def test_words_for_the_guests_are_not_dropped_in_silence(talk):
    talk.say("set up a meeting with Dana")
    assert "can't do this part: tell them I'm sorry" in talk.say(
        "Push it back and tell them I'm sorry"
    )
    assert "can't do" not in talk.say("Sorry, push it back an hour")


@pytest.mark.parametrize("words", ["Start over", "let's start over", "start again"])
@pytest.mark.parametrize("to", [(), ("Sam",), ("Tom",)])
def test_starting_over_drops_the_question(flat, words, to):
    assert flat.do(Compose(verb="new", to=to)).endswith("?")
    assert flat.say(words) == "Okay, dropped."


@pytest.mark.parametrize("words", ["undo both", "undo the last two"])
def test_undoing_one_of_two_says_so(flat, words):
    flat.do(TO_TOM), flat.do(add("lease")), flat.do(EditText(verb="add", text="see you"))
    assert "only the latest" in flat.say(words)
    assert flat.card.attachments == ["lease.pdf"] and "See you" not in flat.card.body


@pytest.mark.parametrize("question", ["attach the invoice", "any new mail?"])
def test_starting_over_drops_the_draft_behind_a_question(flat, question):
    flat.do(TO_TOM), flat.say(question)
    assert flat.say("Start over") == "Discarded your message to Tom Becker."
    assert flat.say("Start over") == "Okay. What would you like to do?"
