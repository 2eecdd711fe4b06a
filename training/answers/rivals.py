"""Pairs each training question with its answer's passage, and with those most like it:
`python -m training.answers.rivals DATA_FOLDER OUT.json`.

The file holds the public mail's text, so it belongs outside the repository.
"""

import json
import math
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mail.index.meanings import Meanings
from mail.index.passages import lead_of, passages_of
from mail.index.search import Query, Search
from saymail.cli.wiring import Parts
from saymail.features.answers.question import as_written
from saymail.language.roots import roots
from training.answers.asked import Asked, key_of
from training.answers.mailboxes import every_mailbox

_RIVALS, _FOR_WORDS, _FOR_ITS_MAIL = 20, 0.5, 0.15
_SAME_ANSWER = 0.55  # the cosine from which a passage with the same words is taken to repeat it


class Shelf:
    """One mailbox's passages, numbered from `first`."""

    def __init__(self, parts: Parts, first: int) -> None:
        store, self._first, self._encoder = parts.office.store, first, parts.encoder
        mail = Search(store).find(Query(), None)
        stored = Meanings(store).vectors([one.id for one in mail])
        found = [
            (one, passage, vector)
            for one in mail
            for passage, vector in zip(passages_of(one), stored.get(one.id, ()), strict=False)
            if passage.sentences
        ]
        self.passages = [(lead_of(one, it), it.sentences, one.thread_id) for one, it, _ in found]
        self._keys = np.array([key_of(one.message_id) for one, _, _ in found])
        self._vectors = np.stack([vector for _, _, vector in found])
        self._roots = [roots(" ".join((lead, *said))) for lead, said, _ in self.passages]
        self._counts = Counter(root for some in self._roots for root in some)

    def lesson(self, asked: Asked) -> dict[str, Any] | None:
        """None if its answer is not in the sentences that Saymail would quote."""
        say, is_own = as_written(asked.say), self._keys == asked.key
        own = dict(self._answers(asked, np.flatnonzero(is_own)))
        if asked.answer and not own:
            return None
        meaning = self._vectors @ self._encoder.encode([say])[0]
        nearness = meaning + _FOR_WORDS * self._word_shares(say) + _FOR_ITS_MAIL * is_own
        near = [int(at) for at in np.argsort(-nearness)[: 2 * _RIVALS]]
        repeats = {
            at
            for at, _ in self._answers(asked, near)
            if max(self._vectors[at] @ self._vectors[one] for one in own) > _SAME_ANSWER
        }
        rivals = [self._first + at for at in near if at not in own and at not in repeats]
        answers = {self._first + at: answer for at, answer in own.items()}
        return {"say": say, "answers": answers, "rivals": rivals[:_RIVALS]}

    def _word_shares(self, say: str) -> Any:
        weights = {one: 1 / (3 + math.log(self._counts[one] or 1)) for one in roots(say)}
        shared = [sum(weights[one] for one in some & weights.keys()) for some in self._roots]
        return np.array(shared) / (sum(weights.values()) or 1)

    def _answers(self, asked: Asked, among: Any) -> Iterator[tuple[int, Sequence[int]]]:
        """Each passage that has the words, with their sentence and their place in the page."""
        for at in among if asked.answer else ():
            lead, sentences, _ = self.passages[at]
            start = len(lead) + 1
            for number, sentence in enumerate(sentences):
                if found := re.search(asked.answer, sentence, re.IGNORECASE):
                    yield int(at), (number, start + found.start(), start + found.end())
                    break
                start += len(sentence) + 1


def lessons(data: Path, homes: Path) -> dict[str, list[Any]]:
    passages: list[Any] = []
    questions = []
    for name, parts, asked in every_mailbox(data, homes):
        shelf = Shelf(parts, len(passages))
        passages += shelf.passages
        found = [one | {"held_out": a.held_out} for a in asked if (one := shelf.lesson(a))]
        print(f"{name}: {len(found)} of {len(asked)} questions", flush=True)
        questions += found
    return {"passages": passages, "questions": questions}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as homes:
        Path(sys.argv[2]).write_text(json.dumps(lessons(Path(sys.argv[1]), Path(homes))), "utf-8")
