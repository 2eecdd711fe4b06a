"""The edits of one breath make one new version, with one read-back and one undo."""

from dataclasses import replace

from mail.sending.drafts import Draft, Drafts
from saymail.core.actions import Action
from saymail.core.actions.drafts import Revise
from saymail.core.command import Command
from saymail.core.plan import Context, Plan
from saymail.core.registry import handles, plan_for
from saymail.core.steps import Step
from saymail.core.stored import StoredCommand
from saymail.features.drafts.commands import EditText, Readdress, Restyle, TranslateDraft
from saymail.features.drafts.readback import about_draft, ref
from saymail.features.drafts.revising import SAYS_THAT, UNCHANGED, edited, led, revised, say_change
from saymail.language.spoken import for_the_ear


class EditSeveral(Step):
    intents = {"": "edit.add"}
    commands: tuple[StoredCommand, ...]

    @property
    def intent(self) -> str:
        return self.commands[0].intent


class _Trial(Drafts):
    """The drafts, with one as the edits so far have left it. Nothing is stored."""

    def __init__(self, context: Context, draft: Draft) -> None:
        super().__init__(context.store)
        self.draft = draft

    def get(self, id: str) -> Draft | None:
        return self.draft if id == self.draft.id else super().get(id)


@handles
def edit_several(context: Context, command: EditSeveral) -> Plan:
    plan = edited(context, command, _all_at_once)
    if (then := plan.then) is None:
        return plan

    def with_result(context: Context, result: object) -> Plan:
        later = then(context, result)
        return later if later.actions else led(replace(plan, actions=()), later.lead)

    return replace(plan, then=with_result)


def _all_at_once(context: Context, command: EditSeveral, draft: Draft) -> Plan:
    """An edit that needs an answer waits for it, and the others are made meanwhile."""
    now, state = _in_english(draft), context.state
    notes, also, waiting, weighing = list[str](), list[Action](), list[Command](), None
    edits = sorted(command.commands, key=_turn)
    language = draft.letter.translation
    for edit in edits:
        if isinstance(edit, TranslateDraft):
            now, language = replace(now, letter=replace(now.letter, translation=language)), None
        if isinstance(edit, Readdress) and any(isinstance(one, Readdress) for one in waiting):
            waiting.append(edit)  # whose thread it joins depends on whom it goes to
            continue
        plan = plan_for(replace(context, state=state, drafts=_Trial(context, now)), edit)
        if plan.state.pending or plan.state.job or plan.state.listens:
            waiting.append(edit)
            continue
        change = next((one for one in plan.actions if isinstance(one, Revise)), None)
        also += [one for one in plan.actions if one is not change]
        notes.append(plan.lead if plan.state.reads_draft else plan.speech.replace(UNCHANGED, ""))
        if change:
            now = replace(now, account_id=change.account_id, letter=change.letter)
        state = replace(plan.state.carried_over(), draft=ref(draft))
        weighing = plan if plan.provider_call else weighing
    letter = replace(now.letter, translation=language or now.letter.translation)
    lead = " ".join(" ".join(dict.fromkeys(notes)).split())
    if letter == draft.letter and now.account_id == draft.account_id:
        plan = about_draft(context, draft, f"{lead} {'' if waiting else UNCHANGED}".strip(), *also)
    else:
        lead = " ".join(lead.replace(SAYS_THAT, "").split())  # it would seem to deny the change
        to_go = replace(draft, account_id=now.account_id)
        change_said = (
            "" if letter.to != draft.letter.to else say_change(context, draft.letter, letter)
        )
        plan = revised(context, to_go, letter, *also, change=change_said, lead=lead)
    if waiting:
        return _with_question(context, draft, plan, waiting)
    if weighing:
        return replace(plan, provider_call=weighing.provider_call, then=weighing.then)
    return plan


def _with_question(context: Context, draft: Draft, done: Plan, waiting: list[Command]) -> Plan:
    """The question is about the new version, which is read in full once it has been answered."""
    said = done.speech
    if change := next((one for one in done.actions if isinstance(one, Revise)), None):
        said = f"{done.lead} {for_the_ear(say_change(context, draft.letter, change.letter))}"
        draft = replace(draft, version=draft.version + 1, letter=change.letter)
    state = replace(context.state, draft=ref(draft))
    trial = _Trial(context, replace(draft, status="draft"))
    asking = plan_for(replace(context, state=state, drafts=trial), waiting[0])
    return replace(
        led(asking, said.strip()),
        state=replace(asking.state, queued=tuple(waiting[1:])),
        actions=(*done.actions, *asking.actions),
    )


def _turn(edit: Command) -> int:
    """A tone covers the added words, but not a greeting or sign-off that the user gave."""
    match edit:
        case Restyle(verb=tone):
            return 1 if tone == "brief" else 2
        case EditText(verb="greeting" | "no_greeting" | "closing" | "no_closing"):
            return 3
    return 4 if isinstance(edit, TranslateDraft) else 0


def _in_english(draft: Draft) -> Draft:
    """It is translated once, after the last edit."""
    return replace(draft, status="draft", letter=replace(draft.letter, translation=None))
