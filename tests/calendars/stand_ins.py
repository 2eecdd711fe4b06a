"""Google Calendar and Graph's calendar, written from their documentation.

Each is laid over its mail stand-in, whose sign-in it shares.
"""

import json
import re
import secrets
from dataclasses import replace
from datetime import UTC, date, datetime, time
from urllib.parse import parse_qsl, urlencode, urlsplit
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr

from tests.calendars.entries import BERLIN, Entry
from tests.providers import gmail_server, outlook_graph
from tests.support import ME

EVENTS_SCOPE = "https://www.googleapis.com/auth/calendar.events"
PAGE = 3


class Book:
    def __init__(self):
        self.entries, self.told, self.notes = {}, [], []

    def held(self):
        """Each occurrence's title, start and end, as the calendar's own programs show them."""
        shown = (one for one in self.entries.values() if not (one.weeks or one.cancelled))
        return [(one.title, one.start, one.end) for one in shown]

    def put(self, entry):
        self.entries = {id: e for id, e in self.entries.items() if e.uid != entry.uid}
        self.keep(replace(entry, id=entry.uid.partition("@")[0], invited=dict(entry.invited)))

    def keep(self, entry):
        self.entries |= {one.id: one for one in (entry, *entry.occurrences())}
        return entry

    def family(self, id):
        return [one for one in self.entries.values() if id in (one.id, one.series)]

    def between(self, start, end):
        start, end = datetime.fromisoformat(start), datetime.fromisoformat(end)
        single = (one for one in self.entries.values() if not one.weeks)
        return [
            one
            for one in single
            if _utc(one.start, one.zone) < end and _utc(one.end, one.zone) > start
        ]

    def tell(self, what, entry):
        people = entry.invited if entry.organizer == ME else [entry.organizer]
        self.told += [(what, who) for who in people if who != ME]


