"""Puts the draft into another language, or back into English."""

from mail.sending.drafts import Draft
from saymail.core.plan import Context, Plan
from saymail.core.registry import handles
from saymail.features.drafts.commands import TranslateDraft
from saymail.features.drafts.language import in_language
from saymail.features.drafts.readback import about_draft
from saymail.features.drafts.revising import UNCHANGED, ask, edited, revised
from saymail.language.languages import ENGLISH


@handles
def translate_draft(context: Context, command: TranslateDraft) -> Plan:
    return edited(context, command, _translate)


def _translate(context: Context, command: TranslateDraft, draft: Draft) -> Plan:
    if context.model and not command.language:
        return ask(context, draft, "Into which language?", command, field="language")
    letter, why = in_language(context, draft.letter, command.language)
    if why:
        return about_draft(context, draft, f"I can't translate it, because {why}. {UNCHANGED}")
    if letter == draft.letter:
        language = letter.translated.language if letter.translated else ENGLISH
        return about_draft(context, draft, f"It's in {language} already.")
    return revised(context, draft, letter)
