"""Times that are offered come from the calendar. It is Wednesday, March 11, in New York."""

import re
from datetime import date, timedelta

import icalendar
import pytest

from drafting.composer import Clause, Meant
from mail.calendars.tables import calendars
from saymail.arguments.selectors import EventSelector, MessageSelector
from saymail.features.calendar.commands import AnswerInvitation
from saymail.features.drafts.commands import Compose, EditText
from tests.calendars.entries import Entry, at
from tests.support import ME, NOW, connect, eml

DANA, INES = "Dana Wu <dana@harbor.example>", "Ines Roth <ines@roth.example>"
KEVIN, OLA = "Kevin Oh <kevin@works.example>", "Ola Berg <ola@berg.example>"
WITH_FILE = (
    "--b\nContent-Type: text/plain\n\nCan you check this?\n--b\nContent-Type: text/csv\n"
    'Content-Disposition: attachment; filename="rates.csv"\n\nrate,7\n--b--'
)
INBOX = [
    eml(DANA, ME, "Dinner on Saturday?", "Will you join us?", Date="10 Mar 2026 09:00 -0400"),
    eml(INES, ME, "Plans", Date="10 Mar 2026 09:00 +0100"),
    eml(OLA, ME, "Rates", WITH_FILE, Content_Type="multipart/mixed; boundary=b"),
]
# These hours are Berlin's, five ahead.
ENTRIES = [
    Entry("Workshop", at(16, 14), timedelta(hours=4)),
    Entry("Dentist", at(16, 21)),
    Entry("Away", date(2026, 3, 20), timedelta(days=1)),
    Entry("Audit", at(13, 14), organizer="dana@harbor.example", invited={ME: "none"}),
]


@pytest.fixture
def parts(make_parts, tmp_path):
    parts = make_parts(demo=False, time_zone="America/New_York")
    sent = [eml(ME, ", ".join((DANA, INES, KEVIN, OLA)), days_ago=40)]
    connect(parts, tmp_path / "mail", INBOX, sent)
    (file := tmp_path / "mine.ics").write_text("".join(one.ics() for one in ENTRIES))
    calendar = parts.office.calendars.connect("local", "mine", {"place": str(file)}, notifies=False)
    parts.office.calendars.sync(calendar.id)
    return parts


def letter(talk):
    return talk.parts.office.drafts.get(talk.card.id).letter


def offered(talk, text="", to="Dana"):
    talk.do(Compose(verb="new", to=(to,), act="offer_times", text=text, fresh=True))
    return letter(talk).text


def times_in(text):
    """Each start, after its day of the month."""
    found, day = [], ""
    for named, hour in re.findall(r"(?:(?:March|April) (\d+) )?(?:at|from) (\d.*?m)\b", text):
        day = named or day
        found.append(f"{day} {hour}")
    return found


def reads_as(talk, monkeypatch, *clauses):
    monkeypatch.setattr(type(talk.parts.composer), "read", lambda *_: Meant(clauses))


def test_the_times_fit_the_calendar_and_the_words(talk):
    assert offered(talk, "next week for the review") == (
        "I'm free on Monday, March 16 at 1 pm, on Wednesday, March 18 at 2 pm or on Thursday,"
        " March 19 at 11 am. Would any of those work for the review?"
    )
    for words, expected in {
        "": ["12 10 am", "16 2 pm", "18 11 am"],
        "early next week": ["16 1 pm", "17 2 pm", "18 11 am"],
        "next week in the morning": ["17 10 am", "18 11:30 am", "19 11 am"],
        "on Monday for an hour": ["16 1 pm", "16 2 pm", "16 3 pm"],
        "after three any day next week but not Monday": ["17 3 pm", "18 3 pm", "19 3 pm"],
        "for lunch on Tuesday or Thursday": ["17 12 pm", "17 1 pm", "19 12 pm"],
        "the week after next": ["23 10 am", "25 2 pm", "27 11 am"],
    }.items():
        assert times_in(offered(talk, words)) == expected, words