class GoogleBook(Book):
    def __init__(self, gmail):
        super().__init__()
        self.oauth, self.mail, gmail.answer = gmail.oauth, gmail.answer, self.answer

    def answer(self, method, target, headers, body):
        url = urlsplit(target)
        route = re.fullmatch(r"/calendar/v3/calendars/primary/events/?(.*)", url.path)
        if not route:
            return self.mail(method, target, headers, body)
        scopes = self.oauth.access_tokens.get(headers["Authorization"].split()[1])
        if scopes is None:
            return gmail_server.error(401, "authError")
        if EVENTS_SCOPE not in scopes.split():
            return gmail_server.error(403, "insufficientPermissions")
        query, id, given = dict(parse_qsl(url.query)), route[1], json.loads(body or "{}")
        tell = self.tell if query.get("sendUpdates") == "all" else lambda *_: None
        if not id:
            return self._list(query) if method == "GET" else self._insert(given, tell)
        if not (entry := self.entries.get(id)):
            return gmail_server.NOT_FOUND
        if method == "DELETE":
            if entry.cancelled:
                return gmail_server.error(410, "deleted")
            for one in self.family(id):
                one.cancelled = True
            tell("cancel", entry)
            return 204, b""
        if method == "PATCH" and "attendees" not in given:
            if "start" in given:
                old = self._json(entry)
                edges = [old[edge] | given[edge] for edge in ("start", "end")]
                if any(one.get("date") and one.get("dateTime") for one in edges):
                    return gmail_server.error(400, "invalid")
                start, end = (
                    date.fromisoformat(one["date"])
                    if one.get("date")
                    else datetime.fromisoformat(one["dateTime"])
                    for one in edges
                )
                entry.start, entry.length = start, end - start
            entry.own_uid = entry.uid
            entry.title = given.get("summary", entry.title)
            entry.location = given.get("location", entry.location)
            tell("update", entry)
        elif method == "PATCH":
            self.notes += [one["comment"] for one in given["attendees"] if "comment" in one]
            answers = {one["email"]: one["responseStatus"] for one in given["attendees"]}
            for one in self.family(id):
                one.invited = (one.invited if given.get("attendeesOmitted") else {}) | answers
            tell(answers[ME], entry)
        return 200, self._json(entry)

    def _list(self, query):
        assert query["singleEvents"] == "true"
        found = [e for e in self.between(query["timeMin"], query["timeMax"]) if not e.cancelled]
        first = int(query.get("pageToken", 0))
        more = {"nextPageToken": str(first + PAGE)} if first + PAGE < len(found) else {}
        return 200, {"items": [self._json(one) for one in found[first : first + PAGE]]} | more

    def _insert(self, given, tell):
        if given["id"] in self.entries:
            return gmail_server.error(409, "duplicate")
        if not re.fullmatch("[a-v0-9]{5,1024}", given["id"]):
            return gmail_server.error(400, "invalid")
        start, end = (
            date.fromisoformat(one["date"])
            if "date" in one
            else datetime.fromisoformat(one["dateTime"]).astimezone(
                ZoneInfo(one.get("timeZone", "UTC"))
            )
            for one in (given["start"], given["end"])
        )
        invited = {one["email"]: "none" for one in given["attendees"]}
        entry = Entry(given["summary"], start, end - start, ME, invited, id=given["id"])
        entry.location, entry.own_uid = given["location"], f"{given['id']}@google.com"
        for rule in given.get("recurrence", ()):
            assert "FREQ=WEEKLY" in rule and (
                "date" in given["start"] or given["start"]["timeZone"]
            )
            first = datetime.combine(start, time()) if entry.all_day else start
            entry.weeks = len(list(rrulestr(rule, dtstart=first)))
        tell("invite", self.keep(entry))
        return 200, self._json(entry)

    def _json(self, entry):
        if entry.cancelled:
            return {"id": entry.id, "status": "cancelled"}
        kind = "date" if entry.all_day else "dateTime"
        people = {entry.organizer: "accepted"} | entry.invited if entry.invited else {}
        item = {
            "id": entry.id,
            "iCalUID": entry.uid,
            "summary": entry.title,
            "location": entry.location,
            "start": {kind: entry.start.isoformat()},
            "end": {kind: entry.end.isoformat()},
            "organizer": {"email": entry.organizer}
            | ({"self": True} if entry.organizer == ME else {}),
            "attendees": [
                {"email": who, "responseStatus": answer.replace("none", "needsAction")}
                | {"self": who == ME, "organizer": who == entry.organizer}
                for who, answer in people.items()
            ],
            "transparency": entry.free and "transparent",
            "recurringEventId": entry.series,
        }
        return {name: value for name, value in item.items() if value}


