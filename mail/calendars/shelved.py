"""A calendar that is a set of iCalendar documents, on a CalDAV server or in files."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Protocol

from mail.calendars import editing, ics
from mail.calendars.agenda import Calendar
from mail.calendars.events import Add, Cancel, Change, ChangeRefused, Event, Move, Rsvp
from mail.calendars.itip import new_event
from mail.calendars.provider import Edit, Incomplete
from mail.message import Person
from mail.providers import ProviderError
from saymail.language.spoken import count_of


class Shelf(Protocol):
    """Writing raises `ChangeRefused` if the document has changed since it was loaded."""

    def documents(
        self, start: datetime, end: datetime
    ) -> Iterable[tuple[str, ics.Document | None]]:
        """Those that may fall in this time, by name; None for one that cannot be read."""

    def name_for(self, id: str, uid: str) -> str:
        """For a new document. Unlike a UID, `id` is fit to be part of an address."""

    def load(self, name: str) -> ics.Document | None: ...

    def save(self, name: str, document: ics.Document) -> None: ...

    def delete(self, name: str) -> None: ...

    def close(self) -> None: ...


class ShelvedCalendar:
    def __init__(
        self, shelf: Shelf, calendar: Calendar, own: Sequence[str], clock: Callable[[], datetime]
    ) -> None:
        self._shelf, self._clock, self._notifies = shelf, clock, calendar.notifies
        self._known_as = calendar.config.get("addresses", [])
        self._own = [*own, *self._known_as]
        self._document: ics.Document = None

    def events(self, start: datetime, end: datetime) -> Iterator[Event]:
        unreadable = 0
        for name, document in self._shelf.documents(start, end):
            try:
                if document is None:
                    raise ics.Unreadable
                yield from ics.occurrences(name, document, start, end, self._own)
            except ics.Unreadable:
                unreadable += 1
        if unreadable:
            raise Incomplete(f"{count_of(unreadable, 'event')} in it cannot be read.")

    def current(self, change: Change) -> Event | None:
        name = self._name(change)
        self._document = document = self._shelf.load(name)
        if document is None:
            return None
        try:
            if isinstance(change, Add) or change.whole:
                return ics.summary(name, document, self._own)
            found = ics.occurrences(name, document, *editing.around(change.event.start), self._own)
        except ics.Unreadable as error:
            raise ProviderError("That event can no longer be read.") from error
        return next((one for one in found if one.key == change.event.key), None) or self._moved(
            name, change.event
        )

    def write(self, change: Change) -> Event | None:
        name, document, now = self._name(change), self._document, self._clock()
        if isinstance(change, Add):
            document = new_event(self._as_known(change), now)
            self._shelf.save(name, document)
            return ics.summary(name, document, self._own)
        if isinstance(change, Rsvp):
            if self._notifies and change.event.me not in self._known_as:
                raise ChangeRefused("The calendar's server cannot answer for that address.")
            which = "" if change.whole else change.event.recurrence_id
            editing.answer(document, which, change.event.me, change.answer)
        elif isinstance(change, Move):
            if self._notifies and change.event.me not in self._known_as:
                raise ChangeRefused("The calendar's server cannot write from that address.")
            editing.move(document, change, now)
        elif not change.whole:
            if self._notifies and change.event.organizer:
                raise ChangeRefused("Removing that would tell its organizer; decline it instead.")
            editing.leave_out(document, change.event)
        if isinstance(change, Cancel) and (change.whole or not document.walk("VEVENT")):
            self._shelf.delete(name)
        else:
            self._shelf.save(name, document)
        return None

    def revise(self, uid: str, known: Event | None, edit: Edit) -> None:
        new_name = self._shelf.name_for(hashlib.sha256(uid.encode()).hexdigest()[:32], uid)
        name = (known.series_key or known.key) if known else new_name
        old = self._shelf.load(name)
        old = old if old and not ics.is_off(old) else None
        if (new := edit(old)) is None:
            return
        if not ics.is_off(new):
            self._shelf.save(name, new)
        elif old:
            self._shelf.delete(name)

    def close(self) -> None:
        self._shelf.close()

    def _name(self, change: Change) -> str:
        if isinstance(change, Add):
            return self._shelf.name_for(change.id, change.uid)
        return change.event.series_key or change.event.key

    def _moved(self, name: str, event: Event) -> Event | None:
        """An occurrence that has gone to another day since it was synced."""
        part = editing.override(self._document, event.recurrence_id)
        return part and ics.summary(name, ics.new_document([part]), self._own)

    def _as_known(self, add: Add) -> Add:
        """A scheduling server sends nothing for an organizer that it does not know."""
        if self._notifies and add.organizer and add.organizer.address not in self._known_as:
            return replace(add, organizer=Person(add.organizer.name, self._known_as[0]))
        return add
