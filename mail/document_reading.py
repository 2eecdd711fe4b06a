"""Fetches mail that has attachments, newest first, and stores their text in the index."""

import logging
import time
from contextlib import ExitStack
from datetime import timedelta, tzinfo

from sqlalchemy import select

from mail.accounts import Account
from mail.attached import listed_texts
from mail.index.search import WITH_FILES_TO_READ, entries
from mail.parsing.attachments import attachments
from mail.parsing.documents import may_be_readable
from mail.parsing.structure import read_mime
from mail.providers import Provider, ProviderError
from mail.sending.post import Post, fetch_if_there
from mail.tables import messages
from saymail.store.choices import Choices
from saymail.store.database import Store

_log = logging.getLogger(__name__)
_e, _m = entries.c, messages.c
_WAITS = "documents_wait"
_AT_ONCE = 15
_BATCH_S = 0.25
_NETWORK_BATCH_S = 3  # signing in for each message would be slow, and providers dislike it
_BETWEEN_BATCHES = timedelta(seconds=30)  # so that Gmail's quota is left for the user
_AFTER_OUTAGE, _AFTER_FAILURE = timedelta(minutes=5), timedelta(hours=1)
_MOST_TRIES, _MOST_PUT_OFF = 4, 100


class DocumentReading:
    def __init__(self, store: Store, post: Post, zone: tzinfo) -> None:
        self._store, self._post, self._zone = store, post, zone

    def read_some(self) -> int:
        """A batch of one account's mail. Gives how many messages it dealt with."""
        if not self._store.rows(entries, select(_e.message).where(WITH_FILES_TO_READ).limit(1)):
            return 0
        now, waits = self._post.clock().timestamp(), self._waits()
        put_off = [id for id, (due, _) in waits.items() if due > now]
        for account in self._post.accounts.all():
            if account.id in put_off or account.signed_out or self._is_spent(account):
                continue
            query = select(_e.message).where(
                WITH_FILES_TO_READ, _e.account_id == account.id, _e.message.not_in(put_off)
            )
            rows = self._store.rows(entries, query.order_by(_e.date.desc()).limit(_AT_ONCE))
            if rows and (count := self._read_batch(account, [row.message for row in rows])):
                return count
        return 0

    def _read_batch(self, account: Account, ids: list[str]) -> int:
        done, provider = 0, None
        until = time.monotonic() + (_NETWORK_BATCH_S if account.delivers else _BATCH_S)
        try:
            with ExitStack() as stack:
                for id in ids:
                    if done and (time.monotonic() > until or self._is_spent(account)):
                        break
                    names = self._names(id)
                    if any(map(may_be_readable, names)):
                        provider = provider or stack.enter_context(self._post.provider(account.id))
                        self._read(account, provider, id, names)
                    else:
                        self._keep(id, names, [""] * len(names))
                    done += 1
        except ProviderError:
            self._put_off(account.id, _AFTER_OUTAGE)
            return done
        if provider and account.delivers and (done < len(ids) or done == _AT_ONCE):
            self._put_off(account.id, _BETWEEN_BATCHES)
        return done

    def _read(self, account: Account, provider: Provider, id: str, names: list[str]) -> None:
        if (located := self._post.locate(id)) is None:
            return
        texts = [""] * len(names)
        if (raw := fetch_if_there(provider, located)) is None:
            if self._put_off(id, _AFTER_FAILURE) < _MOST_TRIES:
                if len(self._waits()) > _MOST_PUT_OFF:
                    raise ProviderError("Too many messages could not be fetched.")
                return
        else:
            if account.delivers:
                self._post.allowance.spend(account.id, len(raw))
            try:
                texts = listed_texts(attachments(read_mime(raw)), names, self._zone)
            except Exception as error:  # else it would be fetched again and again
                _log.warning("Reading attachments failed with %s.", type(error).__name__)
        self._keep(id, names, texts)

    def _keep(self, id: str, names: list[str], texts: list[str]) -> None:
        with self._store.transaction():
            if self._names(id) == names:
                self._store.update(messages, _m.id == id, documents=texts)
            if (waits := self._waits()).pop(id, None):
                Choices(self._store).set(_WAITS, waits)

    def _names(self, id: str) -> list[str]:
        rows = self._store.rows(messages, select(_m.attachments).where(_m.id == id))
        return list(rows[0].attachments) if rows else []

    def _is_spent(self, account: Account) -> bool:
        return account.delivers and self._post.allowance.is_spent(account.id)

    def _waits(self) -> dict[str, tuple[float, int]]:
        """By the id of an account or a message: when it is next due, and how often it waited."""
        return dict(Choices(self._store).get(_WAITS, {}))

    def _put_off(self, id: str, span: timedelta) -> int:
        """Gives how often it has been."""
        now = self._post.clock()
        with self._store.transaction():
            long_ago = (now - timedelta(days=1)).timestamp()
            waits = {key: wait for key, wait in self._waits().items() if wait[0] > long_ago}
            times = waits.get(id, (0, 0))[1] + 1
            Choices(self._store).set(_WAITS, waits | {id: ((now + span).timestamp(), times)})
        return times
