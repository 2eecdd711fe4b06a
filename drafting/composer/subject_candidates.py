"""The subjects that a body could have, each with the features by which it is scored.

`training/subjects` makes the weights. A change to the features needs new ones.
"""

import re
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from saymail.language.spoken import as_sentence
from saymail.language.words import (
    DETERMINERS,
    FUNCTION_WORDS,
    NUMBER_WORDS,
    TIME_WORDS,
    WEEKDAYS,
    is_given_name,
    parts_of_speech,
    verb_forms,
    word_set,
)

BUCKETS = 1 << 16

_MOST_TOKENS, _LONGEST_SPAN, _LONGEST_WHOLE, _LONGEST_WORD = 60, 4, 6, 30
_TOKEN = re.compile(r"\w+://\S+|\w+(?:[-'&@./:]\w+)*|[^\w\s]|\n")
_LINKS = word_set("of for and or to in on from with the")
_DAYS = WEEKDAYS | word_set("today tomorrow tonight yesterday")
_FIGURES = NUMBER_WORDS | word_set(
    "dollar dollars pound pounds euro euros cents bucks quid percent half dozen noon midnight"
)
_DOUBTS = word_set("not no never cannot nobody neither nor without hardly stop if unless whether")
_OUTCOMES = word_set(
    "late early free open shut ready fine okay ok yes good bad right wrong due full safe clear "
    "down complete available possible successful"
)
_GROUPS = {
    "day": _DAYS,
    "time": TIME_WORDS
    | word_set("minute hour day week month year time morning afternoon evening night moment"),
    "vague": word_set(
        "thing way bit lot couple kind sort chance idea point question problem issue news update "
        "message email note reply reminder detail copy word favour favor luck hello hi hey dear "
        "sorry thanks end rest people stuff"
    ),
    "person": word_set(
        "mum mom dad mother father sister brother son daughter husband wife kid children family "
        "friend boss manager team client customer landlord neighbour neighbor colleague guy"
    ),
}


@dataclass(frozen=True)
class Candidate:
    subject: str
    source: str | tuple[int, int]
    """The name of a fixed subject, "whole" for the body itself, or the place of a span in it."""
    features: list[int]


@dataclass(frozen=True)
class _Word:
    text: str
    kind: str
    """A function word or mark itself, or else all the parts of speech that it can be."""
    is_content: bool
    """Whether a span may open or end with it. No figure, pronoun, auxiliary or negation is."""
    is_outcome: bool
    """Whether it can say how something turned out: "cancelled", "ready"."""
    can_end: bool


def candidates(text: str) -> list[Candidate]:
    """Empty if the text has no words."""
    text = text[: _MOST_TOKENS * _LONGEST_WORD].replace("’", "'")
    tokens = list(_TOKEN.finditer(text))[:_MOST_TOKENS]
    if not any(token[0][0].isalnum() for token in tokens):
        return []
    text = text[: tokens[-1].end()]
    words = [_word(token[0].lower()) for token in tokens]
    return [*_spans(text, tokens, words), *_fixed(text.lower(), words), *_whole(text, words)]


def _spans(text: str, tokens: list[re.Match[str]], words: list[_Word]) -> Iterator[Candidate]:
    edge = _Word("^", "^", False, False, False)
    padded = [edge] * 3 + words + [edge] * 3
    named = sentence = 0
    ends = [
        _closing(*padded[at + 2 : at + 6]) if one.can_end else [] for at, one in enumerate(words)
    ]
    for start, first in enumerate(words):
        sentence += first.text in ".?!"
        if not first.is_content:
            continue
        before = padded[start : start + 3]
        is_doubted = any(_is_doubt(one.text) for one in words[max(0, start - 5) : start])
        if is_doubted and "VERB" in first.kind and before[2].text not in DETERMINERS:
            continue  # "don't book flights" must not become "Book flights"
        is_capital = tokens[start][0][0].isupper() and before[2].text not in "^.?!\n"
        opening = _opening(before, first) + _hashed(
            f"named {min(named, 3)}",
            f"named {min(named, 2)} {before[2].kind}",
            f"sentence {min(sentence, 3)}",
            f"place {min(start // 3, 8)}",
            f"capital {is_capital} {first.kind}",
        )
        named += before[2].text in DETERMINERS
        for end in range(start, min(len(words), start + _LONGEST_SPAN)):
            last, span = words[end], words[start : end + 1]
            has_day = (
                last.text.removesuffix("'s") in _DAYS or first.text.removesuffix("'s") in _DAYS
            )
            if not (last.is_content or last.text in _LINKS) or (has_day and end > start):
                break
            if is_doubted and last.is_outcome:
                break
            if last.can_end:
                place = tokens[start].start(), tokens[end].end()
                features = opening + ends[end] + _inside(before[2], span, padded[end + 4])
                yield Candidate(_titled(text, *place), place, features)


def _opening(before: list[_Word], first: _Word) -> list[int]:
    third, second, previous = before
    return _hashed(
        f"first {first.text}",
        f"first is {first.kind}",
        f"after {previous.text}",
        f"after a {previous.kind}",
        f"after {second.text} {previous.text}",
        f"after {third.text} {second.text} {previous.kind}",
        f"after a {second.kind} {previous.kind}",
        f"after a {previous.kind} is {first.kind}",
        f"two after {second.text}",
        f"three after {third.text}",
    )


