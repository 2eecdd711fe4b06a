"""Judges the user's own mail, and starts the wait for a reply once a draft has gone."""

from datetime import datetime

from mail.message import Message
from mail.office import Office
from mail.sending.drafts import Draft
from mail.triage.followups.deadlines import DraftDeadlines, sent_copy
from mail.triage.followups.ledger import Ledger
from mail.triage.followups.questions import Followups
from mail.triage.notices import Notices
from saymail.conversation.chores import chore
from saymail.core.services import Services
from saymail.features.followups.wording import reminder


@chore(20)
def judge_sent_mail(services: Services) -> bool:
    return Ledger(services.office.store, services.encoder).catch_up(services.office.clock())


@chore(21)
def await_replies_to_sent_drafts(services: Services) -> bool:
    office, deadlines = services.office, DraftDeadlines(services.office.store)
    for deadline in deadlines.of_sent_drafts():
        if (draft := office.drafts.get(deadline.draft_id)) is None:
            continue
        copy = sent_copy(office.mailbox, draft, deadline.set_at)
        due = deadline.once_sent(copy.date if copy else draft.changed_at)
        if copy is None and due > office.clock():
            continue
        with office.store.transaction():
            # Another process may have got there first, or the user may have changed the time.
            if deadlines.get(draft.id) == deadline and deadlines.remove(draft.id):
                if copy:
                    _await(services, copy, due)
                else:
                    _remind_without_copy(office, draft, due)
    return False


def _await(services: Services, sent: Message, due: datetime) -> None:
    office = services.office
    Ledger(office.store, services.encoder).await_reply(sent.id, due)
    followup = Followups(office.store, office.clock()).get(sent.id)
    if followup and followup.reply_by:
        Notices(office.store).add(reminder(sent, followup.recipients, due))


def _remind_without_copy(office: Office, draft: Draft, due: datetime) -> None:
    """With no message in Sent there is no thread, so any mail from them counts as the reply."""
    people = draft.letter.to
    theirs = (one for person in people for one in office.mailbox.received_from(person.address, 5))
    if not any(one.date > draft.changed_at and one.kind == "person" for one in theirs):
        Notices(office.store).add(reminder(draft, people, due))
