"""Live audio as it arrives: decoded, held to the limits, and judged frame by frame."""

from collections import deque

from transcription.audio import SAMPLE_RATE_HZ, AudioError, AudioLimits, Samples
from transcription.chunks import Chunks, PcmChunks, RecorderChunks
from transcription.live import Ear, Frame
from voice_api.events import AudioStart


class Microphone:
    """Blocking. Positions count 16 kHz samples from the start of the stream."""

    def __init__(self, start: AudioStart, limits: AudioLimits, dealt_with: int) -> None:
        """Audio before `dealt_with` is being sent again, and is passed over."""
        self._start, self._limits = start, limits
        self._chunks: Chunks = (
            PcmChunks(start.sample_rate_hz)
            if start.format == "pcm"
            else RecorderChunks(int(limits.minutes * 60 + 1) * SAMPLE_RATE_HZ)
        )
        self._ear = Ear()
        self._size = start.offset
        self._position = round(start.offset / 2 * SAMPLE_RATE_HZ / start.sample_rate_hz)
        self.first_position = max(self._position, dealt_with)

    def offset_of(self, position: int) -> int | None:
        """In bytes. A recorder's stream cannot be taken up in the middle."""
        start = self._start
        offset = 2 * (position * start.sample_rate_hz // SAMPLE_RATE_HZ)
        return offset if start.format == "pcm" else None

    def hear(self, data: bytes, playing: bool, said: deque[tuple[bytes, int]]) -> list[Frame]:
        """It takes Saymail's own speech out of `said`, to know its echo."""
        while said and self._start.continuous:
            pcm, rate_hz = said.popleft()
            self._ear.expect_echo(PcmChunks(rate_hz).feed(pcm))
        self._size = len(data) + (0 if self._start.continuous else self._size)
        self._limits.check_size(self._size)
        if self._start.format == "pcm":
            self._limits.check_length(self._size / 2 / self._start.sample_rate_hz)
        return self._judged(self._chunks.feed(data), playing)

    def finish(self) -> list[Frame]:
        frames = self._judged(self._chunks.finish(), playing=False)
        if not (self._position or self._start.continuous):
            raise AudioError("not_audio" if self._size > 1 else "empty_audio", self._no_sound())
        return frames + self._ear.last_frames()

    def close(self) -> None:
        self._chunks.close()

    def _no_sound(self) -> str:
        return "The stream ended before any sound." if self._size > 1 else "The recording is empty."

    def _judged(self, samples: Samples, playing: bool) -> list[Frame]:
        repeated = max(self.first_position - self._position, 0)
        self._position += len(samples)
        counted = len(samples) if self._start.continuous else self._position
        self._limits.check_length(counted / SAMPLE_RATE_HZ)
        return self._ear.frames(samples[repeated:], playing)
