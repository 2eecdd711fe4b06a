"""What the tagger is shown in one epoch: written lines and public data, varied afresh."""

import random
import re
import tomllib
import zlib
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from saymail.language.word_tokens import PUNCTUATION, bare
from training.dictation import public
from training.dictation.lines import HERE, Line, Word, fluent, written

_CUES = (
    "no wait|no sorry|sorry|I mean|no I mean|sorry I mean|actually no|no actually|or rather|no"
    "|make that|no make that|sorry make that|wait no|oops|hang on no|scratch that|correction"
    "|sorry I meant|no hang on|oh no|no sorry I mean|actually make that|no hold on|actually"
)
_HELD_OUT_EVERY = 20
_LONGEST = 88  # words


def is_held_out(line: Line) -> bool:
    return zlib.crc32(repr(line.words).encode()) % _HELD_OUT_EVERY == 0


class Lessons:
    def __init__(self, data: Path) -> None:
        self._chance = random.Random(0)
        self._slips, self._clauses = (
            [line for line in written(kind) if not is_held_out(line)]
            for kind in ("slips", "clauses")
        )
        self._public = [*public.slips(data), *public.messages(data)]
        self._dictated = [fluent(" ".join(w.text for w in one.words)) for one in self._clauses]
        self._fluent = [*public.fluent_speech(data), *_from_mailboxes()]
        self._names = sorted({one for line in self._clauses for one in _names_in(line)})
        self._between = defaultdict[tuple[str, str], list[str]](list)
        """By the words on either side, what people say there."""
        for line in (*self._dictated, *self._fluent):
            said = [bare(word.text) for word in line.words]
            for before, word, after in zip(said, line.words[1:], [*said[2:], ""], strict=False):
                self._between[before, after].append(word.text.strip(PUNCTUATION))

    def epoch(self) -> list[Line]:
        chance = self._chance
        plain = chance.sample(self._fluent, 2500) + chance.sample(self._dictated, 800)
        made = filter(None, map(self._with_a_slip, chance.sample(self._dictated, 2500)))
        spoken = [*self._slips, *self._slips, *plain, *made]
        spoken += [self._joined(one, chance.choice(plain)) for one in chance.sample(spoken, 800)]
        lines = [*spoken, *self._public, *map(self._renamed, self._clauses)]
        lines = [self._written_down(one) for one in lines if 0 < len(one.words) <= _LONGEST]
        chance.shuffle(lines)
        return lines

    def _with_a_slip(self, line: Line) -> Line | None:
        """Another word that fits the place is said first, and taken back."""
        words, chance = line.words, self._chance
        said = [*(bare(word.text) for word in words), ""]
        others = {
            at: other
            for at in range(1, len(words))
            if len(said[at]) > 3 or said[at].isdigit()
            if (fitting := self._between.get((said[at - 1], said[at + 1])))
            if bare(other := chance.choice(fitting)) != said[at] and len(other) > 2
        }
        if not others:
            return None
        at = chance.choice(list(others))
        again = chance.choices(range(3), (5, 3, 1))[0] if at > 1 else 0
        mark, cue = chance.choice((",", ",", ",", ".", "...")), chance.choice(_CUES.split("|"))
        slip = [*(word.text for word in words[at - again : at]), others[at] + mark]
        slip += f"{cue[0].upper() + cue[1:] if mark == '.' else cue},".split()
        dropped = (Word(word, "drop") for word in slip)
        return replace(line, words=(*words[: at - again], *dropped, *words[at - again :]))

    def _joined(self, one: Line, other: Line) -> Line:
        first, second = self._chance.sample([one.words, other.words], 2)
        if first and first[-1].text[-1].isalnum():
            first = (*first[:-1], replace(first[-1], text=first[-1].text + "."))
        return replace(one, words=(*first, *second))

    def _renamed(self, line: Line) -> Line:
        """Its recipients may be unknown. A name may be changed where no pronoun hangs on it."""
        if len(line.recipients) == 1 and self._chance.random() < 0.15:
            return replace(line, recipients=())
        if any(re.match(r"(?i)(?:s?he|him|his|hers?)\b", word.text) for word in line.words):
            return line
        names = {old: self._chance.choice(self._names) for old in _names_in(line)}
        words = tuple(replace(word, text=names.get(word.text, word.text)) for word in line.words)
        return Line(line.task, words, tuple(names.get(one, one) for one in line.recipients))

    def _written_down(self, line: Line) -> Line:
        """Speech often arrives with no punctuation, or with no capitals either."""
        draw = self._chance.random()
        if draw > 0.4 or (line.task != "slips" and draw > 0.25):
            return line
        words = [replace(word, text=word.text.strip(PUNCTUATION)) for word in line.words]
        if draw < 0.2:
            words = [replace(word, text=word.text.lower()) for word in words]
        return replace(line, words=tuple(word for word in words if word.text) or line.words)


def _names_in(line: Line) -> list[str]:
    return [name for name in line.recipients if name.istitle() and name.isalpha()]


def _from_mailboxes() -> Iterator[Line]:
    for file in sorted((HERE.parent / "answers").rglob("*.toml")):
        for mail in tomllib.loads(file.read_text("utf-8")).get("mail", ()):
            sentences = re.split(r"(?<=[.?!])\s+|\n", mail["body"])
            for pair in zip(sentences[1::2], sentences[2::2], strict=False):
                yield fluent(" ".join(pair))
