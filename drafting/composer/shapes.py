"""What a run of words is: a thing, a time, a statement. The keys of wordings.toml name these."""

import re
from collections.abc import Callable
from itertools import pairwise

from drafting.composer.clauses import Act
from drafting.composer.questions import is_auxiliary, is_direct_question
from drafting.composer.viewpoint import bare
from saymail.language.words import (
    ADVERBS,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    INDEFINITES,
    MONTHS,
    NUMBER_WORDS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SUBJECTS,
    TIME_WORDS,
    parts_of_speech,
    verb_forms,
    word_set,
)

EVENTS = word_set(
    "dinner lunch brunch breakfast supper coffee tea drinks party wedding barbecue bbq picnic "
    "reception christening concert gala reunion ceremony housewarming sleepover banquet"
)
_OFFERS = word_set("invitation invite offer proposal quote quotation estimate suggestion bid")
_OPENS_REMARK = word_set(
    "please let's maybe perhaps sorry thanks thank hope see yes no not sounds looks happy glad "
    "unfortunately sadly hopefully too can't"
)
_ENDS_THING = (CONJUNCTIONS - {"and", "or"}) | QUESTION_WORDS | SUBJECTS | {"that", "to", "as"}
_UNITS = word_set("hour hours day days week weeks fortnight month months")
_OF_TIMES = word_set(
    "the this at on in of to and or from after half past quarter o'clock am pm a.m p.m noon midday "
    "morning afternoon evening night week weekend month early late instead end thirty"
)
_FEELINGS = word_set(
    "grateful thankful sorry sad glad happy pleased delighted proud thrilled excited impressed "
    "touched disappointed"
)
_LIKINGS = word_set("like love enjoy appreciate miss value admire")
_KINDS_OF_TEXT = word_set("excuse reason explanation apology")
_SHORT = 7  # words


def is_statement(words: str) -> bool:
    """Whether it has a verb of its own, outside any clause that only describes a thing."""
    tokens = _tokens(words)
    if not tokens:
        return False
    head, _, clitic = tokens[0].partition("'")
    is_subject = head in SUBJECTS or (clitic and head in INDEFINITES | {"that", "here"})
    if is_subject or tokens[0] in _OPENS_REMARK:
        return True
    for at, word in enumerate(tokens[1:], 1):
        before, after = tokens[at - 1], "".join(tokens[at + 1 : at + 2])
        if word.partition("'")[0] in _ENDS_THING and word not in ("it", "to"):
            return False
        if before == "to" or (before in DETERMINERS and before not in ("that", "this", "both")):
            continue
        if is_auxiliary(word) and not (word in ("may", "am") and _is_time(before, word)):
            return True
        if before.endswith("'s") and (word in ADVERBS or _is_participle(word, after)):
            return True
        if before not in PREPOSITIONS and _is_main_verb(word, after):
            return True
    return False


def is_thing(words: str) -> bool:
    tokens = _tokens(words)
    if not tokens or tokens[0] in PREPOSITIONS | CONJUNCTIONS or is_direct_question(words):
        return False
    return not (is_statement(words) or _is_command(tokens))


def is_verb(words: str) -> bool:
    """After "to": "to sign it", but not "to lunch"."""
    first, second = [*_tokens(words), "", ""][:2]
    if first in ADVERBS - {"back"} or (first.endswith("ly") and "ADV" in parts_of_speech(first)):
        first = second
    if first in EVENTS | DETERMINERS | {"church"} or words[:1].isupper():
        return False
    return first == "be" or "VB" in verb_forms(first)[1]


def _may_be_verb(words: str) -> bool:
    """Where a verb is expected, nearly any word is one: "to invoice us", "to RSVP"."""
    first = "".join(_tokens(words)[:1])
    return first[:1].isalpha() and first not in DETERMINERS and not is_time(words)


def is_time(words: str) -> bool:
    tokens = _tokens(words)
    known = TIME_WORDS | MONTHS | NUMBER_WORDS | {"second", "noon", "weekend", "week"}
    telling = [word[:1].isdigit() or word.partition("-")[0] in known for word in tokens]
    is_plain = all(tells or word in _OF_TIMES for tells, word in zip(telling, tokens, strict=True))
    return is_plain and any(telling) and not (len(tokens) == 1 and tokens[0] in NUMBER_WORDS)


