"""The command that each button on a card stands for."""

from typing import Literal

from saymail.arguments.selectors import ItemSelector
from saymail.conversation.tasks import Task
from saymail.core.command import Command
from saymail.core.controls import Send, Undo
from saymail.core.plan import Origin
from saymail.core.state import Ref
from saymail.features.drafts.attaching import AttachShared
from saymail.features.drafts.commands import OpenDraft, SetDraftStatus
from saymail.features.drafts.edit_card import EditCard
from saymail.features.followups.commands import Nudge

Button = Literal["send", "discard", "undo", "edit", "park", "open", "nudge", "attach"]


def task_of_button(
    button: Button, card: Ref, subject: str | None, body: str | None, file: str = ""
) -> Task:
    this = ItemSelector(ids=(card.id,))
    commands: dict[Button, Command] = {
        "send": Send(),
        "discard": SetDraftStatus(verb="discard", draft=this),
        "undo": Undo(verb="last"),
        "edit": EditCard(subject=subject, body=body),
        "park": SetDraftStatus(verb="park", draft=this),
        "open": OpenDraft(draft=this),
        "attach": AttachShared(file=file),
        "nudge": Nudge(followup=this),
    }
    return Task(commands[button], Origin(card=card))
