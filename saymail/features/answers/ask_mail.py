"""How much is the bill? Quotes the sentence that answers, or says that none does."""

import re
from dataclasses import replace

from mail.index.passages import heading_of
from mail.message import Message, bare_subject
from mail.triage.gist import gist
from saymail.arguments.insights import card_of, insight_of
from saymail.arguments.message_wording import say_sender
from saymail.core.actions.reading import ReadOut
from saymail.core.listing import with_gaps
from saymail.core.plan import Context, Plan
from saymail.core.privacy import NOT_READ_OUT
from saymail.core.registry import Unresolved, handles
from saymail.core.wording import say_about
from saymail.features.answers.commands import AskMail
from saymail.features.answers.comparing import compared
from saymail.features.answers.corrections import announces_change, is_called_off, latest_word
from saymail.features.answers.evidence import Candidate, candidates_in
from saymail.features.answers.facts import Fact
from saymail.features.answers.judge import judged
from saymail.features.answers.later_figures import later_figure
from saymail.features.answers.other_matters import is_about_another
from saymail.features.answers.question import Question
from saymail.features.answers.quoting import (
    MOST_WORDS,
    Quote,
    excerpt,
    say_answer,
    say_nearest,
    say_wrote,
)
from saymail.features.answers.sentences import Line
from saymail.features.answers.shortlist import Found, best_passages
from saymail.features.answers.sources import Sources, is_trusted, sources_for
from saymail.features.inbox.reciting import about
from saymail.language.spoken import say_day

SURE, WORTH_QUOTING = 0.75, 0.25
"""The chance that a sentence answers, from which it is the answer, or is quoted as the nearest."""
_ON_THE_TOPIC = 0.15  # with only a topic and no question, any sentence on it is worth hearing
_WORTH_READING, _WORTH_NAMING = 0.2, 0.3  # a passage's score, and its nearness
_MAY_CORRECT, _AS_GOOD = -2.8, 1.5  # the skimmer's score, and a difference in it
_ADDED_UP = 4  # sentences
_EACH_OF_TWO = 20  # words
_WORTH_RECALLING: set[Fact] = {"amount", "time", "date"}  # an old code would only confuse
_NO_ANSWER = "I found no answer to that in your mail."


@handles
def ask_mail(context: Context, command: AskMail) -> Plan:
    sources = sources_for(context, command)
    question = sources.question
    if not (question.words or question.facts):
        return _gist(context, sources)
    passages = best_passages(context, sources)
    quote, chance = _best_quote(context, sources, passages)
    if quote and chance >= (WORTH_QUOTING if command.question else _ON_THE_TOPIC):
        is_sure = chance >= SURE
        speech = say_answer(context, question, quote) if is_sure else say_nearest(context, quote)
        return replace(_quoting(context, quote, speech), found=is_sure)
    if sources.scope.span:  # "dinner on Sunday" need not have been written on Sunday
        whenever = command.message.model_copy(update={"period": ""})
        return ask_mail(context, command.model_copy(update={"message": whenever}))
    nearest = max(passages, key=lambda one: one.nearness, default=None)
    if nearest is None or nearest.nearness < _WORTH_NAMING:
        raise Unresolved(with_gaps(context, _NO_ANSWER))
    return replace(_naming(context, question, nearest.message), found=False)


def _best_quote(
    context: Context, sources: Sources, passages: list[Found]
) -> tuple[Quote | None, float]:
    question = sources.question
    if not passages or (question.words and passages[0].score < _WORTH_READING):
        return None, 0
    if row := compared(context, question, passages):
        return row, 1
    ranked = judged(candidates_in(context, sources, passages))
    if not question.words:  # "and where?": the user has said which mail, and what kind of thing
        ranked = [(one, 1.0) for one, _ in ranked if one.line.gives(question.facts)][:1]
    if not ranked or is_about_another(context, sources, ranked[0][0].message):
        return None, 0
    best = _as_first_given(context, sources, [one for one, _ in ranked[:_ADDED_UP]])
    quote, likeliest = _quote(context, sources, best, ranked), ranked[:_ADDED_UP]
    return quote, sum(p for one, p in likeliest if _agrees(context, sources, one, best, quote))


def _as_first_given(context: Context, sources: Sources, likeliest: list[Candidate]) -> Candidate:
    """The best, or the sentence that it corrects, so that the earlier figure can be said too."""
    best, *others = likeliest
    for one in others if announces_change(best.line) and sources.question.facts else ():
        is_older = one.message.date < best.message.date and one.line.gives(sources.question.facts)
        if is_older and latest_word(context, sources, one.message, one.line)[1] == best.line:
            return one
    return best