def only_describes(act: Act, words: str) -> bool:
    """Whether it says what to write about, but not what to write: "why I'm late", "an excuse"."""
    tokens = _tokens(words)
    first, second = [*tokens, "", ""][:2]
    if act in ("decline", "apologise"):
        return first in ("a", "an", "some") and len(tokens) <= 3 and tokens[-1] in _KINDS_OF_TEXT
    if act != "tell" or re.search(r"[,;:?]|[.!] ", words):
        return False
    if first == "about":  # their own news is not the user's to tell
        return second == "your" and is_thing(" ".join(words.split()[1:]))
    # With a second verb or subject it is a sentence: "where we meet is up to you".
    subject, _, clitic = second.partition("'")
    if first not in ("why", "where", "how") or subject not in ("i", "we"):
        return False
    rest = tokens[2 if clitic else 3 :]
    return not any(
        is_auxiliary(word) or word.partition("'")[0] in SUBJECTS or _is_main_verb(word, after)
        for word, after in pairwise([*rest, ""])
    ) and not {"depends", "matters"}.intersection(rest)


def _is_feeling(words: str) -> bool:
    """After "how": "grateful we are", "much I liked it"."""
    first, second, third, fourth = [*_tokens(words), "", "", "", ""][:4]
    is_liking = first == "much" and any(verb_forms(one)[0] in _LIKINGS for one in (third, fourth))
    return second.partition("'")[0] in ("i", "we") and (first in _FEELINGS or is_liking)


def _is_span(words: str) -> bool:
    return is_thing(words) and not _UNITS.isdisjoint(_tokens(words)[:5])


def _is_offer(words: str) -> bool:
    tokens = _tokens(words)
    return is_thing(words) and tokens[0] in ("the", "your") and not _OFFERS.isdisjoint(tokens[:3])


def _is_doing(words: str) -> bool:
    return "VBG" in verb_forms("".join(_tokens(words)[:1]))[1]


def _is_time(before: str, word: str) -> bool:
    return before in PREPOSITIONS if word == "may" else is_time(f"{before} am")


def _is_participle(word: str, after: str) -> bool:
    """As in "the van's booked", but not "Ann's revised plan"."""
    return bool(verb_forms(word)[1] & {"VBN", "VBG"}) and (not after or after in FUNCTION_WORDS)


def _is_main_verb(word: str, after: str) -> bool:
    """An "-s" or "-ed" word may be a noun or an adjective, so what follows it must show."""
    tags = verb_forms(word)[1]
    if "VB" in tags or not tags & {"VBZ", "VBD"}:
        return False
    if word in ("works", "suits", "looks", "sounds", "seems", "needs", "stands", "starts"):
        return True
    is_sure = "NOUN" not in parts_of_speech(word) and "VBN" not in tags
    return is_sure or after in DETERMINERS - {"this", "that"} | {"me", "us", "it"}


def _is_command(tokens: list[str]) -> bool:
    """As "go with the nineteenth" and "send it over"."""
    first, second = [*tokens, ""][:2]
    if first in EVENTS | FUNCTION_WORDS or "VB" not in verb_forms(first)[1]:
        return False
    follows = DETERMINERS - {"this"} | {"it", "me", "us", "them", "ahead", "with"}
    return "NOUN" not in parts_of_speech(first) or second in follows


def _tokens(words: str) -> list[str]:
    return [word for word in map(bare, words.split()) if word]


SHAPES: dict[str, Callable[[str], bool]] = {
    "ANY": bool,
    "NOTHING": lambda words: not words,
    "SHORT": lambda words: 0 < len(words.split()) <= _SHORT,
    "QUESTION": is_direct_question,
    "STATEMENT": is_statement,
    "THING": is_thing,
    "OFFER": _is_offer,
    "TIME": is_time,
    "SPAN": _is_span,
    "VERB": is_verb,
    "DEED": _may_be_verb,
    "WORD": lambda words: words.isalpha(),
    "DOING": _is_doing,
    "FEELING": _is_feeling,
}
