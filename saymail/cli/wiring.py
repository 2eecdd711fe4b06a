"""Builds the parts from the settings. Each is imported and loaded when first needed."""

from __future__ import annotations

import importlib
import os
import secrets
import tempfile
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta, tzinfo
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from mail.accounts import Account
from mail.calendars.agenda import Calendar
from mail.calendars.provider import CalendarProvider
from mail.office import Office
from mail.parsing.parse import MessageLimits
from mail.providers import Credentials, Provider
from mail.providers.credentials import StoredCredentials
from mail.providers.local import LocalProvider
from mail.sending.one_click import PostForm
from saymail.cli.own_settings import settings_of
from saymail.errors import SetupError
from saymail.settings import Settings
from saymail.store.database import Database, Store
from saymail.store.schema import utc_now
from saymail.store.secrets import Vault
from saymail.store.users import DEFAULT_NAME, default_store, store_named

if TYPE_CHECKING:
    from drafting.composer import Composer
    from drafting.research import Lookups
    from saymail.cli.models import Models
    from saymail.conversation.conversation import Conversation
    from saymail.core.hooks import Hooks
    from saymail.core.plan import Mode
    from saymail.core.services import Services
    from saymail.language.embeddings import SentenceEncoder
    from saymail.language.models import LanguageModel
    from saymail.language.readers import Readers
    from saymail.understanding.interpreter import Interpreter
    from transcription.audio import AudioLimits
    from transcription.transcriber import Transcriber
    from voice_api.backend import Backend
    from voice_api.speaker import Speaker
    from voice_api.voices import Voices

MOVED = "saymail.db.moved"


