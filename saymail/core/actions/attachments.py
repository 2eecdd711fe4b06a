from dataclasses import dataclass

from mail.sending.drafts import AttachedFile
from saymail.core.actions import ProviderCall
from saymail.core.state import Ref


@dataclass(frozen=True)
class FetchDocument(ProviderCall):
    """Its result is a `Document`."""

    message: str
    position: int
    """Among the message's attachments."""

    wait_s = 8.0


@dataclass(frozen=True)
class Document:
    text: str = ""
    problem: str = ""
    """A sentence, if there is no text."""


@dataclass(frozen=True)
class WeighFiles(ProviderCall):
    """Its result is a `Weighed`. A draft that has changed since is not weighed."""

    draft: Ref

    wait_s = 4.0


@dataclass(frozen=True)
class Weighed:
    too_large: tuple[AttachedFile, ...] = ()
    room_mb: int = 0
    note: str = ""
    """A sentence, if the files could not be fetched."""
