"""Turns a `Compose` into jobs, using the conversation for "her" and "that one"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from drafting.composer import Act, Composer, Meant, Setting, matter_of, worded
from drafting.composer.shapes import only_describes
from drafting.research.mentions import take_wish
from mail.message import Person
from saymail.arguments.people import is_pronoun, match_name, people_meant
from saymail.arguments.selectors import MessageSelector
from saymail.arguments.times import moment_of
from saymail.core.plan import Context
from saymail.core.state import Job, Mention
from saymail.features.drafts.commands import Compose
from saymail.features.drafts.originals import (
    NotFound,
    answerable_in_focus,
    is_sender_only,
    originals,
    with_sender_settled,
)
from saymail.language.spoken import for_the_ear, shortened

UNPLACED = ""
"""Stands among a job's names for someone who has to be asked about."""

_THE_SAME = re.compile(r"(?i)\W*(?:(?:the )?same(?: thing| message)?|too|as well|instead)\W*")
_ANSWERS: tuple[Act, ...] = (
    "decline", "accept", "acknowledge", "confirm", "approve", "ask_time", "ask_details",
)  # fmt: skip
_SPEAKS_OF_SUBJECT: tuple[Act, ...] = ("ask", "remind", "nudge", "apologise", "ask_details")


@dataclass(frozen=True)
class Jobs:
    jobs: list[Job]
    """One for each draft to make."""
    notes: list[str]
    """Said before the first question or read-back."""


def spoken_names(command: Compose) -> list[str]:
    """The people as they were said, without pronouns. A message's author comes first."""
    return [name for name in (*command.message.sender, *command.to) if not is_pronoun(name)]


def spoken_body(composer: Composer, command: Compose) -> str:
    """The message without greeting or sign-off, as far as it needs no mailbox."""
    return with_words(composer, Job(command.intent), command).text


def with_words(
    composer: Composer, job: Job, command: Compose, recipients: Sequence[str] = ()
) -> Job:
    """`recipients` are names or pronouns, from which the composer learns who "you" is."""
    answered = command.message.sender if command.verb == "reply" else ()
    recipients = (*answered, *command.to) or recipients
    verbatim = job.verbatim or command.act == "verbatim"
    words, wish = (command.text, "") if verbatim else take_wish(command.text)
    act = "verbatim" if verbatim else command.act
    meant = _without_descriptions(composer.read(act, _in_full(command, words), recipients))
    named = command.message.topic or job.named
    setting = Setting(matter_of(named), names=tuple(recipients))
    return replace(
        job,
        text=worded(meant.clauses, setting),
        clauses=meant.clauses,
        described=meant.described,
        named=named,
        words=words,
        wish=wish or job.wish,
        verbatim=verbatim,
    )


def with_manner(context: Context, job: Job, command: Compose) -> tuple[Job, list[str]]:
    """Takes over the subject, copies, tone and time, and says if the time could not be read."""
    when = moment_of(command.send_at, context.now)
    job = replace(
        job,
        topic=command.subject or job.topic,
        copy=(*job.copy, *(_placed(context, name) for name in command.cc)),
        blind_copy=(*job.blind_copy, *(_placed(context, name) for name in command.bcc)),
        whole=command.whole or command.message.thread or job.whole,
        to_all=command.everyone or job.to_all,
        tone=command.tone or job.tone,
        language=command.language or job.language,
        when=when or job.when,
        recorded=context.origin.recorded,
        may_join_thread=job.may_join_thread and not command.fresh,
    )
    if command.send_at and when is None:
        said = shortened(for_the_ear(command.send_at), 8)
        return job, [f"I can't tell what time you mean by {said}, so it isn't scheduled."]
    return job, []


def spelled_out(context: Context, commands: Sequence[Compose]) -> list[Compose]:
    """Each command with what it leaves to the one before, and every argument in its usual field."""
    done: list[Compose] = []
    for command in commands:
        command = _in_usual_fields(command)
        command = _following(done[-1], command) if done else _like_the_draft(context, command)
        done.append(with_sender_settled(context, command))
    return done


def jobs_for(context: Context, command: Compose) -> Jobs:
    """Raises `Unresolved` to ask which of several messages is meant."""
    job = with_words(context.composer, Job(command.intent), command)
    job, notes = with_manner(context, job, command)
    if given := context.origin.to:
        notes += _disagreement(context, given, command)
        command = _addressed_to(given, command)
    if command.verb == "new":
        return Jobs([_new(context, job, command)], notes)
    others = tuple(_placed(context, name) for name in command.to)
    if unplaced := [name for name in others if is_pronoun(name)]:
        others = tuple(name for name in others if name not in unplaced)
        notes += [f"I'm not sure who you mean by {unplaced[0]}."] if others else []
    try:
        messages = originals(context, command)
    except NotFound as missing:
        job = replace(job, names=(UNPLACED, *others), options=missing.writers)
        return Jobs([job], [*notes, missing.speech])
    if command.verb == "forward" and command.message.thread:
        notes.append("I can forward only the thread's latest message.")
    if not messages:  # the writer's name is asked about like any recipient's
        job = _with_people(context, job, command.message.sender)
        return Jobs([replace(job, names=(*job.names, *others))], notes)
    jobs = []
    for message in messages:
        first = message.sender if command.verb == "forward" else Mention.of(message).person
        # "Forward it to her" does not mean the one who wrote it.
        names = tuple(name for name in others if name in command.to or name != first.address)
        jobs.append(replace(job, people=(first,), names=names, original=message.id))
    return Jobs(jobs, notes)