def _quote(
    context: Context, sources: Sources, best: Candidate, ranked: list[tuple[Candidate, float]]
) -> Quote:
    question = sources.question
    message, line = latest_word(context, sources, best.message, best.line)
    if line is best.line or not _takes_its_place(context, question, best, message, line):
        message, line = best.message, best.line
    else:
        words = excerpt(question, line, "")
        old = Line(best.span, "").gives(tuple(set(question.facts) & _WORTH_RECALLING))
        is_new = len(old) == 1 and not old & Line(words, "").gives(question.facts)
        is_new = is_new and announces_change(line)  # or it may just be next month's bill
        return Quote(message, words, earlier=best.span * (is_new and len(best.span.split()) < 5))
    attached = best.found.passage.attachment is not None
    if maybe := later_figure(context, sources, message, line):
        later = Quote(maybe[0], excerpt(question, maybe[1], "", room=_EACH_OF_TWO))
        words = excerpt(question, line, best.span, room=_EACH_OF_TWO)
        return Quote(message, words, attached, later=later)
    goes_on = (
        one.line.text
        for one, chance in ranked
        if one.message is message and one.line.before == line.text
        if chance > ranked[0][1] / 4 or (announces_change(line) and one.line.gives(question.facts))
    )
    return Quote(message, excerpt(question, line, best.span, next(goes_on, "")), attached)


def _takes_its_place(
    context: Context, question: Question, best: Candidate, later: Message, line: Line
) -> bool:
    """Outside the thread, the skimmer too must find that the later sentence is on the matter."""
    if later.thread_id == best.message.thread_id or not question.words:
        return True
    lead = f"{heading_of(later)} {line.before}"
    [score] = context.readers().skimmer.score(question.text, lead, [line.text])
    is_change = announces_change(line) or is_called_off(line)
    return score > (_MAY_CORRECT if is_change else best.evidence["skimmer"] - _AS_GOOD)


def _agrees(
    context: Context, sources: Sources, one: Candidate, best: Candidate, quote: Quote
) -> bool:
    """Whether it is quoted too, marks the same words, or is an older figure that they replace."""
    quoted = quote.words + (quote.later.words if quote.later else "")
    if one is best or one.line.text in quoted or (one.span and one.span == best.span):
        return True
    is_older = one.message.date < quote.message.date and one.message.sender == quote.message.sender
    return is_older and latest_word(context, sources, one.message, one.line)[1].text in quoted


def _gist(context: Context, sources: Sources) -> Plan:
    """ "What did Ann say?" asks for nothing in particular."""
    newest = sorted(sources.messages, key=lambda one: one.date, reverse=True)
    trusted = (one for one in newest if one.id in sources.vouched or is_trusted(context, one))
    if (message := next(trusted, None)) is None:
        raise Unresolved(_NO_ANSWER)
    wrote, words = (
        say_wrote(context, Quote(message, "")),
        gist(message, context.encoder(), MOST_WORDS),
    )
    speech = f"{wrote}: {words}" if words else f"{wrote}, but the message has no text."
    return _quoting(context, Quote(message, words), speech)


def _quoting(context: Context, quote: Quote, speech: str) -> Plan:
    plan = _showing(context, quote.message, speech, f"{say_wrote(context, quote)}. {NOT_READ_OUT}")
    return replace(plan, actions=(ReadOut(quote.message.id),))


def _naming(context: Context, question: Question, message: Message) -> Plan:
    """A subject with a figure in it is left unsaid, since that would pass for the answer."""
    who = "you" if message.from_me else say_sender(context, message)
    nearest = f"{_NO_ANSWER} The nearest is from {who} {say_day(message.date, context.now)}"
    subject = bare_subject(message.subject)
    has_figure = Line(subject, "").gives(("amount", *question.facts)) and re.search(r"\d", subject)
    matter = f", {say_about(subject)}" if subject and not has_figure else ""
    return _showing(context, message, f"{nearest}{matter}.", f"{nearest}.")


def _showing(context: Context, message: Message, speech: str, discreet: str) -> Plan:
    if not is_trusted(context, message):
        speech = f"{insight_of(context, message).warning or 'This looks like spam.'} {speech}"
    cards = (card_of(context, message),)
    return Plan(speech, about(context, message), cards=cards, discreet=discreet)
