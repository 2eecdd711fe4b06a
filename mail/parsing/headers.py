"""Header values as text, people and dates, however oddly they were written."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message as Mime
from email.utils import getaddresses, parsedate_to_datetime

from mail.message import Person
from mail.parsing.charsets import decode_text
from mail.parsing.relays import is_named_in, words_in
from mail.parsing.structure import parameter

_LONGEST_HEADER = 100_000
_ENCODED_WORDS = re.compile(r"=\?[^?\s]+\?[bq]\?[^?]*\?=(?:\s*=\?[^?\s]+\?[bq]\?[^?]*\?=)*", re.I)
_LOOSE_ADDRESS = re.compile(r"[^\s<>,;:\"()@]{1,100}+@[\w.-]{1,200}")
_BARE_ADDRESSES = re.compile(r"(?:[\w.+'-]++@[\w.-]++(?:, ?|$))++")
_SURNAME_FIRST = re.compile(r"([\w' -]{1,60}, [\w.' -]{1,60})<([^<>@\s]++@[^<>\s]++)>")
_VIA = re.compile(r"(?P<author>.+?) via (?P<relay>.+)")
_VIA_IN_BRACKETS = re.compile(r"(?P<author>.+?) ?[(\[](?:\S+ )?via (?P<relay>.+)[)\]]", re.I)
_BRACKETS = re.compile(r"(?P<author>.+?) ?\((?P<relay>[^()]+)\)")
_OFFSET = re.compile(r":\d\d ([+-])(0\d|1[0-4])(00|30|45)\b")
_MOST_REPEATS = 20
_LONGEST_ENCODED = 10_000
_ZONES = {"BST": "+0100", "CET": "+0100", "MET": "+0100", "CEST": "+0200", "EET": "+0200"}
_ZONES |= {"EEST": "+0300", "MSK": "+0300", "JST": "+0900", "KST": "+0900", "AEST": "+1000"}
_DATE_FORMS = (
    "%m/%d/%Y %I:%M:%S %p",
    "%m/%d/%Y %I:%M %p",
    "%d.%m.%Y %H:%M:%S",
    "%d.%m.%Y %H:%M",
    "%Y/%m/%d %H:%M:%S",
    "%a, %d %b %Y",
    "%d %b %Y",
)


class Headers:
    def __init__(self, mime: Mime) -> None:
        self._values: dict[str, list[str]] = {}
        for name, value in mime.raw_items():
            self._values.setdefault(name.lower(), []).append(str(value))
        self._charset = parameter(mime, "charset")

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def text(self, name: str) -> str:
        return decode_words(self._raw(name))

    def values(self, name: str) -> list[str]:
        """Each header of that name, from the top, with nothing decoded."""
        return list(self._all(name))

    def ids(self, name: str) -> list[str]:
        value = _printable(self._raw(name))
        if found := re.findall(r"<[^<>\s]{1,900}>", value):
            return found
        return [f"<{value}>"] if re.fullmatch(r"[^<>\s]{1,450}@[^<>\s]{1,450}", value) else []

    def people(self, name: str) -> tuple[Person, ...]:
        found: dict[str, Person] = {}
        for value in self._all(name):
            for display, address in _address_pairs(value):
                address = _printable(address).lower().strip("'")[:320]
                shown = _shown_name(decode_words(display), address) if display else ""
                found.setdefault(address, Person(shown, address))
        return tuple(found.values())

    def date(self) -> datetime | None:
        if date := _date(self._raw("date")):
            return date
        stamps = (value.rpartition(";")[2] for value in self._all("received"))
        return next(filter(None, map(_date, stamps)), None)

    def utc_offset_min(self) -> int | None:
        """In a date, "-0000" says that the zone is not known."""
        found = _OFFSET.search(self._raw("date")[:200])
        if found is None or found[0].endswith("-0000"):
            return None
        return (int(found[2]) * 60 + int(found[3])) * (1 if found[1] == "+" else -1)

    def _raw(self, name: str) -> str:
        return next(self._all(name), "")

    def _all(self, name: str) -> Iterator[str]:
        for value in self._values.get(name, [])[:_MOST_REPEATS]:
            value = value[:_LONGEST_HEADER]
            if not value.isascii():  # raw bytes are UTF-8, or else in the body's charset
                raw = value.encode("utf-8", "surrogateescape")
                try:
                    value = raw.decode()
                except UnicodeError:
                    value = decode_text(raw, self._charset)
            yield " ".join(value.split())


def _address_pairs(value: str) -> list[tuple[str, str]]:
    if _BARE_ADDRESSES.fullmatch(value):  # the standard parser is slow on long lists
        return [("", address) for address in value.replace(",", " ").split()]
    if one := _SURNAME_FIRST.fullmatch(value):  # the comma should have been quoted
        return [(one[1], one[2])]
    pairs: list[tuple[str, str]] = []
    with suppress(RecursionError):  # comments nested without end
        listed = value.replace(">;", ">,")  # Outlook's habit
        pairs = [pair for pair in getaddresses([listed]) if pair[1].find("@") > 0]
    return pairs or [("", address) for address in _LOOSE_ADDRESS.findall(value)]


def _date(value: str) -> datetime | None:
    for read in (_standard_date, datetime.fromisoformat, _written_date):
        with suppress(ValueError, TypeError, OverflowError, IndexError):
            date = read(value[:200].strip())
            if date.year < 200:  # years since 1900, from programs that met 2000 unprepared
                date = date.replace(year=date.year + 1900)
            if 1970 < date.year < 2200:
                return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    return None


def _standard_date(value: str) -> datetime:
    """The standard parser would take "PM" for a time zone, and knows few zones by name."""
    value = re.sub(r"\b(?:GMT|UTC)(?=[+-]\d)|\(.*", "", value).strip()
    value = re.sub(r"(?<= [+-]\d\d):(?=\d\d$)", "", value)
    value = re.sub(r"\b[A-Z]{3,4}$", lambda zone: _ZONES.get(zone[0], zone[0]), value)
    half = re.search(r"(?i)(?<=\d) ?([ap])m\b", value)
    date = parsedate_to_datetime(value.replace(half[0], "", 1) if half else value)
    return date.replace(hour=date.hour % 12 + 12 * (half[1] in "pP")) if half else date


def _written_date(value: str) -> datetime:
    for form in _DATE_FORMS:
        with suppress(ValueError):
            return datetime.strptime(value, form).replace(tzinfo=UTC)
    raise ValueError("The date is in no known form.")


def _shown_name(name: str, address: str) -> str:
    """Keeps, as "Nora Quinn via Jira", any sign that the address is not the named person's."""
    name, relay = name[:200], ""
    if found := _VIA_IN_BRACKETS.fullmatch(name) or _VIA.fullmatch(name):
        name, relay = found["author"], found["relay"]
    elif (found := _BRACKETS.fullmatch(name)) and not is_named_in(found["author"], address):
        # "Nora Quinn (Jira) <jira@...>", but not "Nora Quinn (Acme) <nq@acme.example>"
        relay = found["relay"] if address.partition("@")[0] in words_in(found["relay"]) else ""
    name, relay = tidy_name(name), " ".join(relay.strip(" '\"").split())
    return f"{name} via {relay}" if name and relay and "@" not in relay else name


def tidy_name(name: str) -> str:
    """A display name as it would be said: "Whitfield, Dana (Legal)" gives "Dana Whitfield"."""
    name = re.sub(r"\(.*?\)|<.*", "", name[:200]).strip(" '\"")
    if "@" in name:
        return ""
    last, comma, first = name.partition(",")
    is_suffix = re.fullmatch(r"(?i)\s*(inc|ltd|llc|jr|sr|ph\.?d|m\.?d|esq|cpa)\.?", first)
    if comma and len(last.split()) <= 2 and len(first.split()) <= 2 and not is_suffix:
        name = f"{first} {last}"
    name = " ".join(name.split())
    return name.title() if name.islower() or (name.isupper() and " " in name) else name


def decode_words(value: str) -> str:
    def decode(words: re.Match[str]) -> str:
        try:
            parts = decode_header(words[0][:_LONGEST_ENCODED])
        except (HeaderParseError, ValueError):
            return words[0]
        return "".join(p if isinstance(p, str) else decode_text(p, charset) for p, charset in parts)

    return _printable(_ENCODED_WORDS.sub(decode, value))


def _printable(text: str) -> str:
    text = " ".join(text.split())
    return text if text.isprintable() else "".join(filter(str.isprintable, text))
