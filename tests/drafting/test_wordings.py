"""From clauses to sentences, for each shape that a clause can have."""

from typing import get_args

import pytest

from drafting.composer import Act, Clause, Setting, matter_of, suggested, worded
from drafting.composer.matter import Kind, Matter
from drafting.composer.shapes import only_describes


def body(said, **setting):
    parts = (one.partition(" ") for one in said.split(" + "))
    return worded([Clause(act, words) for act, _, words in parts], Setting(**setting))


@pytest.mark.parametrize(
    ("said", "text"),
    [
        ("suggest lunch next week", "How about lunch next week?"),
        ("suggest we meet at 3 p.m.", "Shall we meet at 3 p.m.?"),
        ("suggest that you ask Ann", "I suggest you ask Ann."),
        ("confirm Thursday at ten", "I'm happy to confirm Thursday at ten."),
        ("confirm the van is booked", "I can confirm that the van is booked."),
        ("approve your expenses", "I'm happy to approve your expenses."),
        ("approve go with the nineteenth", "That's approved. Go with the nineteenth."),
        ("ask_time until Friday", "Could I have until Friday?"),
        ("ask_details on parking", "Could you tell me more about parking?"),
        ("accept for Tuesday at two", "Yes, Tuesday at two works for me."),
        ("hand_off to review", "Could you review this, please?"),
        ("tell to invoice us", "Please invoice us."),
        ("remind that phones stay in lockers", "Just a reminder that phones stay in lockers."),
        ("ask what happens if it rains", "What happens if it rains?"),
        ("ask if you've still got it", "Have you still got it?"),
        ("ask if Ben is in because he looks ill", "Is Ben in? He looks ill."),
        ("ask if you left because he shouted", "Did you leave because he shouted?"),
        (
            "thank for the tip + decline",
            "Thank you for the tip. I'm sorry, but I'll have to say no.",
        ),
        ("thank + decline + tell I can't come", "Thank you. I'm sorry, but I can't come."),
        ("apologise how for the delay", "I'm sorry for the delay."),
        ("apologise + tell of the strike", "I'm sorry. It's because of the strike."),
        (
            "condole + condole about your father + tell we're thinking of you",
            "I was so sorry to hear about your father. We're thinking of you.",
        ),
    ],
)
def test_shapes_of_clause(said, text):
    assert body(said) == text


@pytest.mark.parametrize(
    ("subject", "text", "kind"),
    [
        ("Party", "You're invited to our party on Friday.", "invitation"),
        ("Wedding money", "The gifts come to $9,000.", "news"),
        ("Review", "Are you free on Monday?", "meeting"),
        ("Estimate", "It would be £400 in all.", "quote"),
        ("Quote", "Could you send me a quote?", "request"),
        ("Leave", "May I take Friday off?", "permission"),
        ("Freezer", "The compressor has died.", "news"),
        ("Dad", "He passed away on Sunday.", "loss"),
    ],
)
def test_kinds_of_mail(subject, text, kind):
    assert matter_of("", subject, text).kind == kind


def test_a_day_is_named_only_if_it_is_the_occasions():
    named = matter_of("", "Dinner", "Can you come? Tell me by Friday.").name
    assert named == "the invitation to dinner"


def test_a_qualified_yes_does_not_promise_what_was_asked():
    asked = matter_of("", "Boiler", "Could you stay in for the fitter?")
    assert "happy to do that" in body("accept", matter=asked)
    assert "do that" not in body("accept + tell you can use your key", matter=asked)


@pytest.mark.parametrize("formal", [False, True])
def test_every_act_and_suggestion_has_whole_sentences_for_every_kind(formal):
    needs_words = {"tell", "ask", "remind", "wish", "suggest", "dictate", "verbatim"}
    bare = [Clause(act) for act in get_args(Act) if act not in needs_words]
    for kind in get_args(Kind):
        setting = Setting(Matter(kind), formal, ("Ann Lee", "Dr Cho"))
        assert 2 <= len(suggested(kind)) <= 3
        for clause in (*bare, *suggested(kind)):
            text = worded([clause], setting)
            assert text[0].isupper() and text[-1] in ".?!" and not set(text) & set("{}[]"), text


@pytest.mark.parametrize(
    ("said", "text"),
    [
        ("tell how much I liked it", "I wanted to tell you how much I liked it."),
        ("tell how grateful we are", "I wanted to tell you how grateful we are."),
        ("tell I'm away, could we do Friday", "I'm away, could we do Friday?"),
        ("tell I'm away, so we could do Friday", "I'm away, so we could do Friday."),
    ],
)
def test_told_words_are_a_question_only_if_they_ask(said, text):
    assert body(said) == text


@pytest.mark.parametrize(
    "words", ["where we meet is up to you", "why not come over", "how I wish I could come"]
)
def test_a_sentence_is_no_description(words):
    assert not only_describes("tell", words)


def test_a_choice_of_days_is_offered_day_by_day():
    matter = matter_of("", "Workshop", "Does Tuesday or Thursday work better?")
    assert [worded([one]) for one in suggested(matter.kind, matter.days)] == [
        "Yes, Tuesday works for me.",
        "Yes, Thursday works for me.",
        "I'm afraid neither day works for me.",
    ]
    assert matter_of("", "Parcel", "Did it go on Monday or Tuesday?").days == ()
