"""The main calendar of an Outlook account, through Microsoft Graph."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta
from typing import Any
from urllib.parse import urlencode

from mail.accounts import Account
from mail.calendars.events import (
    Add,
    Attendee,
    Change,
    ChangeRefused,
    Event,
    Move,
    Response,
    Rsvp,
    one_line,
)
from mail.calendars.provider import well_formed
from mail.calendars.rules import outlook_recurrence
from mail.calendars.zone_names import zone_like
from mail.message import Person
from mail.providers import Credentials, SignedOut
from mail.providers.outlook.graph import Graph, GraphError, Json, Unreachable, as_json, path
from mail.providers.outlook.registration import Registration

_NAME = "Outlook"
_FIELDS = (
    "id,iCalUId,subject,start,end,isAllDay,isCancelled,isOrganizer,location,organizer,attendees,"
    "responseStatus,showAs,seriesMasterId,transactionId"
)
_RESPONSES: dict[str, Response] = {
    "accepted": "accepted",
    "declined": "declined",
    "tentativelyAccepted": "tentative",
}
_ACTIONS = {"accepted": "accept", "declined": "decline", "tentative": "tentativelyAccept"}
_FOREIGN_UID = b"vCal-Uid\x01\0\0\0"


class OutlookCalendar:
    def __init__(self, account: Account, credentials: Credentials) -> None:
        self._account = account
        self._graph = Graph(replace(Registration(**account.config), calendar=True), credentials)

    def events(self, start: datetime, end: datetime) -> Iterator[Event]:
        return filter(None, map(self._event, self._view(start, end)))

    def current(self, change: Change) -> Event | None:
        if isinstance(change, Add):  # Graph chooses ids, and cannot filter by ours
            near = self._view(change.start - timedelta(days=1), change.end + timedelta(days=1))
            item = next((one for one in near if one.get("transactionId") == change.id), None)
            if item and item.get("seriesMasterId"):
                item = self._graph.find(path("events", item["seriesMasterId"], select=_FIELDS))
        else:
            item = self._graph.find(path("events", change.target, select=_FIELDS))
        return self._event(item) if item else None

    def write(self, change: Change) -> Event | None:
        graph = self._graph
        try:
            if isinstance(change, Add):
                return self._event(as_json(graph.post_json(path("events"), _new_event(change))))
            if isinstance(change, Rsvp):
                action = path("events", change.target, _ACTIONS[change.answer])
                note = {"comment": change.note} if change.note else {}
                graph.post_json(action, {"sendResponse": True} | note)
            elif isinstance(change, Move):  # Graph tells the attendees unasked
                graph.post_json(path("events", change.target), _moved(change), "PATCH")
            elif change.reaches:
                graph.post_json(path("events", change.target, "cancel"), {})
            else:
                graph.write("DELETE", path("events", change.target), graph.token())
        except (Unreachable, SignedOut) as error:
            raise ChangeRefused(str(error)) from error
        except GraphError as error:
            if error.status < 500:
                raise ChangeRefused(str(error)) from error
            raise
        return None

    def close(self) -> None:
        self._graph.close()

    def _view(self, start: datetime, end: datetime) -> Iterator[Json]:
        span = {"startDateTime": start.isoformat(), "endDateTime": end.isoformat()}
        target = f"{path('calendarView', select=_FIELDS, top=250)}&{urlencode(span)}"
        try:
            for page in self._graph.pages(target):
                yield from page
        except GraphError as error:
            if error.status == 403:
                raise SignedOut("This sign-in does not allow access to the calendar.") from error
            raise

    def _event(self, item: Json) -> Event | None:
        with well_formed(_NAME):
            if item.get("isCancelled"):
                return None
            all_day, is_mine = bool(item.get("isAllDay")), item.get("isOrganizer", True)
            organizer = _person(item.get("organizer"))
            known = ("", organizer.address, *self._account.addresses)
            return Event(
                key=item["id"],
                uid=_uid(item.get("iCalUId") or item["id"]),
                title=one_line(item.get("subject")),
                start=_moment(item["start"], all_day),
                end=_moment(item["end"], all_day),
                all_day=all_day,
                location=one_line((item.get("location") or {}).get("displayName")),
                organizer=None if is_mine else organizer,
                attendees=tuple(
                    Attendee(_person(one), _response(one.get("status")))
                    for one in item.get("attendees") or ()
                    if one.get("type") != "resource" and _person(one).address not in known
                ),
                response=None if is_mine else _response(item.get("responseStatus")),
                me=self._account.address,
                transparent=item.get("showAs") in ("free", "workingElsewhere"),
                series_key=item.get("seriesMasterId") or "",
            )


def _person(item: Any) -> Person:
    given = (item or {}).get("emailAddress") or {}
    name, address = one_line(given.get("name")), one_line(given.get("address")).lower()
    return Person("" if name.lower() == address else name, address)


def _response(status: Any) -> Response:
    return _RESPONSES.get((status or {}).get("response", ""), "none")


def _moment(item: Json, all_day: bool) -> datetime:
    """Graph answers in UTC unless it is asked not to. All-day events keep their own midnight."""
    moment = datetime.fromisoformat(item["dateTime"])
    return datetime.combine(moment.date(), time()) if all_day else moment.replace(tzinfo=UTC)


def _uid(object_id: str) -> str:
    """Exchange wraps an invitation's UID in an id of its own, which dates each occurrence."""
    with suppress(ValueError):
        data = bytes.fromhex(object_id)
        if data[40:].startswith(_FOREIGN_UID):
            return data[40:].removeprefix(_FOREIGN_UID).rstrip(b"\0").decode()
        if len(data) > 40:
            return (data[:16] + bytes(4) + data[20:]).hex().upper()
    return object_id


def _days_zone(add: Add) -> str:
    """Outlook keeps whole days as the hours between two midnights, in the zone that it is given."""
    return add.zone or zone_like(add.start.tzinfo or UTC, add.start) or "UTC"


def _moved(move: Move) -> Json:
    names = ["subject" if name == "title" else name for name in move.texts]
    names += ["start", "end", "isAllDay"] if move.changes_time else []
    new = _new_event(move.to)
    return {name: new[name] for name in names}


def _new_event(add: Add) -> Json:
    form = "%Y-%m-%dT00:00:00" if add.all_day else "%Y-%m-%dT%H:%M:%S"
    start, end = (moment.strftime(form) for moment in add.times)
    zone = _days_zone(add) if add.all_day else add.zone_name
    return {
        "transactionId": add.id,
        "subject": add.title,
        "location": {"displayName": add.location},
        "isAllDay": add.all_day,
        "start": {"dateTime": start, "timeZone": zone},
        "end": {"dateTime": end, "timeZone": zone},
        "attendees": [
            {"emailAddress": {"address": one.address, "name": one.name}, "type": "required"}
            for one in add.attendees
        ],
    } | ({"recurrence": outlook_recurrence(add)} if add.rule else {})