def test_a_time_that_belongs_to_the_purpose_stays_in_it(talk):
    text = offered(talk, "to discuss the April figures next week")
    assert text.endswith("work to discuss the April figures?") and times_in(text)[0] == "16 1 pm"


def test_her_own_time_is_given_only_where_her_mail_makes_it_sure(talk):
    text = offered(talk, "next week", "Ines")
    assert "March 17 at 10 am New York time (3 pm your time)" in text
    assert times_in(text) == ["17 10 am", "18 12:30 pm", "19 11 am"]  # all before six for her
    for words, name in (("in April", "Ines"), ("next week", "Ola")):  # summer time; dated in UTC
        text = offered(talk, words, name)
        assert "New York time" in text and "your time" not in text
    assert "New York" not in offered(talk, "next week", "Kevin")


def test_no_time_is_invented(talk, parts):
    def refusal(words):
        assert not re.search(r"\d", offered(talk, words))
        return talk.turn.speech

    assert "no free time" in refusal("on Monday morning") and "Monday" not in letter(talk).text
    assert "no free time" in refusal("on March twentieth")
    assert "can't tell when" in refusal("after half-term")
    parts.office.store.update(calendars, provider="caldav", synced_at=NOW - timedelta(hours=2))
    assert "out of date" in refusal("next week")
    parts.office.calendars.disconnect(parts.office.agenda.calendars()[0].id)
    assert "No calendar" in refusal("next week")


def test_times_are_added_to_a_draft_or_follow_another_clause(talk, monkeypatch):
    talk.do(Compose(verb="new", to=("Kevin",), text="I'd like to meet"))
    assert "no free time" in talk.do(EditText(verb="add", act="offer_times", text="Monday morning"))
    talk.do(EditText(verb="add", act="offer_times", text="for next week"))
    assert letter(talk).text.startswith("I'd like to meet.")
    assert len(times_in(letter(talk).text)) == 3
    reads_as(talk, monkeypatch, Clause("decline"), Clause("offer_times", "next week"))
    talk.do(Compose(verb="reply", message=MessageSelector(sender=("Dana",)), text="…"))
    assert letter(talk).original and "can't make it. I'm free on Monday" in letter(talk).text


def test_declining_with_a_suggestion(talk, monkeypatch):
    def decline(event, time):
        reads_as(talk, monkeypatch, Clause("decline"), Clause("suggest", time))
        events = EventSelector(event=event)
        return talk.do(AnswerInvitation(verb="decline", events=events, note=f"and suggest {time}"))

    assert "busy then: you have 'Dentist'" in decline("dinner", "Monday at four")
    assert letter(talk).original and letter(talk).text.endswith("How about Monday at four?")
    assert "busy then: you have 'Dentist'" in decline("audit", "Monday at four")
    note = "I'm sorry, I can't make it. How about Monday at two?"
    said = decline("audit", "Monday at two")
    assert note in said and "busy" not in said
    talk.say("yes")
    [message] = talk.sent()
    part = next(one for one in message.walk() if one.get_content_type() == "text/calendar")
    [event] = icalendar.Calendar.from_ical(part.get_content()).events
    assert event["ATTENDEE"].params["PARTSTAT"] == "DECLINED" and note in event["COMMENT"]
    assert note in message.get_body(("plain",)).get_content()


def test_handing_off_sends_the_original_its_file_and_a_note(talk):
    talk.say("read the email from Ola")
    talk.do(
        Compose(
            verb="forward", to=("Kevin",), act="hand_off", text="and ask him to answer by Friday"
        )
    )
    talk.say("yes")
    [message] = talk.sent()
    body = message.get_body(("plain",)).get_content()
    assert "kevin@" in message["To"] and "Can you check this?" in body
    assert "passing this on to you. Could you answer by Friday?" in body
    assert [one.get_filename() for one in message.iter_attachments()] == ["rates.csv"]


def test_a_bare_time_after_declining_is_a_suggestion(talk):
    audit = EventSelector(event="audit")
    said = talk.do(AnswerInvitation(verb="decline", events=audit, note="Monday at four"))
    assert "can't make it. How about Monday at four?" in said and "'Dentist'" in said
