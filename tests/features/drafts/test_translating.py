"""Translation, against a scripted stand-in for a language model."""

import pytest

from saymail.arguments.selectors import MessageSelector
from saymail.core.controls import Undo
from saymail.features.drafts.commands import Compose, EditText, Readdress, TranslateDraft
from saymail.features.inbox.commands import TranslateMail
from saymail.language.guard.translations import lost_figures, translation_changes
from tests.model_server import model_server, settings_for
from tests.support import ME, Talk, connect, eml, in_one_breath

ENGLISH = "We take 40 chairs on Friday."
GERMAN = {"subject": "Stühle", "body": "Hallo Dana,\n\nwir nehmen am Freitag 40 Stühle.\n\nAlex"}
BACK = {"subject": "Chairs", "body": "Hello Dana,\n\nwe'll have 40 chairs on Friday.\n\nAlex"}
WRITE = Compose(verb="new", to=("Dana",), subject="chairs", act="verbatim", text=ENGLISH)


@pytest.fixture
def server():
    with model_server() as server:
        server.replies = [GERMAN, BACK]
        yield server


@pytest.fixture
def abroad(make_parts, clock, server):
    return Talk(make_parts(**settings_for(server)), clock)


def with_fifty(answer):
    return answer | {"body": answer["body"].replace("40", "50")}


def test_the_translation_goes_and_its_english_is_heard(abroad, server):
    abroad.do(WRITE)
    speech = abroad.do(TranslateDraft(language="german"))
    assert "It goes in German. Translated back, it says:" in speech and "we'll have 40" in speech
    assert ENGLISH not in str(server.requests[1][2]) and "tools" not in server.requests[0][2]
    assert (abroad.card.subject, abroad.card.body) == (GERMAN["subject"], GERMAN["body"])
    abroad.say("send it")
    (sent,) = abroad.sent()
    assert sent["Subject"] == "Stühle" and "40 Stühle" in sent.get_content()
    assert "chairs" not in sent.get_content()


def test_a_changed_fact_leaves_the_draft_in_english(abroad, server):
    server.replies = [with_fifty(GERMAN), BACK]
    abroad.do(WRITE)
    speech = abroad.do(TranslateDraft(language="German"))
    assert speech.startswith("I can't translate it, because the model dropped the number 40.")
    assert ENGLISH in abroad.card.body and abroad.card.version == 1


def test_edits_change_the_english_which_is_translated_once_more(abroad, server):
    server.replies += [with_fifty(GERMAN), with_fifty(BACK)]
    assert "It goes in German." in in_one_breath(abroad, WRITE, TranslateDraft(language="German"))
    speech = in_one_breath(
        abroad, EditText(verb="replace", text="fifty"), Readdress(verb="cc", person=("Tom",))
    )
    assert "we'll have 50" in speech and "50 Stühle" in abroad.card.body
    assert "It goes in German." in abroad.do(Undo(verb="last"))
    assert abroad.card.body == GERMAN["body"] and len(server.requests) == 4
    assert ENGLISH in abroad.do(TranslateDraft(language="English"))
    assert ENGLISH in abroad.card.body


def test_an_old_translation_never_outlives_an_edit(abroad):
    abroad.do(WRITE.model_copy(update={"language": "German"}))
    speech = abroad.do(EditText(verb="replace", text="fifty"))
    assert speech.startswith("It's in English again, because") and "50 chairs" in speech
    assert "50 chairs" in abroad.card.body and abroad.card.subject == "Chairs"


def test_with_no_model_it_says_so(talk):
    why = "I can't translate it, because that needs a language model, and none is set up."
    speech = talk.do(WRITE.model_copy(update={"language": "German"}))
    assert speech.startswith(f"This is in English. {why}") and ENGLISH in talk.card.body
    assert talk.say("put it into German").startswith(why)
    assert talk.say("translate this email") == why


def test_mail_is_read_in_english_a_part_at_a_time(make_parts, clock, server, tmp_path):
    parts = make_parts(demo=False, **settings_for(server))
    body = "Die Ware kommt am Montag zu Ihnen. " * 22 + "Es kostet 450 Euro."
    connect(parts, tmp_path / "mail", [eml("Jo Weber <jo@weber.example>", ME, "Ware", body)])
    server.replies = [
        {"language": "German", "body": "The goods come on Monday."},
        {"language": "German", "body": "It costs 540 euros."},
    ]
    talk = Talk(parts, clock)
    speech = talk.do(TranslateMail(message=MessageSelector(sender=("Jo",))))
    assert "translated from German. The goods come on Monday. Say more" in speech
    assert "450" not in str(server.requests[0][2])
    assert "the original has 450" in talk.say("more")
    talk.say("private mode on")
    assert "won't read it out" in talk.do(TranslateMail(message=MessageSelector(sender=("Jo",))))
    assert len(server.requests) == 2


@pytest.mark.parametrize(
    ("translated", "back", "kinds"),
    [
        ("Zahl Priya am Montag um 15 Uhr 1.200 $.", "Pay Priya $1200 on Monday at 15:00.", []),
        ("Zahl Priya am Montag um 3 1.300 $.", "Pay Priya $1,200 on Monday at 3.", ["number"]),
        ("Zahl Priya am Freitag um 3 1200 $.", "Pay Priya $1,200 on Friday at 3.", ["date"]),
        ("Zahl Petra am Montag um 3 1200 $.", "Pay Petra $1,200 on Monday at 3.", ["name"]),
        ("Zahl Priya am Montag um 3 1200 €.", "Pay Priya €1,200 on Monday at 3.", ["amount"]),
        ("Zahl Priya 1200 $, 3 Uhr: pay.example", "Pay Priya $1,200 on Monday at 3.", ["link"]),
    ],
)
def test_the_guard_allows_another_spelling_but_no_other_fact(translated, back, kinds):
    changes = translation_changes("Pay Priya $1,200 on Monday at 3 pm.", translated, back)
    assert sorted({change.kind for change in changes}) == kinds


def test_a_month_in_words_is_no_lost_figure():
    assert lost_figures("Am 14.03. um 15 Uhr.", "On 14 March at three.") == []
