"""Tells what is said to Saymail ("and ask if...") from what is said to the recipient."""

import re
from collections.abc import Iterator, Sequence

from drafting.composer.clauses import Act
from drafting.composer.viewpoint import Viewpoint
from saymail.language.words import QUESTION_WORDS

_ACTS: dict[str, Act] = {
    "ask": "ask", "see": "ask", "check": "ask", "find out": "ask", "remind": "remind",
    "thank": "thank", "congratulate": "congratulate", "wish": "wish", "invite": "invite",
    "nudge": "nudge", "apologise": "apologise", "apologize": "apologise",
}  # fmt: skip
_QUESTION = rf"if|whether|{'|'.join(sorted(QUESTION_WORDS))}"
_JOINT = (
    r"(?:^|(?<=[.?!;,]) |\s(?=(?:and|then|also|plus|but|oh)\b))"
    r"(?:(?:oh|and|then|also|plus|please|but|just|maybe),? ){0,5}"
)
# "I'll call the bank and ask if...", "to ring Sam and tell him...": the asking is in the message.
_REACHES_SOMEONE = re.compile(
    r"\b(?:call|ring|phone|e-?mail|text|contact|visit|find|(?:talk|speak|write) to|check with)"
    r" (?!(?:me|us|you|him|her|them|back|later|at|on|in|is|tomorrow|today|tonight)\b)[\w' ]{1,30}$",
    re.I,
)
_PLAN = re.compile(
    r"(?:^\W*(?:that )?(?:not )?to|\b(?:ask|tell|remind) \w+ to|'ll|\bplease|\blet's"
    r"|\b(?:will|can|could|would|should|must|(?:going|need|needs|have|has|want|plan) to))"
    r"(?: (?:you|we|i|he|she))? (?!be\b|not\b)",
    re.I,
)


def states_a_plan(words: str) -> bool:
    """Whether the last sentence has someone doing something, which an "and" would continue."""
    return bool(_PLAN.search(re.split(r"(?<=[.?!]) ", words)[-1]))


def reaches_someone(words: str) -> bool:
    return states_a_plan(words) and bool(_REACHES_SOMEONE.search(words.rstrip(", ")[-60:]))


def opens_with_instruction(words: str, recipients: Sequence[str]) -> bool:
    return bool(re.match(_frame(recipients), words))


def clauses(
    act: Act | None, words: str, recipients: Sequence[str], viewpoint: Viewpoint
) -> Iterator[tuple[Act | None, str]]:
    start = 0
    for frame in re.finditer(_frame(recipients), words):
        before = words[start : frame.start()]
        verb = (frame["verb"] or frame["alone"]).lower()
        # "Tell Sam to call back and apologise": without "him", the verb may be Sam's to do.
        is_theirs = frame["alone"] and verb.startswith("apolog") and states_a_plan(before)
        if reaches_someone(before) or is_theirs:
            continue
        yield act, before
        if viewpoint.gender is None:
            viewpoint.note(frame["who"] or "")
        act, start = _ACTS.get(verb, "tell"), frame.end()
    yield act, words[start:]


def _frame(recipients: Sequence[str]) -> str:
    """Words that open a further instruction: "and ask if", ". Tell her"."""
    names = {"him", "her", "them", *recipients, *(name.split()[0] for name in recipients)}
    who = "|".join(sorted(map(re.escape, names), key=len, reverse=True))
    return (
        rf"(?i){_JOINT}(?:"
        r"(?P<verb>tell|ask|remind|thank|inform|congratulate|wish|invite|nudge"
        rf"|let(?= (?:{who}) know)) (?P<who>{who})\b(?!')(?: know\b)?"
        rf"|(?P<alone>ask(?= (?:{_QUESTION}|for|about)\b)"
        r"|(?:see|check|find out)(?= (?:if|whether) s?he\b)"
        r"|apologi[sz]e(?= for\b|\W*$)|(?:explain|add)(?= that (?:i|we)\b)"
        r"|say(?:ing(?= (?:that|i|we)\b))?(?! (?:hi|hello) )|mention)\b)"
    )
