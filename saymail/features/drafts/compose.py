"""New mail, replies and forwards: asks for what is missing, and reads the draft back."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from drafting.recipients import among
from mail.calendars.invitations import Invitations
from mail.sending.drafts import OPEN
from saymail.arguments.on_show import message_in_focus
from saymail.arguments.people import is_pronoun
from saymail.arguments.which_person import NOT_CAUGHT, is_no_name
from saymail.core.actions.drafts import Create
from saymail.core.cards.people import ChoiceCard
from saymail.core.controls import Answer
from saymail.core.listing import ITEMS_SAID
from saymail.core.plan import CHANGEABLE, Context, Plan, asking, saying
from saymail.core.registry import Unresolved, handles, plan_for
from saymail.core.state import Job, Ref
from saymail.core.wording import say_people, say_person
from saymail.features.calendar.commands import AnswerInvitation
from saymail.features.drafts.commands import Compose, EditText
from saymail.features.drafts.finding import Found, find_people, take_answer
from saymail.features.drafts.jobs import UNPLACED, jobs_for, spelled_out, with_manner, with_words
from saymail.features.drafts.making import make_draft
from saymail.features.drafts.readback import about_draft, read_back, ref, say_heading
from saymail.features.drafts.revising import UNCHANGED, revised, with_to
from saymail.features.drafts.steps import AnswerJob, ComposeSeveral
from saymail.language.spoken import count_of, listed


@handles
def write(context: Context, command: Compose) -> Plan:
    job = None if context.origin.to else context.state.job
    if job and job.wants_text and _is_for_the_same_people(job, command):
        return _with_text(context, job, command)
    if job and not job.wants_text and _only_names_people(command):
        names = (*command.message.sender, *command.to)
        return plan_for(context, AnswerJob(job_intent=job.intent, answer=Answer(person=names)))
    if _goes_on_with_the_draft(context, command):
        return plan_for(context, EditText(verb="add", text=command.text, act=command.act))
    if verb := _answer_to_invitation(context, command):
        rsvp = AnswerInvitation(verb=verb, note=command.text)
        return replace(plan_for(context, rsvp), intent=rsvp.intent)
    return _write(context, [command])


def goes_on_with_job(context: Context, command: Compose) -> bool:
    """Whether it gives the words or the names that the last turn asked for."""
    if (job := context.state.job) is None or context.origin.to:
        return False
    return _is_for_the_same_people(job, command) if job.wants_text else _only_names_people(command)


@handles
def write_several(context: Context, command: ComposeSeveral) -> Plan:
    plan = _write(context, command.commands)
    left_out = [f"I can't do this part: {one.unused}." for one in command.commands if one.unused]
    return replace(plan, speech=" ".join([*left_out, plan.speech]))


@handles
def answer_job(context: Context, command: AnswerJob) -> Plan:
    job, answer = context.state.job, command.answer
    if job is None or command.cancelled or (job.wants_text and command.agreed is False):
        return saying(context, "Okay, dropped.")
    if job.wants_text:
        words = answer.text if answer else ""
        return _with_text(context, job, Compose(verb="new", act="dictate", text=words))
    found = take_answer(context, job, command)
    if not _is_unplaced(found.job):
        return _go_on(context, found)
    if command.agreed is False and len(job.options) < 2:
        return saying(context, "Okay, dropped.")
    is_refused = command.agreed is False or (answer and answer.verb == "neither")
    lead = NOT_CAUGHT if is_no_name(context, answer) else ""
    return advance(context, replace(job, options=()) if is_refused else job, lead)


def advance(context: Context, job: Job, lead: str = "") -> Plan:
    """Asks for the next missing piece, or makes the draft."""
    return _go_on(context, _find(context, job), lead)


def readdress_job(context: Context, job: Job, names: Sequence[str]) -> Plan:
    """Gives a message that has no draft yet to other people. A reply is then to their mail."""
    job = replace(job, options=(), first_asked="")
    if job.intent == "write.forward" and job.people:
        return advance(context, replace(job, names=tuple(names), people=job.people[:1]))
    return advance(context, replace(job, names=tuple(names), people=(), original=""))


def compose_several(context: Context, jobs: Sequence[Job], lead: str = "") -> Plan:
    """Each job that is complete becomes a draft. The first is read back, and the rest wait."""
    first, *rest = jobs
    if not rest:
        return advance(context, first, lead)
    drafts = [_draft_unasked(context, job) for job in rest]
    waiting = [Ref(new.id, 1) if new else job for new, job in zip(drafts, rest, strict=True)]
    made = [new for new in drafts if new]
    state = replace(context.state, waiting=(*waiting, *context.state.waiting))
    plan = advance(replace(context, state=state), first)
    lead = f"{lead} {count_of(len(jobs), 'message')}. The first:".strip()
    return replace(
        plan,
        speech=f"{lead} {plan.speech}",
        lead=f"{lead} {plan.lead}".strip(),
        actions=(*made, *plan.actions),
        also_shows=tuple(new.id for new in made),
        messages=(*plan.messages, *(new.letter.original.id for new in made if new.letter.original)),
    )


def _write(context: Context, commands: Sequence[Compose]) -> Plan:
    commands = spelled_out(context, commands)
    try:
        found = [jobs_for(context, command) for command in commands]
    except Unresolved as question:
        # Any earlier draft leaves the discussion, so that "send it" cannot reach it.
        context = replace(context, state=context.state.without_draft())
        again = ComposeSeveral(commands=tuple(commands)) if commands[1:] else commands[0]
        return question.plan(context, again)
    lead = " ".join(dict.fromkeys(note for one in found for note in one.notes if note))
    return compose_several(context, [job for one in found for job in one.jobs], lead)


def _with_text(context: Context, job: Job, command: Compose) -> Plan:
    names = [person.first_name or "them" for person in job.people]
    job, notes = with_manner(context, with_words(context.composer, job, command, names), command)
    return advance(context, job, " ".join(notes))


def _is_for_the_same_people(job: Job, command: Compose) -> bool:
    """Whether "tell her…" or "say…" gives the words that were asked for."""
    named = (*command.message.sender, *command.to)
    is_described = not command.message.model_copy(update={"sender": ()}).is_focus
    if command.verb == "forward" or is_described or not (command.text or command.act != "tell"):
        return False
    return all(is_pronoun(name) or among(name, job.people) for name in named)


def _only_names_people(command: Compose) -> bool:
    """ "Email Priya", as an answer to "Who is it for?"."""
    given = command.model_dump(exclude_defaults=True, exclude={"verb", "fresh"})
    return command.verb == "new" and set(given) == {"to"} and not any(map(is_pronoun, command.to))


def _goes_on_with_the_draft(context: Context, command: Compose) -> bool:
    """Whether "tell her…" means the draft's recipient, with nobody spoken of since."""
    state, draft = context.state, context.draft
    given = command.model_dump(exclude_defaults=True, exclude={"verb", "act", "unused"})
    if command.verb != "new" or set(given) - {"text"} != {"to"} or context.origin.to:
        return False
    if not (command.text or command.act != "tell") or not all(map(is_pronoun, command.to)):
        return False
    if draft is None or draft.status not in OPEN or not draft.letter.is_editable:
        return False
    if state.focus is None:
        return not state.listed
    is_about_her = not state.focus.message and state.focus.person in draft.letter.to
    return state.focus.draft == draft.id or is_about_her


