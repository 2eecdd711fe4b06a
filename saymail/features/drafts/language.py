"""The language that a draft goes in. Its English stays, and is what edits change."""

from dataclasses import replace

from drafting.translation import translated
from mail.sending.drafts import Letter
from saymail.core.plan import Context
from saymail.language.languages import ENGLISH, language_in
from saymail.language.models import ModelError


def in_language(context: Context, letter: Letter, asked: str) -> tuple[Letter, str]:
    """The letter in the language that `asked` names; or else in English, and why."""
    language, english = language_in(asked), replace(letter, translation=None)
    if language == ENGLISH:
        return english, ""
    if letter.translated and letter.translated.language == language:
        return letter, ""
    if not context.model:
        return english, context.why_no_model
    if not language:
        return english, "I don't know that language"
    if not letter.text:
        return english, "it has no words of its own, and a forwarded message goes as it is"
    try:
        return translated(context.model, english, language), ""
    except ModelError as error:
        return english, str(error)


def still_translated(context: Context, letter: Letter) -> tuple[Letter, str]:
    """An edited letter with its translation renewed; or else in English, and a sentence on why."""
    if letter.translation is None:
        return letter, ""
    letter, why = in_language(context, letter, letter.translation.language)
    return letter, why and f"It's in English again, because {why}."
