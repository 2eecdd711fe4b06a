"""Brings the index up to date with an account."""

from collections.abc import Callable
from dataclasses import dataclass

from mail.accounts import Account
from mail.aftermath import Aftermath
from mail.changes.carrier import Carrier
from mail.index import Index
from mail.parking import Parking
from mail.post import Post
from mail.providers import Provider, ProviderError, SignedOut
from mail.providers.editing import Editable
from mail.rows import ordered_id
from store.database import Database
from store.engines import Locked


@dataclass
class SyncReport:
    account: str
    added: int = 0
    removed: int = 0
    error: str | None = None


Progress = Callable[[int, int | None], None]
"""Told how many messages have been added, and about how many remain. It may raise to stop."""


@dataclass(frozen=True)
class Sync:
    index: Index
    post: Post
    parking: Parking
    aftermath: Aftermath
    carrier: Carrier
    database: Database

    def run(
        self, account: Account, progress: Progress = lambda added, remaining: None
    ) -> SyncReport:
        """A failure is reported, and recorded so that answers can mention it."""
        try:
            with self.database.lock(account.id):
                return self._run(account, progress)
        except Locked:
            return SyncReport(account.address, error="Another Saymail process is syncing it now.")

    def _run(self, account: Account, progress: Progress) -> SyncReport:
        report, accounts = SyncReport(account.address), self.post.accounts
        try:
            with self.post.provider(account.id) as provider:
                self._pull(self.post.account(account.id), provider, report, progress)
        except ProviderError as error:
            report.error = str(error)
            accounts.record(
                account.id, sync_error=report.error, signed_out=isinstance(error, SignedOut)
            )
            return report
        except Exception as error:
            accounts.record(account.id, sync_error=f"Sync stopped with {type(error).__name__}.")
            raise
        accounts.record(account.id, synced_at=self.post.clock(), sync_error=None, signed_out=False)
        self.carrier.resume(account.id)
        self.parking.run(account.id)
        self.aftermath.note_bounces()
        return report

    def _pull(
        self, account: Account, provider: Provider, report: SyncReport, progress: Progress
    ) -> None:
        found = (address.lower() for address in provider.identity().addresses)
        if aliases := [a for a in dict.fromkeys(found) if a not in account.addresses]:
            self.post.accounts.record(account.id, addresses=account.addresses + aliases)
            self.index.recognise_user()
        if account.sync_error:
            self.post.accounts.record(account.id, sync_error=None, signed_out=False)
        self.aftermath.settle(account, provider)
        if isinstance(provider, Editable):
            self.carrier.lists.replace(account.id, provider.folders())
        read_after = ordered_id()
        for page in provider.changes(account.cursor, lambda: self.index.places(account.id)):
            self.index.apply(account.id, page, read_after)
            read_after = ordered_id()
            report.added += len(page.added)
            report.removed += len(page.removed)
            progress(report.added, page.remaining)
