"""Finds the words of a draft that the user means, though they were said or heard another way."""

import math
import re
from collections.abc import Iterator
from itertools import takewhile

from text_to_num import alpha2digit

from drafting.terms import is_fact, likeness, squeezed
from saymail.language.roots import content_of, root
from saymail.language.spoken import as_sentence, sentences
from saymail.language.words import FUNCTION_WORDS

Span = tuple[int, int]

_UNIT = r"one|two|three|four|five|six|seven|eight|nine"
_TENS = r"twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
_NTH = r"first|second|third|fourth|fifth|sixth|seventh|eighth|ninth"
_TEEN = r"(?:thir|four|fif|six|seven|eigh|nine)teen"
_COUNT = (
    rf"(?:{_TENS})(?:[ -](?:{_UNIT}))?|{_TEEN}|ten|eleven|twelve|{_UNIT}|hundred|thousand|dozen"
)
_CLOCK = r" ?(?:[ap]\.m\.|[ap]m\b|o'clock)"
_SORTS = {
    "day": r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|today|tomorrow|tonight",
    "month": r"january|february|(?-i:March|May)|april|june|july|august|september|october"
    r"|november|december",
    "date": rf"\d\d?(?:st|nd|rd|th)|(?:(?:twenty|thirty)[ -])?(?:{_NTH})"
    rf"|{_TEEN}th|tenth|eleventh|twelfth|twentieth|thirtieth",
    "number": r"(?:(?:half|quarter) (?:past|to) |(?:five|ten|twenty|twenty[ -]five) past |half "
    r"|a (?=hundred|thousand|dozen))?"
    rf"(?:[$£€]?\d+(?:[,.:]\d+)*|(?:{_COUNT})(?:(?:(?<=[ne]d) and)? (?:{_COUNT}))*)"
    rf"(?:{_CLOCK})?|noon",
    "part": r"morning|afternoon|evening",
}
_SORTED = re.compile(
    r"(?<![\w'])(?:" + "|".join(f"(?P<{k}>{v})" for k, v in _SORTS.items()) + r")(?![\w'])", re.I
)
_TOKEN = re.compile(
    rf"(?:{_TENS})[ -](?:{_UNIT}|{_NTH})\b|\d+(?:[,.:]\d+)*(?:st|nd|rd|th)?|[ap]\.m\."
    r"|[^\W\d_]\w*(?:'(?!s\b)\w+|(?<=it)'s)*",
    re.I,
)
_SOUNDS_LIKE_NUMBER = {"for": "four", "fore": "four", "to": "two", "too": "two", "ate": "eight"}
_SIGNS = {"pound": "£", "quid": "£", "dollar": "$", "buck": "$", "euro": "€"}
_FAR = 20  # times as large or as small, a new number is hardly a correction of the old
_HINTS = {"time": r"\btime\b", "amount": r"\b(?:price|amount|cost)\b"}


def find(words: str, text: str) -> list[Span]:
    """Every place that says `words`; failing that, the words that sound most like them."""
    wanted, windows = _key(words), list(_windows(text, len(_TOKEN.findall(words)) + 2))
    found = [span for span in windows if _key(text[slice(*span)]) == wanted]
    if not found and wanted and not is_fact(words) and words.lower() not in FUNCTION_WORDS:
        heard = [
            (score, -len(said), said)
            for said in {text[slice(*span)] for span in windows}
            if (score := likeness(words, said)) >= 0.7
            and not is_fact(said)
            and said.lower() not in FUNCTION_WORDS
        ]
        found = [span for span in windows if heard and text[slice(*span)] == max(heard)[2]]
    return [s for at, s in enumerate(found) if at == 0 or s[0] >= found[at - 1][1]]


def sort_of(words: str) -> str | None:
    """day, month, date, number or part (of a day), if the words are just that."""
    found = _SORTED.fullmatch(words)
    return found.lastgroup if found else None


def sorted_parts(words: str) -> list[str]:
    """The days, numbers and so on in "Thursday at four"; none if it says anything more."""
    rest = set(_SORTED.sub("", words).lower().replace(",", "").split())
    is_only_those = rest <= {"at", "on", "the", "in", "of", "by"}
    return [found[0] for found in _SORTED.finditer(words)] if is_only_those else []


def of_same_sort(words: str, text: str) -> list[str]:
    sort = sort_of(words)
    same = list(dict.fromkeys(f[0] for f in _SORTED.finditer(text) if f.lastgroup == sort))
    return [said for said in same if said.lower() not in ("one", "first")] or same


