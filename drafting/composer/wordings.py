"""Looks an act's words up in wordings.toml, which describes its own notation."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, cast

from drafting.composer.clauses import Act, Clause
from drafting.composer.matter import Kind, Matter
from drafting.composer.shapes import SHAPES
from mail.message import is_title
from saymail.language.spoken import as_sentence, listed

_KEY = re.compile(r"(?P<openings>.*?) ?(?P<shape>[A-Z]+)?")
_OPTIONAL = re.compile(r"\[([^\]]*)]")
_BLANK = re.compile(r"\{(\w+)}")


@dataclass(frozen=True)
class Setting:
    """What the wording depends on, besides the user's words."""

    matter: Matter = field(default_factory=Matter)
    formal: bool = False
    names: tuple[str, ...] = ()
    """Those of the recipients, in full."""


def fitted(act: Act, words: str, setting: Setting) -> str:
    """The first of the act's wordings that takes these words; empty if none does."""
    words = words.rstrip(".?!,;: ") + "." * words.lower().rstrip("?!,").endswith(".m.")
    for key, wording in _table().get(act, {}).items():
        found = _KEY.fullmatch(key)
        if found is None or isinstance(wording, dict):
            continue
        for opening in found["openings"].split("|"):
            rest = _after(opening, words)
            if rest is not None and (not found["shape"] or SHAPES[found["shape"]](rest)):
                return _filled(wording, setting, words=rest, all=words)
    return ""


def standing(act: Act, part: str, setting: Setting) -> str:
    """The act's "alone" or "thanks" for this kind of mail; empty if it has none."""
    matter, wordings = setting.matter, _table().get(act, {}).get(part, {})
    blanks = {"matter": matter.name, "topic": matter.topic, "meetings": _meetings(setting.names)}
    for wording in filter(None, map(wordings.get, (matter.kind, "any"))):
        needed = _BLANK.findall(_OPTIONAL.sub("", _in_register(wording, setting)))
        if all(blanks[name] for name in needed):
            return _filled(wording, setting, **blanks)
    return ""


def offer(times: Sequence[str], purpose: str, setting: Setting) -> str:
    """`purpose` opens with a preposition: "for a call"."""
    wording = _table()["offer_times"]["free"]["several" if times[1:] else "one"]
    return _filled(wording, setting, times=listed(times, "or"), words=purpose)


def suggested(kind: Kind, days: Sequence[str] = ()) -> list[Clause]:
    """Two or three ways to answer that kind of mail. `days` are two that it gives a choice of."""
    table = _table()["suggestions"]
    replies = [*(f"accept {day}" for day in days), *table["days"]]
    parts = (one.partition(" ") for one in (replies if days else table.get(kind, table["any"])))
    return [Clause(cast(Act, act), words) for act, _, words in parts]


@cache
def _table() -> dict[str, dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("wordings.toml").read_text("utf-8"))


def _after(opening: str, words: str) -> str | None:
    if not opening:
        return words or None
    is_opened = f"{words.lower()} ".startswith((f"{opening} ", f"{opening}, "))
    return words[len(opening) :].lstrip(" ") if is_opened else None


def _in_register(wording: str | list[str], setting: Setting) -> str:
    return wording if isinstance(wording, str) else wording[setting.formal]


def _filled(wording: str | list[str], setting: Setting, **blanks: str) -> str:
    text = _OPTIONAL.sub(
        lambda part: part[1] if all(blanks[name] for name in _BLANK.findall(part[1])) else "",
        _in_register(wording, setting),
    )
    text = re.sub(r" (?=[,.?!](?: |$))", "", text.format_map(blanks))
    return as_sentence(text.replace(".m..", ".m."))


def _meetings(names: tuple[str, ...]) -> str:
    """ "Dana, meet Tom Becker. Tom, meet Dana Whitfield." """
    if len(names) < 2:
        return ""
    return " ".join(
        f"{name if is_title(name.split()[0]) else name.split()[0]}, meet"
        f" {listed([*names[:at], *names[at + 1 :]])}."
        for at, name in enumerate(names)
    )
