"""Keeps the local copy in step with the calendars, and makes changes to both."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any, cast

from sqlalchemy import ColumnElement, or_, select

from mail.accounts import Account
from mail.calendars.agenda import EVENT_JSON, Agenda, Calendar, in_zone
from mail.calendars.events import (
    CHANGED,
    Add,
    Cancel,
    Change,
    ChangeRefused,
    Event,
    Move,
    Rsvp,
    at_same_time,
)
from mail.calendars.provider import (
    CalendarProvider,
    DocumentCalendar,
    Edit,
    Incomplete,
    OpenCalendar,
)
from mail.calendars.tables import calendars, events
from mail.providers import ProviderError, SignedOut
from saymail.store.database import Store
from saymail.store.schema import new_id, utc_now

_EVERY = timedelta(minutes=5)
_RETRY_AFTER = timedelta(minutes=1)
_DAY = timedelta(days=1)
_PAST = timedelta(days=31)
_FUTURE = timedelta(days=366)


class Keeper:
    def __init__(
        self, store: Store, open_calendar: OpenCalendar, clock: Callable[[], datetime]
    ) -> None:
        self._store = store
        self._open = open_calendar
        self._clock = clock
        self._agenda = Agenda(store, clock)

    def connect(
        self,
        provider: str,
        name: str,
        config: dict[str, Any],
        notifies: bool,
        account_id: str | None = None,
        sealed_password: str | None = None,
    ) -> Calendar:
        """Adds a calendar. Adding it again keeps its events, and tries it afresh."""
        values = {"name": name, "config": config, "notifies": notifies, "signed_out": False}
        with self._store.transaction():
            old = next(
                (
                    one.id
                    for one in self._agenda.calendars()
                    if (one.provider, one.account_id) == (provider, account_id)
                    and all(one.config.get(key) == config.get(key) for key in ("place", "user"))
                ),
                None,
            )
            calendar = Calendar(old or new_id(), provider, name, config, notifies, account_id)
            if old:
                self._record(old, **values, due_at=None)
            else:
                self._store.insert(calendars, vars(calendar) | {"created_at": utc_now()})
            self._record(calendar.id, credentials=sealed_password)
        return calendar

    def follow_sign_in(self, account: Account, allowed: bool) -> None:
        """Connects an account's own calendar, or drops it if the new sign-in is for mail alone."""
        if allowed:
            provider = "google" if account.provider == "gmail" else account.provider
            self.connect(provider, account.label, {}, notifies=True, account_id=account.id)
        else:
            self._store.delete(calendars, calendars.c.account_id == account.id)

    def disconnect(self, calendar_id: str) -> None:
        """Erases its sign-in and the local copy."""
        self._store.delete(calendars, calendars.c.id == calendar_id)

    def claim_due(self) -> list[str]:
        """The calendars whose turn it is. Each is handed to one caller, who is to `sync` it."""
        now = self._clock()
        due = or_(calendars.c.due_at.is_(None), calendars.c.due_at <= now)
        ids = [row[0] for row in self._store.rows(calendars, select(calendars.c.id).where(due))]
        return [one for one in ids if self._record(one, due, due_at=now + _EVERY)]

    def sync(self, calendar_id: str) -> bool:
        """Reads the calendar afresh. On a failure, which is noted on it, its old events are kept.

        Returns whether what it read was stored.
        """
        if (calendar := self._agenda.calendar(calendar_id)) is None:
            return False
        now = self._clock()
        start, end = now - _PAST, now + _FUTURE
        rows, problem = {}, None
        try:
            with closing(self._open(calendar)) as provider:
                # All-day events at the edges may fall either side, by the listener's zone.
                for event in provider.events(start - _DAY, end + _DAY):
                    rows[event.key] = _row(calendar_id, event)
        except Incomplete as error:
            problem = str(error)
        except ProviderError as error:
            # A refused password is not tried again soon: servers lock accounts for that.
            out = isinstance(error, SignedOut)
            due_at = now + (timedelta(hours=6) if out else _RETRY_AFTER)
            self._record(calendar_id, sync_error=str(error), signed_out=out, due_at=due_at)
            return False
        with self._store.transaction():
            if self._record(
                calendar_id,
                calendars.c.revision == calendar.revision,
                synced_at=now,
                covers_from=start,
                covers_until=end,
                sync_error=problem,
                signed_out=False,
                due_at=now + _EVERY,
            ):
                self._replace(calendar_id, rows)
                return True
        return False

    def sync_soon(self, calendar_id: str) -> None:
        self._record(calendar_id, ~calendars.c.signed_out, due_at=None)

    def revise(self, calendar: Calendar, uid: str, known: Event | None, edit: Edit) -> None:
        """Rewrites one event on a calendar that tells nobody. Doing it again is harmless."""
        assert not calendar.notifies
        with closing(self._open(calendar)) as provider:
            cast(DocumentCalendar, provider).revise(uid, known, edit)
        self._record(calendar.id, revision=calendars.c.revision + 1, due_at=None)
        self.sync(calendar.id)

    def apply(self, change: Change) -> Event | None:
        """Makes the change once, at the provider and then here. Call it outside a transaction.

        Returns the event that an `Add` made. Raises `ChangeRefused` if the change certainly was
        not made. After a `ProviderError` that is unknown: ask `was_applied`.
        """
        with ExitStack() as stack:
            try:
                provider = stack.enter_context(closing(self._provider(change)))
                event = provider.current(change)
            except ProviderError as error:
                raise ChangeRefused(str(error)) from error
            stack.callback(self._record, change.calendar_id, due_at=None)
            if not _is_made(change, event):
                _check_unchanged(change, event)
                event = provider.write(change)
            elif isinstance(change, Rsvp) and change.note and self._notifies(change):
                raise ChangeRefused("You have given that answer already, so the note did not go.")
        self._show(change, event)
        added = event if isinstance(change, Add) else None
        return added and replace(added, calendar_id=change.calendar_id)

    def was_applied(self, change: Change) -> bool:
        """Looks at the provider. Raises `ProviderError` if it cannot."""
        with closing(self._provider(change)) as provider:
            event = provider.current(change)
        # Outlook takes an event off the calendar when it is declined.
        declined = isinstance(change, Rsvp) and change.answer == "declined" and event is None
        if made := declined or _is_made(change, event):
            self._show(change, event)
        return made

    def _notifies(self, change: Change) -> bool:
        calendar = self._agenda.calendar(change.calendar_id)
        return calendar is not None and calendar.notifies

    def _provider(self, change: Change) -> CalendarProvider:
        if (calendar := self._agenda.calendar(change.calendar_id)) is None:
            raise ProviderError("That calendar is no longer connected.")
        return self._open(calendar)

    def _show(self, change: Change, added: Event | None) -> None:
        calendar_id = change.calendar_id
        if isinstance(change, Add) and change.rule:  # only the provider can name its occurrences
            self._record(calendar_id, revision=calendars.c.revision + 1)
            self.sync(calendar_id)
            return
        with self._store.transaction():
            if not self._record(calendar_id, revision=calendars.c.revision + 1, due_at=None):
                return
            here = events.c.calendar_id == calendar_id
            if isinstance(change, Add):
                if added and not self._store.first(events, here, events.c.key == added.key):
                    self._store.insert(events, _row(calendar_id, added))
                return
            these = or_(events.c.key == change.target, events.c.series_key == change.target)
            rows = self._store.rows(events, select(events.c.event).where(here, these))
            self._store.delete(events, here, these)
            if isinstance(change, Rsvp):
                stored = (EVENT_JSON.validate_python(row[0]) for row in rows)
                answered = (replace(one, response=change.answer) for one in stored)
                self._store.insert(events, *(_row(calendar_id, one) for one in answered))
            elif isinstance(change, Move):
                self._store.insert(events, _row(calendar_id, _as_provided(change.moved)))

    def _replace(self, calendar_id: str, rows: dict[str, dict[str, Any]]) -> None:
        """Writes only what differs, so that the write lock is held briefly."""
        here = events.c.calendar_id == calendar_id
        query = select(events.c.key, events.c.event).where(here)
        old = {row.key: row.event for row in self._store.rows(events, query)}
        same = {key for key, row in rows.items() if old.get(key) == row["event"]}
        for key in old.keys() - same:
            self._store.delete(events, here, events.c.key == key)
        self._store.insert(events, *(row for key, row in rows.items() if key not in same))

    def _record(self, calendar_id: str, *where: ColumnElement[bool], **values: Any) -> int:
        return self._store.update(calendars, calendars.c.id == calendar_id, *where, **values)


