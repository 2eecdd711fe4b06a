"""Words one clause for what it does: telling, asking, thanking, declining."""

import re

from drafting.composer.clauses import Act
from drafting.composer.questions import is_direct_question, question
from drafting.composer.viewpoint import bare
from drafting.composer.wordings import Setting, fitted, standing
from saymail.language.spoken import as_sentence, sentences
from saymail.language.words import QUESTION_WORDS, SUBJECTS

ANY_NEWS = "Is there any news?"
_NEXT_QUESTION = rf"(?i),? and (?:also )?(?=(?:if|whether|{'|'.join(sorted(QUESTION_WORDS))})\b)"
_OWN_NEWS = r"(?i),? (?=(?:because|since) (?:I|we)\b)|, (?=(?:I|we)(?:'\w+| need| want| have)\b)"
_REASON = re.compile(r"(?i)^(?:because|since|as|and) (?!of |long |soon )")
_BECAUSE = re.compile(r"(?i)(?<!just)(?<!only)(?<!'s)(?<! is)(?<! was)(,?) because (?!of )")
_REPORT = re.compile(r"^[Tt]hat (?=(?:I|we|you|he|she|they|it|the|my|our|your|Mrs?|Ms|Dr)\b)")
_THANKS = re.compile(r", (?:thanks|thank you)\W*$", re.I)
# "That" opens a report, unless it is the subject: "that works for me".
_THAT = re.compile(
    r"that,? (?!(?:is|was|works|worked|sounds|looks|seems|suits|makes|includes|means|would"
    r"|will|should|could|might|does|did|has|won't|\w+n't|one|time|day)\b)",
    re.I,
)


def render(act: Act, clause: str, setting: Setting) -> str:
    """The first sentence answers to the verb; any others are the user speaking on."""
    if act == "verbatim":
        return clause
    if act == "dictate":
        return spoken_on(_REPORT.sub("", clause.strip()))
    clause = clause.strip(" ,:;").lstrip("., ")
    if re.fullmatch(r'["“][^"“”]*["”]\W?', clause):
        return as_sentence(clause.rstrip(".").strip('"“”'))
    first, *others = sentences(clause) or [""]
    return " ".join([_opening(act, first, setting), *map(spoken_on, others)]).strip()


def spoken_on(words: str) -> str:
    """Words that need no more than a capital and a closing mark."""
    if re.fullmatch(r"(?i)(hi|hello|hey|dear|thanks|best|regards|cheers)\b[\w ]{0,20},", words):
        return as_sentence(re.sub(r"(?i)^(hi|hello|hey|dear) \w+,$", _titled, words), ",")
    return " ".join(
        as_sentence(sentence, "?" if _ends_asking(sentence) else ".")
        for sentence in sentences(words)
    )


def _ends_asking(sentence: str) -> bool:
    """Also "I can't come, could we do Friday"."""
    _, comma, last = sentence.rpartition(", ")
    is_request = re.match(r"(?i)(?:can|could|shall|would|will) (?:we|you|I) \w", last)
    return is_direct_question(sentence) or bool(comma and is_request)


def _titled(greeting: re.Match[str]) -> str:
    is_name = greeting[0].islower() and not re.search(r" (all|there|everyone|team),", greeting[0])
    return greeting[0].title() if is_name else greeting[0]


def _reported(words: str) -> str:
    if (that := _THAT.match(words)) and not _is_pointed_at(words[that.end() :]):
        words = words[that.end() :]
    return re.sub(
        r"\b(and|but) that (?=(?:I|we|you|they|it|there|the|my|our|your)\b)", r"\1 ", words
    )


def _is_pointed_at(words: str) -> bool:
    """Whether a "that" before these words belongs to them: "that man is here"."""
    return bool(re.match(r"(?i)(?:man|woman|guy|girl|boy|person|thing|place|way|idea)\b", words))


def _opening(act: Act, words: str, setting: Setting) -> str:
    if act == "ask":
        return _ask(words, setting)
    if act in ("tell", "remind"):
        words = _reported(words)
        return fitted(act, words, setting) or spoken_on(words)
    if act == "ask_details" and (is_direct_question(words) or _opens_question(words)):
        return f"{standing(act, 'alone', setting)} {_ask(words, setting)}"
    if act in ("apologise", "condole"):  # what is left of "how sorry I am for the delay"
        words = re.sub(r"(?i)^how (?=(?:for|that) |about (?:your|the) )", "", words)
    thing, rest = _parted(words)
    if not (said := fitted(act, thing, setting)):
        said, rest = standing(act, "alone", setting), words
    if rest.strip(".?!"):
        said = said.removesuffix(f" {ANY_NEWS}")
    return _then(said, rest, setting)


def _parted(words: str) -> tuple[str, str]:
    """ "For the flowers, they were lovely": the act's object, and what the user says after it."""
    for comma in re.finditer(r"[,;:] ", words):
        thing, rest = words[: comma.start()], words[comma.end() :]
        is_own = bare(rest.split()[0]).partition("'")[0] in SUBJECTS or is_direct_question(rest)
        if is_own and not re.search(r"(?i)\b(?:if|when|once|as|since)\b", thing):
            return thing, rest
    return words, ""


def _then(said: str, words: str, setting: Setting) -> str:
    words = _REASON.sub("", words.strip(".")) and _REASON.sub("", words)
    return f"{said} {_opening('tell', words, setting)}".strip()


def _opens_question(words: str) -> bool:
    return bare("".join(words.split()[:1])) in QUESTION_WORDS | {"if", "whether"}


def _ask(words: str, setting: Setting) -> str:
    if thanks := _THANKS.search(words):
        return f"{_ask(words[: thanks.start()], setting)} {as_sentence(thanks[0][2:])}"
    if re.match(r"(?i)(?:to (?:my|our|the|an?|lunch|dinner)|out|over) ", words):
        return fitted("invite", words, setting)
    if because := _BECAUSE.search(words):
        asked = _ask(words[: because.start()], setting)
        # In "did you leave because he shouted", the reason is what is asked about.
        if because[1] or not re.search(r"\b(?:[Dd]id|Was|Were)\b", asked):
            return _then(asked, words[because.end() :], setting)
    asked, *reason = re.split(_OWN_NEWS, words.rstrip(".?!"), maxsplit=1)
    if reason and not re.match(r"(?i)(?:if|whether|wh\w+|how) .*\byou\b", asked):
        asked, reason = words.rstrip(".?!"), []
    parts = [part for part in re.split(_NEXT_QUESTION, asked) if part]
    if re.match(r"(?i)(?:to|not|for|about)\b", asked) and not re.search(r"and if you", asked):
        parts = [asked]  # "to call me and if I'm out leave a message"
    if re.match(r"(?i)(?:I|we)(?:'\w+| will| am| are)\b", asked):
        return spoken_on(words)
    questions = " ".join(as_sentence(question(part), "?") for part in parts)
    return _then(questions, "".join(reason), setting)
