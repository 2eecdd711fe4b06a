"""Makes slips in fluent lines: a like word is said first, and taken back at once or later."""

import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from saymail.language.word_tokens import PUNCTUATION, bare
from saymail.language.words import DETERMINERS, FUNCTION_WORDS, MONTHS, WEEKDAYS
from training.dictation.lines import Line, Word

_CUES = (
    "no wait|no, wait|no sorry|sorry|I mean|no I mean|sorry I mean|actually no|no actually"
    "|or rather|no|make that|no make that|sorry, make that|wait no|oops|hang on no|correction"
    "|no make it|sorry I meant|no hang on|no sorry I mean|actually make that|no hold on"
)
_RESTARTS = "scratch that|no, scratch that|no wait|actually no|no, forget that|hang on, start again"
_KINDS = (
    " ".join(sorted(WEEKDAYS)).title(),
    " ".join(sorted(MONTHS - {"may"})).title(),
    "two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty",
    "second third fourth fifth sixth ninth tenth twelfth fifteenth nineteenth twentieth",
    "today tomorrow tonight",
    "morning afternoon evening",
    "red blue green white black grey yellow brown cream navy",
    "small large big spare old new main front side",
    "minutes hours days weeks months",
)
_LIKE = {word.lower(): kind.split() for kind in _KINDS for word in kind.split()}
_REACH = 12  # words


class Slipping:
    def __init__(self, fluent: Iterable[Line], names: Sequence[str], chance: random.Random) -> None:
        self._chance, self._names, self._is_name = chance, names, set(names)
        self._between = defaultdict[tuple[str, str], list[str]](list)
        """By the words on either side, what people say there."""
        for line in fluent:
            said = [bare(word.text) for word in line.words]
            for before, word, after in zip(said, said[1:], [*said[2:], ""], strict=False):
                if word not in FUNCTION_WORDS and len(word) > 2:
                    self._between[before, after].append(word)

    def corrected(self, line: Line) -> Line | None:
        words, chance = [word.text for word in line.words], self._chance
        others = {at: one for at in range(1, len(words)) if (one := self._like(words, at))}
        if not others:
            return None
        [at] = chance.choices(list(others), [3 if _kind(words[at]) else 1 for at in others])
        start = max(at - chance.choices(range(3), (5, 3, 1))[0], 0)
        stops = [n + 1 for n, word in enumerate(words) if not word[-1].isalnum()]
        stop = next((one for one in stops if one > at), len(words))
        end = min(at + 1 + (chance.random() < 0.35), stop)
        wrong = [*words[start:at], others[at], *words[at + 1 : end]]
        alike = sum(_kind(word) == _kind(words[at]) for word in words[:stop])
        is_traceable = (_kind(words[at]) and alike == 1) or not FUNCTION_WORDS.issuperset(
            map(bare, [*words[start:at], *words[at + 1 : end]])
        )
        if not (is_traceable and end < stop <= at + _REACH and chance.random() < 0.8):
            slip = _tagged(self._with_cue(wrong, _CUES), "drop")
            return replace(line, words=(*line.words[:start], *slip, *line.words[start:]))
        between = self._with_cue(words[end:stop], _CUES)
        new = [*words[start : end - 1], words[end - 1] + _mark(words[stop - 1])]
        slip = _tagged(wrong, "old") + _tagged(between[: stop - end], "keep")
        slip += _tagged(between[stop - end :], "drop") + _tagged(new, "new")
        return replace(line, words=(*line.words[:start], *slip, *line.words[stop:]))

    def restarted(self, line: Line, other: Line) -> Line:
        """The start of another line is given up, before one of its sentences."""
        starts = [0, *(n + 1 for n, word in enumerate(line.words[:-1]) if word.text[-1] in ".?!")]
        at, begun = self._chance.choice(starts), other.words[: self._chance.randint(3, 7)]
        slip = _tagged(self._with_cue([word.text for word in begun], _RESTARTS), "drop")
        return replace(line, words=(*line.words[:at], *slip, *line.words[at:]))

    def _like(self, words: list[str], at: int) -> str:
        word, chance = bare(words[at]), self._chance
        if any(map(str.isdigit, word)):
            other = re.sub(r"\d", str(chance.randint(1, 9)), words[at].rstrip(PUNCTUATION), count=1)
        elif word in _LIKE:
            other = chance.choice(_LIKE[word])
        elif words[at].rstrip(PUNCTUATION) in self._is_name:
            other = chance.choice(self._names)
        else:
            around = bare(words[at - 1]), bare("".join(words[at + 1 : at + 2]))
            other = chance.choice(self._between.get(around, [""]))
            other *= word not in FUNCTION_WORDS and around[0] in DETERMINERS
        return other * (bare(other) != word)

    def _with_cue(self, words: list[str], cues: str) -> list[str]:
        mark, cue = self._chance.choice(",,,."), self._chance.choice(cues.split("|"))
        cue = cue[0].upper() + cue[1:] if mark == "." else cue
        cue += self._chance.choice((",", ",", ""))
        return [*words[:-1], words[-1].rstrip(PUNCTUATION) + mark, *cue.split()]


def _kind(word: str) -> str:
    if any(map(str.isdigit, word)):
        return "two"
    return _LIKE.get(bare(word), [""])[0]


def _mark(word: str) -> str:
    return word[len(word.rstrip(PUNCTUATION)) :]


def _tagged(words: Iterable[str], tag: str) -> list[Word]:
    return [Word(word, tag) for word in words if word]
