"""What `Compose` makes of its arguments and of the conversation."""

from datetime import timedelta

import pytest

from saymail.arguments.selectors import MessageSelector
from saymail.core.controls import Control, Send
from saymail.features.drafts.commands import Compose
from saymail.features.drafts.steps import ComposeSeveral
from saymail.features.inbox.commands import ReadMail
from tests.support import ME, NOW, Talk, connect, eml

PRIYA, BEN, NIA = (
    "Priya Nair <priya@a.example>",
    "Ben Ode <ben@b.example>",
    "Nia Cho <nia@c.example>",
)


@pytest.fixture
def talk(make_parts, clock, tmp_path):
    parts = make_parts(demo=False)
    inbox = [
        eml(PRIYA, ME, "Invoice 12", "Can you pay this week?", 1, Cc=BEN, Message_ID="<12@a>"),
        eml(BEN, ME, "Dinner on Saturday", "Will you come?", 3),
        eml(BEN, ME, "Ladder", "I have your ladder.", 2),
        eml(NIA, ME, "Forum agenda", "Here is the agenda.", 4),
        eml(NIA, ME, "Forum rooms", "We have two rooms.", 5),
        *(eml("Kim Roy <kim@k.example>", ME, f"Sketch {n}", "Look.", 6 + n) for n in range(6)),
        eml(
            "Orbit <news@orbit.example>",
            ME,
            "Offers",
            "Buy.",
            7,
            List_Unsubscribe="<mailto:u@orbit.example>",
        ),
    ]
    sent = [eml(ME, "Casey Lund <casey@lund.example>", "Tiles", "Any samples?", 9)]
    connect(parts, tmp_path / "mail", inbox, sent)
    return Talk(parts, clock)


def new(to, text="", **fields):
    return Compose(verb="new", to=(to,), text=text, **fields)


def about(verb, sender="", topic="", many=False, **fields):
    message = MessageSelector(sender=(sender,) if sender else (), topic=topic, many=many)
    return Compose(verb=verb, message=message, **fields)


def hear_priya(talk):
    talk.do(ReadMail(verb="text", message=MessageSelector(sender=("Priya",))))


def drafted(card):
    return [person.first_name for person in card.to], card.subject, card.body.split("\n\n")[1:2]


@pytest.mark.parametrize("who", ["her", "Priya"])
def test_telling_the_writer_of_the_mail_just_heard_is_a_reply(talk, who):
    hear_priya(talk)
    talk.do(new(who, "Thursday is fine"))
    assert drafted(talk.card) == (["Priya"], "Re: Invoice 12", ["Thursday is fine."])
    talk.do(Send()), talk.do(Send())
    assert [mail["In-Reply-To"] for mail in talk.sent()] == ["<12@a>"]


@pytest.mark.parametrize(
    ("command", "subject"),
    [(new("Ben", "the van is here"), "Van"), (new("her", "it is fine", subject="gym"), "Gym")],
)
def test_another_person_or_subject_makes_a_new_message(talk, command, subject):
    hear_priya(talk)
    talk.do(command)
    assert talk.card.subject == subject


def test_telling_the_recipient_of_the_draft_on_show_adds_to_it(talk):
    talk.do(new("Casey", "the van is here"))
    draft = talk.card.id
    talk.do(new("her", "if she has the key", act="ask"))
    assert talk.card.id == draft and "The van is here. Do you have the key?" in talk.card.body


@pytest.mark.parametrize("command", [about("reply", text="thanks"), new("her", "thanks")])
def test_mail_heard_since_comes_before_an_open_draft(talk, command):
    talk.do(new("Casey", "the van is here"))
    older = talk.card.id
    hear_priya(talk)
    talk.do(command)
    assert drafted(talk.card) == (["Priya"], "Re: Invoice 12", ["Thanks."])
    assert talk.parts.office.drafts.get(older).letter.text == "The van is here."


@pytest.mark.parametrize(
    ("act", "word"),
    [("decline", "unable"), ("accept", "pleased"), ("thank", "Thank you"), ("apologise", "apolog")],
)
def test_an_act_needs_no_words(talk, act, word):
    talk.do(about("reply", "Ben", "dinner", act=act, tone="formal"))
    assert talk.card.subject == "Re: Dinner on Saturday" and word in talk.card.body


def test_a_described_message_that_is_not_found_is_replaced_only_on_a_yes(talk):
    hear_priya(talk)
    speech = talk.do(about("reply", "Ben", "passport", text="count me in"))
    assert speech.endswith("Shall I answer Ben Ode's latest message instead?")
    assert talk.parts.office.drafts.with_status("draft") == []
    talk.say("yes")
    assert drafted(talk.card) == (["Ben"], "Re: Ladder", ["Count me in."])


