"""Words one clause for what it does: telling, asking, thanking, declining."""

import re
from collections.abc import Callable

from drafting.composer.clauses import Act
from drafting.composer.questions import is_direct_question, question
from drafting.composer.viewpoint import bare
from saymail.language.spoken import as_sentence, sentences
from saymail.language.words import DETERMINERS, QUESTION_WORDS, parts_of_speech, verb_forms

ANY_NEWS = "Is there any news?"
_NEXT_QUESTION = rf"(?i),? and (?:also )?(?=(?:if|whether|{'|'.join(sorted(QUESTION_WORDS))})\b)"
_OWN_NEWS = r"(?i),? (?=(?:because|since) (?:I|we)\b)|, (?=(?:I|we)(?:'\w+| need| want| have)\b)"
_THANKS = re.compile(r", (?:thanks|thank you)\W*$", re.I)
# "That" opens a report, unless it is the subject: "that works for me".
_THAT = re.compile(
    r"that,? (?!(?:is|was|works|worked|sounds|looks|seems|suits|makes|would|will|should"
    r"|could|might|does|did|has|won't|\w+n't|one|time|day)\b)",
    re.I,
)


def render(act: Act, clause: str) -> str:
    """The first sentence answers to the verb; any others are the user speaking on."""
    if act == "verbatim":
        return clause
    if act == "dictate":
        return spoken_on(clause.strip())
    clause = clause.strip(" ,:;").lstrip("., ")
    if re.fullmatch(r'["“][^"“”]*["”]\W?', clause):
        return as_sentence(clause.rstrip(".").strip('"“”'))
    first, *others = sentences(clause) or [""]
    opening = _WORDING[act](first) if act in _WORDING else spoken_on(first)
    return " ".join([opening, *map(spoken_on, others)]).strip()


def spoken_on(words: str) -> str:
    """Words that need no more than a capital and a closing mark."""
    if re.fullmatch(r"(?i)(hi|hello|hey|dear|thanks|best|regards|cheers)\b[\w ]{0,20},", words):
        return as_sentence(re.sub(r"(?i)^(hi|hello|hey|dear) \w+,$", _titled, words), ",")
    return " ".join(
        as_sentence(sentence, "?" if is_direct_question(sentence) else ".")
        for sentence in sentences(words)
    )


def _titled(greeting: re.Match[str]) -> str:
    is_name = greeting[0].islower() and not re.search(r" (all|there|everyone|team),", greeting[0])
    return greeting[0].title() if is_name else greeting[0]


def _opened(words: str, *openings: tuple[str, str], end: str = ".") -> str:
    """The words with the first opening that fits put in place of its pattern; empty if none."""
    for pattern, opening in openings:
        if found := re.match(pattern, words, re.I):
            said = opening + words[found.end() :]
            return as_sentence(said if end == "." else said.rstrip(".?!"), end)
    return ""


def _then(formula: str, words: str) -> str:
    return f"{formula} {_tell(re.sub(r'(?i)^(?:because|since|as|and) ', '', words))}".strip()


def _reported(words: str) -> str:
    if (that := _THAT.match(words)) and not _is_pointed_at(words[that.end() :]):
        words = words[that.end() :]
    return re.sub(
        r"\b(and|but) that (?=(?:I|we|you|they|it|there|the|my|our|your)\b)", r"\1 ", words
    )


def _is_pointed_at(words: str) -> bool:
    """Whether a "that" before these words belongs to them: "that man is here"."""
    return bool(re.match(r"(?i)(?:man|woman|guy|girl|boy|person|thing|place|way|idea)\b", words))


def _tell(words: str) -> str:
    words = _reported(words)
    return _opened(
        words.rstrip("?"),  # it belongs to "can you tell her to...?"
        (r"(?:not to|to not) ", "Please don't "),
        (r"to never ", "Please never "),
        (
            r"to (?:please |kindly )?(?!the |my |your |our |an? |be (?:honest|fair|clear),)",
            "Please ",
        ),
        (r"(?:about|of) (?!course|\d|half|\w+ (?:of|people)\b)", "I wanted to tell you about "),
    ) or spoken_on(words)


def _ask(words: str) -> str:
    if thanks := _THANKS.search(words):
        return f"{_ask(words[: thanks.start()])} {as_sentence(thanks[0][2:])}"
    if re.match(r"(?i)(?:to (?:my|our|the|an?|lunch|dinner)|out|over) ", words):
        return _invite(words)
    asked, *reason = re.split(_OWN_NEWS, words.rstrip(".?!"), maxsplit=1)
    if reason and not re.match(r"(?i)(?:if|whether|wh\w+|how) .*\byou\b", asked):
        asked, reason = words.rstrip(".?!"), []
    parts = [part for part in re.split(_NEXT_QUESTION, asked) if part]
    if re.match(r"(?i)(?:to|not|for|about)\b", asked) and not re.search(r"and if you", asked):
        parts = [asked]  # "to call me and if I'm out leave a message"
    if re.match(r"(?i)(?:I|we)(?:'\w+| will| am| are)\b", asked):
        return spoken_on(words)
    return _then(" ".join(as_sentence(question(part), "?") for part in parts), "".join(reason))


