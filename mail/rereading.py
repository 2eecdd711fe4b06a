"""Reads indexed mail again after an upgrade has changed how its text is taken from it."""

from sqlalchemy import select

from mail.accounts import Account
from mail.parsing.parse import MessageLimits, parse
from mail.providers import Provider
from mail.sending.post import Post, fetch_if_there
from mail.tables import accounts, messages
from saymail.store.database import Store

_AT_ONCE = 15  # in one sync of a network account, so that Gmail's quota is left for the user


class Rereading:
    """A migration lists the messages in `accounts.to_reread`, the most wanted first."""

    def __init__(self, store: Store, post: Post, limits: MessageLimits) -> None:
        self._store, self._post, self._limits = store, post, limits

    def run(self, account: Account, provider: Provider) -> None:
        query = select(accounts.c.to_reread).where(accounts.c.id == account.id)
        ids = next((row.to_reread for row in self._store.rows(accounts, query)), None) or []
        for done, id in enumerate(ids[:_AT_ONCE] if account.delivers else ids, 1):
            if self._post.allowance.is_spent(account.id):
                return
            self._reread(account, provider, id)
            self._post.accounts.record(account.id, to_reread=ids[done:])

    def _reread(self, account: Account, provider: Provider, id: str) -> None:
        if (message := self._post.locate(id)) is None:
            return
        if (raw := fetch_if_there(provider, message)) is None:
            return
        if account.delivers:
            self._post.allowance.spend(account.id, len(raw))
        new = parse(raw, message.mark.date, self._limits)
        values: dict[str, object] = {
            "text": new.text,
            "spoken": new.spoken,
            "attachments": list(new.attachments),
        }
        values["documents"] = None  # they are read again too, by the new list of attachments
        self._store.update(messages, messages.c.id == id, **values)
