"""saymail doctor: checks the installation, and says how to mend what is wrong."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, timedelta
from functools import partial
from typing import TYPE_CHECKING

from saymail.cli.commands import Json, load_installation, names_user
from saymail.cli.commands.accounts import LIMIT_SETTING, held_back, sign_in_command
from saymail.cli.commands.calendars import mend_calendar, sync_calendars
from saymail.cli.failures import sentence_for
from saymail.cli.launching import launcher
from saymail.errors import SetupError

if TYPE_CHECKING:
    from mail.accounts import Account
    from saymail.cli.wiring import Parts


@dataclass(frozen=True)
class Finding:
    check: str
    ok: bool
    detail: str
    mend: str | None = None


def doctor(as_json: Json = False) -> None:
    """Check settings, models, accounts and calendars. It downloads no model and sends no mail."""
    from saymail.cli.output import Output

    output, wrong = Output(as_json, UTC), []
    for found in _findings():
        mend = f"\n         {found.mend}" if found.mend else ""
        output.result(
            found, f"{'ok     ' if found.ok else 'PROBLEM'}  {found.check}: {found.detail}{mend}"
        )
        wrong += [] if found.ok else [found.check]
    if wrong:
        raise SetupError(f"Needs mending: {', '.join(wrong)}.")


def _findings() -> Iterator[Finding]:
    try:
        parts = load_installation()
    except SetupError as error:
        yield Finding("settings", False, str(error), "Correct it; docs/settings.md lists them all.")
        return
    yield _settings(parts)
    yield from _models(parts)
    yield from _gemini(parts)
    if parts.settings.language_model != "off":
        mend = "Start its server, let it load, or correct the settings: docs/language-models.md."
        yield _tried("language model", partial(_language_model, parts), mend)
    home = parts.settings.home
    mend = f"Make {home} writable, restore saymail.db from a backup, or set SAYMAIL_HOME."
    yield (data := _tried("data", lambda: _users(parts) and str(home), mend))
    if not data.ok:
        return
    users = _users(parts)
    if not any(theirs.office.accounts.all() for theirs in users):
        yield Finding(
            "accounts", False, "None is connected.", f"See {launcher()} account add --help"
        )
    for theirs in users:
        whose = f"{theirs.settings.user}: " if len(users) > 1 else ""
        yield from (replace(one, check=whose + one.check) for one in _of_user(theirs))


def _users(parts: Parts) -> list[Parts]:
    """The parts of the user who was named, or else of each user."""
    from saymail.store.users import all_users

    if names_user(parts) or not (everyone := all_users(parts.database)):
        parts.store_named(parts.settings.user)
        return [parts]
    users = [type(parts)(parts.settings.model_copy(update={"user": one.name})) for one in everyone]
    for theirs in users:
        theirs.database = parts.database
    return users


def _of_user(parts: Parts) -> Iterator[Finding]:
    yield from (_account(parts, account) for account in parts.office.accounts.all())
    yield from _calendars(parts)
    yield _outbox(parts)


def _tried(check: str, attempt: Callable[[], object], mend: str) -> Finding:
    try:
        return Finding(check, True, str(attempt()))
    except Exception as error:
        return Finding(
            check, False, sentence_for(error) or f"{type(error).__name__}: {error}", mend
        )


def _settings(parts: Parts) -> Finding:
    import difflib
    import os

    settings = parts.settings
    known = [f"SAYMAIL_{name.upper()}" for name in type(settings).model_fields]
    for name in os.environ:
        close = name.startswith("SAYMAIL_") and difflib.get_close_matches(name, known, 1, 0.85)
        if close and name.upper() not in known:
            return Finding("settings", False, f"{name} is not a setting.", f"Rename it {close[0]}.")
    if settings.transcriber == "gemini" and settings.gemini_api_key is None:
        mend = "Set SAYMAIL_GEMINI_API_KEY, or SAYMAIL_TRANSCRIBER=whisper."
        return Finding("settings", False, "Gemini is chosen, but has no key.", mend)
    return Finding("settings", True, f"Valid; the time zone is {settings.zone}.")


def _gemini(parts: Parts) -> Iterator[Finding]:
    from saymail.cli.gemini_consent import HOW_TO_AGREE, TERMS, has_agreed, uses_gemini

    if not uses_gemini(parts.settings):
        return
    if has_agreed(parts.settings):
        yield Finding("Gemini", True, "You have agreed to what Google may do with what it gets.")
    else:
        yield Finding("Gemini", False, f"It is not used until you agree. {TERMS}", HOW_TO_AGREE)


def _models(parts: Parts) -> Iterator[Finding]:
    """Each one that is cached is loaded and run."""
    from saymail.cli.models import Models, NotCached

    settings = parts.settings
    parts.models = Models(settings.models, fetch=False)
    whisper_only = type(parts)(settings.model_copy(update={"transcriber": "whisper"}))
    whisper_only.models = parts.models

    def load(name: str, run: Callable[[], object]) -> str:
        try:
            run()
        except NotCached:
            raise SetupError(f"{name} is not downloaded yet.") from None
        return f"{name} loads."

    mend = f"Run {launcher()} demo to download it; a damaged one is in {settings.models}"
    for check, name, run in (
        ("recognition", settings.whisper_model, lambda: whisper_only.transcriber.whisper()),
        ("voice", settings.voice, lambda: parts.speaker.pcm("Hello.")),
        ("understanding", "all-MiniLM-L6-v2", lambda: (parts.interpreter.parser, parts.encoder)),
        ("composing", "all-MiniLM-L6-v2", lambda: parts.composer.load()),
        ("answers", "tinyroberta-squad2", lambda: parts.readers),
    ):
        yield _tried(check, partial(load, name, run), mend)


def _language_model(parts: Parts) -> str:
    """It is asked a fixed question, with none of the user's mail."""
    from pydantic import BaseModel

    from saymail.cli.language_model import configured_model
    from saymail.language.models import ModelError
    from saymail.language.spoken import as_sentence

    class Reply(BaseModel):
        ready: bool

    if (model := configured_model(parts.settings)) is None:
        raise SetupError("It was not asked, since it is Gemini.")
    try:
        model.answer('Answer in JSON: {"ready": true}.', "Are you ready?", Reply)
    except ModelError as error:
        raise SetupError(as_sentence(str(error))) from None
    return "It answers in time."


