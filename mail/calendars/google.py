"""The main Google calendar of a Gmail account."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cache
from typing import Any

from googleapiclient.discovery import build_from_document
from googleapiclient.discovery_cache import get_static_doc
from googleapiclient.errors import HttpError

from mail.accounts import Account
from mail.calendars.events import (
    Add,
    Attendee,
    Cancel,
    Change,
    ChangeRefused,
    Event,
    Move,
    Response,
    one_line,
)
from mail.calendars.provider import well_formed
from mail.calendars.rules import rule_of
from mail.message import Person
from mail.providers import Credentials, ProviderError, SignedOut
from mail.providers.gmail.api import Rejected
from mail.providers.gmail.oauth import API_ROOT
from mail.providers.gmail.transport import NoToken, Transport, Unreachable, checked_url

Json = dict[str, Any]

_NAME = "Google Calendar"
_RESPONSES: dict[str, Response] = {
    "accepted": "accepted",
    "declined": "declined",
    "tentative": "tentative",
}


class _Refusal(ProviderError):
    def __init__(self, rejected: Rejected) -> None:
        self.status = rejected.status
        if rejected.throttled:
            super().__init__(f"{_NAME} is limiting this account for now.")
        elif rejected.reason == "accessNotConfigured":
            super().__init__(f"The {_NAME} API is not enabled in the OAuth client's Cloud project.")
        else:
            super().__init__(f"{_NAME} answered with error {rejected.status}.")


@cache
def _resource(mail_root: str) -> Any:
    document = json.loads(get_static_doc("calendar", "v3"))
    if mail_root != API_ROOT:
        document["rootUrl"] = document["mtlsRootUrl"] = checked_url(mail_root).rstrip("/") + "/"
    return build_from_document(document, http=object()).events()


class GoogleCalendar:
    def __init__(self, account: Account, credentials: Credentials) -> None:
        self._account = account
        self._transport = Transport(account.config["token_uri"], credentials)

    def events(self, start: datetime, end: datetime) -> Iterator[Event]:
        query = {"timeMin": start.isoformat(), "timeMax": end.isoformat(), "singleEvents": True}
        token = None
        while True:
            page = self._read("list", maxResults=2500, pageToken=token, **query)
            with well_formed(_NAME):
                yield from filter(None, map(self._event, page.get("items", ())))
            if not (token := page.get("nextPageToken")):
                return

    def current(self, change: Change) -> Event | None:
        try:
            return self._event(self._read("get", eventId=change.target))
        except _Refusal as error:
            if error.status in (404, 410):
                return None
            raise

    def write(self, change: Change) -> Event | None:
        # Unless it is asked to, Google tells nobody.
        options = {"sendUpdates": "all" if change.reaches else "none"}
        with _refusals():
            if isinstance(change, Add):
                return self._event(self._once("insert", body=_new_event(change), **options))
            if isinstance(change, Cancel):
                self._once("delete", eventId=change.target, **options)
            elif isinstance(change, Move):
                self._once("patch", eventId=change.target, body=_moved(change), **options)
            else:
                me = {"email": change.event.me, "responseStatus": change.answer}
                me |= {"comment": change.note} if change.note else {}
                body = {"attendeesOmitted": True, "attendees": [me]}
                self._once("patch", eventId=change.target, body=body, **options)
        return None

    def close(self) -> None:
        self._transport.close()

    def _read(self, method: str, **arguments: Any) -> Json:
        """Tried again once, after a dropped connection or a token that has run out."""
        try:
            return self._once(method, **arguments)
        except (Unreachable, SignedOut):
            return self._once(method, **arguments)

    def _once(self, method: str, **arguments: Any) -> Json:
        call = getattr(_resource(self._account.config["api_root"]), method)
        try:
            with well_formed(_NAME):
                request = call(calendarId="primary", **arguments)
                return {**(request.execute(http=self._transport) or {})}
        except NoToken:
            raise
        except Unreachable as error:
            raise Unreachable(f"{_NAME} could not be reached.") from error
        except HttpError as error:
            rejected = Rejected(error)
            if rejected.status == 401 or rejected.reason == "insufficientPermissions":
                self._transport.forget_token()
                raise SignedOut(f"This sign-in does not allow access to {_NAME}.") from None
            raise _Refusal(rejected) from None

    def _event(self, item: Json) -> Event | None:
        with well_formed(_NAME):
            if item.get("status") == "cancelled" or item.get("eventType") == "workingLocation":
                return None
            organizer = item.get("organizer", {"self": True})
            invited = [one for one in item.get("attendees", ()) if one.get("email")]
            me = next((one for one in invited if one.get("self")), None)
            is_mine = organizer.get("self", False)
            response = _attendee(me).response if me else None
            return Event(
                key=item["id"],
                uid=item.get("iCalUID") or item["id"],
                title=one_line(item.get("summary")),
                start=_moment(item["start"]),
                end=_moment(item["end"]),
                all_day="dateTime" not in item["start"],
                location=one_line(item.get("location")),
                organizer=None if is_mine else _attendee(organizer).person,
                attendees=tuple(
                    _attendee(one)
                    for one in invited
                    if not any(map(one.get, ("self", "organizer", "resource")))
                ),
                response=None if is_mine and response != "declined" else response,
                me=me["email"].lower() if me else self._account.address,
                transparent=item.get("transparency") == "transparent",
                series_key=item.get("recurringEventId", ""),
                sequence=int(item.get("sequence", 0)),
            )


@contextmanager
def _refusals() -> Iterator[None]:
    try:
        yield
    except (NoToken, SignedOut) as error:
        raise ChangeRefused(str(error)) from error
    except _Refusal as error:
        if error.status < 500 and error.status != 409:  # 409: an event has that id already
            raise ChangeRefused(str(error)) from error
        raise


def _attendee(item: Json) -> Attendee:
    person = Person(one_line(item.get("displayName")), item.get("email", "").lower())
    return Attendee(person, _RESPONSES.get(item.get("responseStatus", ""), "none"))


def _moment(item: Json) -> datetime:
    if "dateTime" in item:
        return datetime.fromisoformat(item["dateTime"]).astimezone(UTC)
    return datetime.fromisoformat(item["date"])


def _moved(move: Move) -> Json:
    """A patch is merged with what is there, so the other kind of time must be cleared."""
    new, cleared = _new_event(move.to), {"date": None, "dateTime": None}
    texts = {"summary" if name == "title" else name: text for name, text in move.texts.items()}
    return texts | {edge: cleared | new[edge] for edge in ("start", "end") if move.changes_time}


def _new_event(add: Add) -> Json:
    zone = {"timeZone": add.zone_name} if add.rule else {}
    start, end = (
        {"date": moment.date().isoformat()}
        if add.all_day
        else {"dateTime": moment.isoformat()} | zone
        for moment in add.times
    )
    return {
        "id": add.id,
        "summary": add.title,
        "location": add.location,
        "start": start,
        "end": end,
        "attendees": [{"email": one.address, "displayName": one.name} for one in add.attendees],
    } | ({"recurrence": [f"RRULE:{rule_of(add).to_ical().decode()}"]} if add.rule else {})
