import pytest

from saymail.core.state import Ref
from tests.support import Talk

DRAFT = "Tell Dana I can do Tuesday"


def texts(talk):
    return [message.get_content().splitlines()[2] for message in talk.sent()]


@pytest.fixture
def driving(parts, clock):
    return Talk(parts, clock, mode="hands_free")


@pytest.mark.parametrize(
    "words", ["Send it.", "Yes, send it!", "okay send the message please", "Yes."]
)
def test_a_confirmation_files_it_once_and_says_that_it_is_not_delivered(talk, words):
    talk.say(DRAFT)
    assert "will not be delivered" in talk.say(words)
    talk.say(words)
    assert texts(talk) == ["I can do Tuesday."]
    assert "is filed, but not delivered" in talk.say(words)
    assert len(talk.sent()) == 1


@pytest.mark.parametrize(
    "words",
    [
        "Don't send it.",
        "Send it to Priya.",
        "Send it tomorrow?",
        "Send it when Dana is back.",
        "Should I send it?",
        "Did you send it?",
        "Send it? No.",
        "She told me to send it.",
        "Yes, but change the day.",
        "Tell Priya to send it.",
        "Senate.",
        "Okay.",
        "Thank you.",
        "",
    ],
)
def test_near_misses_send_nothing(talk, words):
    talk.say(DRAFT), talk.say(words)
    assert talk.sent() == []


def test_a_misheard_confirmation_offers_a_longer_phrase(talk):
    talk.say(DRAFT)
    assert "send the message" in talk.say("Senate.")
    talk.say("Send the message.")
    assert len(talk.sent()) == 1


def test_the_memo_that_made_the_draft_cannot_confirm_it(talk):
    talk.say(f"{DRAFT}. Send it.")
    assert talk.sent() == []


def test_an_unheard_draft_is_read_again(talk):
    talk.say(DRAFT, heard=False)
    assert talk.say("send it").startswith(
        "Hear it first. Reply to Dana Whitfield, about Contract review. I can do Tuesday."
    )
    assert talk.sent() == []


def test_hearing_some_other_turn_presents_nothing(talk):
    talk.say(DRAFT, heard=False), talk.say(""), talk.say("send it", heard=False)
    assert talk.sent() == []


def test_an_edit_must_be_heard_before_sending(talk):
    talk.say(DRAFT)
    assert (
        talk.say("Friday, not Tuesday", heard=False) == "Now it says: I can do Friday. Ready to go?"
    )
    talk.say("yes")
    assert talk.sent() == []
    talk.say("yes")
    assert texts(talk) == ["I can do Friday."]


def test_a_change_to_an_unheard_version_is_read_whole(talk):
    talk.say(DRAFT, heard=False)
    assert "I can do Tuesday. Are you free?" in talk.say("and ask her if she is free")


def test_a_change_made_elsewhere_voids_what_was_heard(talk, parts, clock):
    talk.say(DRAFT)
    Talk(parts, clock, resume=talk.turn.id).say("add that I'll be late")
    assert "I'll be late." in talk.say("send it")
    assert talk.sent() == []


def test_a_yes_answers_only_the_last_question(talk):
    talk.say(DRAFT), talk.say("play some music"), talk.say("yes", heard=False)
    talk.say("Tell Tim hello"), talk.say("yes")
    assert talk.sent() == []


def test_a_draft_heard_long_ago_or_in_another_conversation_is_read_again(talk, parts, clock):
    talk.say(DRAFT)
    assert Talk(parts, clock).say("send it").startswith("Hear it first.")
    clock.advance(minutes=16)
    assert talk.say("send it").startswith("Hear it first.")


def test_a_cut_off_recording_cannot_confirm(talk):
    talk.say(DRAFT), talk.say("Send it", whole=False)
    assert talk.sent() == []


def test_hands_free_takes_only_send_it_and_never_its_own_voice(driving):
    read_back = driving.say("Tell Dana please send it")
    words = read_back.split()
    for echo in ["yes", "go ahead", *(" ".join(words[at:]) for at in range(len(words)))]:
        assert not driving.say(echo).lower().rstrip(".?").endswith(("send it", "send the message"))
    assert driving.sent() == []
    driving.say(DRAFT), driving.say("send it")
    assert len(driving.sent()) == 1


@pytest.mark.parametrize("words", ["undo", "Stop!", "wait", "no", "cancel", "don't send it"])
def test_inside_the_window_it_can_be_stopped_from_anywhere(talk, parts, clock, words):
    talk.say(DRAFT), talk.say("send it")
    other = Talk(parts, clock)
    assert other.say(words) == "Stopped. Your reply to Dana Whitfield is a draft again."
    assert (other.card.status, talk.sent()) == ("draft", [])


@pytest.mark.parametrize(
    "words", ["I changed my mind", "oops", "no that's wrong", "wait, tell Tom too"]
)
def test_inside_the_window_any_objection_stops_it(talk, words):
    talk.say(DRAFT), talk.say("send it")
    assert talk.say(words).startswith("Stopped.")
    assert talk.sent() == []


@pytest.mark.parametrize("words", ["thanks", "", "anything I should deal with?", "Tell Tom hello"])
def test_inside_the_window_new_business_lets_it_go(talk, words):
    talk.say(DRAFT), talk.say("send it"), talk.say(words)
    assert len(talk.sent()) == 1


@pytest.mark.parametrize(
    "words",
    ["no, Friday", "not Tuesday, Friday", "I said Friday", "yes but change Tuesday to Friday"],
)
def test_corrections(talk, words):
    talk.say(DRAFT)
    assert talk.say(words) == "Now it says: I can do Friday. Ready to go?"


def test_a_change_that_is_not_understood_says_so(talk):
    talk.say(DRAFT)
    assert "The draft is unchanged." in talk.say("make it bold")


def test_a_change_inside_the_window_stops_the_old_version(talk):
    talk.say(DRAFT), talk.say("send it")
    assert talk.say("wait, change Tuesday to Friday").startswith("Stopped. Now it says")
    assert talk.sent() == []


def test_a_late_undo_is_told_the_truth(talk):
    talk.say(DRAFT), talk.say("send it"), talk.sent()
    assert talk.say("undo").startswith("It's too late to stop it.")


def test_an_undo_that_loses_the_race_is_told_the_truth(talk, parts, monkeypatch):
    talk.say(DRAFT), talk.say("send it")
    commit = talk.conversation._commit

    def deliver_first(*arguments):
        talk.sent()
        return commit(*arguments)

    monkeypatch.setattr(talk.conversation, "_commit", deliver_first)
    assert talk.say("undo").startswith("It's too late to stop it.")


def test_cancel_discards_and_undo_brings_it_back(talk):
    talk.say(DRAFT), talk.say("cancel")
    assert "was discarded" in talk.say("send it")
    talk.say("undo")
    assert (talk.card.status, talk.sent()) == ("draft", [])


def test_send_it_to_someone_else_moves_the_words(talk, parts):
    talk.say(DRAFT)
    assert talk.say("No, send it to Priya") == "To Priya Raman. I can do Tuesday. Ready to go?"
    assert len(parts.office.drafts.with_status("draft")) == 1


def test_a_button_confirms_only_the_version_on_its_card(talk):
    talk.say(DRAFT)
    press, id = talk.conversation.press, talk.card.id
    assert press("edit", Ref(id, 1), body="Hi,\n\nTyped.").cards[0].version == 2
    press("send", Ref(id, 1))
    assert talk.sent() == []
    press("send", Ref(id, 2))
    assert texts(talk) == ["Typed."]
