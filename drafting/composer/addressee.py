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

_SURE = 2.2  # log odds; a "he" left alone is clumsy, but a wrong "you" changes the meaning
_SURELY_NOT = -1.5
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
    found, others = set(), [-1] * (len(recipients) > 1)
    for at, (token, score) in enumerate(zip(words, scores, strict=True)):
        word = bare(token).partition("'")[0]
        if word == "you" or names_a_person(token, bare(words[at - 1]) if at else ""):
            others.append(at)
        # In "Sam gave her the keys", "her" cannot be Sam.
        is_object = word in ("him", "her") and others == [at - 2] and words[at - 2].istitle()
        is_alone = not others or is_object
        gender = next((one for one in (_HE, _SHE, _THEY) if word in one), None)
        if gender is _THEY:
            is_asked = len(recipients) > 1 and "them" in map(bare, words[max(at - 2, 0) : at])
            found |= {at} if is_asked or (score > 0 and not is_one) else set()
        elif gender and theirs in (None, gender) and score > (_SURELY_NOT if is_alone else _SURE):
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
