import threading
from datetime import tzinfo
from email.message import Message as Mime

from mail.attached import attachment_text, listed_part
from mail.parsing.attachments import attachments
from mail.parsing.documents import Unreadable, documents_text
from mail.parsing.structure import read_mime
from mail.providers import ProviderError
from mail.sending.files import room_mb
from saymail.conversation.executor import call_provider
from saymail.core.actions.attachments import Document, FetchDocument, Weighed, WeighFiles
from saymail.core.services import Services

_KEPT = 8

# For "more", and for asking again after a slow download.
_recent: dict[tuple[str, FetchDocument], Document] = {}
_lock = threading.Lock()


@call_provider.register
def _fetch(provider_call: FetchDocument, services: Services) -> Document:
    office = services.office
    if (message := office.mailbox.get(provider_call.message)) is None:
        return Document(problem="That message is gone.")
    if known := _recent.get(key := (office.store.owner, provider_call)):
        return known
    try:
        found = attachments(read_mime(office.post.fetch(message.id)))
    except ProviderError as error:
        return Document(problem=f"I couldn't fetch it. {error}")
    zone = services.preferences.zone
    document = _document(found, message.attachments, provider_call.position, zone)
    with _lock:
        _recent[key] = document
        if len(_recent) > _KEPT:
            del _recent[next(iter(_recent))]
    return document


@call_provider.register
def _weigh(provider_call: WeighFiles, services: Services) -> Weighed:
    office = services.office
    draft = office.drafts.get(provider_call.draft.id)
    if draft is None or draft.version != provider_call.draft.version:
        return Weighed()
    try:
        too_large = office.post.too_large(draft)
    except ProviderError as error:
        return Weighed(note=f"{error} I'll try again when it is sent.")
    return Weighed(tuple(too_large), room_mb(office.accounts.get(draft.account_id)))


def _document(
    found: list[tuple[str, Mime]], listed: tuple[str, ...], position: int, zone: tzinfo
) -> Document:
    if (part := listed_part(found, listed, position)) is not None:
        try:
            return Document(attachment_text(part, zone))
        except Unreadable as error:
            return Document(problem=f"I can't read it: {error}.")
    if unlisted := [one for one in found if one[0] not in listed]:  # as from a winmail.dat
        return Document(documents_text(unlisted))
    return Document(problem="I couldn't find that file in the message.")