def _closing(previous: _Word, last: _Word, following: _Word, second: _Word) -> list[int]:
    return _hashed(
        f"last {last.text}",
        f"last is {last.kind}",
        f"ending {last.text[-3:]}",
        f"last is {previous.kind} {last.kind}",
        f"before {following.text}",
        f"before a {following.kind}",
        f"before {following.text} {second.text}",
        f"before a {following.kind} {second.kind}",
        f"before a {following.kind} is {last.kind}",
        f"before {following.text} is {last.text}",
    )


def _inside(previous: _Word, span: list[_Word], following: _Word) -> list[int]:
    shape = " ".join(one.kind for one in span)
    return _hashed(
        f"length {len(span)}",
        f"shape {shape}",
        f"between {previous.kind} {following.kind}",
        *(f"holds {one.text}" for one in span),
        *(f"holds a {one.kind}" for one in span[:-1]),
    )


def _titled(text: str, start: int, end: int) -> str:
    span = " ".join(text[start:end].split()).removesuffix("'s")
    before = text[max(0, start - 80) : start].lower()
    if found := _openings().search(before):
        *cues, article = found.groups()
        if not _is_doubted(before, found.start()):
            opening = next(one for one, cue in zip(_table()["openings"], cues, strict=True) if cue)
            return f"{opening} {article}{span}"
    return as_sentence(span, "")


def _fixed(text: str, words: list[_Word]) -> Iterator[Candidate]:
    for name, cue in _cues().items():
        found = cue.search(text)
        if found and not _is_doubted(text, found.start()):
            after = [*_TOKEN.findall(text, found.end())[:2], "^", "^"]
            features = _hashed(
                name,
                "fixed",
                f"{name} cue {found[0] if name != 'question' else ''}",
                f"{name} opens {found.start() < 12}",
                f"{name} before {after[0]}",
                f"{name} before {after[0]} {_word(after[1]).kind}",
                f"{name} length {min(len(words) // 5, 4)}",
            )
            yield Candidate(_table()["fixed"][name]["subject"], name, features)


def _whole(text: str, words: list[_Word]) -> Iterator[Candidate]:
    """A body of a few words can be its own subject."""
    said = words[:-1] if words[-1].text in ".!" else words
    if len(said) <= _LONGEST_WHOLE and not any(one.kind in ("figure", *".?!\n") for one in said):
        features = _hashed("whole", f"whole {len(said)}", *(f"whole {one.kind}" for one in said))
        yield Candidate(as_sentence(" ".join(text.split()).rstrip(".!"), ""), "whole", features)


def _is_doubt(word: str) -> bool:
    return word in _DOUBTS or word.endswith("n't") or word in ("dont", "wont", "cant")


def _is_doubted(text: str, at: int) -> bool:
    clause = re.split(r"[.,;?!\n]", text[:at])[-1]
    return any(map(_is_doubt, clause.split()[-5:]))


@lru_cache(8192)
def _word(text: str) -> _Word:
    if (text in _FIGURES and text != "first") or re.search(r"\d|^[$€£%]", text):
        return _Word(text, "figure", False, False, False)
    if "-" in text and set(text.split("-")) <= _FIGURES:
        return _Word(text, "figure", False, False, False)
    base, _, ending = text.partition("'")
    is_function = base in FUNCTION_WORDS or base in ("let", "please") or _is_doubt(text)
    if is_function or ending not in ("", "s") or not text[0].isalpha():
        return _Word(text, text, False, False, False)
    if len(text) > _LONGEST_WORD or re.search("[@/:]", text):
        return _Word(text, "address", False, False, False)
    parts, forms = parts_of_speech(base), verb_forms(base)[1]
    is_past = bool(forms & {"VBD", "VBN"}) and "VB" not in forms
    kind = "+".join(sorted(parts | forms)) or ("name" if is_given_name(base) else "unknown")
    groups = (name for name, words in _GROUPS.items() if {base, base.removesuffix("s")} & words)
    kind = next(groups, kind) + ending
    is_outcome = is_past or base in _OUTCOMES
    # The dictionary knows some nouns, such as "vet", only as verbs.
    is_noun = "NOUN" in parts or not parts or ("VERB" in parts and not is_past)
    can_end = is_noun and base not in _OUTCOMES and base != "first"
    return _Word(text, kind, True, is_outcome, can_end)


def _hashed(*features: str) -> list[int]:
    return [zlib.crc32(feature.encode(errors="replace")) % BUCKETS for feature in features]


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("subjects.toml").read_text("utf-8"))


@cache
def _cues() -> dict[str, re.Pattern[str]]:
    fixed = _table()["fixed"]
    return {
        name: re.compile(one["cue"] if name == "note" else rf"\b(?:{one['cue']})\b")
        for name, one in fixed.items()
    }


@cache
def _openings() -> re.Pattern[str]:
    cues = "|".join(f"({cue})" for cue in _table()["openings"].values())
    return re.compile(rf"\b(?:{cues}) ((?:the |your |an? )?)$")
