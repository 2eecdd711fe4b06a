"""Finds a later figure that may be a correction, though nothing proves it. Both are then said."""

from mail.message import Message
from saymail.core.plan import Context
from saymail.features.answers.corrections import announces_change
from saymail.features.answers.facts import FIGURES, Fact, size_of
from saymail.features.answers.sentences import Line, lines_of, vector
from saymail.features.answers.sources import Sources, is_trusted, written_since

_FEW = 3  # someone who has written more often since has too many matters in hand
_CLOSE = 1.6  # the most by which one amount is taken for a revision of another


def later_figure(
    context: Context, sources: Sources, message: Message, line: Line
) -> tuple[Message, Line] | None:
    """Of the same kind, from the same thread, or from a mail of theirs that speaks of a change."""
    facts = tuple(f for f in sources.question.facts if f in FIGURES and len(line.gives((f,))) == 1)
    since = written_since(context, sources.scope, message) if facts else []
    known = {figure for one in lines_of(message) for figure in one.gives(facts)}
    for later in since:
        lines, is_reply = lines_of(later), later.thread_id == message.thread_id
        is_change = any(map(announces_change, (Line(later.subject, ""), *lines)))
        if not (is_reply or (is_change and len(since) <= _FEW)) or later.sender != message.sender:
            continue
        new = [
            one
            for one in lines
            if not one.text.endswith("?")
            and any(_may_revise(line, one, fact, known, is_change) for fact in facts)
        ]
        if new and is_trusted(context, later):
            asked = vector(context.encoder(), sources.question.text)
            return later, max(new, key=lambda one: asked @ vector(context.encoder(), one.text))
    return None


def _may_revise(old: Line, new: Line, fact: Fact, known: set[str], is_change: bool) -> bool:
    figures = new.gives((fact,)) - known
    if fact == "number":  # a phone number is not revised by a count
        lengths = {len(one) + more for one in old.gives((fact,)) for more in (-1, 0, 1)}
        figures = {one for one in figures if len(one) in lengths}
    if fact != "amount":
        return bool(figures) and is_change
    sizes = [(size_of(one), size_of(other)) for one in old.gives((fact,)) for other in figures]
    return any(one and other and 1 / _CLOSE <= one / other <= _CLOSE for one, other in sizes)
