"""What every edit shares: which draft may be changed, and how the change is read back."""

from collections.abc import Callable
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Literal, TypeVar

from drafting.composer import subject_for
from mail.calendars.events import Move
from mail.message import Person
from mail.sending.drafts import Draft, Letter
from saymail.core.actions import Action
from saymail.core.actions.drafts import Revise, TakeBack
from saymail.core.command import Command
from saymail.core.file_wording import say_files
from saymail.core.plan import CHANGEABLE, Context, Plan, asking, saying
from saymail.core.registry import Unresolved
from saymail.core.state import Mention, Ref
from saymail.core.wording import say_person, say_status
from saymail.features.drafts.language import still_translated
from saymail.features.drafts.readback import (
    about_draft,
    is_presented,
    offer,
    read_back,
    ref,
    say_heading,
)
from saymail.language.languages import ENGLISH
from saymail.language.spoken import as_sentence, for_the_ear, sentences, shortened

Edit = TypeVar("Edit", bound=Command)

UNCHANGED = "The draft is unchanged."
SAYS_THAT = "It already says that."
_NO_DRAFT_YET = "There's no draft yet. "


def edited(context: Context, command: Edit, edit: Callable[[Context, Edit, Draft], Plan]) -> Plan:
    """Applies `edit` to the draft under discussion, if that may still be changed."""
    card, job = context.origin.card, context.state.job
    version = card or (job and job.changes)
    draft = context.drafts.get(version.id) if version else context.draft
    if draft is None or (draft.status not in CHANGEABLE and mail_in_focus(context)):
        return _nothing_to_edit(context)
    if draft.status not in CHANGEABLE:
        return about_draft(context, draft, f"I can't change it. {say_status(draft, context.now)}")
    if card and card != ref(draft):
        return read_back(context, ref(draft), draft.letter, lead="The draft has changed since.")
    context = replace(context, state=replace(context.state, draft=ref(draft)))
    if draft.letter.meeting:  # its words are made from the meeting, and cannot change without it
        speech = "Nothing has changed. You can change a meeting's day, time, title or people."
        plan = about_draft(context, draft, speech)
        if isinstance(draft.letter.meeting.change, Move) and draft.status == "draft":
            # It may have been asked for in the same breath, and so not have been heard yet.
            lead = "A move carries no message, so send that as an email."
            plan = read_back(context, ref(draft), draft.letter, lead=lead)
    elif draft.letter.unsubscribing:
        plan = about_draft(context, draft, "A request to unsubscribe can't be changed.")
    else:
        try:
            plan = edit(context, command, draft)
        except Unresolved as unresolved:
            plan = unresolved.plan(context, command)
    if draft.status != "held":
        return plan
    # Whoever wants it changed does not want it sent as it is.
    return replace(led(plan, "Stopped."), actions=(TakeBack(draft.id), *plan.actions))


def mail_in_focus(context: Context) -> Mention | None:
    """The message that the user has turned to, away from any draft."""
    focus = context.state.focus
    is_mail = focus and focus.message and not focus.draft and not context.origin.card
    return focus if is_mail and context.state.shown == "mail" else None


def _nothing_to_edit(context: Context) -> Plan:
    state = context.state
    if state.job and not context.origin.card:  # its question stays open
        return Plan(_NO_DRAFT_YET + state.speech.removeprefix(_NO_DRAFT_YET), state)
    speech = "There's no draft to change."
    if mail := mail_in_focus(context):
        speech += f" To answer {say_person(context.people.named(mail.person))}, start with reply."
    return saying(context, speech)


def with_to(context: Context, letter: Letter, to: tuple[Person, ...]) -> Letter:
    """The greeting follows, unless the user chose it."""
    usual = context.letters.readdressed(letter, letter.to).greeting
    if to != letter.to and letter.greeting == usual:
        letter = replace(letter, greeting=context.letters.readdressed(letter, to).greeting)
    return replace(letter, to=to)


def led(plan: Plan, lead: str) -> Plan:
    """With words before its speech, which passengers hear too."""
    discreet = plan.discreet and f"{lead} {plan.discreet}".strip()
    return replace(
        plan,
        speech=f"{lead} {plan.speech}".strip(),
        discreet=discreet,
        lead=f"{lead} {plan.lead}".strip(),
    )


