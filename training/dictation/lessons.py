"""What the tagger is shown in one epoch: written lines and public data, varied afresh."""

import random
import re
import tomllib
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from saymail.language.word_tokens import PUNCTUATION
from training.dictation import public
from training.dictation.lines import HERE, Line, Word, fluent, written
from training.dictation.slipping import Slipping

_HE_OR_SHE = re.compile(r"(?i)(?:s?he|him|his|hers?)\b")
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
        written_mail = list(_from_mailboxes(together=2))
        self._fluent = [*public.fluent_speech(data), *written_mail]
        self._sentences = [
            one
            for one in (*_from_mailboxes(together=1), *public.requests(data), *written_mail[::3])
            if not any(_HE_OR_SHE.match(word.text) for word in one.words)
        ]
        self._names = sorted({one for line in self._clauses for one in _names_in(line)})
        self._spoken = self._dictated + [
            one for one in self._slips if all(word.tag == "keep" for word in one.words)
        ]
        self._sound = [*self._spoken, *written_mail]
        self._slipping = Slipping([*self._fluent, *self._spoken], self._names, self._chance)

    def epoch(self) -> list[Line]:
        chance = self._chance
        plain = chance.sample(self._fluent, 2500) + chance.sample(self._dictated, 800)
        made = [*filter(None, map(self._slipping.corrected, chance.sample(self._sound, 6000)))]
        made += map(self._slipping.restarted, plain[-400:], chance.sample(self._spoken, 400))
        spoken = [*self._slips, *chance.sample(self._slips, 2000), *plain, *made]
        spoken += [self._joined(one, chance.choice(plain)) for one in chance.sample(spoken, 800)]
        told = map(self._as_message, chance.sample(self._sentences, 4000))
        lines = [*spoken, *told, *self._public, *map(self._renamed, self._clauses)]
        lines = [self._written_down(one) for one in lines if 0 < len(one.words) <= _LONGEST]
        chance.shuffle(lines)
        return lines

    def _as_message(self, line: Line) -> Line:
        """What people write to each other holds no instruction, however much it sounds like one."""
        chance = self._chance
        words = tuple(Word(word.text, "word") for word in line.words)
        recipients = (chance.choice(self._names),) * (chance.random() < 0.8)
        return Line(chance.choice(("tell", "tell", "dictate")), words, recipients)

    def _joined(self, one: Line, other: Line) -> Line:
        first, second = self._chance.sample([one.words, other.words], 2)
        if first and first[-1].text[-1].isalnum():
            first = (*first[:-1], replace(first[-1], text=first[-1].text + "."))
        return replace(one, words=(*first, *second))

    def _renamed(self, line: Line) -> Line:
        """Its recipients may be unknown. A name may be changed where no pronoun hangs on it."""
        if len(line.recipients) == 1 and self._chance.random() < 0.15:
            return replace(line, recipients=())
        if any(_HE_OR_SHE.match(word.text) for word in line.words):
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


def _from_mailboxes(together: int) -> Iterator[Line]:
    for file in sorted((HERE.parent / "answers").rglob("*.toml")):
        for mail in tomllib.loads(file.read_text("utf-8")).get("mail", ()):
            sentences = re.split(r"(?<=[.?!])\s+|\n", mail["body"])
            for start in range(1, len(sentences), together):
                yield fluent(" ".join(sentences[start : start + together]))
