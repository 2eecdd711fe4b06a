"""How the user greets a person and signs off, learnt from their sent mail.

Nothing is copied from old mail but a salutation or sign-off from the lists here, a form of this
recipient's name, and a form of the user's own.
"""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from mail.index.sent import SentMail, Written
from mail.message import Person, is_title
from mail.sending.drafts import Letter
from saymail.language.spoken import listed
from saymail.language.words import same_given_name

_Vote = TypeVar("_Vote", bound=Hashable)

SALUTATION = r"hi there|hi|hiya|hey there|hey|hello|dear|greetings"
_TIME_OF_DAY = r"(?:good )?(?:morning|afternoon|evening)"
SIGN_OFF = (
    r"(?:(?:kind|best|warm|warmest) )?regards|best wishes|all the best|best|cheers|many thanks"
    r"|thanks|thank you|thx|(?:yours )?sincerely|yours(?: truly| faithfully| ever)?|warmly"
    r"|take care|talk soon|speak soon|(?:lots of )?love"
)
_PAUSE = r"(?P<pause>[,:!]| ?(?:--?|[–—])(?=\s|(?<=--)))"
_FORMAL = re.compile(r"(?i)dear\b|(?:\w+ )?(?:mrs?|ms|miss|mx|dr|prof|professor)\b")
_TO_ONE, _TO_ANYONE = 12, 40  # how many recent messages are read
_LAST_LINES = 8  # a signature block may follow the name


@dataclass(frozen=True)
class _Greeting:
    salutation: str = ""
    name: str = ""
    pause: str = ""

    def __str__(self) -> str:
        words = f"{self.salutation} {self.name}".strip()
        return words and words + self.pause


@dataclass(frozen=True)
class Habits:
    sent: SentMail
    account_id: str

    def greeting(self, to: Sequence[Person]) -> str:
        if len(to) == 1 and (own := _usual_greeting(self._to_only(to[0]), to[0], least=2)):
            return str(own)
        to_one = [mail for mail in self._to_anyone() if len(mail.to) == 1]
        return greeting_for(to, _usual_greeting(to_one, None, least=3))

    def closing(self, to: Sequence[Person], sender: Person) -> str:
        if len(to) == 1:
            theirs = [_closing_in(mail.text, sender) for mail in self._to_only(to[0])]
            if (own := _usual_closing(theirs, least=2)) is not None:
                return own
        closings = [_closing_in(mail.text, sender) for mail in self._to_anyone()]
        usual = _usual_closing([c for c in closings if "love" not in c[0].lower()], least=3)
        return sender.first_name if usual is None else usual

    def is_formal(self, person: Person) -> bool:
        """Whether the user opens with "Dear" or a title, to them or else to most people."""
        return _FORMAL.match(self.greeting([person])) is not None

    def _to_only(self, person: Person) -> list[Written]:
        sent = self.sent.to(person.address, _TO_ONE * 2)
        return [mail for mail in sent if len(mail.to) == 1 and _is_telling(mail)][:_TO_ONE]

    def _to_anyone(self) -> list[Written]:
        return list(filter(_is_telling, self.sent.from_account(self.account_id, _TO_ANYONE)))


def greeting_for(to: Sequence[Person], style: _Greeting | None = None) -> str:
    style = style or _Greeting("Hi", "name", ",")
    names = [person.first_name for person in to]
    if style.name and not all(names):
        return f"{'Hello' if style.salutation == 'Dear' else style.salutation or 'Hi'},"
    return str(replace(style, name=style.name and listed(names)))


def signs_off(signature: str) -> bool:
    """Whether it opens with a sign-off of its own, such as "Best wishes,"."""
    return re.match(rf"(?i)(?:{SIGN_OFF}) *(?:[,.!\n]|$)", signature) is not None


def greets(text: str) -> bool:
    """Whether it opens with a greeting of its own."""
    return re.match(r"(?i)(hi|hello|hey|dear)\b", text) is not None


def greeting_and_rest(words: str, to: Sequence[Person]) -> tuple[str, str] | None:
    """ "Hi Bruce" and "sorry for the wait", if the words open with a greeting."""
    known = "|".join(map(_forms_of, to))
    called = rf"(?:{known}|all|both|everyone|team|folks)(?: and (?:{known}))*"
    hello, anyone = rf"(?:{SALUTATION}|{_TIME_OF_DAY})", r"(?!again\b|I\b)[\w']+\.?(?: [\w']+)?"
    found = re.fullmatch(rf"(?is)\W*({hello},? {called})\b[,.!:]*(.*)", words)
    found = found or re.fullmatch(rf"(?is)\W*({hello}(?: {anyone})?)(?:[,.!:]+(.*))?", words)
    return (found[1], (found[2] or "").strip()) if found else None


