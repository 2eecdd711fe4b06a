"""The commands that steer a conversation. `saymail.conversation` handles them."""

from typing import Literal

from saymail.core.command import Command, Dictation, Effect, PersonRef, When, Words


class Control(Command):
    """A word that steers the conversation.

    yes, no: agree or decline; "no" is also "don't email Tom" and "don't delete it".
    cancel: drop what is being done ("never mind"). stop: stop talking, or stop a send.
    more: "next", "go on", "skip". back: the previous item. again: the current item once more.
    repeat: say the last answer again. read_back: read the draft. help: what can you do.
    thanks: "okay", "thanks". done: "I'm done", "that's all", "end drive mode".
    hold: "hang on". resume: "I'm back". wake: "are you there?".
    """

    effect = Effect.CONTROL
    intents = {"": "control.{}", "again": "control.read_back"}
    offers = {"cancel": "cancel that"}
    verb: Literal[
        "yes", "no", "cancel", "stop", "more", "back", "again", "repeat", "read_back", "help",
        "thanks", "done", "hold", "resume", "wake",
    ]  # fmt: skip
    recap: bool = False
    """ "Where was I?", which wants the current item again."""


class Send(Command):
    """Confirm the draft that has been presented. Only an exact phrase or a button makes this."""

    effect = Effect.CONTROL
    intents = {"": "control.send"}
    send_at: When = ""
    now: bool = False
    """The word "now", which brings scheduled mail forward."""


class Undo(Command):
    """Take back the last thing done ("put it back"), a send ("unsend"), or a named change."""

    effect = Effect.CONTROL
    intents = {"": "control.undo"}
    offers = {"": "undo that"}
    verb: Literal["last", "send"]
    change: Words = ""
    """Which change: "archive", "delete", "snooze", "rule"."""
    many: bool = False
    """More than one was asked for: "both", "the last two", "everything"."""


class SetPreference(Command):
    """private, public: passengers are listening, or no longer. scope: only some mail from now on
    ("work mail only"). all_mail: end that."""

    effect = Effect.REVERSIBLE
    intents = {"": "control.{}", "scope": "read.scope", "all_mail": "read.scope"}
    offers = {
        "private": "turn private mode on",
        "public": "turn private mode off",
        "scope": "keep to {scope} mail",
        "all_mail": "go back to all mail",
    }
    verb: Literal["private", "public", "scope", "all_mail"]
    scope: Words = ""
    """ "work", "personal", or an account's name."""


class Answer(Command):
    """What the user said to a question of Saymail's, other than yes or no.

    value: it gives what was asked. not: "not Dana". neither: "none of those", "someone new",
    "nobody". which: it asks back which things the question is about ("which ones?").
    """

    effect = Effect.CONTROL
    intents = {"": "control.answer"}
    verb: Literal["value", "not", "neither", "which"] = "value"
    text: Dictation = ""
    """The value or the dictated message, without "it's", "I mean" and the like."""
    person: tuple[PersonRef, ...] = ()
    """In place of `text`, where the value is people's names."""
    position: Words = ""
    """Among the options: "second", "last", "latest"."""
    many: bool = False
    """ "Both", "all of them"."""


class Unsupported(Command):
    """Anything that is not about mail, contacts or the calendar: music, weather, calls, payments,
    alarms, lists, social media, and talk that is meant for someone else."""

    intents = {"": "other"}
