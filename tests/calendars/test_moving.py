"""Moving a meeting that has guests, and answering with a note, on every kind of calendar."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from mail.calendars.events import Add, ChangeRefused, Move, Rsvp
from saymail.arguments.selectors import EventSelector
from saymail.features.calendar.commands import ChangeEvent
from saymail.store.schema import new_id
from tests.calendars.entries import BERLIN, DANA, TOM, Entry, at
from tests.calendars.reading import calendar_of, events, starts, synced
from tests.support import ME

LUNCH = Entry("Lunch", at(13, 12), invited={DANA: "accepted"})


@pytest.fixture
def time_zone():
    return "Europe/Berlin"


def moved(event, start, hours=1, **more):
    to = Add(event.calendar_id, new_id(), event.title, start, start + timedelta(hours=hours))
    return Move(event, replace(to, zone=BERLIN.key, **more))


def told(office, server):
    return server.told if calendar_of(office).notifies else None


def test_one_occurrence_moves_once_and_keeps_its_guests(office, server):
    server.put(Entry("Planning", at(16, 9), weeks=3, invited={TOM: "accepted"}))
    first, second, third = synced(office)
    move = moved(second, at(31, 15), title="Late; planning", location="Room 2")
    assert not office.calendars.was_applied(move)
    for _ in range(2):
        office.calendars.apply(move)
    assert office.calendars.was_applied(move)
    for found in (events(office), synced(office)):
        assert starts(found) == starts([first, third, move.to])
        assert [one.title for one in found] == ["Planning", "Planning", "Late; planning"]
        assert (found[2].uid, found[2].location) == (second.uid, "Room 2")
        assert [one.person.address for one in found[2].attendees] == [TOM]
    assert told(office, server) in (None, [("update", TOM)])


def test_between_hours_and_whole_days(office, server):
    server.put(LUNCH)
    office.calendars.apply(moved(*synced(office), at(17), 24, all_day=True))
    assert server.held() == [("Lunch", date(2026, 3, 17), date(2026, 3, 18))]
    office.calendars.apply(moved(*synced(office), at(18, 9)))
    assert server.held() == [("Lunch", at(18, 9), at(18, 10))]


def test_a_meeting_that_changed_since_it_was_heard_stays(office, server):
    server.put(LUNCH)
    move = moved(*synced(office), at(17, 9))
    for changed in ({"start": at(20, 12)}, {"invited": {DANA: "none", TOM: "none"}}):
        server.put(replace(LUNCH, **changed))
        with pytest.raises(ChangeRefused, match="has changed"):
            office.calendars.apply(move)
    assert synced(office)[0].start == LUNCH.start and not told(office, server)


def test_its_guests_are_told_once_of_the_version_that_was_confirmed(user, server, office):
    server.put(LUNCH)
    user.sync()
    user.do(ChangeEvent(events=EventSelector(event="lunch"), when="Monday at two"))
    said = user.do(ChangeEvent(when="at three"))
    assert "from Friday at noon to Monday at three, and tell" in said
    assert user.replies() == [] and not server.told and user.booked() == ["03-13 12:00"]
    user.say("yes")
    if user.turn.speech.endswith("?"):  # a first mail to someone is asked about twice
        user.say("yes")
    user.sent()
    user.sync()
    assert user.booked() == ["03-16 15:00"]
    if calendar_of(office).notifies:
        assert server.told == [("update", DANA)] and user.replies() == []
    else:
        [update] = user.replies()
        assert (update["UID"], update["SEQUENCE"], update.start) == (LUNCH.uid, 1, at(16, 15))
        assert update["ATTENDEE"][1].params["PARTSTAT"] == "NEEDS-ACTION"


@pytest.mark.parametrize("server", ["local"], indirect=True)
def test_an_update_by_mail_keeps_the_description(user, server):
    server.file.write_text(LUNCH.ics().replace("SUMMARY", "DESCRIPTION:Dial 555\r\nSUMMARY"))
    user.sync()
    user.agree("move lunch to Monday at two")
    assert [one["DESCRIPTION"] for one in user.replies()] == ["Dial 555"]


@pytest.mark.parametrize("server", ["local"], indirect=True)
def test_no_update_is_mailed_for_a_meeting_that_was_cancelled_meanwhile(user, server, office):
    server.put(LUNCH)
    user.sync()
    user.do(ChangeEvent(events=EventSelector(event="lunch"), when="Monday at two"))
    server.put(replace(LUNCH, cancelled=True))
    user.sync()
    user.say("yes")
    if user.turn.speech.endswith("?"):
        user.say("yes")
    assert user.replies() == [] and "has changed" in office.drafts.latest().problem


@pytest.mark.parametrize("server", ["google", "outlook"], indirect=True)
def test_a_server_carries_the_note_and_never_drops_it_unsaid(office, server):
    server.put(Entry("Review", at(16, 9), organizer=DANA, invited={ME: "none"}))
    answer = Rsvp(*synced(office), "tentative", note="How about Monday?")
    office.calendars.apply(answer)
    with pytest.raises(ChangeRefused, match="note did not go"):
        office.calendars.apply(answer)
    assert server.notes == ["How about Monday?"]
