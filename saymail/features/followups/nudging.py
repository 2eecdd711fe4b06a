"""Drafts a reminder in the thread of a message that has had no answer."""

import re
from dataclasses import replace

from drafting.composer.acts import ANY_NEWS
from mail.message import bare_subject
from mail.sending.drafts import OPEN, Draft
from mail.triage.followups.questions import Followup
from saymail.core.actions.drafts import Revise
from saymail.core.plan import Context, Plan, saying
from saymail.core.registry import handles, plan_for
from saymail.core.state import Job, Ref
from saymail.core.wording import say_people, say_status
from saymail.features.drafts.commands import Compose
from saymail.features.drafts.compose import advance, compose_several
from saymail.features.drafts.readback import about_draft, read_back, ref
from saymail.features.followups.commands import Nudge
from saymail.features.followups.finding import UNCLEAR, followups_meant
from saymail.features.followups.wording import quoted, without_run_up
from saymail.language.spoken import as_sentence

_OPENING = "I'm following up on my message"
_WORDS_REPEATED = 25
_THING_TO_DO = re.compile(r"(?i)to \w+ (?:\w+ )?(?:the|my|our|his|her|their) (\w+)")


@handles
def nudge(context: Context, command: Nudge) -> Plan:
    selector = command.followup
    # "Nudge Tom to pay the bill" is about the bill, whatever else he has not answered.
    if selector.person and not selector.topic and (thing := _THING_TO_DO.match(command.text)):
        selector = selector.model_copy(update={"topic": thing[1]})
    meant = [one for one in followups_meant(context, selector, newest=True) if one.is_open]
    if not meant:
        return _new_message(context, command)
    bounced = say_people([one.recipients[0] for one in meant if one.came_back == "bounce"])
    if not (meant := [one for one in meant if one.came_back != "bounce"]):
        speech = f"Your message to {bounced} bounced, so a reminder would too. Check the address."
        return saying(context, speech)
    leads = [f"Your message to {bounced} bounced, so it gets no reminder."] if bounced else []
    first = meant[0]
    if first.back_on and first.back_on > context.now.date() and not context.private:
        day = f"{first.back_on:%B} {first.back_on.day}"
        leads.append(f"{say_people(first.recipients)} is away until {day}.")
    drafts = [_draft_in_thread(context, one) for one in meant]
    jobs = [_job(context, one, command.text) for one, d in zip(meant, drafts, strict=True) if not d]
    drafted = [(one, draft) for one, draft in zip(meant, drafts, strict=True) if draft]
    later = drafted if jobs else drafted[1:]
    if later:
        who = say_people([one.recipients[0] for one, _ in later])
        leads.append(f"You already have a draft to {who}, which I left as it is.")
        others = [ref(draft) for _, draft in later if ref(draft) not in context.state.waiting]
        state = replace(context.state, waiting=(*others, *context.state.waiting))
        context = replace(context, state=state)
    lead = " ".join(leads)
    if not jobs:
        return _nudge_again(context, *drafted[0], command.text, lead)
    return compose_several(context, jobs, lead) if jobs[1:] else advance(context, jobs[0], lead)


def _draft_in_thread(context: Context, followup: Followup) -> Draft | None:
    """A reply to the same people that has yet to go."""
    thread = {message.id for message in context.mailbox.thread(followup.message.thread_id)}
    owing = {person.address for person in followup.recipients}
    for draft in context.drafts.unsent():
        letter = draft.letter
        is_reply = letter.original and letter.original.id in thread and not letter.forwards
        if is_reply and not letter.meeting and owing & {one.address for one in letter.to}:
            return draft
    return None


def _nudge_again(context: Context, followup: Followup, draft: Draft, said: str, lead: str) -> Plan:
    """New words replace those of an earlier nudge, and follow those of any other reply."""
    if draft.status not in OPEN:
        unchanged = " I didn't change it." if said else ""
        return about_draft(context, draft, f"{say_status(draft, context.now)}{unchanged}")
    letter, words = draft.letter, _words(context, followup, said)
    if words in letter.text:
        lead = f"{lead} You already have a draft for that.".strip()
        return read_back(context, ref(draft), letter, lead=lead)
    is_nudge = letter.text.startswith(_OPENING)
    text = _reminder(context, followup, words) if is_nudge else f"{letter.text} {words}"
    letter = replace(letter, text=text, dictated="")
    revise = Revise(ref(draft), draft.account_id, letter)
    lead = f"{lead} I changed the draft that you had.".strip()
    return read_back(context, Ref(draft.id, draft.version + 1), letter, revise, lead=lead)


def _new_message(context: Context, command: Nudge) -> Plan:
    """For someone who owes no reply, or none about that."""
    selector = command.followup
    if selector.position or not selector.person:
        return saying(context, UNCLEAR)
    about = f"about the {selector.topic}." if selector.topic else ""
    text = f"{about} {command.text}".strip() or ANY_NEWS
    message = Compose(
        verb="new", to=selector.person, subject=selector.topic, text=text, act="nudge"
    )
    return plan_for(context, message)


def _words(context: Context, followup: Followup, said: str) -> str:
    names = [person.first_name or "them" for person in followup.recipients]
    words = context.composer.compose("nudge", said, names) if said else ""
    return words.removeprefix("I'm just following up. ").removeprefix(f"{ANY_NEWS} ")


def _job(context: Context, followup: Followup, said: str) -> Job:
    text = _reminder(context, followup, _words(context, followup, said))
    to = followup.recipients[:1]
    return Job("write.reply", people=to, text=text, original=followup.id, verbatim=True)


def _reminder(context: Context, followup: Followup, words: str) -> str:
    """A draft is read aloud before it goes, so with passengers it repeats nothing of the mail."""
    subject = "" if context.private else bare_subject(followup.message.subject)
    opening = f"{_OPENING} about “{subject}”." if subject else f"{_OPENING}."
    if words or context.private or followup.asked in ("", subject):
        return f"{opening} {words or ANY_NEWS}"
    is_short = len(followup.asked.split()) <= _WORDS_REPEATED
    asked = without_run_up(followup.asked) if is_short else quoted(followup.asked, _WORDS_REPEATED)
    return f"{opening} I had asked: {as_sentence(asked)}"
