"""Reported questions to direct ones: "if you can come" gives "can you come"."""

import re

from drafting.composer.viewpoint import bare, s_means_has, skip_adverbs, swap, with_you
from saymail.language.words import (
    AUXILIARIES,
    CONJUNCTIONS,
    DETERMINERS,
    FUNCTION_WORDS,
    INDEFINITES,
    PREPOSITIONS,
    QUESTION_WORDS,
    SUBJECTS,
    TIME_WORDS,
    parts_of_speech,
    verb_forms,
)

_CLITICS = {"re": "are", "m": "am", "ll": "will", "ve": "have", "d": "would"}
_JOINTS = PREPOSITIONS | CONJUNCTIONS
_LONGEST_SUBJECT = 7
_REQUESTS = (
    (r"(?:not to|to not) ", "could you please not "),
    (r"(?:please )?to (?!whom |wh\w+ )", "could you "),
    (r"for (?!how |wh\w+ )", "could I have "),
    (r"(?=(?:opinion|permission|advice|help|views?|thoughts|approval) )", "could I have your "),
    (r"(?:about|regarding) ", "could you let me know about "),
)


def is_auxiliary(word: str) -> bool:
    return word in AUXILIARIES or word.endswith("n't") or word == "cannot"


def is_direct_question(words: str) -> bool:
    """By its word order: "can you come" and "where is it", but not "have a good trip"."""
    tokens = [*map(bare, re.sub(r"(?i)^(?:hi|hello|hey|dear) [\w ]{1,20}, ", "", words).split())]
    first, second = [*tokens, "", ""][:2]
    if first in QUESTION_WORDS:
        third, fourth = [*tokens, "", "", "", ""][2:4]
        has_noun = first in ("what", "which") and second.partition("'")[0] not in SUBJECTS
        if has_noun and is_auxiliary(third) and fourth in SUBJECTS:  # "which day is it"
            return True
        return is_auxiliary(second) or (first == "how" and second in ("about", "many", "much"))
    if first in ("do", "have", "had", "should", "were"):  # "do it", "should you need it"
        return second in ("you", "we", "i", "they") and "," not in words
    has_subject = second in SUBJECTS or (first == "is" and second in DETERMINERS)
    return is_auxiliary(first) and first != "don't" and has_subject


def question(words: str) -> str:
    """What follows "ask her", as a question to her without its question mark."""
    for pattern, opening in _REQUESTS:
        if found := re.match(pattern, words, re.I):
            return opening + words[found.end() :]
    words = re.sub(r"(?i)^(?:that|as to) (?=\S)", "", words)
    first = bare(words.split()[0])
    # "If it rains, will you come" is a direct question already.
    is_condition = any(
        is_auxiliary(bare(part.split()[0])) or is_direct_question(part)
        for part in words.split(", ")[1:]
        if part.strip()
    )
    if first in QUESTION_WORDS or (first in ("if", "whether") and not is_condition):
        either, *others = re.split(r",? or (?=(?:if|whether) (?:you|we|I) )", words)
        return ", or ".join(map(_direct_question, (either, *others)))
    is_thing = first in ("the", "your") and not any(map(is_auxiliary, map(bare, words.split())))
    return f"could you let me know {words}" if is_thing else words


def _direct_question(reported: str) -> str:
    """One that cannot be turned round safely is asked politely."""
    tokens = _with_subject(reported.split())
    if tokens[0].endswith(","):
        turned = None
    elif bare(tokens[0]) in ("if", "whether"):
        skipped = 3 if [bare(token) for token in tokens[1:3]] == ["or", "not"] else 1
        turned = _inverted(tokens[skipped:])
    else:
        turned = _open_question(tokens)
    return " ".join(turned) if turned else f"could you let me know {' '.join(tokens)}"


def _with_subject(tokens: list[str]) -> list[str]:
    """ "Find out if Tom is coming" names the recipient where its subject would be."""
    opening, verb, following = [*map(bare, tokens), "", ""][:3]
    if opening in ("if", "whether"):
        is_verb = _is_finite(verb) and following in FUNCTION_WORDS - AUXILIARIES
        lacks_subject = (is_auxiliary(verb) and following not in SUBJECTS - {"it"}) or is_verb
    else:
        is_going_on = verb == "is" and "VBG" in verb_forms(following)[1]
        lacks_subject = opening in ("when", "where", "why") and is_going_on
    if not lacks_subject or tokens[1][0].isupper():  # "if Will is coming"
        return tokens
    return [tokens[0], *with_you(["he", tokens[1]], [0]), *tokens[2:]]