def _new(context: Context, job: Job, command: Compose) -> Job:
    """Words for the one whose mail has just been heard are a reply to it."""
    message = answerable_in_focus(context, command) if job.text else None
    if message:
        return replace(job, intent="write.reply", people=(message.sender,), original=message.id)
    is_bare_answer = command.act in _ANSWERS and not (command.text or command.subject)
    if is_bare_answer and len(command.to) == 1:
        job = job if command.fresh else replace(job, intent="write.reply")
    job = replace(job, may_join_thread=not (command.fresh or context.origin.to))
    return _with_people(context, job, command.to)


def _with_people(context: Context, job: Job, names: Sequence[str]) -> Job:
    """A pronoun is settled at once: by the job's turn, the focus may have moved."""
    others = tuple(name for name in names if not is_pronoun(name))
    if len(others) == len(names):
        return replace(job, names=others)
    meant = people_meant(context)
    if len(meant) != 1:
        return replace(job, names=(UNPLACED, *others), options=tuple(meant))
    if job.intent == "write.new" and (author := context.people.author_behind(meant[0])):
        return replace(job, names=(author, *others))  # their own address, and not their list's
    return replace(job, people=tuple(meant), names=others)


def _placed(context: Context, name: str) -> str:
    """In place of a pronoun, the address of the one person that it can mean."""
    meant: list[Person] = people_meant(context) if is_pronoun(name) else []
    if len(meant) != 1:
        return name
    return context.people.author_behind(meant[0]) or meant[0].address


def _without_descriptions(meant: Meant) -> Meant:
    """Words such as "why I'm late" are asked about, or left to a language model."""
    vague = [one for one in meant.clauses if only_describes(one.act, one.words)]
    clauses = (replace(one, words="") if one in vague else one for one in meant.clauses)
    described = (*(one.words.rstrip(".") for one in vague), meant.described)
    return Meant(tuple(clauses), " ".join(filter(None, described)))


def _in_full(command: Compose, words: str) -> str:
    """ "Ask him about the lease" says its words in another field."""
    if command.act in _SPEAKS_OF_SUBJECT and command.subject and not words:
        is_bare = not re.match(
            r"(?i)(?:the|an?|my|our|his|her|their) |(?-i:[A-Z])", command.subject
        )
        return f"about {'the ' * is_bare}{command.subject}"
    return words


def _in_usual_fields(command: Compose) -> Compose:
    """A reply's person is its message's sender, and a new message has a subject and no topic."""
    message, changes = command.message, dict[str, object]()
    if command.act == "hand_off" and command.verb == "new":
        changes = {"verb": "forward"}
        if command.subject and message.is_focus:
            changes |= {"message": MessageSelector(topic=command.subject), "subject": ""}
    elif command.verb == "new" and not message.is_focus:
        changes = {
            "to": command.to or message.sender,
            "subject": command.subject or message.topic,
            "message": MessageSelector(),
        }
    elif command.verb == "reply":
        if command.to and (message.is_focus or message == MessageSelector(topic=message.topic)):
            message, changes = message.model_copy(update={"sender": command.to}), {"to": ()}
        if command.subject and is_sender_only(message):
            message = message.model_copy(update={"topic": command.subject})
            changes["subject"] = ""
        changes["message"] = message
    return command.model_copy(update=changes)


def _following(earlier: Compose, command: Compose) -> Compose:
    """ "…and tell Tom the same", "…and Tom for the keys", "…and forward it to Tom"."""
    if command.verb == "forward" and command.message.is_focus:
        command = command.model_copy(update={"message": earlier.message})
    if _THE_SAME.fullmatch(command.text) and (earlier.text or earlier.act != "tell"):
        same = {
            "text": earlier.text,
            "act": earlier.act,
            "tone": command.tone or earlier.tone,
            "subject": command.subject or (earlier.subject if command.verb == "new" else ""),
        }
        return command.model_copy(update=same)
    openings = {one.text.lower().partition(" ")[0] for one in (earlier, command)}
    if command.act == "tell" and openings in ({"for"}, {"on"}, {"if"}, {"whether"}):
        return command.model_copy(update={"act": earlier.act})
    return command


def _like_the_draft(context: Context, command: Compose) -> Compose:
    """With no message before it in the breath, "the same" is what the last draft says."""
    draft = context.draft
    if command.act == "tell" and _THE_SAME.fullmatch(command.text) and draft and draft.letter.text:
        return command.model_copy(update={"text": draft.letter.text, "act": "verbatim"})
    return command


def _addressed_to(given: str, command: Compose) -> Compose:
    if command.verb != "reply":
        return command.model_copy(update={"to": (given,)})
    message = MessageSelector(sender=(given,), topic=command.message.topic)
    return command.model_copy(update={"message": message, "to": ()})


def _disagreement(context: Context, given: str, command: Compose) -> list[str]:
    """Says so when a memo names someone other than the recipient that came with it."""
    names = command.message.sender if command.verb == "reply" else command.to
    if not names or is_pronoun(names[0]):
        return []
    named = match_name(context, names[0])
    if named.sure and named.people[0] not in match_name(context, given).people:
        return [f"You said {names[0]}, but the memo came with its own recipient."]
    return []
