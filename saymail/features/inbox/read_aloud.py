"""Read it. Who sent it? What's attached?"""

from dataclasses import replace

from mail.message import Message
from mail.sending.drafts import OPEN, Draft
from mail.sending.newer import Newer
from saymail.arguments.insights import insight_of
from saymail.arguments.messages import one_message
from saymail.arguments.on_show import is_walking
from saymail.arguments.people import is_pronoun
from saymail.arguments.selection import say_senders
from saymail.arguments.selectors import MessageSelector
from saymail.core.controls import Control
from saymail.core.plan import Context, Plan, saying
from saymail.core.registry import handles, plan_for
from saymail.core.state import Mention
from saymail.features.drafts.attaching import name_files
from saymail.features.inbox.attachments import name_attachments, recite_attachment
from saymail.features.inbox.commands import FindMail, ReadMail
from saymail.features.inbox.message_text import read_text, say_heading
from saymail.features.inbox.reciting import about
from saymail.features.inbox.searching import is_whole_inbox, several_meant, thread_of
from saymail.features.inbox.steps import Recite
from saymail.features.inbox.thread_text import read_thread
from saymail.features.inbox.translating import read_translated
from saymail.features.inbox.walk import begin_walk
from saymail.language.domains import company_of
from saymail.language.spoken import say_day


@handles
def read_mail(context: Context, command: ReadMail) -> Plan:
    asked = command.message
    if command.verb == "attachments":
        if asked.is_focus and (draft := context.draft) and _asks_about_its_files(context, draft):
            return name_files(context, draft)
        return name_attachments(context, asked)
    if asked.thread and command.verb == "text":  # "all of that thread" is still one thread
        asked = asked.model_copy(update={"many": False})
    if is_whole_inbox(asked):
        return plan_for(context, FindMail(verb="list" if asked.latest else "new", messages=asked))
    if (several := several_meant(context, asked)) and len(several.ids) != 1:
        if command.verb == "sender":
            return _senders(context, several)
        return begin_walk(context, several, reads=True)
    if command.verb == "sender":
        return _sender(context, several or asked)
    is_theirs = len(asked.sender) == 1 and is_pronoun(asked.sender[0])
    is_of_draft = _shows_draft(context) and asked.model_copy(update={"sender": ()}).is_focus
    newer = Newer(context.store).to_hear(context.draft) if is_of_draft else None
    if newer and (asked.is_focus or is_theirs):
        return read_text(context, newer)
    if is_of_draft and asked.is_focus:
        return plan_for(context, Control(verb="read_back"))
    return _text(context, several or asked)


@handles
def recite(context: Context, command: Recite) -> Plan:
    if (message := context.mailbox.get(command.message)) is None:
        context = replace(context, state=replace(context.state, next=command.resumes))
        return saying(context, "That message is gone.")
    if command.translated:
        return read_translated(context, message, command.at)
    if command.attachment is None:
        return read_text(context, message, command.at)
    return recite_attachment(context, message, command)


def _text(context: Context, asked: MessageSelector) -> Plan:
    message = one_message(context, asked)
    if asked.thread and len(thread := thread_of(context, message)) > 1:
        return read_thread(context, thread)
    is_named = context.state.focus == Mention.of(message)
    if asked.position and not is_named:
        context = _walked_to(context, message)
    return read_text(context, message, is_named=is_named)


def _walked_to(context: Context, message: Message) -> Context:
    """ "Read the next one" moves a walk on, so that "next" does not come to it again."""
    if context.state.next is None or not is_walking(context):
        return context
    state = plan_for(context, context.state.next).state
    is_there = state.focus is not None and state.focus.message == message.id
    return replace(context, state=state) if is_there else context


def _sender(context: Context, asked: MessageSelector) -> Plan:
    message, lead = one_message(context, asked), ""
    if asked.thread and len(thread := thread_of(context, message)) > 1:
        message, lead = thread[0], f"The first of {len(thread)} messages: "
    company = None if message.from_me else company_of(message.sender.domain)
    speech = f"{lead}{say_heading(context, message)}{f' at {company}' if company else ''}, "
    speech += f"{say_day(message.date, context.now)}. {insight_of(context, message).warning}"
    return Plan(speech.strip(), about(context, message), discreet=speech.strip())


def _senders(context: Context, several: MessageSelector) -> Plan:
    if not several.ids:
        return plan_for(context, FindMail(verb="list", messages=several))
    return saying(context, f"From {say_senders(context, context.mailbox.get_all(several.ids))}.")


def _asks_about_its_files(context: Context, draft: Draft) -> bool:
    """Under a reply that has none, the question is about the mail that it answers."""
    letter = draft.letter
    return _shows_draft(context) and bool(letter.files or letter.forwards or not letter.original)


def _shows_draft(context: Context) -> bool:
    """ "Read it" is about the draft, unless other mail has been spoken of since."""
    draft, state = context.draft, context.state
    if draft is None or draft.status not in OPEN:
        return False
    if state.focus:
        return state.focus.draft == draft.id
    return state.shown == "draft" or not state.listed
