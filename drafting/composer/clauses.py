"""What a request to write comes to: clauses, each with what it does."""

from dataclasses import dataclass
from typing import Literal

Act = Literal[
    "tell", "ask", "remind", "thank", "apologise", "decline", "accept", "nudge", "congratulate",
    "wish", "invite", "acknowledge", "confirm", "approve", "suggest", "ask_time", "ask_details",
    "condole", "introduce", "hand_off", "offer_times", "dictate", "verbatim",
]  # fmt: skip
"""What the user asked for. ask_time is for more time, and offer_times gives the user's free times.
Dictated words are already addressed to the recipient, and are only tidied; verbatim ones are not
even that."""


@dataclass(frozen=True)
class Clause:
    act: Act
    words: str = ""
    """What follows the verb, with "you" for the recipient: "if you can come"."""
    breaks: int = 0
    """The line breaks that were dictated before it."""


@dataclass(frozen=True)
class Meant:
    clauses: tuple[Clause, ...]
    described: str = ""
    """Words that only describe what to write, such as "something funny". They are in no clause."""
