"""What reading leaves for "more", "next" or an answer."""

from datetime import datetime

from mail.message import Folder
from saymail.arguments.selectors import MessageSelector
from saymail.core.state import Mention
from saymail.core.steps import Step
from saymail.core.stored import StoredCommand


class Recite(Step):
    """The rest of a long text."""

    intents = {"": "read.aloud"}
    message: str
    attachment: int | None = None
    """Its place among the message's files, if the text is not the message's own."""
    at: int = 0
    """How many sentences have been said, or of a translation how many parts."""
    translated: bool = False
    resumes: StoredCommand | None = None
    """What "next" goes on with once the text has ended."""

    @property
    def intent(self) -> str:
        return "read.aloud" if self.attachment is None else "read.attachment"


class ReciteThread(Step):
    """The rest of a thread that is being read out."""

    intents = {"": "read.aloud"}
    messages: tuple[str, ...]
    """Oldest first."""
    at: int = 0
    resumes: StoredCommand | None = None


class PickAttachment(Step):
    """Asks which of a message's files to read, or whether to read one."""

    intents = {"": "read.attachment"}
    message: str
    file: str = ""


class Walk(Step):
    """A place in a walk through mail."""

    intents = {"": "read.walk"}
    messages: MessageSelector
    scope: str = ""
    up_to: str
    """The newest id when it began. Later mail gets no number."""
    total: int
    seen: tuple[Mention, ...] = ()
    at: int = -1
    step: int = 1
    reads: bool = False
    """Each message is read out in full."""
    outer: StoredCommand | None = None
    """The walk to which this one is an aside."""
    began: datetime | None = None
    folders: tuple[Folder, ...] = ()
    """Where each of `seen` was when it was reached."""


class ListArrivals(Step):
    """The mail that a refresh has brought."""

    intents = {"": "read.refresh"}
    after: str
    """The newest id before the refresh."""
