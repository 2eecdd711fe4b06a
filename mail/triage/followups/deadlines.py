"""The time by which a draft should be answered. Once it is sent, its verdict keeps that."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement

from mail.index.mailbox import Mailbox
from mail.message import Message
from mail.sending.drafts import Draft
from mail.tables import messages, outbox
from mail.triage.followups.tables import draft_deadlines
from saymail.store.database import Store

_CLOCKS_DIFFER = timedelta(minutes=5)
_d, _m = draft_deadlines.c, messages.c


@dataclass(frozen=True)
class DraftDeadline:
    draft_id: str
    reply_by: datetime
    set_at: datetime

    def once_sent(self, sent_at: datetime) -> datetime:
        """A draft that went only after its deadline is given as long a wait as was asked for."""
        return self.reply_by if sent_at < self.reply_by else sent_at + (self.reply_by - self.set_at)


class DraftDeadlines:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, draft_id: str) -> DraftDeadline | None:
        row = self._store.first(draft_deadlines, _d.draft_id == draft_id)
        return DraftDeadline(row.draft_id, row.reply_by, row.set_at) if row else None

    def of_sent_drafts(self) -> list[DraftDeadline]:
        return self._where(outbox.c.status == "sent")

    def standing(self) -> list[DraftDeadline]:
        """Of every draft that has gone or may still go."""
        return self._where(outbox.c.status != "discarded")

    def _where(self, condition: ColumnElement[bool]) -> list[DraftDeadline]:
        query = draft_deadlines.select().join(outbox).where(condition)
        rows = self._store.rows(draft_deadlines, query)
        return [DraftDeadline(row.draft_id, row.reply_by, row.set_at) for row in rows]

    def add(self, deadline: DraftDeadline) -> None:
        with self._store.transaction():
            self.remove(deadline.draft_id)
            self._store.insert(draft_deadlines, vars(deadline))

    def remove(self, draft_id: str) -> bool:
        return self._store.delete(draft_deadlines, _d.draft_id == draft_id) == 1


def sent_copy(mailbox: Mailbox, draft: Draft, since: datetime | None = None) -> Message | None:
    """The message that a sent draft became. One sent from a mail app may lack Saymail's header."""
    if draft.status != "sent":
        return None
    start = min(filter(None, (since, draft.send_at, draft.changed_at))) - _CLOCKS_DIFFER
    lately = mailbox.matching(_m.folder == "sent", _m.date >= start)
    to = {person.address for person in draft.letter.to}
    alike = (
        one
        for one in reversed(lately)
        if not one.send_id
        and one.subject == draft.letter.subject_sent
        and {person.address for person in one.to} == to
    )
    return next((one for one in lately if one.send_id == draft.id), None) or next(alike, None)
