"""Every part of a request is honoured or named. It is Wednesday, March 11, 18:00 UTC."""

from datetime import timedelta

import pytest

from saymail.features.calendar.commands import AddEvent
from saymail.language.times import future_time
from tests.support import NOW

DANA = "'Contract review' with Dana Whitfield"


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("on Tuesday at 3 pm Eastern time", "Tuesday at seven in the evening."),
        ("on Monday at 5 am Tokyo time", "Sunday at eight in the evening."),
        ("on Monday at 3 my time", "Monday at three."),
        ("but not on Thursday or Friday", "Monday at nine."),
        ("next week except Monday", "Tuesday at nine."),
        ("after the move planning call", "Monday at nine."),
        ("after Monday", "Tuesday at nine."),
        ("on Monday but not before ten", "Monday at ten."),
        ("the day after tomorrow", "Friday at nine."),
    ],
)
def test_a_condition_sets_the_time_and_stays_out_of_the_title(talk, words, heard):
    assert f"You're free on {heard} {DANA}" in talk.say(f"set up a meeting with Dana {words}")


@pytest.mark.parametrize("words", ["after the board dinner", "if she is around"])
def test_what_cannot_be_used_is_named(talk, words):
    speech = talk.say(f"set up a meeting with Dana {words}")
    assert words in speech.partition(".")[0] and DANA in speech


def test_a_second_thought_that_is_left_in_the_time_is_applied(talk):
    command = AddEvent(verb="own", title="dentist", when="on Tuesday at three sorry Monday")
    assert "on Monday at three" in talk.do(command)


@pytest.mark.parametrize(
    "words",
    [
        "set up a call with Dana at 3 her time",
        "set up a call with Dana every Monday at 3 Eastern",
        "am I free Friday at 3 her time",
    ],
)
def test_a_zone_that_cannot_be_converted_is_refused(talk, words):
    assert talk.say(words).startswith("I can't work that out in your time zone.")


def test_a_proposal_is_corrected_by_what_does_not_suit(talk):
    talk.say("set up a meeting with Dana on Monday")
    assert "on Tuesday at nine" in talk.say("not Monday")
    assert "on Tuesday at four" in talk.say("make it 9 am Pacific")


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("add dentist on Tuesday at three no sorry Monday at four", "Monday at four. 'Dentist',"),
        ("add dentist on Tuesday at three sorry Monday", "Monday at three. 'Dentist',"),
        ("block out Monday afternoon for drawing", "Monday at one. 'Drawing', 4 hours?"),
        ("block off all of Monday morning", "Monday at nine. 'Busy', 3 hours?"),
        ("block off the whole of Monday afternoon", "Monday at one. 'Busy', 4 hours?"),
        ("block Monday at five French", "Monday at five. 'French',"),
        (
            "I'm off from the 6th to the 10th of April put that in the calendar",
            "From Monday, April 6 through Friday, April 10. 'Off'?",
        ),
        ("put holiday on my calendar April 6th to the 8th", "April 6 through Wednesday, April 8."),
        ("add gym to my calendar Monday and Friday at six", "ask me again for Friday, March 20."),
        ("add gym to my calendar after work on Monday", "Monday at five. 'Gym',"),
        ("cancel lunch with Grace and tell her I'm ill", "I can't add a note to it."),
        ("I can't make swimming tonight take it off", "Remove 'Swimming', only today"),
        ("cancel the stand-up on Monday and Wednesday", "ask me again for Wednesday, March 18."),
    ],
)
def test_ones_own_plans(talk, words, heard):
    assert heard in talk.say(words)


def test_days_of_leave_are_passed_over(talk):
    talk.say("put leave on my calendar from Monday to Wednesday")
    assert talk.say("yes").startswith("Added 'Leave' from Monday through Wednesday")
    talk.say("put leave on my calendar from tomorrow to Friday")
    talk.say("yes")
    speech = talk.say("set up a meeting with Dana")
    assert speech.startswith("You're free on Monday, March 23")  # the fair takes the 19th and 20th


def test_two_days_of_a_series_are_both_offered(talk):
    assert "2 events fit" in talk.say("cancel the stand-up on Tuesday and Wednesday")
    assert talk.say("Wednesday").startswith("Cancel 'Studio stand-up', only on Wednesday, March 18")


def test_a_discarded_invitation_does_not_take_the_next_event(talk):
    talk.say("set up a meeting with Dana")
    talk.say("cancel")
    assert talk.say("add holiday from April 6th to April 8th").endswith("April 8. 'Holiday'?")


@pytest.mark.parametrize(
    ("words", "heard"),
    [
        ("I'll be there", "Accept"),
        ("yes I'll go to that", "Accept"),
        ("sorry, I can't make it", "Decline"),
        (
            "decline it and say I'm on holiday",
            "Your note says: Thanks for asking. I'm sorry, I can't make it."
            " I'm on holiday. Decline",
        ),
    ],
)
def test_an_invitation_is_answered_in_ones_own_words(talk, words, heard):
    talk.say("any invitations")
    assert talk.say(words).startswith(f"{heard} 'Move planning call'")


@pytest.mark.parametrize(
    ("words", "minutes"),
    [
        ("an hour and a half", 90),
        ("two and a half hours", 150),
        ("1.5 hours", 90),
        ("an hour and fifteen minutes", 75),
        ("a quarter of an hour", 15),
        ("ninety minutes", 90),
    ],
)
def test_a_wait_may_have_parts(words, minutes):
    then = NOW + timedelta(minutes=minutes)
    assert future_time(f"in {words}", NOW) == then
