"""From what is said to who a message is for and what it says."""

from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from saymail.arguments.selectors import MessageSelector
from saymail.features.drafts.commands import Compose
from saymail.features.drafts.jobs import spoken_names
from tests.support import parse, spoken_body


def one(said):
    [command] = parse(said)
    return command


@pytest.mark.parametrize(
    ("said", "verb", "names"),
    [
        ("tell dana whitfield thursday works", "new", ["dana whitfield"]),
        ("Tell Dana Thursday works", "new", ["Dana"]),
        ("Tell Tom Becky called", "new", ["Tom"]),
        ("Tell Dana, Tom and Sam are late", "new", ["Dana"]),
        ("Let Dana, Tom and Ben know I'm late", "new", ["Dana", "Tom", "Ben"]),
        ("Tell Sam at Northwind we need oak", "new", ["Sam at Northwind"]),
        ("Tell Sam at three we leave", "new", ["Sam"]),
        ("Tell Sam look at shop.example", "new", ["Sam"]),
        ("Could you send Dr. Patel a quick note", "new", ["Dr. Patel"]),
        (
            "Email j dot smith at acme dot example saying hi",
            "new",
            ["j dot smith at acme dot example"],
        ),
        ("Email J. Smith at acme.co.uk. Tell him hi.", "new", ["J. Smith at acme.co.uk"]),
        ("Send a message to bo+1@a-b.example, thanks", "new", ["bo+1@a-b.example"]),
        ("tell Tom, no wait, Dana that it fits", "new", ["Dana"]),
        ("Get back to Rachel and say yes", "reply", ["Rachel"]),
        ("Write Dana back, okay", "reply", ["Dana"]),
        ("reply to her and say thanks", "reply", []),
    ],
)
def test_people(said, verb, names):
    assert (one(said).verb, spoken_names(one(said))) == (verb, names)


@pytest.mark.parametrize(
    ("said", "body"),
    [
        ("Tell Dana, um, that I'm running late.", "I'm running late."),
        ("Email Martha and ask when she'll have the figures.", "When will you have the figures?"),
        (
            "Write to Casey about the move. Ask her how many vans she needs.",
            "How many vans do you need?",
        ),
        ("Remind Martha to send me her invoice.", "Please remember to send me your invoice."),
        ("Reply to Dana's email saying that works for me.", "That works for me."),
        (
            "Hi Dana, he signed. Please find Tom and tell him.",
            "He signed. Please find Tom and tell him.",
        ),
        ("Tell Sam to cancel and delete it.", "Please cancel and delete it."),
        ("Tell Dana to sign the contract and send it.", "Please sign the contract and send it."),
        ("Email Dana saying hello there", "Hello there."),
        ("let dana know im out friday and cant come", "I'm out Friday and can't come."),
        ("Can you tell Tom to come early?", "Please come early."),
        ("Tell Dana I'm late, no wait, tell her I'm not coming", "I'm not coming."),
        ("tell Dana no problem", "No problem."),
        ("say happy birthday to Dana", "Happy birthday."),
        ("thank Dana and tell her it fits", "Thank you. It fits."),
        (
            "accept the offer from Dana and ask when she starts",
            "Thanks for your offer. I'm happy to accept. When do you start?",
        ),
    ],
)
def test_bodies(said, body):
    assert spoken_body(one(said)) == body


@pytest.mark.parametrize(
    "message",
    [
        "I copied it word for word.",
        "I'll finish the report and send it tomorrow at eight.",
        "I'll write the speech and keep it short.",
        "I'll call Tom and tell Priya the news.",
        "I'm away. Ask Tom if you need anything.",
        "Tomorrow at eight we leave.",
    ],
)
def test_words_that_only_sound_like_requests_are_the_message(message):
    assert parse(f"Tell Dana {message}") == [Compose(verb="new", to=("Dana",), text=message)]


@pytest.mark.parametrize("opening", ["send this verbatim to Dana,", "email Dana saying exactly"])
def test_word_for_word_takes_all_that_follows(opening):
    words = "um, she said monday. Also tell Tom hi, and keep it short"
    assert one(f"{opening} {words}") == Compose(
        verb="new", to=("Dana",), act="verbatim", text=words
    )


