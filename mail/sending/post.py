"""Reaches a draft's provider, and readies the draft for it."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime

from mail.accounts import Account, Accounts
from mail.allowance import Allowance
from mail.index.rekeying import Located
from mail.providers import OpenProvider, Outgoing, Provider, ProviderError, SignedOut, Throttled
from mail.providers.editing import Renumbering
from mail.sending.drafts import AttachedFile, Draft
from mail.sending.files import FileSource, check_size, forwarded_size, room_mb
from mail.sending.meeting_post import Meetings
from mail.sending.mime import build_message
from saymail.language.spoken import say_span
from saymail.store.shared_files import MB, SharedFiles


@dataclass(frozen=True)
class Post:
    accounts: Accounts
    open_provider: OpenProvider
    clock: Callable[[], datetime]
    meetings: Meetings
    locate: Callable[[str], Located | None]
    allowance: Allowance
    shared: SharedFiles

    def account(self, account_id: str | None) -> Account:
        if (account := self.accounts.get(account_id)) is None:
            raise ProviderError("Its mailbox is no longer connected.")
        return account

    def provider(self, account_id: str | None) -> AbstractContextManager[Provider]:
        """Raises `Throttled`, and asks nothing, while the provider wants to be left alone."""
        if account_id and (left := self.allowance.rest_left(account_id)):
            wait = f"The mail provider has asked Saymail to wait, for {say_span(left)} more."
            raise Throttled(wait, left.total_seconds())
        return self.provider_for_sending(account_id)

    def provider_for_sending(self, account_id: str | None) -> AbstractContextManager[Provider]:
        """Confirmed mail is tried even so: a limit on reading seldom holds for sending."""
        account = self.account(account_id)
        return self._noting_waits(account.id, self.open_provider(account))

    @contextmanager
    def _noting_waits(self, account_id: str, provider: Provider) -> Iterator[Provider]:
        try:
            with closing(provider):
                yield provider
        except Exception as error:
            for cause in (error, error.__cause__):
                if isinstance(cause, Throttled):
                    self.allowance.rest(account_id, cause.wait_s)
            raise

    def fetch(self, id: str) -> bytes:
        """The indexed message with this id, whole, and never another that has its key."""
        if (message := self.locate(id)) is None:
            raise ProviderError("The original message has been moved or deleted.")
        with self.provider(message.account_id) as provider:
            return fetch_located(provider, message)

    def too_large(self, draft: Draft) -> list[AttachedFile]:
        """The files for which its account has no room left, taking them in order."""
        letter, source, refused = draft.letter, FileSource(self.fetch, self.shared), []
        room = room_mb(self.accounts.get(draft.account_id)) * MB
        if letter.original and letter.forwards:
            room -= forwarded_size(self.fetch(letter.original.id))
        for file in letter.files:
            if (size := len(source.enclosure(file).data)) > room:
                refused.append(file)
            else:
                room -= size
        return refused

    def outgoing(self, draft: Draft, date: datetime | None = None) -> Outgoing:
        """Its files and a forward's original are fetched now, since the index lacks them."""
        letter, forwarded = draft.letter, None
        original = letter.original
        if original and original.forwarded:
            forwarded = self.fetch(original.id)
        if files := list(map(FileSource(self.fetch, self.shared).enclosure, letter.files)):
            size = sum(len(file.data) for file in files)
            size += forwarded_size(forwarded) if forwarded else 0
            check_size(self.accounts.get(draft.account_id), size)
        try:
            raw = build_message(letter, draft.id, date or self.clock(), forwarded, files)
        except ValueError as error:
            raise ProviderError("An address or attachment on it is not valid.") from error
        assert letter.sender is not None
        answered = original if original and not original.forwarded else None
        answered = answered if answered and answered.account_id == draft.account_id else None
        return Outgoing(
            draft.id,
            raw,
            letter.sender.address,
            list(dict.fromkeys(person.address for person in letter.recipients)),
            thread_key=answered.thread_key if answered else "",
            reply_to_key=answered.key if answered else "",
        )


def fetch_located(provider: Provider, message: Located) -> bytes:
    if isinstance(provider, Renumbering):
        return provider.fetch_marked(message.key, message.mark)
    return provider.fetch(message.key)


def fetch_if_there(provider: Provider, message: Located) -> bytes | None:
    """None if only this message is out of reach. An outage raises."""
    try:
        return fetch_located(provider, message)
    except (SignedOut, Throttled):
        raise
    except ProviderError:
        provider.identity()
        return None
