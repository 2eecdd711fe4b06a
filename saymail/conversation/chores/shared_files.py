"""Deletes shared files once they have expired, unless a draft still needs them."""

from saymail.conversation.chores import chore
from saymail.core.services import Services
from saymail.store.shared_files import SharedFiles


@chore(85)  # before the purge
def delete_expired_files(services: Services) -> bool:
    office = services.office
    shared = SharedFiles(office.store)
    if expired := shared.expired(office.clock()):
        with office.store.transaction():
            drafts = (*office.drafts.unsent(), *office.drafts.unfiled())
            shared.delete(expired - {file.shared for one in drafts for file in one.letter.files})
    return False