def anchored(new: str, text: str) -> tuple[str, str] | None:
    """The old words and the new, where the new ones say what they replace: "4 chairs" for
    "3 chairs", "300 pounds" for "£250", "the blue van" for "the red van"."""
    number = _SORTED.match(new)
    if not (number and number.lastgroup == "number"):
        return _same_label(new, text) or _same_thing(new, text)
    things = new[number.end() :].strip()
    if not things or things.split()[0].lower() in FUNCTION_WORDS:
        return None
    noun, sign = root(things.split()[0].lower()), _SIGNS.get(things.lower().removesuffix("s"))
    pairs = []
    for old in (found for found in _SORTED.finditer(text) if found.lastgroup == "number"):
        after = re.match(r" (\w+)(?: (\w+))?", text[old.end() :])
        first, second = (word.lower() for word in after.groups("")) if after else ("", "")
        if after and root(first) == noun:
            rest = things.partition(" ")[2]
            is_said = not rest or text[old.end() + len(first) + 2 :].startswith(rest)
            pairs += [(f"{old[0]} {after[1]} {rest}".strip(), new)] * is_said
        elif old[0][0] == sign or (root(second) == noun and first not in FUNCTION_WORDS):
            pairs += [(old[0], number[0])] * (" " not in things)
    return pairs[0] if len(pairs) == 1 else None


def _same_label(new: str, text: str) -> tuple[str, str] | None:
    """ "Gate twelve" for "gate 9", "flat 4B" for "flat 2", "the following Monday" for "Friday"."""
    if day := re.fullmatch(r"(?i)(?:on )?((?:next|this|the following) (\w+day))", new):
        days = re.findall(rf"(?i)\b(?:(?:next|this) )?(?:{_SORTS['day']})\b", text)
        return (days[0], day[1]) if len(set(days)) == 1 and sort_of(day[2]) else None
    value = rf"(?:\d+[a-z]?|{_COUNT}|[b-hj-z])"
    said = re.fullmatch(rf"(?i)(?:the )?([a-z]+) ({value})", new)
    if not said or said[1].lower() in FUNCTION_WORDS:
        return None
    olds = set(re.findall(rf"(?i)\b({said[1]}) ({value}|(?-i:A))\b", text))
    if len(olds) != 1:
        return None
    noun, old = olds.pop()
    return f"{noun} {old}", f"{noun} {said[2].upper() if len(said[2]) == 1 else said[2]}"


def _same_thing(new: str, text: str) -> tuple[str, str] | None:
    said = re.fullmatch(r"(?i)(?:(?:the|an?|my|our|your) )?([a-z]+) ([a-z]+)", new)
    if not said or {said[1].lower(), said[2].lower()} & FUNCTION_WORDS or sort_of(said[1]):
        return None
    olds = re.findall(rf"(?i)\b(?:the|an?|my|our|your) ([a-z]+ {said[2]})\b", text)
    return (olds[0], f"{said[1]} {said[2]}") if len(olds) == 1 else None


def numbers_like(new: str, text: str, hint: str = "") -> list[str]:
    """The text's numbers that `new` may replace: its times for "eleven", its amounts for "three
    hundred". `hint` is what the user called it, such as "the price"."""
    numbers = of_same_sort(new, text)
    roles = {
        found[0]: _role(text[: found.start()], found[0], text[found.end() :])
        for found in _SORTED.finditer(text)
    }
    called = {root(word) for word in content_of(hint)}
    beside = [found[0] for found in _SORTED.finditer(text) if called & _beside(found)]
    if named := [old for old in numbers if old in beside]:
        return named
    hinted = next((role for role, words in _HINTS.items() if re.search(words, hint, re.I)), "")
    stated, value = hinted or _role("", new, ""), _value(new)
    role = stated or ("time" if value <= 12 else "amount")
    same = [old for old in numbers if roles[old] == role]
    if stated:
        return same or numbers
    if called:  # it names a thing that none of them counts
        return numbers
    if not same:
        return [old for old in numbers if roles[old] != "time"] or numbers

    def distance(old: str) -> float:
        return abs(math.log((_value(old) + 1) / (value + 1)))

    # "Four" is as likely to be the count as the time in "three chairs at ten".
    nearest = min(map(distance, same))
    if nearest > math.log(_FAR):
        return numbers
    near = [old for old in numbers if distance(old) < math.log(4)]
    if role != "time" and near[1:]:
        return near
    if role != "time" and near and distance(near[0]) < math.log(2):
        return near if roles[near[0]] != "time" else numbers
    rivals = [
        old
        for old in numbers
        if roles[old] != "time" and (distance(old) <= nearest or abs(_value(old) - value) <= 3)
    ]
    return [old for old in numbers if old in same or old in rivals]


def _beside(number: re.Match[str]) -> set[str]:
    """What it counts, as in "twenty large boxes", or is the value of, as in "the rent is 900"."""
    text = number.string
    after = takewhile(
        lambda word: word not in FUNCTION_WORDS,
        re.split(r"[.,;?!]", text[number.end() :].lower())[0].split()[:2],
    )
    before = re.search(
        r"(\w+)(?:'s| is| are| was| of| will be| comes to)?(?: at)? $", text[: number.start()]
    )
    return {root(word) for word in (*after, *([before[1].lower()] if before else []))}


