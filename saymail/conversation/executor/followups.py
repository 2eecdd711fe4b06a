from mail.triage.followups.deadlines import DraftDeadlines
from mail.triage.followups.ledger import Ledger, decide
from saymail.conversation.executor import carry_out
from saymail.core.actions.followups import SetAside, SetDraftDeadline, SetReplyBy
from saymail.core.services import Services


@carry_out.register
def _set_aside(action: SetAside, services: Services) -> bool:
    return decide(services.office.store, action.message, action.dropped, action.until)


@carry_out.register
def _set_reply_by(action: SetReplyBy, services: Services) -> bool:
    return Ledger(services.office.store, services.encoder).await_reply(action.message, action.time)


@carry_out.register
def _set_draft_deadline(action: SetDraftDeadline, services: Services) -> bool:
    deadlines = DraftDeadlines(services.office.store)
    if action.deadline:
        deadlines.add(action.deadline)
    else:
        deadlines.remove(action.draft)
    return True
