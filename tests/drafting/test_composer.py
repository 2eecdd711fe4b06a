"""From dictated words to the body and subject of a message."""

import pytest

from drafting.composer import subject_for
from tests.support import compose


def told(words):
    return compose("tell", words, ["Dana"])


@pytest.mark.parametrize(
    ("words", "body"),
    [
        ("if he's signed the lease and tell him I'm out.", "Have you signed the lease? I'm out."),
        ("if he's coming", "Are you coming?"),
        ("whether he has a key and when he leaves.", "Do you have a key? When do you leave?"),
        ("when she'll have the figures.", "When will you have the figures?"),
        ("how many vans she needs.", "How many vans do you need?"),
        ("what time the site opens.", "What time does the site open?"),
        ("if the hinges arrived.", "Did the hinges arrive?"),
        (
            "if the new hinges fit the doors.",
            "Could you let me know if the new hinges fit the doors?",
        ),
        ("who is paying", "Who is paying?"),
        ("does she have a minute", "Do you have a minute?"),
        ("to print the boards.", "Could you print the boards?"),
        ("whether Sam gave her the keys.", "Did Sam give you the keys?"),
        ("if he works Fridays and has a car", "Do you work Fridays and have a car?"),
        ("what kind of car doesn't he like", "What kind of car don't you like?"),
        ("did you see her off", "Did you see her off?"),
        ("if he'd seen it", "Had you seen it?"),
        ("if he wants tea or if he prefers milk", "Do you want tea, or do you prefer milk?"),
        (
            "if he's signed the lease and tell him i'm out monday no wait tuesday",
            "Have you signed the lease? I'm out Tuesday.",
        ),
        # The recipient's name stood where the subject would be.
        ("if is coming", "Are you coming?"),
        ("whether could come any earlier", "Could you come any earlier?"),
        ("if needs a lift", "Do you need a lift?"),
        ("when is leaving", "When are you leaving?"),
        ("when is the party", "When is the party?"),
        ("if Will is coming", "Is Will coming?"),
        ("opinion on the van", "Could I have your opinion on the van?"),
    ],
)
def test_questions(words, body):
    assert compose("ask", words, ["Tom"]) == body


@pytest.mark.parametrize(
    ("words", "body"),
    [
        ("um, that I'm running late.", "I'm running late."),
        ("not to wait for me", "Please don't wait for me."),
        ("that works for me.", "That works for me."),
        ("to come early?", "Please come early."),
        ("to call Dana and ask her about it.", "Please call Dana and ask her about it."),
        ("to cancel and delete it.", "Please cancel and delete it."),
        ("to sign the contract and send it.", "Please sign the contract and send it."),
        ("yes, send it", "Yes, send it."),
        ("thank you for her help", "Thank you for your help."),
    ],
)
def test_statements(words, body):
    assert told(words) == body


def test_they_is_you_for_several_recipients():
    words = "we moved. Ask them if they can come."
    assert compose("tell", words, ["Dana", "Tom"]) == "We moved. Can you come?"


@pytest.mark.parametrize(
    ("words", "body"),
    [
        ("I'm out Monday. No, wait. Tuesday.", "I'm out Tuesday."),
        ("we meet at three in the lobby, sorry, make that four.", "We meet at four in the lobby."),
        ("it's Monday at 3 p.m., no wait, Tuesday at 4 p.m.", "It's Tuesday at 4 p.m."),
        ("to bring the laptop, I mean the tablet", "Please bring the tablet."),
        ("to talk to Sam, I mean Priya, about it", "Please talk to Priya, about it."),
        ("it's $20, no wait, $30, sorry, $40.", "It's $40."),
        ("ten mugs and six bowls, no, make the mugs twelve", "Twelve mugs and six bowls."),
        ("two o'clock is no good, actually no, two is fine", "Two is fine."),
        ("we start in May, no wait, June", "We start in June."),
        ("it's done. I'll call, scratch that, see you Friday.", "It's done. See you Friday."),
        ("I'm late, no wait, tell her I'm not coming", "I'm not coming."),
        (
            "we need ten chairs and four desks, no wait, twelve chairs",
            "We need twelve chairs and four desks.",
        ),
        (
            "bring the red folder and the keys, sorry I mean the blue folder",
            "Bring the blue folder and the keys.",
        ),
        ("I can do Tuesday at two, no hang on, Wednesday.", "I can do Wednesday at two."),
    ],
)
def test_corrections(words, body):
    assert told(words) == body


