"""The subject that is chosen for a body."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from drafting.composer import subject_for
from drafting.composer.subject_candidates import candidates


def possible(text):
    return {one.subject for one in candidates(text)}


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("I owe you ninety dollars for the theatre tickets.", "Theatre tickets"),
        ("so i rang the garage and the radiator needs replacing", "Radiator"),
        ("Thanks for your email. The studio is free in June.", "Studio"),
        ("Thank you so much for the tulips.", "Thank you for the tulips"),
        ("I was so sorry to hear about your uncle. I'm thinking of you.", "Thinking of you"),
        ("I'm so sorry for your loss.", "My condolences"),
        ("I'll be about 25 minutes late.", "Running late"),
        ("I'm free on Monday at 3 or Friday at 10. Would either suit you?", "Times to meet"),
        ("...", ""),
    ],
)
def test_it_names_the_matter_or_the_act(text, subject):
    assert subject_for(text, "") == subject


@pytest.mark.parametrize(
    ("text", "opposite"),
    [
        ("I'm not going to be late for the class.", "Running late"),
        ("I was going to be late but I found a cab.", "Running late"),
        ("I'm not working from home today.", "Working from home"),
        ("Please don't call me at work.", "Please call me"),
        ("Please don't cancel the order.", "Cancel the order"),
        ("I don't want to book flights yet.", "Book flights"),
        ("There is no free parking at the hall.", "Free parking"),
        ("We don't have a signed contract.", "Signed contract"),
        ("Is the meeting cancelled?", "Meeting cancelled"),
        ("No thanks for the mess you left.", "Thank you for the mess"),
    ],
)
def test_the_opposite_is_not_even_considered(text, opposite):
    assert possible(text) and opposite not in possible(text)


@pytest.mark.parametrize(
    "text", ["Pay invoice 2291 today.", "It's $40.", "Bring twenty-five chairs.", "Lunch at noon?"]
)
def test_no_subject_holds_a_figure(text):
    assert possible(text)
    assert not [one for one in possible(text) if re.search(r"(?i)\d|twenty|five|noon", one)]


@settings(deadline=None)
@given(st.text())
def test_any_text_gets_one_line(text):
    assert len(subject_for(text, "").splitlines()) <= 1
