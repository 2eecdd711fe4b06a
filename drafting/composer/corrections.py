"""Applies self-corrections: "I'm out Monday, no wait, Tuesday" gives "I'm out Tuesday".

Words are only deleted or moved. Where the tagger is in doubt they all stay, and the read-back
shows it.
"""

from itertools import groupby

import numpy as np

from drafting.composer.tagger import SLIPS, Chances, Tagger
from saymail.language.word_tokens import bare
from saymail.language.words import FUNCTION_WORDS, PROPER_NOUNS, is_given_name, parts_of_speech

SURE = 0.9
"""Of its surest word, for a stretch to be changed."""
LIKELY = 0.35
"""The least chance that every word is rightly kept or changed."""
_KEEP, _DROP, _OLD, _NEW = range(len(SLIPS))
_HE_OR_SHE = ("he", "him", "his", "she", "her", "hers")
_TAKES_BACK = frozenset(("scratch", "strike", "scrap", "forget", "ignore", "never", "no", "mean"))
_WORTH_PAIRING = 0.15
_MARKS = ",;:.?!…—–"


def corrected(tagger: Tagger, text: str) -> str:
    words = text.split()
    if len(words) < 3:
        return text
    tags = _with_its_ending(words, _tags(tagger.slips(words)))
    return " ".join(_applied(words, tags)) if any(tags) and not _orphans(words, tags) else text


def _with_its_ending(words: list[str], tags: list[int]) -> list[int]:
    """Nothing follows to replace the last words, so they go only if they are plainly taken back."""
    if tags[-1:] != [_DROP] or not _TAKES_BACK.isdisjoint(map(bare, words[-3:])):
        return tags
    last = _stretches(tags)[-1]
    return tags[: last.start] + [_KEEP] * (last.stop - last.start) if _NEW in tags else []


def _orphans(words: list[str], tags: list[int]) -> bool:
    """Without Tom, the "him" of "I'll call Tom, no wait, I'll email him" would be the recipient."""
    named = set()
    for word, tag in zip(words, tags, strict=True):
        if word.istitle() and is_given_name(bare(word)):
            named.add(tag in (_KEEP, _NEW))
        elif tag == _KEEP and bare(word) in _HE_OR_SHE and named == {False}:
            return True
    return False


def _tags(chances: Chances) -> list[int]:
    """None unless there is a slip whose words can be told apart from the rest."""
    changes = 1 - chances[:, _KEEP]
    tags = np.where(changes > 0.5, chances[:, _DROP:].argmax(axis=1) + 1, _KEEP)
    for run in _runs(tags != _KEEP):
        if changes[run].max() < SURE and (tags[run] == _DROP).all():
            tags[run] = _KEEP
        elif {_OLD, _DROP} <= set(tags[run]) and _NEW not in tags[run.stop :]:
            # No words lie between the old and the new, so none need moving.
            tags[run] = np.where(tags[run] == _NEW, _KEEP, _DROP)
    if _NEW in tags and _OLD not in tags:
        tags[(chances[:, _OLD] > _WORTH_PAIRING) & (tags == _KEEP)] = _OLD
        tags[tags == _NEW] = _NEW if _OLD in tags else _KEEP
    olds, news = _runs(tags == _OLD), _runs(tags == _NEW)
    in_order = all(old.stop <= new.start for old, new in zip(olds, news, strict=False))
    likelihood = np.where(tags == _KEEP, 1 - changes + chances[:, _NEW], changes).prod()
    is_clear = _DROP in tags and len(olds) == len(news) and in_order and likelihood >= LIKELY
    return tags.tolist() if is_clear else []


def _runs(marks: np.ndarray) -> list[slice]:
    return [run for run in _stretches(marks.tolist()) if marks[run.start]]


def _applied(words: list[str], tags: list[int]) -> list[str]:
    news = iter(_runs(np.array(tags) == _NEW))
    said: list[str] = []
    for run in _stretches(tags):
        part, tag = words[run], tags[run.start]
        if tag == _OLD:
            new = words[next(news)]
            part = [*new[:-1], _ended_as(new[-1], part[-1])]
        elif tag == _NEW and said:  # its closing mark stays behind
            is_closed = part[-1][-1] in _MARKS or run.stop == len(words)
            said[-1] = _ended_as(said[-1], part[-1]) if is_closed else said[-1]
        if tag in (_KEEP, _OLD) and said[-1:] == [part[0].lower()] and said[-1] in FUNCTION_WORDS:
            said.pop()  # it stood on both sides of the slip
        if tag in (_KEEP, _OLD):
            said += [_cased(part[0], said) if run.start or tag == _OLD else part[0], *part[1:]]
    following = [*map(bare, said[1:]), ""]
    said = [one for one, then in zip(said, following, strict=False) if one.lower() != f"{then},"]
    if said and tags[-1] == _DROP and said[-1][-1] not in ".?!":
        said[-1] = said[-1].rstrip(_MARKS)
    return said


def _stretches(tags: list[int]) -> list[slice]:
    runs = (list(run) for _, run in groupby(range(len(tags)), tags.__getitem__))
    return [slice(run[0], run[-1] + 1) for run in runs]


def _ended_as(word: str, other: str) -> str:
    """The last stop of "p.m." is its own."""

    def stem(one: str) -> str:
        return one.rstrip(_MARKS) + "." * one.lower().rstrip(",;").endswith(".m.")

    return stem(word) + other[len(stem(other)) :]


def _cased(word: str, before: list[str]) -> str:
    """A capital that it had only for following a cue's full stop is taken off."""
    plain = bare(word).partition("'")[0]
    is_inside = bool(before) and before[-1][-1] not in ".?!"
    is_ordinary = plain in FUNCTION_WORDS or (parts_of_speech(plain) and not is_given_name(plain))
    if is_inside and is_ordinary and plain not in (*PROPER_NOUNS, "i") and word[1:].islower():
        return word.lower()
    return word
