"""Requests that are negated, corrected or run together keep their meaning."""

import pytest

TO_TOM = "Tell Tom we need 3 chairs by Friday at 3"


def text(talk):
    return talk.card.body.split("\n\n")[1]


@pytest.mark.parametrize(
    "words",
    [
        "don't email Tom, email Dana that the deal is off",
        "dont email tom email dana instead that the deal is off",
        "Don't tell Tom anything. Tell Dana the deal is off.",
        "email Dana but not Tom that the deal is off",
        "let Dana and not Tom know the deal is off",
        "don't forget to tell Dana the deal is off",
        "could you shoot Dana a quick line, just that the deal is off",
    ],
)
def test_only_the_wanted_person_is_written_to(talk, words):
    assert talk.say(words) == (
        "Reply to Dana Whitfield, about Contract review. The deal is off. Ready to go?"
    )


@pytest.mark.parametrize(
    "words",
    [
        "Don't tell Tom the deal is off.",
        "please do not ask Tom to email Dana",
        "I don't want to email Tom",
        "send Tom fifty pounds",
        "send $50 to Tom",
    ],
)
def test_nothing_is_drafted(talk, words):
    talk.say(words)
    assert talk.turn.intent in ("control.no", "other")
    assert not talk.turn.cards


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("tell Tom's boss I'm late", "Who is the boss of Tom Becker?"),
        ("Email Dana's assistant and say I'm late", "Who is the assistant of Dana Whitfield?"),
        ("email my boss that I'm late", "Who is your boss?"),
    ],
)
def test_someone_elses_colleague_is_asked_about(talk, words, question):
    assert talk.say(words) == question
    assert talk.say("oh that's Priya") == "To Priya Raman. I'm late. Ready to go?"


@pytest.mark.parametrize(
    ("said", "address"),
    [
        ("bob at acme dot example, no sorry, at globex dot example,", "bob@globex.example"),
        ("bob at acme dot example, I mean globex dot example,", "bob@globex.example"),
        ("j dot smith, that's s m y t h, at acme dot example", "j.smyth@acme.example"),
        ("j dot smith at acme dot example, spelled s m y t h,", "j.smyth@acme.example"),
    ],
)
def test_an_address_is_corrected(talk, said, address):
    talk.say(f"email {said} saying the van is here")
    assert [person.address for person in talk.card.to] == [address]
    assert text(talk) == "The van is here."


def test_one_verb_serves_two_messages(talk):
    speech = talk.say("thank Dana for the contract and Tom for the keys")
    assert speech.startswith(
        "2 messages. The first: Reply to Dana Whitfield, about Contract review. "
        "Thank you for the contract."
    )
    assert talk.say("next") == "To Tom Becker. Thank you for the keys. Ready to go?"
    talk.say("thank Dana for helping Priya and Tom for so long")
    assert text(talk) == "Thank you for helping Priya and Tom for so long."


def test_a_number_is_changed_in_one_place(talk):
    talk.say("tell Tom I can do Tuesday at three. The rent is three thousand.")
    talk.say("four, not three")
    assert text(talk) == "I can do Tuesday at four. The rent is three thousand."
    talk.say(TO_TOM)
    assert talk.say("five not three").startswith("Which three: We need 3 chairs, or Friday at 3?")
    talk.say("the last one")
    assert text(talk) == "We need 3 chairs by Friday at 5."


@pytest.mark.parametrize(
    ("words", "start"),
    [
        ("make that 4 chairs", "Now it says: We need 4 chairs by Friday at 3."),
        ("this should go to Martha not Tom", "To Martha Quinn. We need 3 chairs"),
        ("wrong person, I meant Martha", "To Martha Quinn. We need 3 chairs"),
        ("Martha, not Tom", "To Martha Quinn. We need 3 chairs"),
        ("wrong person", "Who is it for?"),
        ("oh hang on it's Monday not Friday", "Now it says: We need 3 chairs by Monday"),
        ("let me hear it once more", "To Tom Becker. We need 3 chairs"),
        ("can you also stick in that parking is free", "Added: Parking is free."),
        ("add that I'll check it and send it", "Added: I'll check it and send it."),
        ("hold on to that for later", "Parked."),
        ("you heard one of the words wrong", "What should I change?"),
    ],
)
def test_with_a_draft_open(talk, words, start):
    talk.say(TO_TOM)
    assert talk.say(words).startswith(start)


@pytest.mark.parametrize(
    ("second", "said"), [("add that I'm sorry", "I'm sorry."), ("copy Priya", "Priya Raman")]
)
def test_two_changes_in_one_breath_are_both_made(talk, second, said):
    talk.say(TO_TOM)
    assert said in talk.say(f"change Friday to Monday and {second}")
    assert text(talk).startswith("We need 3 chairs by Monday at 3.")
    assert talk.say("undo").startswith("Undone.")


def test_a_change_is_heard_before_the_send_that_came_with_it(talk):
    talk.say(TO_TOM)
    talk.say("change Friday to Monday and send it")
    assert text(talk) == "We need 3 chairs by Monday at 3."
    assert talk.sent() == []


def test_words_for_saymail_stay_out_of_the_message(talk):
    speech = talk.say("Tell Tom thanks for the lease and copy Priya in on that.")
    assert speech == "To Tom Becker, copying Priya Raman. Thanks for the lease. Ready to go?"
    talk.say("turn down Casey's invite nicely, I've got the dentist")
    assert text(talk).endswith("I'm sorry, I can't make it. I've got the dentist.")
    talk.say("send a note to Dana")
    talk.say("um that I'll be late, and she should start without me")
    assert text(talk) == "I'll be late, and you should start without me."
    assert "so I left it out" in talk.say("email Tom mention their new office")


@pytest.mark.parametrize(
    ("words", "intent"),
    [
        ("I'm about to meet Dana, brief me", "contact.research"),
        ("is there anything I left unfinished", "read.drafts"),
    ],
)
def test_questions_in_other_words(talk, words, intent):
    talk.say(words)
    assert talk.turn.intent == intent
