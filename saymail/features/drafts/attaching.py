"""Puts files on a draft, and takes them off."""

from collections.abc import Sequence
from dataclasses import replace

from drafting.rewording import with_files
from mail.sending.drafts import OPEN, AttachedFile, Draft
from saymail.arguments.file_words import file_words, words_in
from saymail.arguments.files import Candidate, find_files, shared_candidates
from saymail.arguments.positions import places
from saymail.core.actions.attachments import Weighed, WeighFiles
from saymail.core.actions.drafts import Revise
from saymail.core.actions.edits import StepBack
from saymail.core.controls import Answer
from saymail.core.file_wording import say_file, say_files, say_source
from saymail.core.listing import ITEMS_SAID
from saymail.core.plan import Context, Plan, saying
from saymail.core.registry import Unresolved, handles
from saymail.core.state import Ref
from saymail.core.steps import Step
from saymail.features.drafts.commands import Attach
from saymail.features.drafts.readback import about_draft, is_presented, read_back, ref
from saymail.features.drafts.revising import ask, edited, led, revised
from saymail.features.drafts.which_draft import described_by
from saymail.language.spoken import for_the_ear, listed, say_day, shortened
from saymail.language.times import say_time

_ONCE_DRAFTED = "I'll look for the file once there's a draft. "
_FORWARD_KEEPS = "A forward keeps the files of its original."
_MOST_OPTIONS = 30


class AttachShared(Step):
    """A file that was picked on a draft's card, which is `origin.card`."""

    intents = {"": "edit.attach"}
    file: str


class AttachLater(Step):
    """A file for a message that has to wait for an earlier one of the same breath."""

    intents = {"": "edit.attach"}


class PickFile(Step):
    """Asks which of `options` to attach or to remove. Each may be several files."""

    intents = {"": "control.answer"}
    draft: str
    removes: bool
    options: tuple[tuple[AttachedFile, ...], ...]
    labels: tuple[str, ...]
    """How each option is said."""
    replaces: tuple[AttachedFile, ...] = ()
    """They come off when the one that is picked goes on."""

    @property
    def intent(self) -> str:
        return "edit.detach" if self.removes else "edit.attach"


@handles
def attach(context: Context, command: Attach) -> Plan:
    state = context.state
    if state.job and not state.job.changes and command.verb == "add":  # its question stays open
        speech = _ONCE_DRAFTED + state.speech.removeprefix(_ONCE_DRAFTED)
        return Plan(speech, replace(state, queued=(*state.queued, command)))
    return edited(context, command, _find if command.verb == "add" else _find_on_it)


@handles
def attach_shared(context: Context, command: AttachShared) -> Plan:
    return edited(context, command, _add_shared)


@handles
def attach_later(context: Context, command: AttachLater) -> Plan:
    return saying(context, "Ask for a later message's file again when you get to that message.")


@handles
def pick_file(context: Context, command: PickFile) -> Plan:
    if context.state.draft is None or context.state.draft.id != command.draft:
        return saying(context, "That draft is no longer open, so I left it alone.")
    return edited(context, command, _take_answer)


def name_files(context: Context, draft: Draft) -> Plan:
    """With those that a forward carries."""
    letter, original = draft.letter, draft.letter.original
    files = list(letter.files)
    if original and letter.forwards:
        files[:0] = [
            AttachedFile(name, original.id, author=original.author) for name in original.attachments
        ]
    speech = f"Your draft has {say_files(context, files)}." if files else "Your draft has no files."
    return about_draft(context, draft, speech)


