"""Decodes audio as it arrives: bare PCM, or a recorder's chunks, which only make sense joined."""

import queue
import threading
from contextlib import suppress
from typing import Protocol

import av
import numpy as np

from transcription.audio import SAMPLE_RATE_HZ, AudioError, Samples
from transcription.decode import NOT_AUDIO, mono_frames

_NOTHING = np.zeros(0, np.float32)
_DAMAGED = "The stream is damaged, or its chunks are out of order."
_OPTIONS = {
    "format_whitelist": "ogg,matroska,mov,mp3,wav,aac",
    "protocol_whitelist": "none",
    # The header says all that is needed, so do not wait for seconds of sound to confirm it.
    "probesize": "32",
    "analyzeduration": "1",
}


class Chunks(Protocol):
    def feed(self, data: bytes) -> Samples:
        """The 16 kHz samples that these bytes complete. Blocking."""

    def finish(self) -> Samples:
        """What is left."""

    def close(self) -> None:
        """Gives the stream up."""


class PcmChunks:
    """16-bit little-endian mono, cut anywhere."""

    def __init__(self, rate_hz: int) -> None:
        self._rate_hz = rate_hz
        self._resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE_HZ)
        self._odd = b""

    def feed(self, data: bytes) -> Samples:
        data = self._odd + data
        whole = len(data) // 2
        self._odd = data[2 * whole :]
        if not whole:
            return _NOTHING
        frame = av.AudioFrame.from_ndarray(np.frombuffer(data, "<i2", whole)[None], "s16", "mono")
        frame.sample_rate = self._rate_hz
        return _joined(self._resampler.resample(frame))

    def finish(self) -> Samples:
        return _joined(self._resampler.resample(None))

    def close(self) -> None:
        self._odd = b""


class RecorderChunks:
    """WebM, Ogg or fragmented MP4. FFmpeg pulls its input, so it gets a thread to wait in."""

    def __init__(self, most_samples: int) -> None:
        """More than `most_samples` from one chunk is refused: a little Opus can hold days."""
        self._most_samples = most_samples
        self._incoming: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._hungry = threading.Semaphore(0)
        self._unread = memoryview(b"")
        self._frames: list[av.AudioFrame] = []
        self._count = 0
        self._is_over = self._has_ended = self._has_sound = False
        threading.Thread(target=self._decode, name="chunks", daemon=True).start()
        self._hungry.acquire()  # it asks for its first bytes at once

    def feed(self, data: bytes) -> Samples:
        if data and not self._is_over:
            self._incoming.put(data)
            self._hungry.acquire()
        if self._is_over and not (self._frames and self._count <= self._most_samples):
            raise AudioError("not_audio", _DAMAGED if self._has_sound else NOT_AUDIO)
        return self._taken()

    def finish(self) -> Samples:
        if not self._is_over:
            self._incoming.put(b"")
            self._hungry.acquire()
        return self._taken()

    def close(self) -> None:
        self._incoming.put(b"")

    def read(self, size: int) -> bytes:
        """For FFmpeg, on its thread."""
        if not self._unread and not self._has_ended:
            self._hungry.release()
            self._unread = memoryview(self._incoming.get())
            self._has_ended = not self._unread
        part, self._unread = self._unread[:size], self._unread[size:]
        return bytes(part)

    def _taken(self) -> Samples:
        frames, self._frames, self._count = self._frames, [], 0
        return _joined(frames)

    def _decode(self) -> None:
        try:
            with (
                suppress(av.FFmpegError, AudioError, ValueError, OSError, IndexError),
                av.open(self, "r", options=_OPTIONS, metadata_errors="ignore") as container,
            ):
                for frame in mono_frames(container.decode(audio=0), SAMPLE_RATE_HZ):
                    self._frames.append(frame)
                    self._count += frame.samples
                    self._has_sound = True
                    if self._count > self._most_samples:
                        break
        finally:
            self._is_over = True
            self._hungry.release()


def _joined(frames: list[av.AudioFrame]) -> Samples:
    samples = np.concatenate([_NOTHING, *(frame.to_ndarray()[0] for frame in frames)])
    clipped: Samples = np.clip(np.nan_to_num(samples), -1, 1).astype(np.float32)
    return clipped