def _answer_to_invitation(context: Context, command: Compose) -> Literal["accept", "decline", ""]:
    """A yes or no to the calendar invitation that has just been heard goes to the calendar too."""
    given = command.model_dump(exclude_defaults=True, exclude={"verb", "act", "text", "unused"})
    if command.verb != "reply" or given or context.origin.to or context.state.shown != "mail":
        return ""
    if command.act not in ("accept", "decline"):
        return ""
    invitations = Invitations(context.store)
    uid = invitations.uid_in(message_in_focus(context))
    if uid is None or invitations.get(uid) is None:
        return ""
    return "accept" if command.act == "accept" else "decline"


def _draft_unasked(context: Context, job: Job) -> Create | None:
    """None if something must be asked first. Its notes are said when it is read back."""
    found = _find(context, job)
    if found.question or _missing(found.job):
        return None
    made = make_draft(context, found.job)
    if made.action is None:
        return None
    letter = made.action.letter
    return replace(made.action, letter=replace(letter, warnings=(*made.notes, *letter.warnings)))


def _is_unplaced(job: Job) -> bool:
    return job.names[:1] == (UNPLACED,)


def _find(context: Context, job: Job) -> Found:
    if not _is_unplaced(job):
        return find_people(context, job)
    job = replace(job, options=job.options[:ITEMS_SAID])
    names = [say_person(person) for person in job.options]
    is_forward = job.intent == "write.forward" and not job.people
    if len(names) > 1:
        return Found(job, f"{listed(names, 'or')}?")
    if names:  # the mail that was described is not among theirs
        verb = "forward" if is_forward else "answer"
        return Found(job, f"Shall I {verb} {names[0]}'s latest message instead?")
    return Found(job, "Whose message should I forward?" if is_forward else "Who is it for?")