def _role(before: str, number: str, after: str) -> str:
    """time, amount, or nothing where the words around a number do not say."""
    digits = alpha2digit(number.lower(), "en", threshold=0)
    if number[0] in "$£€" or re.match(rf"(?i) (?:{'|'.join(_SIGNS)})s?\b", after):
        return "amount"
    if re.search(rf"{_CLOCK}|:|noon|past |to |^half |^\d\d? [0-5]\d$", digits):
        return "time"
    follows = re.search(r"(?i)\b(?:at|by|until|till|around|from|before|after) $", before)
    noun = re.match(r" (\w+)", after)
    counts = noun and noun[1].lower() not in FUNCTION_WORDS | {"sharp"} and not sort_of(noun[1])
    return "time" if follows and _value(number) < 13 and not counts else ""


def _value(number: str) -> float:
    digits = alpha2digit(number.lower().replace("noon", "12"), "en", threshold=0)
    found = re.search(r"\d+(?:\.\d+)?", digits.replace(",", ""))
    if hundreds := re.fullmatch(r"(\d\d?) ([6-9]\d)", digits):  # "nine seventy-five"
        return float(hundreds[1] + hundreds[2])
    return (float(found[0]) if found else "dozen" in digits) * (12 if "dozen" in digits else 1)


def places_of(words: str, text: str) -> list[Span]:
    """As `find`, but the "three" of "three thousand" counts only where there is no other."""
    spans = find(words, text)
    longer = re.compile(rf"(?i)[ -](?:{_COUNT}|million)\b")
    whole = [
        (start, end)
        for start, end in spans
        if not longer.match(text, end) and not re.search(rf"(?i)\b(?:{_COUNT})[ -]$", text[:start])
    ]
    return (whole or spans) if sort_of(words) == "number" else spans


def as_number(words: str, other: str) -> str:
    """Beside a number, "for" is four."""
    return _SOUNDS_LIKE_NUMBER.get(words.lower(), words) if sort_of(other) == "number" else words


def replaced(text: str, spans: list[Span], new: str) -> str:
    for start, end in reversed(spans):
        before, old, after = text[:start], text[start:end], text[end:]
        words = new
        if old[0].isdigit() and sort_of(new) in ("number", "date"):
            words = re.sub(r"^(\d\d?) (\d\d)\b", r"\1:\2", alpha2digit(new, "en", threshold=0))
            clock = re.search(rf"(?i){_CLOCK}$", old)
            words += clock[0] if clock and words[-1].isdigit() else ""
        # "Next Thursday, not Tuesday" must not give "next next Thursday".
        first, last = (words.split() or [""])[0], (words.split() or [""])[-1]
        if " " in words or first[:1] in ("$", "£", "€"):
            before = re.sub(rf"(?i)(?:\b{re.escape(first)} |[$£€](?=$))$", "", before)
        if " " in words:
            after = re.sub(rf"(?i)^ ?{re.escape(last)}(?!\w)", "", after)
        if (
            re.search(r"\b[Aa]n? $", before)
            and words[:1].isalpha()
            and words[0].lower() not in "hu"
        ):
            before = re.sub(r"n? $", "n " if words[0].lower() in "aeio" else " ", before)
        if not words:
            before, after = (
                (before.rstrip(" ,"), after) if after[:1] in ".?!" else (before, after.lstrip(" ,"))
            )
        rest = words + (after[1:] if words.endswith(".") and after[:1] == "." else after)
        if old.endswith(".") and not words.endswith(".") and not after[:2].strip().islower():
            rest = f"{words}.{after}" if after[:1] in ("", " ") else rest
        opens = before.rstrip(" ")[-1:] in ("", ".", "?", "!", "\n") and old[0].isupper()
        text = before + (as_sentence(rest, "") if opens else rest)
    return text.strip()


def with_sentence(text: str, index: int, new: str) -> str:
    """With one sentence replaced, or taken out. Line breaks elsewhere stay."""
    start = end = 0
    for sentence in sentences(text)[: index + 1]:
        found = re.compile(r"\s+".join(map(re.escape, sentence.split()))).search(text, end)
        assert found is not None
        start, end = found.span()
    return (text[:start] + new + (text[end:] if new else text[end:].lstrip())).strip()


def _windows(text: str, longest: int) -> Iterator[Span]:
    tokens = list(_TOKEN.finditer(text))
    for at, first in enumerate(tokens):
        yield from ((first.start(), last.end()) for last in tokens[at : at + longest])


def _key(words: str) -> str:
    digits = alpha2digit(words.lower(), "en", threshold=0)
    return squeezed(re.sub(r"(?<=\d)\.(?=\d)", "point", digits))
