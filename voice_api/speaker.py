"""Speech output. Piper is GPL, and this is the only module that imports it."""

import io
import json
import threading
import wave
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from language.spoken import sentences
from language.words import word_set
from transcription.memory import release_memory

_LONGEST_PHRASE = 16  # words; Piper's time and memory grow faster than a sentence does
_LONGEST_OPENING, _REMEMBERED = 7, 64
_JOINTS = word_set("and but or so that which about from with since in for")
_PAUSE_S = 0.15
_ESPEAK = threading.Lock()  # espeak-ng keeps global state


class Speaker(Protocol):
    sample_rate_hz: int

    def pcm(self, phrase: str) -> bytes:
        """16-bit little-endian mono. Blocking and thread-safe."""

    def at_speed(self, speed: float) -> "Speaker":
        """The same voice, that many times as fast."""


class PiperSpeaker:
    def __init__(self, model: Path, threads: int) -> None:
        import onnxruntime
        from piper import PiperConfig, PiperVoice, SynthesisConfig

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        # Threads that spin after a run would take the cores from Whisper.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
        config = PiperConfig.from_dict(json.loads(Path(f"{model}.json").read_text("utf-8")))
        self._voice = PiperVoice(session=session, config=config)
        self._manner = SynthesisConfig()
        self.sample_rate_hz = config.sample_rate

    def at_speed(self, speed: float) -> "PiperSpeaker":
        other = copy(self)
        other._manner = replace(self._manner, length_scale=self._voice.config.length_scale / speed)
        return other

    def pcm(self, phrase: str) -> bytes:
        # Between [[ and ]] Piper reads phonemes, and a sender's text must stay text.
        phrase = phrase.replace("[", "(").replace("]", ")")
        is_sentence = phrase.rstrip("\"'”’)").endswith((".", "?", "!"))
        if phrase[-1:].isalnum():  # a clause, which is not to fall like a sentence
            phrase += ","
        with _ESPEAK:
            chunks = self._voice.synthesize(phrase, self._manner)
            speech = b"".join(chunk.audio_int16_bytes for chunk in chunks)
        if len(phrase.split()) > _LONGEST_OPENING:
            release_memory()
        return speech + bytes(2 * int(self.sample_rate_hz * _PAUSE_S * is_sentence))


class RememberingSpeaker:
    """Keeps the fixed phrases, and the latest short ones, so that most answers start at once."""

    def __init__(self, speaker: Speaker, fixed: Iterable[str]) -> None:
        self._speaker = speaker
        self.sample_rate_hz = speaker.sample_rate_hz
        self._fixed = dict.fromkeys(fixed, b"")
        self._latest = lru_cache(_REMEMBERED)(lambda phrase: speaker.pcm(phrase))

    def pcm(self, phrase: str) -> bytes:
        if phrase in self._fixed:
            self._fixed[phrase] = self._fixed[phrase] or self._speaker.pcm(phrase)
            return self._fixed[phrase]
        is_short = len(phrase.split()) <= _LONGEST_OPENING
        return self._latest(phrase) if is_short else self._speaker.pcm(phrase)

    def at_speed(self, speed: float) -> "RememberingSpeaker":
        return RememberingSpeaker(self._speaker.at_speed(speed), self._fixed)

    def warm(self) -> None:
        for phrase in self._fixed:
            self.pcm(phrase)


def phrases(text: str) -> Iterator[str]:
    """Sentences, with a short first clause apart, and an overlong one divided at a joint."""
    for number, sentence in enumerate(sentences(text)):
        words = sentence.split()
        if not number and (cut := _end_of_opening(words)):
            yield " ".join(words[:cut])
            words = words[cut:]
        while len(words) > _LONGEST_PHRASE:
            places = range(6, min(_LONGEST_PHRASE, len(words) - 4))
            commas = [at + 1 for at in places if words[at][-1] in ",;:"]
            joints = [at for at in places if words[at] in _JOINTS]
            cut = max(commas or joints, default=places.stop)
            yield " ".join(words[:cut])
            words = words[cut:]
        yield " ".join(words)


def _end_of_opening(words: list[str]) -> int:
    """How many words to speak first, or none if the sentence is short or has no such place."""
    places = range(2, min(_LONGEST_OPENING + 1, len(words)))
    marked = [at for at in places if words[at - 1][-1] in ",;:"]
    joints = [at for at in places if 2 < at < len(words) - 2 and words[at] in _JOINTS]
    return min(marked or (joints if len(words) > _LONGEST_OPENING else ()), default=0)


def spoken_wav(speaker: Speaker, text: str) -> bytes:
    return as_wav(b"".join(map(speaker.pcm, phrases(text))), speaker.sample_rate_hz)


def as_wav(pcm: bytes, sample_rate_hz: int) -> bytes:
    out = io.BytesIO()
    with wave.open(out, "wb") as file:
        file.setparams((1, 2, sample_rate_hz, 0, "NONE", ""))
        file.writeframes(pcm)
    return out.getvalue()
