"""Spoken punctuation, and the capitals that typed words lack."""

import re

from saymail.language.words import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    MONTHS,
    PROPER_NOUNS,
    SUBJECTS,
    WEEKDAYS,
    is_given_name,
    parts_of_speech,
    word_set,
)

_MARKS = {
    "comma": ", ", "full stop": ". ", "period": ". ", "question mark": "? ", "colon": ": ",
    "semicolon": "; ", "exclamation mark": "! ", "exclamation point": "! ",
    "new paragraph": "\n\n", "next paragraph": "\n\n", "new line": "\n", "newline": "\n",
}  # fmt: skip
_MARK = re.compile(
    rf"([,.?!]?) ?(?<![\w'@./-])({'|'.join(_MARKS)})(?![\w'@-]|\.\w)([,.?!]?) ?", re.I
)
_PAIRS = (
    (r"(?:open )?quotes?", r"(?:(?:close|end) quotes?|unquote)", '"', '"'),
    (r"open (?:bracket|paren\w*)", r"close (?:bracket|paren\w*)", "(", ")"),
)
_KINDS_OF_PERIOD = word_set(
    "trial grace notice probation probationary review rental lease time rest off quiet busy peak "
    "holiday warranty return refund pay payment tax comment transition blackout test free study "
    "day week month year hour first second third fourth fifth sixth last next same per enrollment "
    "enrolment recovery retention lunch christmas contract oxford serial"
)
_NO_MARK_BEFORE = word_set("of ends ended starts started begins began runs ran cancer surgery")
_ALSO_WORDS = ("may", "march", "august")
_NO_NAMES = FUNCTION_WORDS | {"than"}


def with_punctuation(words: str) -> str:
    for opening, closing, left, right in _PAIRS:
        words = re.sub(
            rf"(?i)(?<!\ba )(?<!\bthe )\b{opening}\b[,.]? (.{{1,300}}?)[,.]? {closing}\b",
            rf"{left}\1{right}",
            words,
        )
    dictates_marks = any(
        found[2].lower() != "period" and _is_mark(found, False) for found in _MARK.finditer(words)
    )

    def written(found: re.Match[str]) -> str:
        if not _is_mark(found, dictates_marks):
            return found[0]
        mark = _MARKS[found[2].lower()]
        return found[1].strip(",") + mark if mark.startswith("\n") else mark

    return _MARK.sub(written, words).strip()


def with_capitals(words: str) -> str:
    return re.sub(r"(?<![\w'@./-])[a-z]+(?![\w@/-]|\.\w)", _capitalised, words)


def _is_mark(found: re.Match[str], dictates_marks: bool) -> bool:
    """ "A trial period" and "our new line of chairs" are words."""
    name = found[2].lower()
    before = found.string[max(0, found.start() - 60) : found.start()].lower().split()
    following, after = [*found.string[found.end() :][:60].lower().split(), "", ""][:2]
    if not before:
        return False
    if not found[3] and (
        following in _NO_MARK_BEFORE
        or (following in AUXILIARIES and name == "period" and after not in SUBJECTS)
    ):
        return False
    if found[1]:
        return True
    if before[-1] in DETERMINERS - {"this", "that", "all", "both", "her"}:
        return False
    phrase = []
    for word in reversed(before[-4:]):
        if word in FUNCTION_WORDS or not word[-1].isalnum():
            break
        phrase.append(word)
    opener = "".join(before[-len(phrase) - 1 :][:1])
    if phrase and opener in DETERMINERS:
        kinds = parts_of_speech(phrase[0])
        if phrase[0] in ("oxford", "serial", "missing") or (len(phrase) == 1 and "ADJ" in kinds):
            return False
    if name != "period":
        return True
    starts_sentence = following.partition("'")[0] in SUBJECTS | AUXILIARIES | {"please", "thanks"}
    if before[-1] in ("this", "that"):
        return dictates_marks and starts_sentence
    if before[-1].rpartition("-")[2] in _KINDS_OF_PERIOD:
        is_date = opener in ("this", "that") or phrase[1:2] in (["next"], ["last"])
        return is_date or (dictates_marks and starts_sentence)
    return not (phrase and opener in DETERMINERS) or dictates_marks or starts_sentence


def _capitalised(found: re.Match[str]) -> str:
    word = found[0]
    if word in _ALSO_WORDS:
        before, after = found.string[: found.start()][-8:], found.string[found.end() :][:3]
        is_proper = re.search(r"\b(in|of|until|since|by) $", before) or re.match(r" \d", after)
        return word.capitalize() if is_proper else word
    is_name = is_given_name(word) and not (word in _NO_NAMES or parts_of_speech(word))
    is_proper_noun = word in PROPER_NOUNS or word in MONTHS or word.removesuffix("s") in WEEKDAYS
    return word.capitalize() if word == "i" or is_name or is_proper_noun else word
