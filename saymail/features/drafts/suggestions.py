""" "What could I say?": two or three replies that fit the mail, of which one becomes a draft."""

from dataclasses import replace

from drafting.composer import Clause, suggested, worded
from drafting.composer.acts import render
from mail.parsing.relays import is_no_reply
from saymail.arguments.insights import card_of, is_suspect_mail
from saymail.arguments.messages import one_message
from saymail.arguments.positions import places
from saymail.arguments.selectors import MessageSelector
from saymail.core.plan import Context, Plan, asking, saying
from saymail.core.registry import handles, plan_for
from saymail.core.state import Job, Mention
from saymail.core.steps import Step
from saymail.core.wording import say_person
from saymail.features.drafts.commands import Compose, SuggestReplies
from saymail.features.drafts.compose import advance
from saymail.features.drafts.setting import setting_for

_NUMBERS = ("One", "Two", "Three")


class ChooseReply(Step):
    """The replies that were suggested, in the order in which they were said."""

    intents = {"": "write.reply"}
    message: str
    replies: tuple[Clause, ...]


@handles
def suggest_replies(context: Context, command: SuggestReplies) -> Plan:
    message = one_message(context, command.message)
    if message.from_me:
        return saying(context, "That's your own message, so there's nothing to answer.")
    if is_suspect_mail(context, message):
        return saying(context, "That message looks suspicious, so I wouldn't answer it.")
    if all(is_no_reply(one.address) for one in message.reply_to or (message.sender,)):
        return saying(context, "That message comes from an address that takes no replies.")
    setting = setting_for(context, [message.sender], message)
    replies = tuple(suggested(setting.matter.kind, setting.matter.days))
    said = [
        f"{number}: {render(one.act, one.words, setting)}"
        for number, one in zip(_NUMBERS, replies, strict=False)
    ]
    lead = f"To {say_person(message.sender)}, you could say."
    # Any earlier draft leaves the discussion, so that a yes to this question cannot reach it.
    context = replace(context, state=context.state.without_draft())
    step = ChooseReply(message=message.id, replies=replies)
    plan = asking(context, " ".join([lead, *said, "Which one?"]), step, "value")
    state = replace(plan.state, focus=Mention.of(message), shown="mail")
    cards = (card_of(context, message),)
    return replace(plan, state=state, cards=cards, messages=(message.id,), discreet=None)


@handles
def choose_reply(context: Context, command: ChooseReply) -> Plan:
    answer, message = command.answer, context.mailbox.get(command.message)
    if message is None:
        return saying(context, "That message is no longer there.")
    if command.agreed is False or (answer and answer.verb == "neither"):
        return saying(context, "Okay. You can tell me what to say instead.")
    is_value = answer is not None and answer.verb == "value"
    said = (answer.position or answer.text) if answer and is_value else ""
    chosen = places(said, len(command.replies)) if said else []
    if len(chosen) == 1:
        clauses = (command.replies[chosen[0]],)
        job = Job("write.reply", people=(message.sender,), original=message.id)
        return advance(context, replace(job, clauses=clauses, text=worded(clauses)))
    if answer and not answer.position and len(said.split()) > 1 and not places(said, 99):
        mail = MessageSelector(ids=(message.id,))
        return plan_for(context, Compose(verb="reply", message=mail, act="dictate", text=said))
    options = "one, two or three" if command.replies[2:] else "one or two"
    step = ChooseReply(message=message.id, replies=command.replies)
    return asking(context, f"Say {options}, or tell me what to say.", step, "value")