@pytest.mark.parametrize(
    ("said", "field", "value", "body"),
    [
        ("send a formal email to Dana saying it's overdue", "tone", "formal", "It's overdue."),
        (
            "email Dana and make it friendly saying it's overdue",
            "tone",
            "friendly",
            "It's overdue.",
        ),
        ("Tell Dana it's overdue, keep it short", "tone", "brief", "It's overdue."),
        (
            "schedule an email to Dana for Monday morning saying I'll be late",
            "send_at",
            "Monday morning",
            "I'll be late.",
        ),
        ("In two hours, tell Dana I'll be late", "send_at", "In two hours", "I'll be late."),
        (
            "Tell Dana I'll be late. Don't send it until Friday.",
            "send_at",
            "Friday",
            "I'll be late.",
        ),
        (
            "email Tom and cc Priya saying the doors are here",
            "cc",
            ("Priya",),
            "The doors are here.",
        ),
    ],
)
def test_what_is_said_around_the_message(said, field, value, body):
    assert (getattr(one(said), field), spoken_body(one(said))) == (value, body)


@pytest.mark.parametrize(
    ("said", "message", "to", "body"),
    [
        ("reply to the second one saying yes", {"position": ("second",)}, (), "Yes."),
        ("answer that one from Acme and say we accept", {"sender": ("Acme",)}, (), "We accept."),
        ("forward that to Sam", {}, ("Sam",), ""),
        (
            "forward that one from Acme to Sam and ask if he agrees",
            {"sender": ("Acme",)},
            ("Sam",),
            "Do you agree?",
        ),
        ("reply that works for me", {}, (), "That works for me."),
    ],
)
def test_the_message_pointed_at(said, message, to, body):
    command = one(said)
    assert (command.message, command.to) == (MessageSelector(**message), to)
    assert spoken_body(command) == body


@pytest.mark.parametrize(
    ("said", "messages"),
    [
        (
            "tell Dana I'm out, and then email Tom and ask about it. Also let Priya know it's here",
            ["Dana: I'm out.", "Tom: Could you let me know about it?", "Priya: It's here."],
        ),
        ("tell dana i'm out and tell priya the same", ["dana: I'm out.", "priya: The same."]),
        ("tell Dana I'm out, no wait, tell Priya I'm in", ["Priya: I'm in."]),
        ("tell Dana I'm out. Scratch that, tell Priya instead", ["Priya: I'm out."]),
        ("ask Dana to tell Tom it's here", ["Dana: Could you tell Tom it's here?"]),
        (
            "tell Sam to pay and email Tom the receipt",
            ["Sam: Please pay and email Tom the receipt."],
        ),
    ],
)
def test_several_messages(said, messages):
    assert [f"{each.to[0]}: {spoken_body(each)}" for each in parse(said)] == messages


@pytest.mark.parametrize(
    "said",
    [
        "tell me a joke",
        "Tell me who hasn't replied",
        "Remind me to call the bank tomorrow",
        "send a tweet",
        "wish me luck",
        "accept cookies",
        "get the latest email from Dana",
    ],
)
def test_other_requests_write_nothing(said):
    assert not isinstance(one(said), Compose)


def test_a_doubtful_request_does_not_cut_a_message_short():
    assert "who else" in one("ask anneke how long the panel is and who else is on it").text


def test_the_documented_examples_are_true():
    page = (Path(__file__).parents[2] / "docs" / "composer.md").read_text("utf-8")
    table = page.split("## Examples")[1].split("\n\n")[1]
    examples = dict(line.strip("| ").split(" | ") for line in table.splitlines()[2:])
    assert len(examples) > 10
    assert {said: spoken_body(one(said)) for said in examples} == examples


WORDS = (
    "tell ask thank remind let know say reply email to Dana Sam at and if that he she her his he's "
    "is what how not for about add change send it , . ? ' \" @ dot - İ é 3 um or instead of my the "
    "no wait sorry scratch mean make Monday period comma new paragraph exactly verbatim also then"
)


@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(
        ["", "Tell Dana ", "Ask Tom ", "Ask Tom if ", "Ask Tom what ", "Email Ben ", "add "]
    ),
    st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join) | st.text(max_size=20),
)
def test_any_words_get_an_answer(talk, opening, words):
    assert talk.say(opening + words)
