"""Gets the contents of a letter's files, and knows how much a provider takes."""

import mimetypes
from collections.abc import Callable
from email.message import Message as Mime

from mail.accounts import Account
from mail.parsing.attachments import attached_parts, attachments
from mail.parsing.structure import read_mime
from mail.providers import ProviderError
from mail.sending.drafts import AttachedFile
from mail.sending.enclosures import Enclosure, enclosure_of
from saymail.language.domains import registered_domain
from saymail.store.shared_files import MB, SharedFiles

_USUAL_MB = 25
# Many servers take a message of 25 MB, and encoding makes a file a third larger.
_OVER_SMTP_MB = 18
_GOOGLE = ("gmail.com", "googlemail.com")


def room_mb(account: Account | None) -> int:
    """For all of a message's files together."""
    server = account.config.get("smtp", {}).get("host", "") if account else ""
    return _OVER_SMTP_MB if server and registered_domain(server) not in _GOOGLE else _USUAL_MB


def check_size(account: Account | None, size: int) -> None:
    if size > (room := room_mb(account)) * MB:
        raise ProviderError(f"Its files come to more than this account's {room} megabytes.")


def forwarded_size(original: bytes) -> int:
    try:
        return sum(len(enclosure_of(part).data) for part in attached_parts(read_mime(original)))
    except Exception:  # a malformed original is forwarded whole
        return len(original)


class FileSource:
    """Made for one letter, so that each message is fetched once."""

    def __init__(self, fetch: Callable[[str], bytes], shared: SharedFiles) -> None:
        self._fetch, self._shared = fetch, shared
        self._parts: dict[str, list[tuple[str, Mime]]] = {}

    def enclosure(self, file: AttachedFile) -> Enclosure:
        """That very file, or else a `ProviderError` that says why not."""
        if not file.shared:
            return self._from_mail(file)
        if (data := self._shared.data(file.shared)) is None:
            raise ProviderError("A file that you shared for it has been deleted, or has expired.")
        kind, packing = mimetypes.guess_type(file.name)
        return Enclosure(file.name, "" if packing else kind or "", data)

    def _from_mail(self, file: AttachedFile) -> Enclosure:
        try:
            raw = b"" if file.message in self._parts else self._fetch(file.message)
        except ProviderError as error:
            raise ProviderError(f"Its attachment couldn't be fetched. {error}") from error
        try:
            if file.message not in self._parts:
                self._parts[file.message] = attachments(read_mime(raw))
            namesakes = [part for name, part in self._parts[file.message] if name == file.name]
            return enclosure_of(namesakes[file.namesakes_before])
        except Exception as error:  # the standard library raises many types on malformed mail
            raise ProviderError("Its attachment is not in the mail that it came from.") from error
