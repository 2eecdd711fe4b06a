"""Puts back the words that the composer took for a false start."""

import re
from difflib import SequenceMatcher

from saymail.language.spoken import as_sentence
from saymail.language.words import FUNCTION_WORDS, is_given_name

_WORD = re.compile(r"[\w$£€]+(?:['’:.,-]\w+)*")


def with_dropped_words(text: str, spoken: str, corrected: str) -> str:
    """`text` was worded from `corrected`, which is `spoken` without its false starts. Each goes
    back beside a word that stood next to it, so the rest of the wording stays."""
    said, kept, written = (list(_WORD.finditer(one)) for one in (spoken, corrected, text))
    place = {
        block.a + at: written[block.b + at]
        for block in SequenceMatcher(None, _keys(kept), _keys(written), False).get_matching_blocks()
        for at in range(block.size)
    }
    changes = SequenceMatcher(None, _keys(said), _keys(kept), False).get_opcodes()
    for kind, first, last, start, end in reversed(changes):
        words = spoken[said[first].start() : said[last - 1].end()] if last > first else ""
        if kind == "equal" or (words and _says(text, words)):
            continue
        if end > start:  # a corrected value was moved here
            if start in place and end - 1 in place:
                text = text[: place[start].start()] + words + text[place[end - 1].end() :]
        elif start in place:
            gap = spoken[said[last - 1].end() : said[last].start()] if said[last:] else " "
            text = _before(text, place[start].start(), words + gap)
        elif start - 1 in place:
            at = place[start - 1].end()
            text = text[:at] + spoken[said[first - 1].end() : said[last - 1].end()] + text[at:]
    return " ".join(filter(None, text.split(" ")))


def _before(text: str, at: int, words: str) -> str:
    head, rest = text[:at], text[at:]
    if head.rstrip()[-1:] not in ("", ".", "?", "!"):
        return head + words + rest
    first = rest.split()[0].lower()
    if first in FUNCTION_WORDS and first.partition("'")[0] != "i" and not is_given_name(first):
        rest = rest[0].lower() + rest[1:]
    return head + as_sentence(words + rest, "")


def _says(text: str, words: str) -> bool:
    """A word or two may stand elsewhere by chance."""
    keys, wanted = (" ".join(_keys(list(_WORD.finditer(one)))) for one in (text, words))
    return wanted.count(" ") > 1 and f" {wanted} " in f" {keys} "


def _keys(words: list[re.Match[str]]) -> list[str]:
    return [word[0].lower() for word in words]
