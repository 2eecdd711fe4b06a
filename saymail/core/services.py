from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import tzinfo

from drafting.composer import Composer
from drafting.research import Researcher
from mail.office import Office
from saymail.core.hooks import Hooks
from saymail.core.plan import Context, Mode, Preferences
from saymail.core.state import State
from saymail.language.embeddings import SentenceEncoder
from saymail.language.models import LanguageModel
from saymail.language.readers import Readers


@dataclass(frozen=True)
class Services:
    """What one user's conversations work with."""

    office: Office
    researcher: Researcher
    model: LanguageModel | None
    preferences: Preferences
    encoder: Callable[[], SentenceEncoder]
    """Loads MiniLM when it is first needed."""
    readers: Callable[[], Readers]
    composer: Composer
    push: Callable[[str], bool] | None = None
    """Sends a notification, if the user has opted in."""
    hooks: Hooks = field(default_factory=Hooks)

    def context(
        self, state: State | None = None, mode: Mode = "push_to_talk", zone: tzinfo | None = None
    ) -> Context:
        office = self.office
        return Context(
            state or State(),
            mode,
            office.clock().astimezone(zone or self.preferences.zone),
            self.preferences,
            office.accounts,
            office.mailbox,
            office.people,
            office.drafts,
            self.researcher,
            self.model,
            office.store,
            self.encoder,
            self.readers,
            self.composer,
            self.hooks.skills,
            has_model=self.model is not None,
        )