def _remind(words: str) -> str:
    words = _reported(words)
    if not words.strip(".?!") or is_direct_question(words):
        return spoken_on(words)
    return _opened(
        words.rstrip("?"),
        (r"(?:not to|to not) ", "Please remember not to "),
        (r"to (?:please )?", "Please remember to "),
        (r"(?:about|of|regarding) (?!course)", "Just a reminder about "),
        (r"", "Just a reminder that "),
    )


def _thank(words: str) -> str:
    return _opened(words, (r"(?=(?:for|so much|very much|again)\b)", "Thank you ")) or _then(
        "Thank you.", words
    )


def _apologise(words: str) -> str:
    return _opened(words, (r"(?=(?:for|about|that)\b)", "I'm sorry ")) or _then("I'm sorry.", words)


def _offer(words: str) -> tuple[str, str]:
    """ "Your invitation to lunch because I'm away": the thing offered, and what is said of it."""
    if not re.match(r"(?i)your ", words):
        return "", words
    thing, *rest = re.split(r"(?i)[,;:] | (?=(?:because|since|as|but|I|we)\b)", words, maxsplit=1)
    return thing.rstrip(".?!"), "".join(rest)


def _decline(words: str) -> str:
    thing, rest = _offer(words)
    if thing:
        return _then(f"Thank you for {thing}, but I have to decline.", rest)
    return _opened(words, (r"(?:to|on|about) ", "I'm afraid I have to say no to ")) or _then(
        "Thank you for asking, but I'm afraid I have to decline.", words
    )


def _accept(words: str) -> str:
    thing, rest = _offer(words)
    if thing:
        return _then(f"Thank you for {thing}. I'm happy to accept.", rest)
    return _opened(words, (r"(?:to|on|about) ", "I'm happy to say yes to ")) or _then(
        "Yes, that's fine with me.", words
    )


def _nudge(words: str) -> str:
    if topic := _opened(words, (r"(?:about|on|regarding|re|for|over) ", "I'm following up on ")):
        return topic if len(words.split()) > 8 else f"{topic} {ANY_NEWS}"
    if words.lower().startswith("to "):
        return _remind(words)
    return _then("I'm just following up.", words.strip(".") or ANY_NEWS)


def _congratulate(words: str) -> str:
    return _opened(words, (r"(?:on|for|about) ", "Congratulations on "), end="!") or _then(
        "Congratulations!", words
    )


def _wish(words: str) -> str:
    wish, *rest = re.split(r"(?i),? (?:and )?(?=(?:I|we)\b)", words, maxsplit=1)
    wished = wish.strip(".!") and _opened(
        re.sub(r"(?i) (?:from|for) me\b", "", wish),
        (r"(?:an? )?(?:very )?(?=(?:happy|merry) )", ""),
        (r"(?:best )?wishes", "Best wishes"),
        (r"(?:good |the best of |best of )?luck", "Good luck"),
        (r"(?=all the best|good (?:morning|night|evening))", ""),
        (r"", "I wish you "),
        end="!",
    )
    return _then(wished, "".join(rest))


def _invite(words: str) -> str:
    first, second = [*map(bare, words.split()), "", ""][:2]
    is_verb = "VB" in verb_forms(second)[1] and second not in DETERMINERS
    is_event = second in ("lunch", "brunch", "breakfast", "tea", "coffee", "party", "church")
    if first == "to" and not is_event and (is_verb or parts_of_speech(second) == {"VERB"}):
        return _opened(words, (r"to ", "Would you like to "), end="?")
    return _opened(
        words,
        (r"(?=(?:to|over|round|along|out|in)\b)", "Would you like to come "),
        (r"(?=(?:for|on|at)\b)", "Would you like to join me "),
        end="?",
    ) or (words.strip(".") and _then("Would you like to come?", words))


_WORDING: dict[Act, Callable[[str], str]] = {
    "tell": _tell, "ask": _ask, "remind": _remind, "thank": _thank, "apologise": _apologise,
    "decline": _decline, "accept": _accept, "nudge": _nudge, "congratulate": _congratulate,
    "wish": _wish, "invite": _invite,
}  # fmt: skip
