"""Turns "he" and "she" into "you", and makes their verbs agree."""

import re
from collections.abc import Iterable, Sequence

from saymail.language.words import (
    ADVERBS,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    QUESTION_WORDS,
    SUBJECTS,
    TIME_WORDS,
    parts_of_speech,
    verb_forms,
    word_set,
)

_YOU = {
    **dict.fromkeys(("he", "she", "they", "him", "them"), "you"),
    **dict.fromkeys(("hers", "theirs"), "yours"),
    **dict.fromkeys(("himself", "herself"), "yourself"),
    "their": "your",
    "themselves": "yourselves",
}
_AGREES = {"is": "are", "was": "were", "has": "have", "does": "do"}
_AGREES |= {f"{old}n't": f"{new}n't" for old, new in _AGREES.items()}
_PERFECT = word_set("been got gotten had seen heard read received spoken decided arrived left")
_WORD = re.compile(r"(\W*)(.*?)(\W*)", re.S)


def bare(token: str) -> str:
    """A token in lower case, without the punctuation around it."""
    return _parts(token)[1].lower()


def swap(token: str, word: str) -> str:
    """`word` with the punctuation and capital of `token`."""
    before, old, after = _parts(token)
    return before + (word.capitalize() if old[:1].isupper() else word) + after


def skip_adverbs(tokens: list[str], at: int) -> int:
    while at < len(tokens) - 1 and bare(tokens[at]) in ADVERBS:
        at += 1
    return at


def s_means_has(following: list[str]) -> bool:
    """Whether the 's before these tokens is "has": "he's signed it", but "he's invited"."""
    verb, *rest = following[skip_adverbs(following, 0) :] or [""]
    takes_object = bool(rest) and bare(rest[0]) in word_set(
        "the a an my your his her our their it them me us this that any anything everything yet"
    )
    done = bare(verb) == "done" and not takes_object
    return bare(verb) in _PERFECT or (
        "VBN" in verb_forms(bare(verb))[1] and takes_object and not done
    )


def with_you(words: Sequence[str], places: Iterable[int]) -> list[str]:
    """The pronouns at those places mean the recipient."""
    tokens = list(words)
    for at in places:
        word, _, clitic = bare(tokens[at]).partition("'")
        if word in (*_YOU, "her", "his"):
            tokens[at] = swap(tokens[at], _second_person(tokens, at, word, clitic))
        if word in ("he", "she") and not clitic:
            _agree(tokens, at)
    return tokens


def _parts(token: str) -> tuple[str, ...]:
    found = _WORD.fullmatch(token) if len(token) < 100 else None
    return found.groups() if found else ("", token, "")


def _second_person(tokens: list[str], at: int, word: str, clitic: str) -> str:
    if clitic == "s":
        return "you've" if s_means_has(tokens[at + 1 :]) else "you're"
    if clitic:
        return f"you'{clitic}"
    if word == "her":
        return "your" if _owns_next(tokens, at) else "you"
    if word == "his":
        return "your" if _owns_next(tokens, at) else "yours"
    return _YOU[word]


def _owns_next(tokens: list[str], at: int) -> bool:
    if at + 1 == len(tokens) or not tokens[at][-1].isalpha():
        return False
    following, previous = bare(tokens[at + 1]), bare(tokens[at - 1]) if at else ""
    if following in ("next", "last"):
        return bare(" ".join(tokens[at + 2 : at + 3])) not in TIME_WORDS | {"week", "month", "time"}
    if following in FUNCTION_WORDS or following in TIME_WORDS:
        return False
    kinds = parts_of_speech(following)
    if bare(tokens[at]) == "her" and previous in ("let", "make", "help", "wish", "give", "owe"):
        return False
    if following.endswith("ing"):  # "her cooking", but "I saw her leaving"
        return previous not in ("see", "saw", "seen", "hear", "heard", "keep", "kept")
    return not kinds or bool(kinds & {"NOUN", "ADJ"})


def _agree(tokens: list[str], subject_at: int) -> None:
    """Makes the verb of a "he" or "she" that became "you" agree."""
    verb_at = skip_adverbs(tokens, subject_at + 1)
    verb = bare(tokens[verb_at]) if verb_at < len(tokens) else ""
    base, tags = verb_forms(verb)
    if _follows_its_verb(tokens, subject_at):
        before = tokens[subject_at - 1]
        tokens[subject_at - 1] = swap(before, _AGREES[bare(before)])
    elif verb in _AGREES or "VBZ" in tags:
        tokens[verb_at] = swap(tokens[verb_at], _AGREES.get(verb, base))
        _agree_further(tokens, verb_at)


def _agree_further(tokens: list[str], verb_at: int) -> None:
    """Later verbs of the same subject: "he looks tired and needs a break"."""
    for at in range(verb_at + 1, len(tokens) - 1):
        word, following = bare(tokens[at]), bare(tokens[at + 1])
        opens_clause = word.partition("'")[0] in SUBJECTS - {"it"} or word in _AGREES
        if opens_clause or word in ("that", "who", "which") or tokens[at - 1][-1] in ".?!":
            return
        base, tags = verb_forms(following)
        if word in ("and", "but", "or") and (following in _AGREES or "VBZ" in tags):
            takes_object = bare("".join(tokens[at + 2 : at + 3])) in DETERMINERS | {"to", "me"}
            if takes_object or following in _AGREES or "NOUN" not in parts_of_speech(following):
                tokens[at + 1] = swap(tokens[at + 1], _AGREES.get(following, base))


def _follows_its_verb(tokens: list[str], subject_at: int) -> bool:
    """As in "does she have it" and "what time is he coming", but not "the thing is she can't"."""
    if not subject_at or bare(tokens[subject_at - 1]) not in _AGREES:
        return False
    earlier = tokens[max(0, subject_at - 4) : subject_at - 1]
    opens_clause = not earlier or not earlier[-1][-1].isalpha() or bare(earlier[-1]) in CONJUNCTIONS
    phrase = [bare(token) for token in tokens[: subject_at - 1]]  # "what kind of car"
    is_asked = bool(phrase) and phrase[0] in QUESTION_WORDS and not SUBJECTS & set(phrase)
    return opens_clause or is_asked or any(bare(token) in QUESTION_WORDS for token in earlier)
