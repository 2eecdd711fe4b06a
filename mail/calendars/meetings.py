"""An invitation, an answer, a move or a cancellation, as a letter carries it through the gate."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any

from pydantic import Discriminator, Tag

from mail.calendars.agenda import Agenda
from mail.calendars.events import Add, Cancel, Event, Move, Rsvp
from saymail.language.repeats import Repeat


def _kind(change: Any) -> str:
    """A stored answer or move has every field of a cancellation, and must never be read as one."""
    fields = change if isinstance(change, dict) else vars(change)
    if "to" in fields:
        return "move"
    return "rsvp" if "answer" in fields else "cancel" if "event" in fields else "add"


@dataclass(frozen=True)
class Meeting:
    change: Annotated[
        Annotated[Add, Tag("add")]
        | Annotated[Cancel, Tag("cancel")]
        | Annotated[Rsvp, Tag("rsvp")]
        | Annotated[Move, Tag("move")],
        Discriminator(_kind),
    ]
    repeat: Repeat | None = None
    time_named: bool = False
    """The user chose the hour, so a change of day keeps it even over a clash."""

    @property
    def event(self) -> Add | Event:
        if isinstance(self.change, Move):
            return self.change.moved
        return self.change if isinstance(self.change, Add) else self.change.event

    def goes_by_calendar(self, agenda: Agenda) -> bool:
        calendar = agenda.calendar(self.change.calendar_id)
        return calendar is not None and calendar.notifies

    def is_over(self, now: datetime) -> bool:
        goes_on = self.repeat is not None if isinstance(self.change, Add) else self.change.series
        return self.event.end <= now and not goes_on