def _go_on(context: Context, found: Found, lead: str = "") -> Plan:
    job = found.job
    if question := found.question or _missing(job):
        plan = _ask(context, job, f"{lead} {question}".strip())
    elif job.changes:
        plan = _change_recipients(context, job, job.changes)
    else:
        plan = _create(context, job, lead)
    return replace(plan, actions=(*found.actions, *plan.actions))


def _missing(job: Job) -> str:
    """The question for what a job still lacks, once its names have been found."""
    if job.intent == "write.forward" and not job.people:
        return "Whose message should I forward?"
    if not job.recipients:
        return "Who is it for?"
    if job.wants_text and not (job.text or job.wish or job.described or job.changes):
        return f"What should I say to {say_people(job.recipients)}?"
    return ""


def _create(context: Context, job: Job, lead: str) -> Plan:
    made = make_draft(context, job)
    lead = " ".join(filter(None, (lead, *made.notes)))
    if made.action is None and (job.wish or job.described) and job.wants_text:
        return advance(context, replace(job, wish="", described=""), lead)
    if made.action is None:
        return Plan(lead, context.state.without_draft())
    letter = made.action.letter
    plan = read_back(context, Ref(made.action.id, 1), letter, made.action, lead=lead)
    return replace(plan, messages=(letter.original.id,) if letter.original else ())


def _change_recipients(context: Context, job: Job, version: Ref) -> Plan:
    draft = context.drafts.get(version.id)
    if draft is None or ref(draft) != version or draft.status not in CHANGEABLE:
        speech = "That draft has changed since, so I left it alone."
        return Plan(speech, context.state.without_draft())
    letters, people = context.letters, job.recipients
    if job.intent != "edit.recipient":
        letter, copied = draft.letter, {person.address for person in people}
        to = tuple(person for person in letter.to if person.address not in copied)
        if not (to or copied - {person.address for person in letter.to}):
            speech = f"{UNCHANGED} It can't go only as a copy, so first say who else it is for."
            return about_draft(context, draft, speech)
        letter = with_to(context, letter, to or letter.to)
        letter = letters.with_copies(letter, people, blind=job.intent == "edit.bcc")
    elif {p.address for p in people} != {p.address for p in draft.letter.to}:
        letter = letters.readdressed(draft.letter, people)
    else:
        letter = draft.letter
    change = " ".join([*letter.warnings, say_heading(context, letter)])
    return revised(context, draft, letter, change="" if job.intent == "edit.recipient" else change)


def _ask(context: Context, job: Job, question: str) -> Plan:
    # Any earlier draft leaves the discussion, so that a yes to this question cannot reach it.
    context = replace(context, state=context.state.without_draft())
    step = AnswerJob(job_intent=job.intent)
    plan = asking(context, question, step, "text" if job.wants_text else "value")
    cards = (ChoiceCard(people=list(job.options)),) if job.options else ()
    # Without `discreet`, a lead that is put before the question is not lost in private mode.
    return replace(plan, state=replace(plan.state, job=job), cards=cards, discreet=None)
