"""Measures, for each sentence of the likeliest passages, what speaks for its being the answer."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from mail.index.passages import lead_of
from mail.message import Message
from saymail.core.plan import Context
from saymail.features.answers.corrections import announces_change
from saymail.features.answers.facts import FIGURES
from saymail.features.answers.sentences import Line, heading_roots
from saymail.features.answers.shortlist import Found
from saymail.features.answers.sources import Sources
from saymail.language.readers import Marked, Reader
from saymail.language.roots import roots

_READ = 4  # passages; the reader is the slowest step
_FOR_THE_SHORTLIST = 4  # what a passage's score there is worth beside the skimmer's
_OUT_OF_REACH = 9  # a passage that is this far behind the best is not read
_threads = ThreadPoolExecutor(2, "answers")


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

    def marks(reader: Reader, some: Sequence[Found]) -> list[list[Marked]]:
        def mark(found: Found) -> list[Marked]:
            lead = lead_of(found.message, found.passage)
            return reader.mark(question.text, lead, found.passage.sentences)

        return list(_threads.map(mark, some))

    skimmed = marks(readers.skimmer, passages)
    promise = [
        _FOR_THE_SHORTLIST * found.score + bool(question.words) * max(one.score for one in each)
        for found, each in zip(passages, skimmed, strict=True)
    ]
    best = sorted(range(len(passages)), key=lambda at: -promise[at])[:_READ]
    best = [at for at in best if promise[at] > promise[best[0]] - _OUT_OF_REACH]
    candidates = [
        Candidate(
            passages[at],
            line,
            mark.words,
            {"skimmer": skim.score, "reader": mark.margin} | _about(sources, passages[at], line),
        )
        for at, read in zip(best, marks(readers.reader, [passages[at] for at in best]), strict=True)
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
