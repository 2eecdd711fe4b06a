"""Bytes from any recorder to mono samples. Formats are told apart by content."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer

from transcription.audio import SAMPLE_RATE_HZ, Audio, AudioError, AudioLimits, Samples
from transcription.containers import AMR_CODECS, amr_frames, is_cut_off, mp4_without_index

CUT_OFF = "The recording is cut off or damaged, so part of it may be missing."

# Playlist formats name other files and URLs, so only these demuxers may run.
_FORMATS = "ogg,matroska,mov,mp3,wav,w64,aac,aiff,flac,amr,caf,asf,au"
_NO_SOUND = "The recording is cut off or damaged before any sound."
NOT_AUDIO = "This is not audio that I can read, such as OGG, WebM, M4A, MP3 or WAV."

# AAC sample rates by their index in the standard, one for each layout of frequency bands.
_AAC_RATE_INDEXES = (4, 8, 6, 5, 11)  # 44.1 (also reads 48), 16, 24, 32 and 8 kHz


def decode_file(path: Path, limits: AudioLimits, rate_hz: int = SAMPLE_RATE_HZ) -> Audio:
    with path.open("rb") as file:
        return decode(file.read(limits.size_bytes + 1), limits, rate_hz)


def decode(data: bytes, limits: AudioLimits, rate_hz: int = SAMPLE_RATE_HZ) -> Audio:
    _check_bytes(data, limits)
    if (media := mp4_without_index(data)) is not None:
        return Audio(_salvage_aac(media, limits, rate_hz), rate_hz, (CUT_OFF,))
    try:
        container = av.open(
            io.BytesIO(data),
            mode="r",
            options={"format_whitelist": _FORMATS, "protocol_whitelist": "none"},
            metadata_errors="ignore",
        )
    except (av.FFmpegError, ValueError, OSError) as error:
        raise AudioError("not_audio", _NO_SOUND if is_cut_off(data) else NOT_AUDIO) from error
    with container:
        if not container.streams.audio:
            raise AudioError("not_audio", "This file has no audio track.")
        if container.streams.audio[0].codec_context is None:
            raise AudioError("not_audio", "This file's audio is in a codec that I cannot read.")
        reader = _Reader(container)
        samples = _resample(reader.frames(), limits, rate_hz)
        damaged = reader.lost_some(len(samples) / rate_hz) or is_cut_off(data)
    if not len(samples):
        if damaged:
            raise AudioError("not_audio", _NO_SOUND)
        raise AudioError("empty_audio", "The recording is empty.")
    return Audio(samples, rate_hz, (CUT_OFF,) if damaged else ())


def _check_bytes(data: bytes, limits: AudioLimits) -> None:
    if not data:
        raise AudioError("empty_audio", "The recording is empty.")
    limits.check_size(len(data))


class _Reader:
    """Reads the first audio track, going on past packets that do not decode."""

    def __init__(self, container: InputContainer) -> None:
        self._container = container
        self._stream = container.streams.audio[0]
        self._failed = False

    def frames(self) -> Iterator[av.AudioFrame]:
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from self._decode(packet)
                except av.FFmpegError:
                    self._failed = True
        except av.FFmpegError:
            self._failed = True

    def _decode(self, packet: "av.Packet[av.AudioStream]") -> Iterator[av.AudioFrame]:
        codec = self._stream.codec_context
        if codec.name not in AMR_CODECS:
            yield from packet.decode()
            return
        for frame in amr_frames(bytes(packet), codec.name):
            if frame:
                yield from codec.decode(av.Packet(frame))
            else:
                pause = np.zeros((1, codec.sample_rate // 50), np.float32)
                silence = av.AudioFrame.from_ndarray(pause, "fltp", "mono")
                silence.sample_rate = codec.sample_rate
                yield silence

    def lost_some(self, decoded_seconds: float) -> bool:
        """Whether a packet was bad, or a format without outer framing ended early."""
        stream = self._stream
        if self._container.format.name in ("flac", "mp3") and stream.duration and stream.time_base:
            return self._failed or decoded_seconds < stream.duration * stream.time_base - 0.25
        return self._failed


def _resample(frames: Iterable[av.AudioFrame], limits: AudioLimits, rate_hz: int) -> Samples:
    parts: list[Samples] = []
    count = 0
    for frame in mono_frames(frames, rate_hz):
        parts.append(frame.to_ndarray()[0].astype(np.float32, copy=False))
        count += frame.samples
        limits.check_length(count / rate_hz)
    if not parts:
        return np.zeros(0, np.float32)
    samples = np.nan_to_num(np.concatenate(parts), copy=False, posinf=0, neginf=0)
    # Float files and stereo downmixes can pass full scale; scaling keeps what clipping would lose.
    samples /= max(1.0, float(np.abs(samples).max()))
    return samples


def mono_frames(frames: Iterable[av.AudioFrame], rate_hz: int) -> Iterator[av.AudioFrame]:
    resampler, shape = None, None
    try:
        for frame in frames:
            # Joined recordings change rate or channels midway, which one resampler refuses.
            frame_shape = (frame.format.name, frame.layout.name, frame.sample_rate)
            if resampler is None or frame_shape != shape:
                if resampler:
                    yield from resampler.resample(None)
                resampler, shape = av.AudioResampler("flt", "mono", rate_hz), frame_shape
            frame.pts = None
            yield from resampler.resample(frame)
        if resampler:
            yield from resampler.resample(None)
    except av.FFmpegError as error:
        raise AudioError("not_audio", NOT_AUDIO) from error


def _salvage_aac(media: bytes, limits: AudioLimits, rate_hz: int) -> Samples:
    """Decodes bare AAC whose index, and with it the rate and channel count, was never written.

    A wrong guess fails within a few frames, so the guess that reads furthest is taken.
    """
    configs = [
        (2 << 11 | index << 7 | channels << 3).to_bytes(2)
        for index in _AAC_RATE_INDEXES
        for channels in (1, 2)
    ]
    best = max(configs, key=lambda config: sum(1 for _ in _bare_aac(media[:100_000], config)))
    samples = _resample(_bare_aac(media, best), limits, rate_hz)
    if len(samples) < rate_hz // 4:
        raise AudioError(
            "not_audio", "The recording was cut off before its index, and cannot be read."
        )
    return samples


def _bare_aac(media: bytes, config: bytes) -> Iterator[av.AudioFrame]:
    codec = av.CodecContext.create("aac", "r")
    assert isinstance(codec, av.AudioCodecContext)
    codec.extradata = config
    with suppress(av.FFmpegError):
        yield from codec.decode(av.Packet(media))
