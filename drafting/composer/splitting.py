"""Tells what is said to Saymail ("and ask if…") from what is said to the recipient."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import cast

import numpy as np

from drafting.composer.addressee import meaning_them, names_a_person
from drafting.composer.clauses import Act, Clause, Meant
from drafting.composer.instructions import NAME, is_known, plain_opening
from drafting.composer.tagger import ROLES, Chances, Tagger
from drafting.composer.viewpoint import bare, with_you
from saymail.language.words import CONJUNCTIONS, FUNCTION_WORDS, MODALS

_FOR_SAYMAIL = 0.5  # the chance from which a word is kept out of the message
_SURE_SKIP = 0.85  # of its surest word, for a stretch to be left out unmentioned
_SURE_ACT = 0.6  # an act makes Saymail write words of its own
_WORD, _OWN, _SKIP, _DESCRIBE = range(4)
_LEADS_TO_A_VERB = MODALS | {"to", "of", "please", "a", "the"}
_NEEDS_WORDS = ("tell", "ask", "remind", "dictate")


@dataclass
class _Part:
    act: Act
    breaks: int = 0
    places: list[int] = field(default_factory=list)


def split(tagger: Tagger, act: Act, lines: Sequence[str], recipients: Sequence[str]) -> Meant:
    words, breaks = list[str](), dict[int, int]()
    for line in lines:
        words += line.split()
        breaks[len(words)] = min(breaks.get(len(words), 0) + 1, 2)
    chances, as_recipient = tagger.roles(act, words, recipients)
    roles, parts = _held_to_known_words(_roles(chances), words, recipients), [_Part(act)]
    if act != "dictate":
        roles = _with_plain_openings(roles, words, len(recipients) > 1)
    for at, role in enumerate(roles):
        if role > _DESCRIBE and (at == 0 or roles[at - 1] != role):
            parts.append(_Part(cast(Act, ROLES[role]), breaks.get(at, 0)))
        elif (at in breaks and at) or (role == _OWN and _takes_no_more(parts[-1])):
            parts.append(_Part("dictate", breaks.get(at, 0)))
        if role in (_WORD, _OWN):
            parts[-1].places.append(at)
    yours = meaning_them(words, as_recipient.tolist(), recipients)
    if act == "dictate" and len(parts) == 1:  # it is addressed to them already
        yours.clear()
    said = [one for one in parts if one.places or one.act not in _NEEDS_WORDS] or parts[:1]
    described = (word for word, role in zip(words, roles, strict=True) if role == _DESCRIBE)
    return Meant(tuple(_clause(one, words, yours) for one in said), " ".join(described))


def _roles(chances: Chances) -> list[int]:
    is_message = chances[:, :_SKIP].sum(axis=1) > 1 - _FOR_SAYMAIL
    roles = np.where(
        is_message, chances[:, _OWN] > _SURE_SKIP, chances[:, _SKIP:].argmax(axis=1) + _SKIP
    )
    for role, run in groupby(range(len(roles)), roles.__getitem__):
        places = list(run)
        if role == _SKIP and chances[places, _SKIP:].sum(axis=1).max() < _SURE_SKIP:
            roles[places] = _WORD
    for is_act, run in groupby(range(len(roles)), lambda at: roles[at] > _DESCRIBE):
        places = list(run)
        if not is_act:
            continue
        # Within one instruction, a doubtful act gives way to the surest.
        best = {role: chances[places, role].max() for role in roles[places]}
        surest = max(best, key=best.__getitem__)
        roles[places] = [role if best[role] >= _SURE_ACT else surest for role in roles[places]]
    return list(roles.tolist())


def _held_to_known_words(
    roles: list[int], words: Sequence[str], recipients: Sequence[str]
) -> list[int]:
    names = {bare(word) for name in recipients for word in name.split()} - FUNCTION_WORDS
    said, held = [NAME if bare(word) in names else bare(word) for word in words], list[int]()
    for role, run in groupby(roles):
        start, end = len(held), len(held) + len(list(run))
        # "Ask him to confirm the date": the verb goes on from words for the recipient.
        goes_on = bool(start) and held[-1] <= _OWN and words[start - 1].lower() in _LEADS_TO_A_VERB
        goes_on = goes_on and said[start] not in CONJUNCTIONS
        if role <= _OWN or (is_known(ROLES[role], said[start:end]) and not goes_on):
            held += [role] * (end - start)
            continue
        act, length = (
            plain_opening(said[start:end]) if role > _DESCRIBE and not goes_on else ("", 0)
        )
        held += [ROLES.index(act or "word")] * length + [_WORD] * (end - start - length)
    return held


def _with_plain_openings(roles: list[int], words: Sequence[str], several: bool) -> list[int]:
    """Until someone else is named, a sentence that opens with "Ask him" is for Saymail."""
    roles, said = list(roles), [bare(word) for word in words]
    for at in range(1, len(words) - 1):
        if names_a_person(words[at - 1], said[at - 2] if at > 1 else ""):
            break
        is_theirs = said[at + 1] in (("them",) if several else ("him", "her"))
        act, length = plain_opening(said[at : at + 2])
        if is_theirs and length == 2 and words[at - 1][-1] in ".?!" and roles[at] <= _OWN:
            roles[at : at + 2] = [ROLES.index(act)] * 2
    return roles


def _takes_no_more(part: _Part) -> bool:
    return bool(part.places) or part.act not in _NEEDS_WORDS


def _clause(part: _Part, words: Sequence[str], yours: Collection[int]) -> Clause:
    said = [words[at] for at in part.places]
    is_quoted = bool(said) and said[0][0] in '"“' and said[-1].rstrip(".")[-1:] in '"”'
    turned = [] if is_quoted else [n for n, at in enumerate(part.places) if at in yours]
    return Clause(part.act, " ".join(with_you(said, turned)), part.breaks)
