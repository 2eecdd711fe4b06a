"""From clauses to the body of the message."""

import re
from collections.abc import Sequence
from dataclasses import replace

from drafting.composer.acts import ANY_NEWS, render
from drafting.composer.clauses import Act, Clause
from drafting.composer.wordings import Setting, fitted, standing
from saymail.language.spoken import as_sentence

_NOTHING_KNOWN = Setting()
_SAID: tuple[Act, ...] = ("tell", "dictate")
_THANKS = re.compile(r"(?i)\bthank")
_REFUSES = re.compile(r"(?i)(?:that )?((?:I|we) (?:can't|cannot|won't)\b.*)", re.S)


def worded(clauses: Sequence[Clause], setting: Setting = _NOTHING_KNOWN) -> str:
    """The message, without greeting or sign-off."""
    clauses = _without_repeats(_joined(clauses))
    is_qualified = any(one.act == "accept" and (one.words or clauses[1:]) for one in clauses)
    if is_qualified and setting.matter.kind == "request":
        # A yes with more to it may not be a yes to doing the very thing that was asked.
        setting = replace(setting, matter=replace(setting.matter, kind="question"))
    said = [render(one.act, one.words, setting) for one in clauses]
    for at, one in enumerate(clauses):
        if _is_bare(one) and one.act == "nudge" and any(said[at + 1 :]):
            said[at] = said[at].removesuffix(f" {ANY_NEWS}")
        if _is_bare(one) and one.act == "hand_off" and "?" in "".join(said[at + 1 :]):
            said[at] = standing(one.act, "before_question", setting)
        if _is_bare(one) and one.act == "thank" and _THANKS.search(" ".join(said[:at])):
            said[at] = ""
    if clauses and not _THANKS.search(" ".join(said)) and _answers_the_mail(clauses[0], setting):
        said[0] = f"{standing(clauses[0].act, 'thanks', setting)} {said[0]}".strip()
    lines = (("\n" * one.breaks or " ") + text for one, text in zip(clauses, said, strict=True))
    text = re.sub(r" *(\n*) +", lambda gap: gap[1] or " ", "".join(lines)).strip()
    if text.count("thinking of you") > 1:
        text = text.replace(" I'm thinking of you.", "", 1)
    # A nudge needs no question of its own when the user asks one.
    is_nudge = any(one.act == "nudge" for one in clauses)
    return text.replace(f" {ANY_NEWS}", "", 1) if is_nudge and text.count("?") > 1 else text


def _is_bare(clause: Clause) -> bool:
    return not clause.words.strip(" .,;:!?")


def _answers_the_mail(clause: Clause, setting: Setting) -> bool:
    """Words that name a thing of their own may be about something else."""
    return bool(_REFUSES.match(clause.words)) or not fitted(clause.act, clause.words, setting)


def _joined(clauses: Sequence[Clause]) -> list[Clause]:
    """ "Decline, say I can't come" is one refusal, and "because of the strike" no sentence."""
    joined: list[Clause] = []
    for one in clauses:
        last = joined[-1] if joined and one.act in _SAID and not one.breaks else None
        refusal = _REFUSES.match(one.words)
        if last and last.act == "decline" and _is_bare(last) and refusal:
            joined[-1] = replace(last, words=refusal[1])
        elif (
            last and _is_bare(last) and last.act != "tell" and re.match("of (?!course)", one.words)
        ):
            joined.append(replace(one, words=as_sentence(f"it's because {one.words}")))
        else:
            joined.append(one)
    return joined


def _without_repeats(clauses: list[Clause]) -> list[Clause]:
    """An act with no words adds nothing where another clause does the same."""
    kept: list[Clause] = []
    for at, one in enumerate(clauses):
        others = [*kept, *clauses[at + 1 :]]
        acts = {other.act for other in others}
        is_done = (
            (one.act in acts and one.act not in (*_SAID, "verbatim"))
            or (one.act == "apologise" and "decline" in acts)
            or (one.act == "thank" and any(other.act == "acknowledge" for other in others))
        )
        if not (is_done and _is_bare(one)):
            kept.append(one)
    return kept