def _open_question(tokens: list[str]) -> list[str] | None:
    """The question word and its phrase ("how many chairs") stay in front."""
    if "'" in bare(tokens[0]):
        return tokens
    for at, token in enumerate(tokens[1:6], 1):
        word = bare(token)
        if word == "to" and at < len(tokens) - 1 and bare(tokens[at + 1]) not in DETERMINERS:
            return [
                *tokens[:at],
                "do" if bare(tokens[0]) == "how" else "should",
                "I",
                *tokens[at + 1 :],
            ]
        if is_auxiliary(word) or (at == 1 and _is_finite(word) and bare(tokens[0]) == "who"):
            return tokens
        starts_subject = word.partition("'")[0] in SUBJECTS | DETERMINERS | INDEFINITES
        if bare(tokens[at - 1]) != "of" and (starts_subject or token[0].isupper()):
            if at > 1 and _is_finite(bare(tokens[1])) and bare(tokens[at - 1]) in _JOINTS:
                return tokens  # "what happened to the van"
            rest = _inverted(tokens[at:])
            return rest and tokens[:at] + rest
    return None


def _inverted(tokens: list[str]) -> list[str] | None:
    tokens = _expanded(tokens)
    if (at := _verb_position(tokens)) is None:
        return None
    subject, verb, rest = tokens[:at], bare(tokens[at]), tokens[at + 1 :]
    following = bare(rest[skip_adverbs(rest, 0)]) if rest else ""
    is_main_verb = (verb in ("have", "has", "had") and not _is_participle(following)) or (
        verb in ("do", "does", "did")
        and ("VB" not in verb_forms(following)[1] or following in ("wrong", "right", "last"))
    )
    if is_auxiliary(verb) and not is_main_verb:
        subject[-1] += tokens[at][len(verb) :]
        verb = "are" if verb == "is" and bare(subject[0]) == "you" else verb  # "you or Tom"
        return ["can't" if verb == "cannot" else verb, *subject, *rest]
    base, tags = verb_forms(verb)
    support = "does" if "VBZ" in tags else "do" if "VB" in tags else "did"
    if {"VB", "VBD"} <= tags:  # "if you read it": the tense cannot be told
        return None
    return [support, *subject, swap(tokens[at], base), *rest]


def _expanded(tokens: list[str]) -> list[str]:
    """With a contraction on the subject spelled out."""
    subject, _, clitic = tokens[0].partition("'") if tokens else ("", "", "")
    if clitic == "s" and subject.lower() in SUBJECTS | INDEFINITES | {"that"}:
        return [subject, "has" if s_means_has(tokens[1:]) else "is", *tokens[1:]]
    if clitic == "d" and tokens[1:]:
        tags = verb_forms(bare(tokens[skip_adverbs(tokens, 1)]))[1]
        if "VBN" in tags and "VB" not in tags:
            return [subject, "had", *tokens[1:]]
    return [subject, _CLITICS[clitic], *tokens[1:]] if clitic in _CLITICS else tokens


def _verb_position(tokens: list[str]) -> int | None:
    words = [bare(token) for token in tokens]
    if len(words) < 2:
        return None
    if words[0] in SUBJECTS:
        at = skip_adverbs(tokens, 1)
        is_verb = is_auxiliary(words[at]) or verb_forms(words[at])[1] & {"VB", "VBZ", "VBD"}
        if is_verb or words[at] not in ("and", "or", "guys", "all", "both"):
            return at if is_verb else None
    reach: list[int] = []
    for at, word in enumerate(words[1:_LONGEST_SUBJECT], 1):
        opens_clause = word in (SUBJECTS | QUESTION_WORDS | CONJUNCTIONS | {"that", "to"})
        if opens_clause and word not in ("and", "or") and words[at - 1] not in ("and", "or"):
            if word == "to" or (reach and _is_finite(words[reach[-1]])):
                break
            return None
        if is_auxiliary(word):
            return at
        reach.append(at)
    # Without an auxiliary, "-s" and "-ed" words may be nouns or adjectives: trust only one.
    verbs = [
        at
        for at in reach
        if _is_finite(words[at])
        and words[at] not in TIME_WORDS
        and (words[at - 1] not in DETERMINERS | PREPOSITIONS or words[at - 1] in ("this", "that"))
    ]
    if len(verbs) != 1:
        return None
    at, following = verbs[0], "".join(words[verbs[0] + 1 : verbs[0] + 2])
    could_be_verb = following not in FUNCTION_WORDS and "VB" in verb_forms(following)[1]
    return None if could_be_verb and "NOUN" in parts_of_speech(words[at]) else at  # "hinges fit"


def _is_participle(word: str) -> bool:
    return word == "got" or "VBN" in verb_forms(word)[1]


def _is_finite(word: str) -> bool:
    tags = verb_forms(word)[1]
    return bool(tags & {"VBZ", "VBD"}) and "VB" not in tags
