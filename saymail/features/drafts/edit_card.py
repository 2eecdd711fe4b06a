"""An edit that was typed on a draft's card."""

from dataclasses import replace

from drafting.rewording import reworded
from drafting.vocabulary import lessons_between
from mail.sending.drafts import Draft
from saymail.core.actions.edits import LearnTerm
from saymail.core.plan import Context, Plan
from saymail.core.registry import handles
from saymail.core.steps import Step
from saymail.features.drafts.revising import edited, revised


class EditCard(Step):
    """The card is `origin.card`. None leaves a field as it is."""

    intents = {"": "edit.card"}
    subject: str | None = None
    body: str | None = None


@handles
def edit_card(context: Context, command: EditCard) -> Plan:
    return edited(context, command, _typed)


def _typed(context: Context, command: EditCard, draft: Draft) -> Plan:
    letter, subject = draft.letter, draft.letter.subject_sent
    is_retyped = command.body not in (None, letter.body)
    if (shown := letter.translated) and (is_retyped or command.subject not in (None, subject)):
        # What was typed is in the other language, and is no longer the model's to replace.
        letter = replace(letter, greeting="", text=shown.body, closing="", subject=subject)
        letter = replace(letter, translation=None, dictated="")
    if command.body is not None and is_retyped:
        head, tail = f"{letter.greeting}\n\n", f"\n\n{letter.ending}"
        text = command.body.removeprefix(head) if letter.greeting else command.body
        letter = replace(letter, greeting=letter.greeting if text != command.body else "")
        if letter.ending and text.endswith(tail):
            text = text.removesuffix(tail)
        else:
            letter = replace(letter, closing="", signature="")
        letter = reworded(replace(letter, dictated=""), text)
    if command.subject is not None and command.subject != subject:
        letter = replace(letter, subject=" ".join(command.subject.split()))
    lessons = [] if shown else lessons_between(draft.letter.text, letter.text)
    return revised(context, draft, letter, *map(LearnTerm, lessons), change="")
