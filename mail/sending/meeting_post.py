"""The calendar's part in sending a meeting.

A calendar whose server tells people is itself the way out. With any other, mail tells them, and
the calendar follows once that has gone: so it never shows a meeting that nobody was told of.
"""

from dataclasses import dataclass
from datetime import UTC

from mail.calendars.agenda import Agenda
from mail.calendars.events import CHANGED, Change, ChangeRefused, Move, Rsvp, at_same_time
from mail.calendars.invitations import Invitations
from mail.calendars.keeper import Keeper
from mail.providers import ProviderError
from mail.sending.drafts import Draft


@dataclass(frozen=True)
class Meetings:
    agenda: Agenda
    calendars: Keeper
    invitations: Invitations

    def for_server(self, draft: Draft) -> Change | None:
        """Its change, if a calendar's server sends it rather than the mailbox."""
        meeting = draft.letter.meeting
        return meeting.change if meeting and meeting.goes_by_calendar(self.agenda) else None

    def check(self, draft: Draft) -> None:
        """Raises `ProviderError` if its calendar has gone, or a meeting to move has changed."""
        change = draft.letter.meeting.change if draft.letter.meeting else None
        if change and change.calendar_id and self.agenda.calendar(change.calendar_id) is None:
            raise ProviderError("Its calendar is no longer connected.")
        if isinstance(change, Move):  # an update would bring a cancelled meeting back
            heard = change.event
            held = self.agenda.get(change.calendar_id, heard.key, heard.start.tzinfo or UTC)
            is_same = held and at_same_time(held, heard) and held.sequence <= heard.sequence
            if not (held and is_same and Move(held, change.to).reaches == change.reaches):
                raise ProviderError(CHANGED)

    def record(self, draft: Draft) -> bool:
        """Puts what a mail told people on the calendar. False if that must be tried again."""
        if draft.letter.meeting is None or self.for_server(draft):
            return True
        change = draft.letter.meeting.change
        if isinstance(change, Rsvp) and not change.calendar_id:
            from mail.calendars.meeting_bookings import Bookings  # icalendar is slow to import
            from mail.calendars.meeting_updates import Updates

            Updates(self.agenda, self.invitations).answered(
                change, draft.send_at or draft.changed_at
            )
            return Bookings(self.agenda, self.calendars, self.invitations).follow(change.event.uid)
        try:
            if self.agenda.calendar(change.calendar_id):
                self.calendars.apply(change)
        except (ChangeRefused, ProviderError):
            return False
        return True
