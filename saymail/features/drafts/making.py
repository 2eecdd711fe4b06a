"""Makes the draft of a job whose people have all been found."""

from dataclasses import dataclass, replace
from pathlib import PurePath

from drafting.composer import subject_for
from drafting.described import with_described
from drafting.polish import gather, polish
from drafting.relations import say_role
from drafting.research.brief import notes as research_notes
from drafting.research.mentions import fulfil
from drafting.rewording import with_files
from drafting.tone import retoned
from drafting.vocabulary import Vocabulary
from mail.message import Message
from mail.sending.drafts import AttachedFile, Letter
from mail.sending.newer import Newer, say_newer
from saymail.arguments.file_words import file_words
from saymail.arguments.files import files_named_in
from saymail.arguments.on_show import message_spoken_of
from saymail.arguments.people import is_pronoun, match_name
from saymail.arguments.researching import known_about, wait_for_research
from saymail.core.actions.drafts import Create
from saymail.core.listing import gaps
from saymail.core.plan import Context
from saymail.core.state import Job
from saymail.core.wording import say_person
from saymail.features.drafts.language import in_language
from saymail.features.drafts.open_threads import thread_answered
from saymail.features.drafts.setting import setting_for
from saymail.features.drafts.times import worded_with_times
from saymail.language.spoken import for_the_ear, listed, shortened
from saymail.store.schema import new_id


@dataclass(frozen=True)
class Made:
    action: Create | None
    notes: list[str]
    """Said before the read-back, or instead of it."""


def make_draft(context: Context, job: Job) -> Made:
    letters, first, to = context.letters, job.people[0], job.recipients
    original = _original(context, job)
    if job.intent == "write.forward" and original is None:
        return Made(None, [*gaps(context), f"I have no mail from {say_person(first)} to forward."])
    notes: list[str] = []
    text, warning = _text(context, job, original, notes)
    if job.wants_text and not text:
        return Made(None, notes)
    files = _files_named(context, job, original)
    if files:
        addressed = letters.new(
            to, text, job.topic or PurePath(files[0].name).stem.replace("_", " ")
        )
        addressed = replace(addressed, letter=with_files(addressed.letter, files))
        notes.append("This is a new message, without the original or its other files.")
        original = None
    elif original is None:
        addressed = letters.new(to, text, job.topic or _introduction(job))
        if job.intent == "write.reply":
            notes += gaps(context)
            notes.append(f"I have no mail from {say_person(first)}, so this is a new message.")
    else:
        if any(account.new_mail_waits for account in context.accounts.all()):
            notes += gaps(context)  # the thread may have gone on
        is_forward = job.intent == "write.forward"
        addressed = (
            letters.forward(original, to, text)
            if is_forward
            else letters.reply(original, to[1:], text)
        )
    letter = _with_copies(context, job, addressed.letter, notes)
    if job.topic and letter.forwards:
        letter = replace(letter, subject=subject_for(text, job.topic))
    elif job.topic and original:
        notes.append("A reply keeps its thread's subject.")
    later = Newer(context.store).than_answered(letter)
    if unread := [message for message in later if message.unread and not message.from_me]:
        notes.append(say_newer(unread))
    if job.tone and not job.verbatim:
        letter = retoned(letter, job.tone)
    letter = replace(
        letter,
        planned_for=job.when,
        verbatim=job.verbatim,
        dictated=job.words,
        warnings=(*letter.warnings, *filter(None, [warning])),
    )
    if job.language:
        letter, why = in_language(context, letter, job.language)
        notes[:0] = [f"This is in English. I can't translate it, because {why}."] if why else []
    return Made(Create(new_id(), addressed.account_id, letter), notes)


def _text(
    context: Context, job: Job, original: Message | None, notes: list[str]
) -> tuple[str, str]:
    """The message, and a warning if a language model's wording could not be used."""
    researcher, person = context.researcher, job.recipients[0]
    if job.recorded:
        wait_for_research(context, person)
    if job.verbatim:
        return job.text, ""
    text = Vocabulary(context.store).respelled(_worded(context, job, original, notes))
    if job.wish:
        sentence, note = fulfil(known_about(context, person), job.wish)
        text = f"{text} {sentence}".strip()
        notes.extend(filter(None, [note]))
    if job.described:
        return _with_described(context, job, text, notes), ""
    # A model is not to reword times that came from the calendar, and are not in the user's words.
    if not (context.model and text) or any(one.act == "offer_times" for one in job.clauses):
        return text, ""
    known = research_notes(researcher.known(person))
    brief = gather(context.mailbox, text, job.words, job.recipients, original, job.tone, known)
    polished = polish(context.model, brief)
    return polished.text, polished.warning


def _worded(context: Context, job: Job, original: Message | None, notes: list[str]) -> str:
    if all(one.act == "dictate" for one in job.clauses):
        return job.text
    answered = None if job.intent == "write.forward" else original
    setting = setting_for(context, job.recipients, answered, job.named, job.tone)
    text, about_times = worded_with_times(context, job.clauses, job.recipients, setting)
    notes += about_times
    return text


def _with_described(context: Context, job: Job, text: str, notes: list[str]) -> str:
    """The description itself never enters the mail."""
    why = "I need your own words for that"
    if context.model:
        names = ", ".join(person.first_name for person in job.recipients)
        written = with_described(context.model, text, job.described, names)
        if not written.fault:
            notes.append(f"The language model wrote {'the end of this' if text else 'this'}.")
            return written.text
        why = written.warning
    if text or not job.wants_text:
        notes.append(f"I left out “{shortened(for_the_ear(job.described), 10)}”, because {why}.")
    else:
        notes.append(f"I can't write that, because {why}." if context.model else f"{why}.")
    return text


def _files_named(context: Context, job: Job, original: Message | None) -> list[AttachedFile]:
    """Empty unless the words for what to forward pick out only some of that mail's files."""
    asked = file_words(job.named)
    if job.intent != "write.forward" or job.whole or not (original and (asked.words or asked.kind)):
        return []
    named = files_named_in(context, asked, original)
    return named if len(named) < len(original.attachments) else []


def _introduction(job: Job) -> str:
    """Its subject, which names those who are introduced."""
    names = [person.first_name for person in job.recipients]
    is_one = any(one.act == "introduce" for one in job.clauses) and names[1:] and all(names)
    return f"Introducing {listed(names)}" if is_one else ""


def _original(context: Context, job: Job) -> Message | None:
    if job.intent == "write.new":
        may_join = job.may_join_thread and job.text and not job.topic and len(job.recipients) == 1
        return thread_answered(context, job.recipients[0], job.text) if may_join else None
    if job.original:
        return context.mailbox.get(job.original)
    writer = job.people[0]
    return message_spoken_of(context, writer) or context.letters.message_to_answer(writer, "")


def _with_copies(context: Context, job: Job, letter: Letter, notes: list[str]) -> Letter:
    letters = context.letters
    if job.to_all and letter.original and not letter.forwards:
        letter = letters.with_copies(letter, letters.left_off(letter))
    elif job.to_all:
        notes.append("It isn't a reply, so it goes only to those you named.")
    for names, blind in ((job.copy, False), (job.blind_copy, True)):
        for name in names:
            if not is_pronoun(name) and (match := match_name(context, name)).sure:
                letter = letters.with_copies(letter, match.people, blind)
            else:
                who = f"you mean by {name}" if is_pronoun(name) else f"{say_role(name)} is"
                notes.append(f"I'm not sure who {who}, so I haven't copied them.")
    return letter
