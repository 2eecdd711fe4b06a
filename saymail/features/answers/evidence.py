"""Measures, for each sentence of the likeliest passages, what speaks for its being the answer."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from mail.index.passages import lead_of
from mail.message import Message
from saymail.core.plan import Context
from saymail.features.answers.corrections import announces_change
from saymail.features.answers.facts import FIGURES
from saymail.features.answers.sentences import Line, heading_roots
from saymail.features.answers.shortlist import Found
from saymail.features.answers.sources import Sources
from saymail.language.roots import roots

_READ = 3  # passages; the reader is the slowest step
_FOR_THE_SHORTLIST = 4  # what a passage's score there is worth beside the skimmer's
_OUT_OF_REACH = 9  # a passage that is this far behind the best is not read
_threads = ThreadPoolExecutor(2, "answers")

Result = TypeVar("Result")


@dataclass(frozen=True)
class Candidate:
    found: Found
    line: Line
    span: str
    """The words in it that the reader marked."""
    evidence: dict[str, float]

    @property
    def message(self) -> Message:
        return self.found.message


def candidates_in(context: Context, sources: Sources, passages: list[Found]) -> list[Candidate]:
    readers, question = context.readers(), sources.question

    def each(read: Callable[[str, str, Sequence[str]], Result], some: list[Found]) -> list[Result]:
        leads = [lead_of(found.message, found.passage) for found in some]
        sentences = [found.passage.sentences for found in some]
        return list(_threads.map(partial(read, question.text), leads, sentences))

    skimmed = each(readers.skimmer.score, passages)
    promise = [
        _FOR_THE_SHORTLIST * found.score + bool(question.words) * max(scores)
        for found, scores in zip(passages, skimmed, strict=True)
    ]
    best = sorted(range(len(passages)), key=lambda at: -promise[at])[:_READ]
    best = [at for at in best if promise[at] > promise[best[0]] - _OUT_OF_REACH]
    candidates = [
        Candidate(
            passages[at],
            line,
            mark.words,
            {"skimmer": skim, "reader": mark.margin} | _about(sources, passages[at], line),
        )
        for at, read in zip(
            best, each(readers.reader.mark, [passages[at] for at in best]), strict=True
        )
        for line, skim, mark in zip(passages[at].lines, skimmed[at], read, strict=True)
    ]
    _add_standings(candidates)
    return candidates


def _about(sources: Sources, found: Found, line: Line) -> dict[str, float]:
    """What the readers cannot see, or weigh poorly."""
    question, message = sources.question, found.message
    is_figure = bool(set(question.facts) & set(FIGURES))
    return {
        "words near": sources.share(line.roots | heading_roots(message) | roots(line.before)),
        "words in its mail": found.message_words,
        "words in no mail": 1 - sources.share(sources.in_some_mail) if sources.weights else 0,
        "wants a figure": is_figure,
        "wants words": question.is_open,
        "gives the figure": is_figure and bool(line.gives(question.facts) - question.given),
        "announces a change": announces_change(line),
        "passage": found.score,
        "meant": message.id in sources.meant,
        "own": message.from_me,
        "own, as asked": message.from_me and question.is_about_own_words,
    }


def _add_standings(candidates: Sequence[Candidate]) -> None:
    """How far each is behind the best."""
    for name in ("skimmer", "reader", "passage"):
        best = max((one.evidence[name] for one in candidates), default=0)
        for one in candidates:
            one.evidence[f"{name} behind"] = best - one.evidence[name]