def ask(
    context: Context,
    draft: Draft,
    question: str,
    command: Command,
    wants: Literal["yes_or_no", "value", "text"] = "value",
    field: str = "",
) -> Plan:
    """As `asking`, with the draft on show."""
    plan = about_draft(context, draft, question)
    pending = asking(context, question, command, wants, field).state.pending
    return replace(plan, state=replace(plan.state, pending=pending))


def revised(
    context: Context,
    draft: Draft,
    letter: Letter,
    *also: Action,
    change: str | None = None,
    lead: str = "",
) -> Plan:
    """`change` must say every new word; by default it is worked out. "" reads the whole draft."""
    if change is None and not (change := say_change(context, draft.letter, letter)):
        return about_draft(context, draft, f"{lead} {SAYS_THAT}".strip())
    letter, note = still_translated(context, letter)
    action, lead = Revise(ref(draft), draft.account_id, letter), f"{lead} {note}".strip()
    return present(context, draft, letter, "" if note else change, action, *also, lead=lead)


def present(
    context: Context, draft: Draft, letter: Letter, change: str, *actions: Action, lead: str = ""
) -> Plan:
    """Only the change is read, if the user has heard the version that it changes."""
    new = Ref(draft.id, draft.version + 1)
    is_new_translation = letter.translated not in (None, draft.letter.translated)
    if is_new_translation or not (change and is_presented(draft, context)):
        return read_back(context, new, letter, *actions, lead=lead)
    warnings = [w for w in letter.warnings if w not in draft.letter.warnings and w not in change]
    speech = for_the_ear(" ".join([lead, change, *warnings]))
    return replace(offer(context, new, letter, speech, *actions), lead=lead)


def say_change(context: Context, old: Letter, new: Letter) -> str:
    parts = []
    is_moved = old.original != new.original
    people = [(one.sender, one.to, one.cc, one.bcc) for one in (old, new)]
    if is_moved or people[0] != people[1]:
        parts += ["It's a new message now."] if is_moved and not new.original else []
        parts.append(say_heading(context, new))
    if old.translation != new.translation:
        parts.append(f"It goes in {new.translation.language if new.translation else ENGLISH}.")
    follows = all(one.subject == subject_for(one.text, "") for one in (old, new))
    is_said = is_moved or (people[0] != people[1] and not new.original)
    if old.subject != new.subject and not (follows or is_said):
        parts.append(as_sentence(f"The subject is now: {new.subject}"))
    heard = [] if old.translated and not new.translation else sentences(old.text)
    parts += _say_text(heard, sentences(new.text))
    for verb, noun, was, now in (
        ("opens", "greeting", old.greeting, new.greeting),
        ("ends", "sign-off", old.closing, new.closing),
    ):
        if was != now:
            parts.append(as_sentence(f"It {verb}: {now.rstrip(' -')}") if now else f"No {noun}.")
    if gone := [file for file in old.files if file not in new.files]:
        parts.append(f"Took off: {say_files(context, gone)}.")
    if come := [file for file in new.files if file not in old.files]:
        parts.append(f"Attached: {say_files(context, come)}.")
        if len(new.files) > len(come):  # the user may have meant one in place of another
            parts.append(f"That makes {len(new.files)} files.")
    if old.signature != new.signature:
        parts.append("Your signature is back." if new.signature else "No signature.")
    return " ".join(parts)


def _say_text(old: list[str], new: list[str]) -> list[str]:
    changes = [op for op in SequenceMatcher(None, old, new).get_opcodes() if op[0] != "equal"]
    gone = [line for kind, a, b, _, _ in changes if kind == "delete" for line in old[a:b]]
    come = [as_sentence(line) for _, _, _, c, d in changes for line in new[c:d]]
    if changes and sorted(old) == sorted(new):  # only their order has changed
        return [f"Now it says: {' '.join(map(as_sentence, new))}"]
    if any(kind == "replace" and b - a > d - c for kind, a, b, c, d in changes):
        gone, come = [], list(map(as_sentence, new))  # or what was lost would go unsaid
    parts = [f"Took out: {' '.join(as_sentence(shortened(g, 12)) for g in gone)}"] if gone else []
    is_added = old and all(op[0] != "replace" for op in changes)
    return (
        [*parts, f"{'Added' if is_added else 'Now it says'}: {' '.join(come)}"] if come else parts
    )