def greeted_name(letter: Letter) -> str:
    """What its greeting calls the recipients, else their first names."""
    called = re.sub(rf"(?i)^(?:{SALUTATION}|{_TIME_OF_DAY})\b ?|\W+$", "", letter.greeting)
    names = [person.first_name for person in letter.to]
    return called or (listed(names) if all(names) else "")


def _is_telling(mail: Written) -> bool:
    """A bare "ok", or a forward with no note, says nothing of the user's manners."""
    return len(mail.text.split()) > 2


def _usual_greeting(sent: list[Written], person: Person | None, least: int) -> _Greeting | None:
    """With no `person`, a name stands only for the habit of using one."""
    found = [_greeting_in(mail.text, person or mail.to[0]) for mail in sent]
    if person is None:
        found = [replace(greeting, name=greeting.name and "name") for greeting in found]
    used = [greeting for greeting in found if str(greeting)]
    if used and 2 * len(used) >= len(found):
        return _commonest(used) if person or len(found) >= least else None
    return _Greeting() if len(found) >= least else None


def _greeting_in(text: str, person: Person) -> _Greeting:
    opening = rf"(?:(?P<salutation>{SALUTATION}|{_TIME_OF_DAY})\b)?"
    found = re.match(
        rf"{opening}(?:,? ?(?P<name>{_forms_of(person)})\b)?(?:{_PAUSE}|\.?(?= *\n))", text, re.I
    ) or re.match(rf"{opening} (?P<name>)[\w. ]{{1,30}}{_PAUSE}", text, re.I)
    if found is None or not (found["salutation"] or found["name"]):
        return _Greeting()
    salutation = found["salutation"] or ""
    if re.fullmatch(_TIME_OF_DAY, salutation, re.I):  # it may be read at any hour
        salutation = "Hello"
    # A name that is not known to be theirs gives way to the one that is.
    name = person.first_name if found["name"] == "" else found["name"] or ""
    if not name and salutation.lower() == "dear":
        salutation = "Hello"
    return _Greeting(salutation, name, found["pause"] or "")


def _forms_of(person: Person) -> str:
    """A pattern for what someone may be called: Dana, Dan, Ms Whitfield, Dana Whitfield."""
    words = [word for word in person.name.split() if not is_title(word)]
    if not words:
        return "(?!)"
    first, last = words[0].lower(), re.escape(words[-1])
    given = {first, *same_given_name(first), *(first[:n] for n in range(3, len(first)))}
    called = "|".join(sorted(map(re.escape, given), key=len, reverse=True))
    return rf"(?:mrs?|ms|miss|mx|dr|prof|professor)\.? {last}|(?:{called})(?: {last})?|{last}"


def _closing_in(text: str, sender: Person) -> tuple[str, str]:
    """The sign-off with what parts it from the name, and the name."""
    words = sender.name.split()
    initials = (
        rf"{re.escape(words[0][0])}\.?(?:\w?\.?{re.escape(words[-1][0])}\.?)" if words else "(?!)"
    )
    short = rf"(?-i:{re.escape(words[0][:2])}|{re.escape(words[0][0])})" if words else "(?!)"
    name = rf"(?P<name>{_forms_of(sender)}|{initials}|{short})"
    sign_off = rf"(?P<off>{SIGN_OFF})(?P<mark>[,.!]?)"
    tail = "\n".join(line.strip() for line in text.splitlines()[-_LAST_LINES:])
    start = r"(?:^|(?<=[.?!)]) +|  )"
    found = re.search(rf"{start}(?:{sign_off}(?P<gap>\s+))?(?:- ?)?{name}$", tail, re.I | re.M)
    if found:
        gap = "\n" if "\n" in (found["gap"] or "") else " "
        return f"{found['off']}{found['mark']}{gap}" if found["off"] else "", found["name"]
    alone = re.search(rf"\n{sign_off}\Z", tail, re.I)
    return alone[0].strip() if alone else "", ""


def _usual_closing(found: list[tuple[str, str]], least: int) -> str | None:
    used = [closing for closing in found if any(closing)]
    if not used or 2 * len(used) < len(found):
        return "" if len(found) >= least else None
    name = _commonest(name for _, name in used)
    return _commonest(off for off, signed in used if signed == name) + name


def _commonest(votes: Iterable[_Vote]) -> _Vote:
    """The most recent wins a tie."""
    return Counter(votes).most_common(1)[0][0]