def _is_made(change: Change, event: Event | None) -> bool:
    if isinstance(change, Rsvp):
        return event is not None and event.response == change.answer
    if isinstance(change, Move):
        return (
            event is not None
            and at_same_time(in_zone(event, change.to.start.tzinfo or UTC), change.to)
            and all(getattr(event, name) == text for name, text in change.texts.items())
        )
    return (event is None) == isinstance(change, Cancel)


def _as_provided(event: Event) -> Event:
    """Whole days have no zone."""
    start, end = (moment.replace(tzinfo=None) for moment in (event.start, event.end))
    return replace(event, start=start, end=end) if event.all_day else event


def _check_unchanged(change: Change, event: Event | None) -> None:
    """What the user agreed to was this time, and reaching these people."""
    if isinstance(change, Add):
        return
    if event is None:
        raise ChangeRefused("That event is no longer on the calendar.")
    if isinstance(change, Rsvp) and not change.reaches:
        raise ChangeRefused("That is your own event, so there is nobody to answer.")
    if isinstance(change, Move) and event.organizer:
        raise ChangeRefused("Only its organizer can move that.")
    agreed, start = {person.address for person in change.reaches}, change.event.start
    others = [one for one in replace(change, event=event).reaches if one.address not in agreed]
    moved = in_zone(event, start.tzinfo or UTC).start.timestamp() != start.timestamp()
    if others or (moved and not (change.series and change.event.repeats)):
        raise ChangeRefused(CHANGED)


def _row(calendar_id: str, event: Event) -> dict[str, Any]:
    return {
        "calendar_id": calendar_id,
        "key": event.key,
        "uid": event.uid,
        "series_key": event.series_key,
        "starts_at": event.start.replace(tzinfo=event.start.tzinfo or UTC),
        "ends_at": event.end.replace(tzinfo=event.end.tzinfo or UTC),
        "event": EVENT_JSON.dump_python(replace(event, calendar_id=calendar_id), mode="json"),
    }
