"""Decides which pronouns mean the recipient. The tagger is asked where someone else is about."""

from collections.abc import Sequence

from drafting.composer.viewpoint import bare
from saymail.language.words import (
    FUNCTION_WORDS,
    TIME_WORDS,
    parts_of_speech,
    same_given_name,
    word_set,
)

_SURE = 2.0  # log odds; a "he" left alone is clumsy, but a wrong "you" changes the meaning
_UNLIKELY, _SURELY_NOT = -1.0, -3.0
_HE, _SHE = word_set("he him his himself"), word_set("she her hers herself")
_THEY = word_set("they them their theirs themselves")
_PERSON_NOUNS = word_set(
    "mom mum mother dad father brother sister son daughter wife husband friend boss manager client "
    "customer doctor lawyer landlord driver plumber electrician builder accountant guy man woman "
    "baby boy girl aunt uncle neighbour neighbor teacher"
)
_EXCLAMATIONS = word_set("yes yeah okay ok hi hello thanks please congrats")


def meaning_them(
    words: Sequence[str], scores: Sequence[float], recipients: Sequence[str]
) -> set[int]:
    """The places of those pronouns. `scores` are the tagger's log odds."""
    is_one = len(recipients) == 1 and (recipients[0].istitle() or recipients[0] in _HE | _SHE)
    theirs = next((one for one in (_HE, _SHE) if not one.isdisjoint(recipients)), None)
    found, others = set[int](), [-1] * (len(recipients) > 1)
    for at, (token, score) in enumerate(zip(words, scores, strict=True)):
        word = bare(token).partition("'")[0]
        if word == "you" or names_a_person(token, bare(words[at - 1]) if at else ""):
            others.append(at)
        is_object = word in ("him", "her")
        in_their_clause = bool(others) and _is_subject(words, others[-1], at)
        is_alone = not others or (is_object and in_their_clause and len(others) == 1)
        least = _SURELY_NOT if is_alone else _UNLIKELY if is_object and found else _SURE
        if word == "his" and in_their_clause:  # "Sam is on his way"
            continue
        gender = next((one for one in (_HE, _SHE, _THEY) if word in one), None)
        if gender is _THEY:
            is_asked = len(recipients) > 1 and "them" in map(bare, words[max(at - 2, 0) : at])
            found |= {at} if is_asked or (score > 0 and not is_one) else set()
        elif gender and theirs in (None, gender) and score > least:
            found.add(at)
            theirs = gender
    return found


def names_a_person(token: str, previous: str) -> bool:
    """It errs towards yes."""
    word = bare(token).removesuffix("'s")
    if word in FUNCTION_WORDS or word in TIME_WORDS or not word.isalpha():
        return False
    if previous in ("which", "what") and word in _PERSON_NOUNS:  # "which client he met"
        return False
    is_word, is_given_name = bool(parts_of_speech(word)), bool(same_given_name(word))
    if token[0].isupper() and previous not in ("the", "a", "in", "at", "on"):
        return is_given_name or not (is_word or word in _EXCLAMATIONS) or word in _PERSON_NOUNS
    return (is_given_name and not is_word) or word in _PERSON_NOUNS


def _is_subject(words: Sequence[str], name_at: int, object_at: int) -> bool:
    """In "Sam will give her the keys", "her" cannot be Sam."""
    between = [bare(word) for word in words[name_at + 1 : object_at]]
    is_one_clause = {"i", "we", "you", "and", "but", "so"}.isdisjoint(between)
    return (
        name_at >= 0 and bare(words[name_at]) != "you" and 0 < len(between) <= 3 and is_one_clause
    )
