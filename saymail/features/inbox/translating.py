"""Reads a message out in English, a part at a time."""

from dataclasses import replace
from textwrap import wrap

from drafting.translation import in_english
from mail.message import Message
from mail.parsing.sentences import body_sentences
from saymail.arguments.insights import card_of, insight_of
from saymail.arguments.messages import one_message
from saymail.core.plan import Context, Plan, saying
from saymail.core.privacy import NOT_READ_OUT
from saymail.core.registry import handles
from saymail.features.inbox.commands import TranslateMail
from saymail.features.inbox.message_text import read_text, say_heading
from saymail.features.inbox.reciting import about, after_reciting
from saymail.features.inbox.steps import Recite
from saymail.language.guard.translations import lost_figures
from saymail.language.languages import ENGLISH, language_in
from saymail.language.models import ModelError
from saymail.language.spoken import as_sentence, for_the_ear, listed

_AT_ONCE = 700  # characters, which a model can translate within its time-out


@handles
def translate_mail(context: Context, command: TranslateMail) -> Plan:
    if not context.model:
        return saying(context, f"I can't translate it, because {context.why_no_model}.")
    return read_translated(context, one_message(context, command.message))


def read_translated(context: Context, message: Message, at: int = 0) -> Plan:
    """`at` counts the parts that have been said."""
    state, who = about(context, message), say_heading(context, message)
    plan = Plan("", state, cards=(card_of(context, message),), discreet=f"{who}. {NOT_READ_OUT}")
    parts = _parts(message.spoken)
    if context.private or not parts[at:]:
        return replace(plan, speech=f"{who}. It has no text.")
    try:
        if not context.model:
            raise ModelError(context.why_no_model)
        english = in_english(context.model, parts[at])
    except ModelError as error:
        return replace(plan, speech=f"I can't translate it, because {error}.")
    language = language_in(english.language)
    if language == ENGLISH and not at:
        plan = read_text(context, message)
        return replace(plan, speech=f"It's in English already. {plan.speech}")
    opening = f"{who}, translated{f' from {language}' if language else ''}."
    said = [] if at else [insight_of(context, message).warning, opening]
    said.append(as_sentence(for_the_ear(english.body)))
    if lost := lost_figures(parts[at], english.body):
        said.append(f"Take care: the original has {listed(lost[:3])}, which the translation lacks.")
    resumes = after_reciting(state)
    if parts[at + 1 :]:
        said.append("Say more for the rest.")
        resumes = Recite(message=message.id, at=at + 1, translated=True, resumes=resumes)
    return replace(plan, speech=" ".join(filter(None, said)), state=replace(state, next=resumes))


def _parts(text: str) -> list[str]:
    parts: list[str] = []
    for piece in (piece for sentence in body_sentences(text) for piece in wrap(sentence, _AT_ONCE)):
        if parts and len(parts[-1]) + len(piece) < _AT_ONCE:
            parts[-1] += f" {piece}"
        else:
            parts.append(piece)
    return parts