class GraphBook(Book):
    """Graph keeps an all-day event as the hours between two midnights in the zone that it was
    given, and finds it by those. It reports plain midnights, whatever that zone was."""

    def __init__(self, outlook):
        super().__init__()
        self.url, self.transactions = outlook.graph.url, {}
        self.mail, outlook.graph.answer = outlook.graph.answer, self.answer

    def answer(self, method, segments, query, headers, body):
        match method, segments:
            case "GET", ["calendarView"]:
                return self._view(query)
            case "POST", ["events"]:
                return 201, self._json(self._create(json.loads(body)))
            case _, ["events", id, *_] if id not in self.entries:
                return outlook_graph.error(404, "ErrorItemNotFound")
            case "GET", ["events", id]:
                return 200, self._json(self.entries[id], query["$select"])
            case ("DELETE", ["events", id]) | ("POST", ["events", id, "cancel"]):
                if self.entries[id].organizer == ME:
                    self.tell("cancel", self.entries[id])
                elif method == "POST":
                    return outlook_graph.error(400, "ErrorInvalidRequest")
                self._erase(id)
                return 204 if method == "DELETE" else 202, b""
            case "PATCH", ["events", id]:
                return 200, self._json(self._update(self.entries[id], json.loads(body)))
            case "POST", ["events", id, action]:
                self.notes += filter(None, [json.loads(body).get("comment")])
                answer = {"accept": "accepted", "decline": "declined"}.get(action, "tentative")
                if json.loads(body)["sendResponse"]:
                    self.tell(answer, self.entries[id])
                for one in self.family(id):
                    one.invited[ME] = answer
                if action == "decline":
                    self._erase(id)
                return 202, b""
        return self.mail(method, segments, query, headers, body)

    def held(self):
        """In Berlin. Whole days that were made in another zone do not start at midnight there."""

        def in_berlin(entry, moment):
            moment = _utc(moment, entry.zone).astimezone(BERLIN)
            return moment.date() if entry.all_day and moment.time() == time() else moment

        shown = (one for one in self.entries.values() if not (one.weeks or one.cancelled))
        return [(e.title, in_berlin(e, e.start), in_berlin(e, e.end)) for e in shown]

    def _erase(self, id):
        for one in self.family(id):
            del self.entries[one.id]

    def _view(self, query):
        found, first = (
            self.between(query["startDateTime"], query["endDateTime"]),
            int(query.get("$skip", 0)),
        )
        page = {"value": [self._json(one, query["$select"]) for one in found[first : first + PAGE]]}
        if first + PAGE < len(found):
            rest = urlencode(query | {"$skip": first + PAGE})
            page["@odata.nextLink"] = f"{self.url}/me/calendarView?{rest}"
        return 200, page

    def _update(self, entry, given):
        if "start" in given:
            start, end = map(_graph_time, (given["start"], given["end"]))
            entry.start = start.date() if given["isAllDay"] else start
            entry.length, entry.zone = end - start, start.tzinfo
        entry.own_uid = entry.uid
        entry.title = given.get("subject", entry.title)
        entry.location = given.get("location", {}).get("displayName", entry.location)
        self.tell("update", entry)
        return entry

    def _create(self, given):
        for id, transaction in self.transactions.items():
            if transaction == given["transactionId"]:
                return self.entries[id]
        start, end = map(_graph_time, (given["start"], given["end"]))
        assert not given["isAllDay"] or start.time() == end.time() == time()
        invited = {one["emailAddress"]["address"]: "none" for one in given["attendees"]}
        first = start.date() if given["isAllDay"] else start
        entry = Entry(given["subject"], first, end - start, ME, invited, id=secrets.token_urlsafe())
        entry.location, entry.zone = given["location"]["displayName"], start.tzinfo
        entry.own_uid = secrets.token_hex(8)
        if recurrence := given.get("recurrence"):
            assert recurrence["pattern"]["daysOfWeek"] == [f"{start:%A}".lower()]
            span = recurrence["range"]
            entry.weeks = span.get("numberOfOccurrences") or (
                (date.fromisoformat(span["endDate"]) - start.date()).days // 7 + 1
            )
        self.transactions[entry.id] = given["transactionId"]
        self.tell("invite", entry)
        return self.keep(entry)

    def _json(self, entry, select=None):
        def status(answer):
            names = {"tentative": "tentativelyAccepted", "none": "notResponded"}
            return {"response": names.get(answer, answer)}

        def person(address):
            return {"emailAddress": {"name": address, "address": address}}

        start, end = (
            {"dateTime": f"{_utc(one):%Y-%m-%dT%H:%M:%S}.0000000", "timeZone": "UTC"}
            for one in (entry.start, entry.end)
        )
        wrapped = bytes(40) + b"vCal-Uid\x01\0\0\0" + entry.uid.encode() + b"\0"
        item = {
            "id": entry.id,
            "iCalUId": wrapped.hex().upper(),
            "subject": entry.title,
            "start": start,
            "end": end,
            "isAllDay": entry.all_day,
            "isCancelled": entry.cancelled,
            "isOrganizer": entry.organizer == ME,
            "location": {"displayName": entry.location},
            "organizer": person(entry.organizer),
            "attendees": [person(who) | {"status": status(a)} for who, a in entry.invited.items()],
            "responseStatus": status(entry.invited.get(ME, "organizer")),
            "showAs": "free" if entry.free else "busy",
            "seriesMasterId": entry.series or None,
            "transactionId": self.transactions.get(entry.series or entry.id),
        }
        return {name: item[name] for name in select.split(",")} if select else item


def _graph_time(given):
    return datetime.fromisoformat(given["dateTime"]).replace(tzinfo=ZoneInfo(given["timeZone"]))


def _utc(moment, zone=UTC):
    if isinstance(moment, datetime):
        return moment.astimezone(UTC)
    return datetime.combine(moment, time(), zone).astimezone(UTC)
