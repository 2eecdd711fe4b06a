"""A turn and its cards, as every surface returns them."""

from typing import Annotated

from pydantic import BaseModel, Field

from dialogue.cards.drafts import DraftCard
from dialogue.cards.events import EventCard
from dialogue.cards.followups import FollowupCard
from dialogue.cards.messages import MessageCard
from dialogue.cards.notes import NoteCard
from dialogue.cards.people import ChoiceCard, ResearchCard
from dialogue.cards.reports import RelationshipCard, WeekCard
from dialogue.cards.rules import RuleCard

Card = Annotated[
    DraftCard
    | MessageCard
    | FollowupCard
    | EventCard
    | ChoiceCard
    | ResearchCard
    | RelationshipCard
    | RuleCard
    | NoteCard
    | WeekCard,
    Field(discriminator="type"),
]


class Turn(BaseModel):
    id: str
    """The token that continues the conversation from this turn."""
    heard: str
    intent: str
    speech: str
    cards: list[Card]
    warnings: list[str]


class Outcome(BaseModel):
    """How a confirmed send ended."""

    id: str
    speech: str
    cards: list[DraftCard]