class Parts:
    def __init__(self, settings: Settings, clock: Callable[[], datetime] = utc_now) -> None:
        self.settings = settings
        self._clock = clock

    @cached_property
    def database(self) -> Database:
        home, url = self.settings.home, self.settings.database_url
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not url and (home / MOVED).exists() and not (home / "saymail.db").exists():
            raise SetupError("This installation has moved to PostgreSQL: set SAYMAIL_DATABASE_URL.")
        return Database(url.get_secret_value() if url else home / "saymail.db")

    @cached_property
    def office(self) -> Office:
        """The mail room of the user whom the command line acts for."""
        return self.office_of(self.store_named(self.settings.user).owner)

    @property
    def zone(self) -> tzinfo:
        """That user's."""
        return self.settings_of(self.office.store).zone

    def store_named(self, name: str) -> Store:
        if name == DEFAULT_NAME:
            return default_store(self.database)
        if (store := store_named(self.database, name.lower())) is None:
            raise SetupError(f"No user is called {name}: see saymail user list.")
        return store

    def settings_of(self, store: Store) -> Settings:
        return settings_of(store, self.settings, lambda: self.vault)

    def office_of(self, owner: str) -> Office:
        limits = MessageLimits(self.settings.max_message_mb, self.settings.max_mime_levels)
        store = Store(self.database, owner)

        def open_provider(account: Account) -> Provider:
            return self.open_provider(account, self.credentials(store, account))

        return Office(
            store,
            open_provider,
            limits,
            self._clock,
            lambda calendar: self.open_calendar(store, calendar),
            self.settings.sync_mb_a_day,
            lambda: self.post_form if self.settings_of(store).research == "on" else None,
        )

    def open_calendar(self, store: Store, calendar: Calendar) -> CalendarProvider:
        from mail.calendars.opening import open_calendar

        return open_calendar(calendar, store, lambda: self.vault, self.settings.home, self._clock)

    def credentials(self, store: Store, account: Account) -> Credentials:
        return StoredCredentials(store, self.vault, account.id)

    def open_provider(self, account: Account, credentials: Credentials) -> Provider:
        if account.provider == "local":
            return LocalProvider(Path(account.config["path"]), self.settings.home, account.id)
        # Each brings a client library that is slow to import.
        package = importlib.import_module(f"mail.providers.{account.provider}")
        provider: Provider = package.open_provider(account, credentials)
        return provider

    @cached_property
    def vault(self) -> Vault:
        if self.settings.secret_key:
            return Vault(self.settings.secret_key.get_secret_value())
        file = self.settings.home / "secret.key"
        if not file.exists():
            if self.settings.database_url:  # a key made here would be no other machine's
                raise SetupError("With PostgreSQL, set one SAYMAIL_SECRET_KEY for every process.")
            with (
                tempfile.NamedTemporaryFile("w", dir=file.parent) as new,
                suppress(FileExistsError),
            ):
                new.write(secrets.token_urlsafe(32))
                new.flush()
                os.fsync(new.fileno())
                os.link(new.name, file)  # of two processes that race, one key wins
        return Vault(file.read_text("utf-8").strip())

    def conversation(
        self,
        owner: str | None = None,
        zone: tzinfo | None = None,
        mode: Mode = "push_to_talk",
        resume: str | None = None,
    ) -> Conversation:
        from saymail.conversation.conversation import Conversation

        services = self.services(owner)
        return Conversation(
            services, self.interpreter, zone or services.preferences.zone, mode, resume
        )

    def services(self, owner: str | None = None) -> Services:
        from drafting.research import Researcher
        from saymail.cli.ntfy import configured_push
        from saymail.core.plan import Preferences
        from saymail.core.services import Services

        office = self.office_of(owner) if owner else self.office
        settings = self.settings_of(office.store)
        preferences = Preferences(
            timedelta(seconds=settings.undo_seconds),
            settings.followup_days,
            settings.followup_working_days,
            settings.relationship_warning_days,
            settings.relationship_critical_days,
            (settings.work_starts, settings.work_ends),
            settings.zone,
            settings.memo_folder,
            settings.wake_phrase,
        )
        lookups = self.lookups if settings.research == "on" else None
        researcher = Researcher(office.mailbox, self._clock, office.store, lookups)
        return Services(
            office,
            researcher,
            self.language_model,
            preferences,
            lambda: self.encoder,
            lambda: self.readers,
            self.composer,
            push=configured_push(settings),
            hooks=self.hooks,
        )

    @cached_property
    def hooks(self) -> Hooks:
        from saymail.cli.plugin_host import Plugins

        return Plugins(self.settings.plugins_off, self.settings.plugin_timeout_seconds)

    @cached_property
    def lookups(self) -> Lookups | None:
        from saymail.cli.researching import configured_lookups

        return configured_lookups(self.settings, self._clock)

    @cached_property
    def post_form(self) -> PostForm:
        from saymail.cli.researching import form_poster, web_fetcher

        return form_poster(web_fetcher(self.settings))

    @cached_property
    def language_model(self) -> LanguageModel | None:
        from saymail.cli.language_model import configured_model

        return configured_model(self.settings)

    @cached_property
    def interpreter(self) -> Interpreter:
        from saymail.understanding.interpreter import Interpreter
        from saymail.understanding.parser import Parser

        return Interpreter(lambda: Parser(self.models.parser()))

    @cached_property
    def audio_limits(self) -> AudioLimits:
        from transcription.audio import AudioLimits

        return AudioLimits(self.settings.max_audio_mb, self.settings.max_audio_minutes)

    @cached_property
    def transcriber(self) -> Transcriber:
        from saymail.cli.transcribing import configured_transcriber

        return configured_transcriber(self.settings, lambda: self.models)

    @cached_property
    def speaker(self) -> Speaker:
        return self._load_voice(self.settings.voice)

    @cached_property
    def voices(self) -> Voices:
        from saymail.core.wording import FIXED_OPENINGS
        from voice_api.voices import Voices

        usual = self.settings.voice
        speaker = self.speaker  # one that cannot be loaded fails now
        return Voices(
            usual, lambda name: speaker if name == usual else self._load_voice(name), FIXED_OPENINGS
        )

    def _load_voice(self, name: str) -> Speaker:
        from voice_api.speaker import PiperSpeaker

        return PiperSpeaker(self.models.voice(name), self.settings.threads)

    @cached_property
    def models(self) -> Models:
        from saymail.cli.models import Models

        return Models(self.settings.models)

    def check(self) -> None:
        """For a process that runs on: a wrong setting fails now, rather than at its first use."""
        self.services()
        if self.settings.database_url:
            self.vault  # noqa: B018

    def backend(self) -> Backend:
        """Loads every model, so that the first turn does not wait for one."""
        from voice_api.access import Access
        from voice_api.backend import Backend
        from voice_api.fairness import FairGate

        settings = self.settings
        self.check()
        is_remote = self.transcriber.hosted is not None
        at_once = settings.transcriptions_at_once or (8 if is_remote else 2)
        if not self.transcriber.is_near:
            self.transcriber.whisper()
        self.interpreter.parser.parse(["hello"], "idle")
        self.encoder.encode(["hello"])
        self.composer.read("tell", "hello")
        self.readers.reader.mark("Hello?", "", ["Hello."])
        self.conversation().warm()
        origins = [*settings.allowed_origins, *filter(None, [settings.public_url])]
        return Backend(
            Access(self.database, origins, settings.max_turns_per_minute, self._clock),
            self.database,
            self.conversation,
            self.transcriber,
            self.voices,
            self.audio_limits,
            settings.max_event_kb,
            settings.sync_seconds,
            self.services,
            self.interpreter,
            FairGate(at_once, settings.max_waiting_turns),
            self._clock,
            settings.metrics_token.get_secret_value() if settings.metrics_token else None,
        )

    @cached_property
    def encoder(self) -> SentenceEncoder:
        from saymail.language.embeddings import SentenceEncoder

        return SentenceEncoder(*self.models.sentence_encoder())

    @cached_property
    def composer(self) -> Composer:
        from drafting.composer import Composer
        from drafting.composer.tagger import Tagger

        return Composer(lambda: Tagger(self.models.tagger()))

    @cached_property
    def readers(self) -> Readers:
        from saymail.language.readers import Reader, Readers, Skimmer

        return Readers(Skimmer(self.models.skimmer()), Reader(self.models.reader()))
