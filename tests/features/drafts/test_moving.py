"""Sentences and recipients change places, and nothing else changes with them."""

import pytest

from saymail.features.drafts.commands import Compose, EditText
from saymail.features.drafts.several_edits import EditSeveral
from tests.support import ME, connect, eml

TEXT = "The van is booked. I have the map."


@pytest.fixture
def parts(make_parts, tmp_path):
    parts = make_parts(demo=False)
    to = "Priya Nair <priya@works.example>, Tom Becker <tom@works.example>"
    connect(parts, tmp_path / "mail", [], [eml(ME, to, "Prices", days_ago=30)])
    return parts


@pytest.fixture
def drafted(talk):
    talk.do(Compose(verb="new", to=("Priya", "Tom"), text=TEXT, fresh=True))
    return talk


def test_a_recipient_becomes_a_blind_copy_and_leaves_the_greeting(drafted):
    assert "Tom" in drafted.card.body
    assert "blind copy to Tom" in drafted.say("move Tom to bcc")
    card = drafted.card
    assert [one.name for one in card.to] == ["Priya Nair"]
    assert [one.name for one in card.bcc] == ["Tom Becker"]
    assert "Tom" not in card.body
    assert drafted.say("move Priya to cc").startswith("The draft is unchanged.")
    assert drafted.card.version == card.version


def test_that_is_the_sentence_just_written(drafted):
    drafted.do(EditText(verb="add", text="parking is free"))
    first = EditText(verb="prepend", text="that")
    assert drafted.do(first).startswith("Moved to the start: Parking is free.")
    assert f"\nParking is free. {TEXT}\n" in drafted.card.body
    assert drafted.say("undo").startswith(f"Undone. Now it says: {TEXT} Parking is free.")


def test_a_sentence_moves_by_its_place(drafted):
    drafted.say("move the first sentence to the end")
    assert "\nI have the map. The van is booked.\n" in drafted.card.body
    drafted.say("put the last sentence first")
    assert f"\n{TEXT}\n" in drafted.card.body
    assert drafted.say("put the third sentence first") == "It has only 2 sentences."
    assert drafted.say("put the second sentence last") == "It is there already."


def test_the_last_change_is_not_the_last_sentence(drafted):
    drafted.do(EditText(verb="replace", old="van", text="bus"))
    assert drafted.say("scrap the last change").startswith("Undone.")
    assert TEXT in drafted.card.body


def test_an_edit_that_changes_nothing_does_not_seem_to_deny_another(drafted):
    edits = (EditText(verb="add", text=TEXT), EditText(verb="add", text="parking is free"))
    assert drafted.do(EditSeveral(commands=edits)).startswith("Added: Parking is free.")