def _find(context: Context, command: Attach, draft: Draft) -> Plan:
    try:
        found = find_files(context, command.file, command.message, draft.letter)
    except Unresolved as problem:
        why = problem.discreet if context.private and problem.discreet else problem.speech
        return _unchanged(context, draft, f"I attached nothing. {why}")
    if not found.options:
        where = f"in {found.where}" if found.where else "in your mail or your shared files"
        what = shortened(for_the_ear(command.file), 8) or "file"
        return _unchanged(context, draft, f"I found no {what} {where}, so I attached nothing.")
    options = found.options[:_MOST_OPTIONS]
    files = tuple(tuple(one.file for one in option) for option in options)
    old, note = _replaced(command, draft)
    if found.sure and len(files) == 1:
        return _add(context, draft, files[0], old, note)
    labels = _labels(context, options)
    step = PickFile(draft=draft.id, removes=False, options=files, labels=labels, replaces=old)
    return led(_ask(context, draft, step), note)


def _replaced(command: Attach, draft: Draft) -> tuple[tuple[AttachedFile, ...], str]:
    """The files that are to come off, or why none can."""
    letter, asked = draft.letter, file_words(command.old)
    if not (command.instead or command.old):
        return (), ""
    fitting = tuple(
        file
        for file in letter.files
        if asked.is_of_kind(file.name) and not asked.missing_from(f"{file.name} {say_source(file)}")
    )
    if fitting:
        return fitting if asked.many else fitting[-1:], ""
    if letter.original and letter.forwards and letter.original.attachments:
        return (), _FORWARD_KEEPS
    return (), "I couldn't tell which file to take off, so none came off." if letter.files else ""


def _add_shared(context: Context, command: AttachShared, draft: Draft) -> Plan:
    if files := [one.file for one in shared_candidates(context) if one.file.shared == command.file]:
        return _add(context, draft, files)
    return _unchanged(context, draft, "That file is no longer among your shared files.")


def _find_on_it(context: Context, command: Attach, draft: Draft) -> Plan:
    letter, asked = draft.letter, file_words(command.file)

    def fits(name: str) -> bool:
        return asked.is_of_kind(name) and not asked.missing_from(name)

    whose = {word for name in command.message.sender for word in words_in(name)}
    fitting = [
        file
        for file in letter.files
        if fits(file.name) and whose <= set(words_in(say_source(file)))
    ]
    if fitting and (len(fitting) == 1 or asked.many or command.message.many):
        return _remove(context, draft, fitting)
    forwarded = letter.original.attachments if letter.original else ()
    if not fitting and any(map(fits, forwarded)):
        return _unchanged(context, draft, _FORWARD_KEEPS)
    if not (options := fitting or letter.files):
        what = "It has no such file." if forwarded else "Nothing is attached."
        return _unchanged(context, draft, what)
    labels = tuple(say_files(context, [file]) for file in options)
    each = tuple((file,) for file in options)
    return _ask(context, draft, PickFile(draft=draft.id, removes=True, options=each, labels=labels))


def _add(
    context: Context,
    draft: Draft,
    files: Sequence[AttachedFile],
    old: Sequence[AttachedFile] = (),
    note: str = "",
) -> Plan:
    letter = draft.letter
    forwarded = letter.original.id if letter.original and letter.forwards else None
    new = [file for file in files if file not in letter.files and file.message != forwarded]
    kept = [file for file in letter.files if file in files or file not in old]
    if not new and len(kept) == len(letter.files):
        return _unchanged(context, draft, f"That is attached already. {note}".strip())
    plan = revised(context, draft, with_files(letter, (*kept, *new)), lead=note)
    version = Ref(draft.id, draft.version + 1)

    def checked(context: Context, weighed: Weighed) -> Plan:
        now = context.drafts.get(draft.id)
        if weighed.too_large and now and ref(now) == version and now.status in OPEN:
            return _refused(context, now, weighed)
        said = led(replace(plan, actions=()), weighed.note)
        return led(said, "Stopped.") if draft.status == "held" else said

    return replace(plan, provider_call=WeighFiles(version), then=checked)


