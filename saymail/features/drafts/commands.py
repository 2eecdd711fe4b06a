from typing import Literal

from drafting.composer import Act
from saymail.arguments.selectors import ItemSelector, MessageSelector
from saymail.core.command import Command, Dictation, Effect, PersonRef, When, Words

Tone = Literal["formal", "friendly", "brief"]


class Compose(Command):
    """Draft a message. new: to the people in `to` ("tell", "ask", "email", "let know").
    reply: to `message`, whose `sender` is the person answered. forward: `message`, to `to`."""

    effect = Effect.DRAFT
    intents = {"": "write.{}"}
    offers = {"new": "write a message", "reply": "write a reply", "forward": "forward a message"}
    verb: Literal["new", "reply", "forward"]
    to: tuple[PersonRef, ...] = ()
    cc: tuple[PersonRef, ...] = ()
    bcc: tuple[PersonRef, ...] = ()
    message: MessageSelector = MessageSelector()
    subject: Words = ""
    """What a new message is about."""
    text: Dictation = ""
    """All that is to be said, with its opening "that", "to", "if" or "for" and any later
    "and ask her…", but without an opening "saying", "and say" or "know"."""
    act: Act = "tell"
    """How the text is meant, if not as "tell". In phrasings the tag marks the verb that says so.
    dictate: it is already addressed to the recipient ("Hi Dana, …"). verbatim: word for word."""
    tone: Tone | None = None
    everyone: bool = False
    """Reply to all."""
    fresh: bool = False
    """A "new", "fresh" or "separate" email was asked for, so it never joins a thread."""
    whole: bool = False
    """What is forwarded was called an "email" or a "message", so it is not one of its files."""
    send_at: When = ""
    """When the mail is to go; not a time inside the text."""
    language: Words = ""
    """To write it in: "German"."""


class SuggestReplies(Command):
    """Offer two or three ways to answer a message: "what could I say?"."""

    intents = {"": "read.suggestions"}
    offers = {"": "suggest some replies"}
    message: MessageSelector = MessageSelector()


class Attach(Command):
    """add: a file to the draft, from the mail that `message` describes, from any mail, or from
    those that the user has shared. remove: take it off again."""

    effect = Effect.DRAFT
    intents = {"add": "edit.attach", "remove": "edit.detach"}
    offers = {"add": "attach that", "remove": "take the attachment off"}
    verb: Literal["add", "remove"]
    file: Words = ""
    """Its name or kind, without "the" and "my": "budget", "floor plan PDF", "photos"."""
    message: MessageSelector = MessageSelector()
    instead: bool = False
    """It takes the place of the `old` file, or else of the one that was attached last."""
    old: Words = ""


class EditText(Command):
    """Change the draft's words.

    add, prepend: more `text`. rewrite: all of it anew. remove: `old` words, a `sentence`, or the
    part about a `topic`. replace: `old` words or a `sentence` by `text` ("Friday, not Tuesday";
    "make it four"). subject, greeting, closing: set that to `text`. no_greeting, no_closing: drop
    it. verbatim: use the exact words. mention: something that research knows ("their new office").
    other: an edit that cannot be made, such as bold type.
    """

    effect = Effect.DRAFT
    intents = {"": "edit.{}", "prepend": "edit.start"}
    offers = {"": "change the draft", "add": "add that to the draft"}
    verb: Literal[
        "add", "prepend", "rewrite", "remove", "replace", "subject", "greeting", "closing",
        "no_greeting", "no_closing", "verbatim", "mention", "other",
    ]  # fmt: skip
    text: Dictation = ""
    act: Act = "tell"
    old: Words = ""
    sentence: Words = ""
    """Which: "last", "second", "first two"."""
    clause: bool = False
    """It was called a "bit" or a "part", which may be less than a sentence."""
    topic: Words = ""


class Restyle(Command):
    """Make the draft more formal, friendlier or shorter."""

    effect = Effect.DRAFT
    intents = {"": "edit.{}"}
    offers = {"": "make the draft more {verb}", "brief": "make the draft shorter"}
    verb: Tone


class TranslateDraft(Command):
    """Put the draft into another language."""

    effect = Effect.DRAFT
    intents = {"": "edit.translate"}
    offers = {"": "translate the draft"}
    language: Words = ""


class Readdress(Command):
    """Change whom the draft goes to, or comes from.

    to: these people instead ("no, the other Sam" is the person "the other Sam"). add, cc, bcc:
    these too. remove: not these. everyone: reply to all. no_copies: nobody else. sender: from
    another `account`. as_reply, as_new: it should be a reply in their thread, or a new message.
    """

    effect = Effect.DRAFT
    intents = {
        "": "edit.{}",
        "to": "edit.recipient",
        "add": "edit.recipient",
        "remove": "edit.uncopy",
        "everyone": "edit.reply_all",
    }
    offers = {"": "change who the draft goes to", "sender": "change which account it is from"}
    verb: Literal[
        "to", "add", "cc", "bcc", "remove", "everyone", "no_copies", "sender", "as_reply", "as_new"
    ]
    person: tuple[PersonRef, ...] = ()
    account: Words = ""


class TeachWord(Command):
    """Add a word to the user's vocabulary, or forget one. `word` includes any spelling."""

    effect = Effect.REVERSIBLE
    intents = {"": "edit.{}"}
    offers = {"": "{verb} that word"}
    verb: Literal["learn", "forget"]
    word: Words = ""


class ListDrafts(Command):
    """Unsent drafts, those parked for later, or mail scheduled to go."""

    intents = {"": "read.{}", "open": "read.drafts"}
    offers = {"": "list your drafts", "scheduled": "list your scheduled mail"}
    verb: Literal["open", "parked", "scheduled"]


class OpenDraft(Command):
    """Pick an earlier draft up again."""

    intents = {"": "edit.resume"}
    offers = {"": "open a draft"}
    draft: ItemSelector = ItemSelector()


class SetDraftStatus(Command):
    """park: keep it for later. discard: throw the draft away, or cancel "the one to Sam".
    unschedule: stop scheduled mail. went, did_not_go: the user's word on an uncertain send."""

    effect = Effect.REVERSIBLE
    intents = {"": "control.{}", "discard": "control.cancel"}
    offers = {
        "park": "park the draft",
        "discard": "discard the draft",
        "unschedule": "cancel the scheduled message",
        "went": "note that it went",
        "did_not_go": "note that it didn't go",
    }
    verb: Literal["park", "discard", "unschedule", "went", "did_not_go"]
    draft: ItemSelector = ItemSelector()


class CheckDelivery(Command):
    """Whether a message of the user's has gone, or bounced."""

    intents = {"": "read.status"}
    offers = {"": "check whether it went"}
    draft: ItemSelector = ItemSelector()
