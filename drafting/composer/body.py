"""From clauses to the body of the message."""

import re
from collections.abc import Sequence

from drafting.composer.acts import ANY_NEWS, render
from drafting.composer.clauses import Clause


def worded(clauses: Sequence[Clause]) -> str:
    """The message, without greeting or sign-off."""
    said = (("\n" * one.breaks or " ") + render(one.act, one.words) for one in clauses)
    text = re.sub(r" *(\n*) +", lambda gap: gap[1] or " ", "".join(said)).strip()
    # A nudge needs no question of its own when the user asks one.
    is_nudge = bool(clauses) and clauses[0].act == "nudge"
    return text.replace(f" {ANY_NEWS}", "", 1) if is_nudge and text.count("?") > 1 else text
