from typing import Literal

from saymail.arguments.selectors import MessageSelector
from saymail.core.command import Command, Words


class FindMail(Command):
    """new: what is new or unread ("check my mail"). list: mail that fits a description, also as
    "did Dana write?". count: how many. latest: only the newest, or who sent it and when."""

    intents = {"": "read.search", "new": "read.unread"}
    offers = {"": "search your mail", "new": "check for new mail", "count": "count those messages"}
    verb: Literal["new", "list", "count", "latest"]
    messages: MessageSelector = MessageSelector()


class ReadMail(Command):
    """text: read a message out, also as "what did Priya say?". sender: who it is from.
    attachments: name them."""

    intents = {"": "read.{}", "text": "read.aloud"}
    offers = {
        "text": "read that message out",
        "sender": "say who sent it",
        "attachments": "say what is attached",
    }
    verb: Literal["text", "sender", "attachments"]
    message: MessageSelector = MessageSelector()


class ReadAttachment(Command):
    """Read an attached file out."""

    intents = {"": "read.attachment"}
    offers = {"": "read the attachment"}
    message: MessageSelector = MessageSelector()
    file: Words = ""
    """Which of several: "PDF", "lease", "second"."""


class TranslateMail(Command):
    """Read a message out in English."""

    intents = {"": "read.translation"}
    offers = {"": "translate that message"}
    message: MessageSelector = MessageSelector()


class WalkInbox(Command):
    """Go through mail one message at a time."""

    intents = {"": "read.walk"}
    offers = {"": "go through your mail one by one"}
    messages: MessageSelector = MessageSelector()


class Refresh(Command):
    """Ask the providers for new mail now: "sync", "refresh", "check again"."""

    intents = {"": "read.refresh"}
    offers = {"": "fetch new mail"}