@pytest.mark.parametrize(
    ("words", "body"),
    [
        ("the the van is, um, you know, here", "The van is here."),
        ("I'm going to, going to be late", "I'm going to be late."),
        ("im out friday and cant come", "I'm out Friday and can't come."),
        ("thanks period can you start question mark", "Thanks. Can you start?"),
        ("it's here. New paragraph. Ask if she wants it.", "It's here.\n\nDo you want it?"),
    ],
)
def test_speech_is_tidied(words, body):
    assert told(words) == body


@pytest.mark.parametrize(
    ("words", "body"),
    [
        ("hi dana comma new line the van is here exclamation mark", "Hi Dana,\nThe van is here!"),
        ("he signed. Please find Tom and tell him.", "He signed. Please find Tom and tell him."),
    ],
)
def test_a_dictation_keeps_its_point_of_view(words, body):
    assert compose("dictate", words, ["Dana"]) == body


@pytest.mark.parametrize(
    "message",
    [
        "Raj said he is late.",
        "Oscar is on his way.",
        "I'll call the bank and ask if they can wait.",
        "I can't do Monday, sorry, Tuesday works.",
        "I can't make that meeting and I mean it.",
        "I was busy, sorry, I meant to call.",
        "There's no wait at the restaurant.",
        "We have 3 tables, no 4 seaters.",
        "I'll scratch that off the list.",
        "We get a trial period.",
        "The billing period ends when we launch our new line of chairs.",
        "It needs a comma.",
        "I log in in the morning.",
        "I'll call Tom and tell Priya the news.",
        "I'm away. Ask Tom if you need anything.",
        "I'll call Tom, no wait, I'll email him.",
        "I saw Tom, I mean I saw his car.",
    ],
)
def test_words_that_only_sound_like_instructions_are_kept(message):
    assert told(message) == message


@pytest.mark.parametrize(
    ("act", "words", "body"),
    [
        ("decline", "", "Thanks for getting in touch. I'm sorry, but I'll have to say no."),
        ("decline", "your bid", "Thanks for your bid, but I'm afraid I'll have to say no."),
        ("accept", "", "Yes, that's fine with me."),
        (
            "accept",
            "your offer, and ask when she starts",
            "Thanks for your offer. I'm happy to accept. When do you start?",
        ),
        ("remind", "to send me her invoice.", "Please remember to send me your invoice."),
        ("nudge", "about the lease", "I'm following up on the lease. Is there any news?"),
        ("nudge", "and ask if she got it", "I'm just following up. Did you get it?"),
        ("congratulate", "on her promotion", "Congratulations on your promotion!"),
        ("wish", "luck with the exam", "Good luck with the exam!"),
        ("wish", "wishes for the operation", "Best wishes for the operation!"),
        ("invite", "to lunch on Friday", "Would you like to come to lunch on Friday?"),
        ("apologise", "for the delay", "I'm sorry for the delay."),
        ("apologise", "", "I'm sorry."),
        ("thank", "", "Thank you."),
        ("thank", "and tell her it fits", "Thank you. It fits."),
        (
            "thank",
            "for the photos and tell her they look great.",
            "Thank you for the photos. They look great.",
        ),
    ],
)
def test_common_acts(act, words, body):
    assert compose(act, words, ["Dana"]) == body


def test_word_for_word_changes_nothing():
    words = "um, she said monday no wait comma tuesday. Also tell Tom hi, and keep it short"
    assert compose("verbatim", words, ["Dana"]) == words


@pytest.mark.parametrize(
    ("text", "topic", "subject"),
    [
        ("It's overdue.", "the March invoice", "March invoice"),
        ("Have you signed the lease? I'm out Tuesday.", "", "Lease"),
        ("Yes. The train tickets are booked and the driver knows.", "", "Train tickets"),
        ("I'm running ten minutes late.", "", "Running late"),
        ("Would you like to come to lunch?", "", "Lunch"),
        ("Do you have a minute?", "", "Quick question"),
    ],
)
def test_subjects(text, topic, subject):
    assert subject_for(text, topic) == subject
