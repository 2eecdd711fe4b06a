"""Keeps the verdicts in step with the mail, and what the user decided about each."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import ColumnElement, exists, select, true

from mail.accounts import Accounts
from mail.index.mailbox import Mailbox
from mail.message import Message
from mail.people.contacts import People
from mail.rows import batches
from mail.tables import messages
from mail.triage.followups.promises import open_promise
from mail.triage.followups.replies import Replies
from mail.triage.followups.requests import Encoder, request_in
from mail.triage.followups.tables import NO_SENTENCE, awaited, verdicts
from mail.triage.followups.wording import only_thanks, takes_back
from mail.triage.notices import Notices
from saymail.store.choices import Choices
from saymail.store.database import AnyRow, Store

CURSOR = "followups_cursor"

_WALKED_AT_ONCE = 500
_JUDGED_AT_ONCE = 40
_LATELY = timedelta(days=2)
_m, _v = messages.c, verdicts.c
# Given kind = 'person', SQLite would go through all such mail by that index.
_IS_OWN = _m.from_me & _m.kind.not_in(("auto_reply", "bounce")) & (_m.folder != "drafts")
IS_STALE = _v.stale == true()
_IS_UNKNOWN = ~exists().where(_v.message == _m.id)
_UNJUDGED = {
    "standing": "settled",
    "stale": True,
    "changes": 0,
    "dropped": False,
    "followers": 0,
    "promised": NO_SENTENCE,
}


def reminder_key(message: str) -> str:
    return f"followup:{message}"


def decide(store: Store, message: str, dropped: bool, hidden_until: datetime | None) -> bool:
    changes = {"dropped": dropped, "hidden_until": hidden_until}
    return store.update(verdicts, _v.message == message, **changes) == 1


class Ledger:
    def __init__(self, store: Store, encoder: Encoder) -> None:
        self._store, self._encoder = store, encoder
        self._mailbox, self._accounts = Mailbox(store), Accounts(store)

    def catch_up(self, now: datetime) -> bool:
        """Does a small batch, and returns whether there may be more."""
        if self._walk():
            return True
        # A draft that is sent may keep its id, and the walk is past that.
        self._enter(_m.folder == "sent", _m.date > now - _LATELY)
        return self._judge_newest()

    def await_reply(self, message: str, by: datetime | None) -> bool:
        """With a time, the message is waiting until it is answered, even if it asks nothing."""
        with self._store.transaction():
            if (sent := self._mailbox.get(message)) is None:
                return False
            self._enter(_m.thread_id == sent.thread_id)
            self._store.update(verdicts, _v.message == message, reply_by=by)
            self._mark_stale(_m.thread_id == sent.thread_id)
            self._judge_newest(_m.thread_id == sent.thread_id)
            return True

    def _walk(self) -> bool:
        """Marks what new mail may have changed. It starts again when the accounts change."""
        choices = Choices(self._store)
        whose = sorted(f"{a.id} {address}" for a in self._accounts.all() for address in a.addresses)
        kept = choices.get(CURSOR, {})
        start = kept["after"] if kept.get("whose") == whose else ""
        query = select(_m.id, _m.thread_id, _m.subject_key, _m.from_me, _m.kind)
        query = query.where(_m.id > start).order_by(_m.id).limit(_WALKED_AT_ONCE)
        if not (new := self._store.rows(messages, query)):
            return False
        subjects = {row.subject_key for row in new if row.kind == "person" and not row.from_me}
        with self._store.transaction():
            self._enter(_m.id.in_([row.id for row in new]))
            self._mark_stale(_m.thread_id.in_({row.thread_id for row in new}))
            self._mark_stale(_m.subject_key.in_(subjects - {""}), _v.standing != "settled")
            choices.set(CURSOR, {"after": new[-1].id, "whose": whose})
        return True

    def _enter(self, *where: ColumnElement[bool]) -> None:
        query = select(_m.id.label("message"), _m.account_id, _m.date)
        query = query.where(*where, _IS_OWN, _IS_UNKNOWN)
        if self._store.rows(messages, query.limit(1)):
            with self._store.transaction():
                rows = (row._asdict() for row in self._store.rows(messages, query))
                self._store.insert(verdicts, *(r | _UNJUDGED for r in rows))

    def _mark_stale(self, *where: ColumnElement[bool]) -> None:
        query = select(_m.id).join(verdicts, _v.message == _m.id).where(*where)
        for some in batches([row.id for row in self._store.rows(messages, query)]):
            self._store.update(verdicts, _v.message.in_(some), stale=True, changes=_v.changes + 1)

    def _judge_newest(self, *where: ColumnElement[bool]) -> bool:
        query = select(_v.message, _m.thread_id).outerjoin(messages, _v.message == _m.id)
        query = query.where(IS_STALE, *where).order_by(_v.date.desc()).limit(_JUDGED_AT_ONCE)
        if not (stale := self._store.rows(verdicts, query)):
            return False
        in_threads = _m.thread_id.in_({row.thread_id for row in stale} - {None})
        # Read before the mail is, so that a change in between leaves its row stale.
        known = verdicts.select().join(messages, _v.message == _m.id).where(in_threads)
        rows = {row.message: row for row in self._store.rows(messages, known)}
        threads = defaultdict(list)
        for message in self._mailbox.matching(in_threads):
            threads[message.thread_id].append(message)
        replies = Replies(self._mailbox, People(self._store), self._accounts.own_addresses())
        judged = [self._judge(thread, rows, replies) for thread in threads.values()]
        with self._store.transaction():
            gone = [row.message for row in stale if row.thread_id is None]
            self._store.delete(verdicts, _v.message.in_(gone))
            for thread, changes in zip(threads.values(), judged, strict=True):
                self._record(thread, changes, rows, replies)
        return True

    def _judge(
        self, thread: Sequence[Message], rows: dict[str, AnyRow], replies: Replies
    ) -> dict[str, dict[str, Any]]:
        """A thread waits on the user's latest unanswered message that asks for something."""
        changes: dict[str, dict[str, Any]] = {}
        followers = 0
        for message in reversed(thread):
            if message.id in rows:
                change = {"standing": "settled", "promised": NO_SENTENCE, "followers": followers}
                changes[message.id] = change
            followers += message.kind == "person" and message.folder not in ("drafts", "spam")
        mine = [m for m in thread if m.id in rows and m.folder != "trash" and replies.awaited(m)]
        mine.sort(key=lambda message: (message.date, message.folder == "sent"), reverse=True)
        if not mine:
            return changes
        for at, sent in enumerate(mine):
            changes[sent.id]["promised"] = open_promise(sent, mine[:at])
        for sent in mine:
            if replies.answer_to(sent, reversed(thread)):
                break
            asked = rows[sent.id].asked
            asked = request_in(sent, self._encoder) if asked is None else asked
            changes[sent.id]["asked"] = asked
            is_awaited = asked != NO_SENTENCE or rows[sent.id].reply_by
            if is_awaited or any(replies.is_bounce_of(one, sent) for one in thread):
                changes[mine[0].id]["standing"] = "settled"
                changes[sent.id]["standing"] = "waiting"
                return changes
            changes[mine[0].id]["standing"] = "unanswered"
            if takes_back(sent) or only_thanks(sent):
                break
        for sent in mine:
            if silent := replies.passed_over(sent, thread):
                changes[mine[0].id]["standing"] = "settled"
                changes[sent.id] |= {"standing": "waiting", "asked": min(silent.values())}
            if silent or takes_back(sent):
                break
        return changes

    def _record(
        self,
        thread: Sequence[Message],
        changes: dict[str, dict[str, Any]],
        rows: dict[str, AnyRow],
        replies: Replies,
    ) -> None:
        is_waiting = any(change["standing"] == "waiting" for change in changes.values())
        for message in (one for one in thread if one.id in changes):
            row, change = rows[message.id], changes[message.id]
            unchanged = (_v.message == message.id, _v.changes == row.changes)
            if not self._store.update(verdicts, *unchanged, stale=False, **change):
                continue
            if change["standing"] != "settled" or change["promised"] != NO_SENTENCE:
                self._store.delete(awaited, awaited.c.message == message.id)
                whom = replies.owing if change["standing"] == "waiting" else replies.awaited
                people = {person.address for person in whom(message)}
                self._store.insert(
                    awaited, *({"message": message.id, "address": a} for a in people)
                )
            owes = change["promised"] != NO_SENTENCE and row.standing != "waiting"
            if row.reply_by and change["standing"] != "waiting":
                # A later reminder of the user's may be the one that waits.
                if not is_waiting or replies.answer_to(message, thread):
                    self._store.update(verdicts, _v.message == message.id, reply_by=None)
                    Notices(self._store).cancel(reminder_key(message.id))
            elif row.hidden_until and not (is_waiting or owes or change["standing"] != "settled"):
                Notices(self._store).cancel(reminder_key(message.id))
