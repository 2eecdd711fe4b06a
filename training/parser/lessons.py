"""What the parser is shown in one epoch: written lines and public data, varied afresh."""

import random
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from saymail.language.word_tokens import bare
from saymail.understanding.building import build
from saymail.understanding.notation import (
    SITUATIONS,
    Example,
    Reading,
    Situation,
    lines_of,
    read_example,
)
from saymail.understanding.parser.guessing import has_arguments, untagged_words
from saymail.understanding.templates import samples
from training.answers import asked
from training.parser import public
from training.parser.values import Values
from training.parser.variation import Variation

REQUESTS = Path(__file__).parent.parent / "requests"
_SAMPLES_PER_TEMPLATE = 4
_GLUED_SHARE = 0.06
_QUESTIONS = 3000  # about what some mail says, in each epoch
_FOR_A_QUESTION = "AskMail ListEvents LookUpPerson"  # the others ask the mail if they find nothing
# A line with no loss is in a quarter of the epochs, and one with this loss or more is in all.
_LEAST_SHARE, _HARD_LOSS = 0.25, 0.6
_LEAST_PUBLIC_SHARE = 0.6  # people wrote these, and they are few beside the model-written lines
_HOW_OFTEN: dict[Situation, float] = {"idle": 6, "mail": 5, "draft": 2, "asked": 2, "dictating": 0}


@dataclass(frozen=True)
class Lesson:
    line: int
    """A hash of the line that it was made from, or 0 if it was made from several."""
    situation: Situation
    readings: Sequence[Reading]
    known: set[int]
    any_of: frozenset[str] = frozenset()
    """For public data: the labels that fit. Its reading has no label, and its spans are unknown."""


def examples_in(*files: Path) -> list[Example]:
    examples = []
    for file in files:
        for number, line in lines_of(file):
            try:
                examples.append(read_example(line))
                for reading in examples[-1].readings:
                    build(reading)
            except ValueError as error:
                raise SystemExit(f"{file}:{number}: {error}") from error
    return examples


class Lessons:
    def __init__(self, data: Path, vocabulary: Sequence[str], seed: int) -> None:
        self._chance = random.Random(seed)
        self._losses: dict[int, float] = {}
        """By line, its recent loss. Lines that are already learnt are shown less often."""
        self.written = examples_in(*sorted(REQUESTS.glob("*.txt")))
        self._public = public.intents(data, held_out=False) + public.commands(data, held_out=False)
        self._questions = [
            public.PublicRequest(one.say, "email", public.labels_named(_FOR_A_QUESTION))
            for one in asked.lessons()
        ]
        self._examples = examples = [
            *self.written,
            *samples(self._chance, _SAMPLES_PER_TEMPLATE),
            *public.messages(data),
        ]
        self.values = Values((one for line in examples for one in line.readings), vocabulary)
        self._variation = Variation(self.values, self._chance)
        self._meanings = defaultdict[str, set[tuple[Situation, str]]](set)
        for example in examples:
            label = example.readings[0].label
            self._meanings[_wording(example)].update((one, label) for one in example.situations)

    def epoch(self) -> list[Lesson]:
        lessons = [
            self._lesson(line, self._situation(example), self._filled(example))
            for example in self._examples
            if self._is_due(line := _hash(*example.situations, *example.readings))
        ]
        lessons += [*self._glued(), *self._untagged()]
        self._chance.shuffle(lessons)
        return lessons

    def reseed(self, seed: int) -> None:
        self._chance.seed(seed)

    def note(self, lesson: Lesson, loss: float) -> None:
        self._losses[lesson.line] = max(loss, self._losses.get(lesson.line, 0) / 3)

    def argument_words(self) -> list[str]:
        """The words that the written lines all but never leave outside a span."""
        seen, untagged = Counter[str](), Counter[str]()
        for reading in (one for line in self.written for one in line.readings):
            untagged.update(
                map(bare, untagged_words(reading)) if has_arguments(reading.label) else ()
            )
            for span in reading.spans:
                if span.tag not in ("text", "note", "unused"):
                    seen.update(map(bare, reading.words[span.start : span.end]))
        return sorted(
            word for word, count in seen.items() if count >= 3 and untagged[word] <= count / 15
        )

    def _is_due(self, line: int, least: float = _LEAST_SHARE) -> bool:
        return self._chance.random() < least + self._losses.get(line, _HARD_LOSS) / _HARD_LOSS

    def _lesson(self, line: int, situation: Situation, readings: Sequence[Reading]) -> Lesson:
        vary = self._variation
        readings = vary.with_courtesies([vary.misheard(one) for one in readings])
        return Lesson(line, situation, vary.written_down(readings), vary.known(readings))

    def _filled(self, example: Example) -> list[Reading]:
        return [self._variation.with_other_values(one) for one in example.readings]

    def _glued(self) -> Iterator[Lesson]:
        singles = [one for one in self.written if len(one.readings) == 1]
        on_focus = [one for one in singles if not {"it", "that"}.isdisjoint(one.text.split()[1:3])]
        for _ in range(int(2 * _GLUED_SHARE * len(singles))):
            first = self._chance.choice(singles)
            second = self._chance.choice(on_focus if self._chance.random() < 0.5 else singles)
            situation = self._situation(first)
            if situation in self._situations(second) and (
                readings := self._variation.glued(*self._filled(first), *self._filled(second))
            ):
                third = self._chance.choice(singles)
                if self._chance.random() < 0.3 and situation in self._situations(third):
                    last_two = self._variation.glued(readings[1], *self._filled(third))
                    readings = [readings[0], *last_two] if last_two else readings
                yield self._lesson(0, situation, readings)

    def _untagged(self) -> Iterator[Lesson]:
        vary = self._variation
        for request in (*self._public, *self._chance.sample(self._questions, _QUESTIONS)):
            if not self._is_due(line := _hash(request.sentence), _LEAST_PUBLIC_SHARE):
                continue
            said = Reading("", tuple(request.sentence.split()))
            readings = vary.with_courtesies([vary.misheard(said)])
            situation = self._situation(Example(request.situations, (said,)))
            known = vary.known(readings, request.names)
            yield Lesson(line, situation, vary.written_down(readings), known, request.labels)

    def _situation(self, example: Example) -> Situation:
        label = example.readings[0].label
        is_edit = label.startswith(("EditText", "Restyle", "Readdress"))
        if is_edit and example.situations == ("draft",) and self._chance.random() < 0.12:
            return "idle"
        if example.situations:
            return self._chance.choice(example.situations)
        options = self._situations(example)
        return self._chance.choices(options, [_HOW_OFTEN.get(one, 1) for one in options])[0]

    def _situations(self, example: Example) -> Sequence[Situation]:
        """A line without any holds wherever no other line gives its words another meaning."""
        label = example.readings[0].label
        taken = {one for one, other in self._meanings[_wording(example)] if other != label}
        free = [one for one in SITUATIONS if one not in taken and one != "dictating"]
        return example.situations or free or ["idle"]


def _hash(*parts: object) -> int:
    return zlib.crc32(" ".join(map(str, parts)).encode())


def _wording(example: Example) -> str:
    return " ".join(map(bare, example.text.split()))
