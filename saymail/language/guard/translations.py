"""What can be checked of a translation without knowing its language."""

import re
import unicodedata

from text_to_num import alpha2digit

from saymail.language.guard.change import Change
from saymail.language.guard.reading import Reading
from saymail.language.words import MONTHS, WEEKDAYS, is_given_name, parts_of_speech

_FIGURE = re.compile(r"\d{1,3}(?:[,.' ]\d{3})+(?!\d)|\d+")
_DAYS = WEEKDAYS | MONTHS - {"may", "march"} | {"today", "tomorrow", "yesterday"}
_MONEY = {
    "$": r"\$|\b(?:dollar|buck|usd)",
    "£": r"£|\b(?:pound|quid|gbp)",
    "€": r"€|\beur(?:os?)?\b",
}
_PLACEHOLDER = re.compile(r"[\[\]{}<>]|```|[\x00-\x08\x0b-\x1f\u202a-\u202e]")


def added_forms(source: str, translated: str) -> list[Change]:
    """Links and addresses are the same in every language."""
    changes = []
    if _links(translated) - _links(source):
        changes.append(Change("link", "added or changed a link or an address"))
    if _PLACEHOLDER.search(translated) and not _PLACEHOLDER.search(source):
        changes.append(Change("placeholder", "left a placeholder"))
    return changes if translated.strip() else [Change("omission", "wrote nothing")]


def lost_figures(source: str, translated: str) -> list[str]:
    """Those in digits that an English translation has neither in digits nor in words."""
    kept = _figures(alpha2digit(translated, "en", threshold=0))
    names_month = any(month in translated.lower() for month in MONTHS)  # "14.03." is 14 March
    return [f"{n}" for n in sorted(_unmatched(_figures(source), kept)) if n > 12 or not names_month]


def translation_changes(source: str, translated: str, back: str) -> list[Change]:
    """`source` is English, and `back` is `translated` put into English again."""
    changes = [*added_forms(source, translated), *added_forms(source, back)]
    if _links(source) - _links(translated):
        changes.append(Change("link", "dropped a link or an address"))
    # "One" is as often an article or a pronoun, and comes and goes in translation.
    said, heard = (_figures(alpha2digit(text, "en", threshold=0)) - {1} for text in (source, back))
    written = _figures(translated)
    # The way back could hide a wrong figure, so digits are checked in the translation itself.
    lost = _unmatched(said, heard) | _unmatched(_figures(source), written)
    added = _unmatched(heard, said) | {n for n in _unmatched(written, said) if n > 12}
    for did, numbers in (("dropped", lost), ("added", added)):
        changes += [Change("number", f"{did} the number {n}") for n in sorted(numbers)]
    old, new = Reading(source), Reading(back)
    for did, one, other in (("dropped", old, new), ("added", new, old)):
        changes += [Change("date", f"{did} {day.title()}") for day in _days(one) - _days(other)]
        changes += [Change("name", f"{did} the name {name}") for name in _new_names(one, other)]
    if _currencies(source) != _currencies(back):
        changes.append(Change("amount", "changed a currency"))
    return list(dict.fromkeys(changes))


def _links(text: str) -> set[str]:
    spaced = re.sub(r"[^\x00-\u024f]", " ", text)  # some scripts put no space around one
    return {one.key for one in Reading(spaced).tokens if one.kind in ("link", "address")}


def _figures(text: str) -> set[int]:
    found = _FIGURE.findall(unicodedata.normalize("NFKC", text))
    return {int(re.sub(r"\D", "", figure)) for figure in found} - {0}


def _unmatched(numbers: set[int], others: set[int]) -> set[int]:
    """3 pm may be written 15:00."""
    return {n for n in numbers - others if not (n <= 24 and (n + 11) % 24 + 1 in others)}


def _days(text: Reading) -> set[str]:
    words = re.findall(r"[a-z]+", " ".join(t.said for t in text.tokens if t.kind == "date").lower())
    return {day for day in _DAYS | {"may", "march"} if any(day[:3] == w[:3] for w in words)}


def _new_names(text: Reading, other: Reading) -> list[str]:
    """A capitalised everyday word, such as "Regards", is translated like any other."""
    names = (one for one in text.tokens if one.kind == "name" and not other.has(one))
    return [
        one.said
        for one in names
        if one.said.lower() not in ("mr", "mrs", "ms", "dr", "mum", "mom")
        and (is_given_name(one.said) or not parts_of_speech(one.said.lower()))
    ]


def _currencies(text: str) -> set[str]:
    return {sign for sign, pattern in _MONEY.items() if re.search(pattern, text, re.I)}
