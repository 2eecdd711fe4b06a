"""What the user said, and the requests in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from saymail.conversation.overlooked import with_overlooked_words
from saymail.core.plan import Context
from saymail.features.drafts.commands import Compose
from saymail.understanding.holding import around_a_hold
from saymail.understanding.interpreter import Interpreter, as_message
from saymail.understanding.parsed import Parsed
from saymail.understanding.situation import situations_in


@dataclass(frozen=True)
class Utterance:
    text: str
    to: str = ""
    """A recipient given apart from the words; it makes the whole utterance a message."""
    warnings: Sequence[str] = ()
    """Said before the answer."""
    whole: bool = True
    recorded: bool = False
    """A memo from a file, for which a short wait is fine, rather than a live turn."""
    late: bool = False
    """It was kept on a device with no connection. That is not the user's fresh word."""


def requests_in(
    utterance: Utterance, context: Context, interpreter: Interpreter
) -> tuple[str, list[Parsed]]:
    """With the words as the turn gives them, which go on from any that a "hold on" cut off."""
    printable = (c if c.isprintable() else " " for c in utterance.text.replace("’", "'"))
    heard = " ".join("".join(printable).split())
    if utterance.to and heard:
        found = interpreter.read(heard, context, ["idle"])
        is_request = len(found) == 1 and isinstance(found[0].command, Compose)
        return heard, [replace(found[0], doubtful=False) if is_request else as_message(heard)]
    words = around_a_hold(heard, context, interpreter.control_in)
    if isinstance(words, str):
        read = partial(interpreter.read, context=context, situations=situations_in(context))
        return words, with_overlooked_words(words, interpreter.understand(words, context), read)
    return heard, [Parsed(words, heard, exact=True)]
