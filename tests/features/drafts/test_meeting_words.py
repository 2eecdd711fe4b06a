"""Words for a message, said while a meeting is what is being talked about."""

import pytest

from saymail.arguments.selectors import EventSelector
from saymail.features.calendar.commands import ChangeEvent
from saymail.features.drafts.commands import Compose, EditText
from tests.calendars.entries import Entry, at
from tests.support import ME, connect, eml

DANA = "Dana Wu <dana@harbor.example>"
AUDIT = Entry("Audit", at(13, 14), organizer="dana@harbor.example", invited={ME: "none"})
REVIEW = Entry("Review", at(16, 14), organizer=ME, invited={"dana@harbor.example": "accepted"})
INVITES = AUDIT.ics().replace("BEGIN:VCALENDAR", "BEGIN:VCALENDAR\nMETHOD:REQUEST", 1)
BODY = (
    "--b\nContent-Type: text/plain\n\nYou are invited.\n--b\n"
    f"Content-Type: text/calendar; method=REQUEST\n\n{INVITES}\n--b--"
)


@pytest.fixture
def parts(make_parts, tmp_path):
    parts = make_parts(demo=False)
    inbox = [eml(DANA, ME, "Audit", BODY, Content_Type="multipart/mixed; boundary=b")]
    connect(parts, tmp_path / "mail", inbox, [eml(ME, DANA, days_ago=40)])
    (file := tmp_path / "mine.ics").write_text(AUDIT.ics() + REVIEW.ics())
    calendar = parts.office.calendars.connect("local", "mine", {"place": str(file)}, notifies=False)
    parts.office.calendars.sync(calendar.id)
    return parts


def test_declining_the_invitation_just_heard_answers_it(talk):
    talk.say("read the email from Dana")
    said = talk.do(Compose(verb="reply", act="decline", text="and suggest Monday at four"))
    assert "Monday at four" in said and "Decline 'Audit'" in said and talk.sent() == []
    talk.say("yes")
    [message] = talk.sent()
    part = next(one for one in message.walk() if one.get_content_type() == "text/calendar")
    assert "DECLINED" in part.get_content()


def test_a_move_is_read_back_when_its_note_cannot_go(talk):
    talk.do(ChangeEvent(events=EventSelector(event="review"), when="to Tuesday at ten"))
    said = talk.do(EditText(verb="add", text="something came up"))
    assert said.startswith("A move carries no message") and "Move 'Review'" in said
    assert talk.sent() == []
