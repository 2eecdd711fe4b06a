"""Audio to words, by Whisper or by a hosted engine with Whisper behind it."""

import logging
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Protocol

from transcription.audio import Audio
from transcription.speech import Piece, speech_pieces

_log = logging.getLogger(__name__)

Judge = Callable[[Sequence[str], Sequence[str]], Sequence[float]]
"""The log-likelihood that the speech opens with each text, given the names to expect."""


Gate = Callable[[], AbstractContextManager[object]]
"""Entered for each piece, so that a long recording takes turns with others."""


class Hint(Protocol):
    @property
    def terms(self) -> Sequence[str]:
        """Those worth a second, primed pass. Usually none."""

    def mended(self, judge: Judge) -> str:
        """The words, or others that `judge` bears out."""


Hints = Callable[[str], Hint]
"""Given the words of a first pass, what to listen for again."""


@dataclass(frozen=True)
class _TermsOnly:
    text: str
    terms: Sequence[str]

    def mended(self, judge: Judge) -> str:
        return self.text


class EngineError(Exception):
    """An engine could not transcribe. The message is a clause such as "Gemini timed out"."""


class Engine(Protocol):
    name: str
    longest_s: float

    def words(self, piece: Piece, hints: Hints | None = None) -> str: ...


class LocalEngine(Engine, Protocol):
    def warm(self) -> None: ...


@dataclass(frozen=True)
class Transcript:
    text: str
    seconds: float
    engine: str
    warnings: tuple[str, ...]
    whole: bool
    """False if the recording was cut off."""


class Transcriber:
    """Blocking and thread-safe. Only what sounds like speech reaches an engine."""

    def __init__(
        self,
        load_whisper: Callable[[], LocalEngine],
        hosted: Engine | None = None,
        is_near: bool = False,
    ) -> None:
        """A hosted engine that `is_near` reads live audio too, piece by piece."""
        self._load_whisper = load_whisper
        self.hosted, self.is_near = hosted, is_near
        self._loading = threading.Lock()
        self._whisper: LocalEngine | None = None

    def whisper(self) -> LocalEngine:
        with self._loading:
            self._whisper = self._whisper or self._load_whisper()
            return self._whisper

    def transcribe(
        self, audio: Audio, hints: Hints | None = None, gate: Gate = nullcontext
    ) -> Transcript:
        warnings = audio.warnings
        if self.hosted:
            try:
                return _run(self.hosted, audio, warnings, hints, gate)
            except EngineError as error:
                _log.warning("%s; using Whisper", error)
                warnings += (f"{error}, so I used Whisper.",)
        return _run(self.whisper(), audio, warnings, hints, gate)

    def live_words(self, piece: Piece, hints: Hints | None) -> tuple[str, str]:
        """With the name of the engine that read them."""
        if self.hosted and self.is_near:
            try:
                return self.hosted.words(piece), self.hosted.name
            except EngineError as error:
                _log.warning("%s; using Whisper", error)
        return self.whisper().words(piece, hints), self.whisper().name


def terms_only(hints: Hints | None) -> Hints | None:
    return (lambda text: _TermsOnly(text, hints(text).terms)) if hints else None


def joined_words(
    engine: Engine, pieces: Iterable[Piece], hints: Hints | None, gate: Gate = nullcontext
) -> str:
    """Only the first words are mended: those that follow are the user's message."""
    parts: list[str] = []
    for piece in pieces:
        with gate():
            if words := engine.words(piece, terms_only(hints) if parts else hints):
                parts.append(words)
    return " ".join(parts)


def _run(
    engine: Engine, audio: Audio, warnings: tuple[str, ...], hints: Hints | None, gate: Gate
) -> Transcript:
    text = joined_words(engine, speech_pieces(audio.samples, engine.longest_s), hints, gate)
    return Transcript(text, audio.seconds, engine.name, warnings, whole=not audio.warnings)
