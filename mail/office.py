"""One user's mail room, put together."""

from collections.abc import Callable
from datetime import datetime
from functools import partial

from mail.accounts import Accounts
from mail.allowance import Allowance
from mail.calendars.agenda import Agenda
from mail.calendars.invitations import Invitations
from mail.calendars.keeper import Keeper
from mail.calendars.provider import OpenCalendar
from mail.changes.carrier import Carrier
from mail.changes.folders import FolderLists
from mail.changes.queue import Changes
from mail.changes.steps import Steps
from mail.index.mailbox import Mailbox
from mail.index.rekeying import locate
from mail.index.writer import Index
from mail.parsing.parse import MessageLimits
from mail.people.contacts import People
from mail.providers import OpenProvider
from mail.rereading import Rereading
from mail.sending.aftermath import Aftermath
from mail.sending.delivery import Delivery
from mail.sending.drafts import Drafts
from mail.sending.meeting_post import Meetings
from mail.sending.one_click import OpenWeb
from mail.sending.outbox import Outbox
from mail.sending.parking import Parking
from mail.sending.post import Post
from mail.sync import Sync
from saymail.store.database import Store
from saymail.store.shared_files import SharedFiles


class Office:
    def __init__(
        self,
        store: Store,
        open_provider: OpenProvider,
        limits: MessageLimits,
        clock: Callable[[], datetime],
        open_calendar: OpenCalendar,
        sync_mb_a_day: float,
        open_web: OpenWeb,
    ) -> None:
        index = self.index = Index(store, limits)
        self.store = store
        self.clock = clock
        self.open_web = open_web
        self.accounts = Accounts(store)
        self.mailbox = Mailbox(store)
        self.people = People(store)
        self.agenda = Agenda(store, clock)
        self.calendars = Keeper(store, open_calendar, clock)
        self.drafts = Drafts(store)
        self.outbox = Outbox(store, clock)
        self.allowance = Allowance(store, clock, sync_mb_a_day)
        meetings = Meetings(self.agenda, self.calendars, Invitations(store))
        post = self.post = Post(
            self.accounts,
            open_provider,
            clock,
            meetings,
            partial(locate, store),
            self.allowance,
            SharedFiles(store),
        )
        self.parking = Parking(store, self.drafts, self.outbox, post)
        self.delivery = Delivery(self.drafts, self.outbox, index, post, self.parking, open_web)
        self.aftermath = Aftermath(self.drafts, self.outbox, self.mailbox, post)
        carrier = Carrier(store, Steps(store, index), FolderLists(store), post)
        self.changes = Changes(carrier, clock)
        rereading = Rereading(store, post, limits)
        self.sync = Sync(
            index, post, self.parking, self.aftermath, carrier, rereading, store.database
        )