def _account(parts: Parts, account: Account) -> Finding:
    from mail.providers import ProviderError, SeparateSending, SignedOut

    again = f"Sign in again: {sign_in_command(account)}"
    try:
        with parts.office.post.provider(account.id) as provider:
            provider.identity()
            if isinstance(provider, SeparateSending):
                provider.check_sending()
    except SignedOut as error:
        return Finding(account.address, False, str(error), again)
    except ProviderError as error:
        mend = f"Check the network. If its server has changed: {sign_in_command(account)}"
        moved = f"Put the folder back, or: {launcher()} account remove {account.address}"
        return Finding(account.address, False, str(error), mend if account.delivers else moved)
    count = parts.office.mailbox.count(account.id)
    if not account.sync_error and (limit := held_back(parts, account)):
        detail = f"Reachable; {count} messages indexed so far. {limit}"
        if account.new_mail_waits:
            return Finding(account.address, False, detail, f"Wait. {LIMIT_SETTING}")
        return Finding(account.address, True, detail)
    if account.sync_error or account.synced_at is None:
        detail = f"It signs in, but its last sync did not finish. {account.sync_error or ''}"
        return Finding(account.address, False, detail.strip(), f"Run {launcher()} sync")
    return Finding(account.address, True, f"Reachable; {count} messages indexed.")


def _calendars(parts: Parts) -> Iterator[Finding]:
    agenda = parts.office.agenda
    sync_calendars(parts, agenda.calendars())
    for one in agenda.calendars():
        check = f"calendar {one.name}"
        if one.sync_error:
            yield Finding(check, False, one.sync_error, mend_calendar(one))
        else:
            yield Finding(check, True, f"Readable; {agenda.count(one.id)} events within a year.")


def _outbox(parts: Parts) -> Finding:
    from saymail.core.wording import say_status

    office = parts.office
    now = office.clock().astimezone(parts.zone)
    for draft in office.drafts.with_status("held", "failed", "unknown"):
        if draft.status == "unknown" and draft.letter.is_one_click:
            continue  # nobody can find out
        if draft.status != "held":
            return Finding("outbox", False, say_status(draft, now), f"Answer in {launcher()} chat")
        if draft.send_at and now - draft.send_at > timedelta(minutes=1):
            return Finding("outbox", False, "Confirmed mail is overdue.", f"Run {launcher()} serve")
    return Finding("outbox", True, "Nothing is stuck.")
