from dataclasses import dataclass

from dialogue.actions import Action


@dataclass(frozen=True)
class ReadOut(Action):
    """It changes nothing. It is an action so that hooks see it."""

    message: str