def _refused(context: Context, draft: Draft, weighed: Weighed) -> Plan:
    """Only the provider knows a file's size, so the file is already on the draft."""
    kept = [file for file in draft.letter.files if file not in weighed.too_large]
    letter, earlier = with_files(draft.letter, kept), context.drafts.before_last_edit(draft.id)
    action = (
        StepBack(ref(draft), earlier)
        if earlier and earlier.letter == letter
        else Revise(ref(draft), draft.account_id, letter)
    )
    names = listed([say_file(context, file) for file in weighed.too_large])
    lead = f"I can't attach {names}: this account takes {weighed.room_mb} megabytes of files."
    return read_back(context, Ref(draft.id, draft.version + 1), letter, action, lead=lead)


def _remove(context: Context, draft: Draft, files: Sequence[AttachedFile]) -> Plan:
    kept = [file for file in draft.letter.files if file not in files]
    return revised(context, draft, with_files(draft.letter, kept))


def _unchanged(context: Context, draft: Draft, why: str) -> Plan:
    """In the breath that makes a draft, this plan's speech takes the place of its read-back."""
    if is_presented(draft, context):
        return about_draft(context, draft, why)
    return read_back(context, ref(draft), draft.letter, lead=why)


def _ask(context: Context, draft: Draft, step: PickFile) -> Plan:
    labels = step.labels
    if len(labels) == 1:
        question = f"Shall I {'take off' if step.removes else 'attach'} {labels[0]}?"
        return ask(context, draft, question, step, "yes_or_no")
    lead = "Several files fit. " if len(labels) > ITEMS_SAID else ""
    return ask(context, draft, f"{lead}Which one: {listed(labels[:ITEMS_SAID], 'or')}?", step)


def _take_answer(context: Context, step: PickFile, draft: Draft) -> Plan:
    answer, outcome = step.answer, "took nothing off" if step.removes else "attached nothing"
    if step.agreed is False or (answer and answer.verb == "neither"):
        return _unchanged(context, draft, f"Okay, I {outcome}.")
    every = list(range(len(step.options)))
    picked = _picked(step, answer) if answer and answer.verb != "which" else every
    if not picked:
        return _unchanged(context, draft, f"I couldn't tell which one you mean, so I {outcome}.")
    options = tuple(step.options[at] for at in picked)
    is_settled = step.agreed if answer is None else answer.verb == "value"
    is_each = answer is not None and (answer.many or bool(answer.position))
    if not is_settled or (len(picked) > 1 and not is_each):
        labels = tuple(step.labels[at] for at in picked)
        fresh = {"options": options, "labels": labels, "answer": None, "agreed": None}
        return _ask(context, draft, step.model_copy(update=fresh))
    files = [file for option in options for file in option]
    if step.removes:
        return _remove(context, draft, files)
    return _add(context, draft, files, step.replaces)


def _picked(step: PickFile, answer: Answer) -> list[int]:
    """Only a description reaches the options that were not said."""
    said = answer.position or answer.text or " ".join(answer.person)
    offered, asked = min(len(step.options), ITEMS_SAID), file_words(described_by(said))
    if answer.many and not said:
        picked = list(range(offered))
    elif asked.newest and not step.removes:
        picked = [0]
    elif not (picked := places(said, offered)) and (asked.words or asked.kind):
        fitting = {
            at: option[0].name
            for at, option in enumerate(step.options)
            if asked.is_of_kind(option[0].name)
            and not asked.missing_from(f"{option[0].name} {step.labels[at]}")
        }
        picked = [at for at, name in fitting.items() if asked.is_all_of(name)] or list(fitting)
    if answer.verb == "not" and picked:
        return [at for at in range(len(step.options)) if at not in picked]
    return picked


def _labels(context: Context, options: Sequence[Sequence[Candidate]]) -> tuple[str, ...]:
    """With the day, or the time, where the names and senders are alike."""
    named = [say_files(context, [one.file for one in option]) for option in options]
    dates = [option[0].date for option in options]
    ways = [named] + [
        [f"{name} {say(date, context.now)}" for name, date in zip(named, dates, strict=True)]
        for say in (say_day, say_time)
    ]
    offered = min(len(options), ITEMS_SAID)
    return tuple(next((way for way in ways if len(set(way[:offered])) == offered), ways[-1]))