@pytest.mark.parametrize("answer", ["yes", "no", "which"])
def test_the_focus_never_stands_in_for_a_described_message(talk, answer):
    hear_priya(talk)
    talk.do(about("forward", topic="passport", to=("Casey",)))
    talk.say(answer)
    assert talk.parts.office.drafts.with_status("draft") == []


def test_a_sender_who_is_no_contact_can_be_forwarded(talk):
    talk.do(about("forward", "Orbit", to=("Casey",)))
    assert drafted(talk.card)[:2] == (["Casey"], "Fwd: Offers")


def test_forwarding_to_her_does_not_mean_its_writer(talk):
    hear_priya(talk)
    assert talk.do(about("forward", to=("her",))) == "Who is it for?"


def test_several_messages_are_forwarded_one_by_one(talk):
    speech = talk.do(about("forward", "Nia", "forum", many=True, to=("Casey",)))
    assert [card.subject for card in talk.turn.cards] == ["Fwd: Forum agenda", "Fwd: Forum rooms"]
    assert "agenda" in speech and "rooms" not in speech
    assert "rooms" in talk.do(Control(verb="more"))


def test_of_a_thread_only_the_latest_is_forwarded_and_that_is_said(talk):
    thread = MessageSelector(sender=("Priya",), thread=True)
    assert "latest message" in talk.do(Compose(verb="forward", message=thread, to=("Casey",)))


def test_too_many_to_forward_make_no_draft(talk):
    assert "at most 5" in talk.do(about("forward", "Kim", many=True, to=("Casey",)))
    assert talk.parts.office.drafts.with_status("draft") == []


def test_subject_copies_and_time_are_honoured(talk):
    manner = {"subject": "spring rota", "cc": ("Ben",), "bcc": ("Nia",), "send_at": "in two hours"}
    speech = talk.do(new("Casey", "it is ready", **manner))
    assert talk.card.subject == "Spring rota"
    assert "copying Ben Ode" in speech and "blind copy to Nia Cho" in speech
    letter = talk.parts.office.drafts.get(talk.card.id).letter
    assert letter.planned_for == NOW + timedelta(hours=2)


def test_a_reply_to_everyone_copies_the_others(talk):
    talk.do(about("reply", "Priya", text="paid", everyone=True))
    assert [person.first_name for person in talk.card.cc] == ["Ben"]


@pytest.mark.parametrize(
    ("manner", "said"),
    [
        ({"send_at": "when the cows come home"}, "isn't scheduled"),
        ({"bcc": ("Zebediah",)}, "haven't copied"),
        ({"everyone": True}, "only to those you named"),
    ],
)
def test_what_cannot_be_honoured_is_said(talk, manner, said):
    assert said in talk.do(new("Casey", "it is ready", **manner))


def test_the_same_copies_the_message_before_it(talk):
    first = new("Casey", "if she has the key", act="ask")
    talk.do(ComposeSeveral(commands=(first, new("Ben", "the same"))))
    assert [drafted(card)[::2] for card in talk.turn.cards] == [
        (["Casey"], ["Do you have the key?"]),
        (["Ben"], ["Do you have the key?"]),
    ]
    talk.do(new("Nia", "the same thing"))
    assert drafted(talk.card)[::2] == (["Nia"], ["Do you have the key?"])


def test_it_is_the_mail_that_was_answered_in_the_same_breath(talk):
    commands = (about("reply", "Ben", "dinner", text="yes"), about("forward", to=("Casey",)))
    talk.do(ComposeSeveral(commands=commands))
    assert talk.turn.cards[1].subject == "Fwd: Dinner on Saturday"


@pytest.mark.parametrize(
    "command",
    [new("her", "she left it"), new("Casey", "she left it"), about("reply", text="she left it")],
)
def test_a_request_may_give_the_words_that_were_asked_for(talk, command):
    assert talk.do(new("Casey", subject="key")) == "What should I say to Casey Lund?"
    talk.do(command)
    assert drafted(talk.card) == (["Casey"], "Key", ["You left it."])


def test_a_request_may_give_the_person_who_was_asked_for(talk):
    assert talk.do(Compose(verb="new", text="the van is here")) == "Who is it for?"
    talk.do(new("Casey"))
    assert drafted(talk.card) == (["Casey"], "Van", ["The van is here."])
