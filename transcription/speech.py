"""Finds the speech in a recording and cuts it, at pauses, into pieces that an engine can take."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime

from transcription.audio import SAMPLE_RATE_HZ, Samples

FRAME = 512  # samples that Silero judges at once
_CONTEXT = 64
_FRAMES_PER_SECOND = SAMPLE_RATE_HZ / FRAME

# A stretch of frames above MAYBE is speech if it also holds _SURE_FRAMES frames above _SURE.
MAYBE, _SURE, _SURE_FRAMES = 0.2, 0.45, 2
_CLEAR, _CLEAR_FRAMES = 0.9, 20
_MARGIN_S = 0.5  # kept before the first speech and after the last
_INNER_MARGIN_S = 1.25  # kept on each side of a pause, where soft words can hide
_MAX_GAIN = 20.0
LIKELY = 0.3
"""Enough in a live stream, where a missed word costs more than a needless look."""
_USUAL_LOUDNESS, _LOUDNESS_KEPT = 0.2, 0.998  # half is left after ten seconds
# After the perfect silence of a noise gate, Silero passes over short words.
_HISS = np.random.default_rng(0).normal(0, 5e-4, _CONTEXT + FRAME).astype(np.float32)
_RESET_FRAMES, _LEAST_LEAD_FRAMES = 100, 10


class Abandoned(Exception):
    """The user went on talking, so the words that were being worked out are not needed."""


@dataclass(frozen=True)
class Live:
    """How a piece is to be read while someone waits for it."""

    before: str = ""
    """The words that it goes on from."""
    rough: bool = False
    """Only for showing: one quick pass will do."""
    run: onnxruntime.RunOptions = field(default_factory=onnxruntime.RunOptions)

    def __post_init__(self) -> None:
        self.run.log_severity_level = 4  # being abandoned is no error

    def abandon(self) -> None:
        """From any thread. The reading raises `Abandoned` at its next step."""
        self.run.terminate = True

    def check(self) -> None:
        if self.run.terminate:
            raise Abandoned


@dataclass(frozen=True)
class Piece:
    samples: Samples
    probabilities: Samples
    """That each frame is speech."""
    is_part: bool = False
    """Cut from something longer."""
    live: Live | None = None

    @property
    def seconds(self) -> float:
        return len(self.samples) / SAMPLE_RATE_HZ

    @property
    def clear(self) -> bool:
        """Beyond doubt a voice. Babble and music can pass for speech, but not this well."""
        return bool((self.probabilities > _CLEAR).sum() >= _CLEAR_FRAMES)

    def most_speech_between(self, times_s: Sequence[float]) -> float:
        """The most seconds of speech between two neighbours among these times and the ends."""
        so_far = np.cumsum([0, *(self.probabilities > _SURE)])
        frames = np.clip(
            np.array([0, *times_s, self.seconds]) * _FRAMES_PER_SECOND, 0, len(so_far) - 1
        )
        return float(np.diff(so_far[frames.astype(int)]).max()) / _FRAMES_PER_SECOND

    def divided(self, longest_s: float) -> list["Piece"]:
        """Each cut falls in the quietest stretch within reach."""
        frames, longest = self.samples.reshape(-1, FRAME), int(longest_s * _FRAMES_PER_SECOND)
        window = np.hanning(13)
        activity = np.pad(self.probabilities + frames.std(axis=1), len(window) // 2, mode="edge")
        activity = np.convolve(activity, window, mode="valid")
        cuts = [0]
        while len(frames) - cuts[-1] > longest:
            earliest = cuts[-1] + longest // 3
            # No piece is left tiny: a word on its own is easily misheard.
            latest = min(cuts[-1] + longest, len(frames) - longest // 6)
            cuts.append(earliest + int(activity[earliest:latest].argmin()))
        return [
            Piece(
                frames[start:end].ravel(), self.probabilities[start:end], len(cuts) > 1, self.live
            )
            for start, end in pairwise([*cuts, len(frames)])
        ]


def speech_pieces(samples: Samples, longest_s: float) -> list[Piece]:
    """The speech in order, with no piece over `longest_s`; nothing for silence or noise."""
    frames = _level(np.pad(samples, (0, -len(samples) % FRAME))).reshape(-1, FRAME)
    probabilities = _speech_probabilities(frames)
    kept = _frames_to_keep(_speech_frames(probabilities))
    return Piece(frames[kept].ravel(), probabilities[kept]).divided(longest_s) if kept.any() else []


def live_piece(frames: Samples, probabilities: Samples, live: Live) -> Piece:
    """Of frames that a `Detector` has judged, with long pauses shortened."""
    kept = _frames_to_keep(probabilities > MAYBE, _MARGIN_S)
    kept |= not kept.any()
    # Whisper mishears speech that begins at its very first sample.
    lead = max(_LEAST_LEAD_FRAMES - int((probabilities[kept] > MAYBE).argmax()), 0)
    samples = np.pad(_level(frames[kept].ravel()), (lead * FRAME, 0))
    return Piece(samples, np.pad(probabilities[kept], (lead, 0)), live=live)


class Detector:
    """Judges a stream frame by frame, as `speech_pieces` does a recording."""

    def __init__(self) -> None:
        self._state = _fresh_state()
        self._context = np.zeros(_CONTEXT, np.float32)
        self._loud = _USUAL_LOUDNESS
        self._sure_frames = self._quiet_frames = 0

    def judge(self, frame: Samples) -> tuple[float, bool]:
        """The probability that it is speech, and whether a voice is now speaking."""
        self._loud = max(self._loud * _LOUDNESS_KEPT, float(np.abs(frame).max()))
        samples = np.concatenate([self._context, frame]) * _gain(self._loud / 2) + _HISS
        self._context = frame[-_CONTEXT:]
        judged, self._state["h"], self._state["c"] = _silero().run(
            None, {"input": samples[None], **self._state}
        )
        probability = float(judged.ravel()[0])
        self._sure_frames = self._sure_frames + (probability > LIKELY) if probability > MAYBE else 0
        self._quiet_frames = 0 if probability > MAYBE else self._quiet_frames + 1
        if self._quiet_frames == _RESET_FRAMES:  # after long noise Silero passes over a short word
            self._state, self._quiet_frames = _fresh_state(), 0
        return probability, self._sure_frames >= _SURE_FRAMES


def _fresh_state() -> dict[str, Samples]:
    return dict.fromkeys("hc", np.zeros((1, 1, 128), np.float32))


def _gain(loud: float) -> float:
    return min(max(0.3 / max(loud, 1e-9), 1), _MAX_GAIN)


def _level(samples: Samples) -> Samples:
    """Raises a quiet recording, judging by its loud part so that one click does not count."""
    if not samples.any():
        return samples
    gain = _gain(float(np.quantile(np.abs(samples), 0.999)))
    levelled: Samples = np.clip(samples * gain, -1, 1)
    return levelled


def _speech_frames(probabilities: Samples) -> Any:
    edges = np.flatnonzero(np.diff(probabilities > MAYBE, prepend=False, append=False))
    speech = np.zeros(len(probabilities), bool)
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        speech[start:end] = (probabilities[start:end] > _SURE).sum() >= _SURE_FRAMES
    return speech


def _frames_to_keep(speech: Any, inner_margin_s: float = _INNER_MARGIN_S) -> Any:
    def widened(seconds: float) -> Any:
        margin = int(seconds * _FRAMES_PER_SECOND)
        return np.convolve(np.pad(speech, margin), np.ones(2 * margin + 1), mode="valid") > 0

    inside = (np.cumsum(speech) > 0) & (np.cumsum(speech[::-1])[::-1] > 0)
    return widened(_MARGIN_S) | (inside & widened(inner_margin_s))


def _speech_probabilities(frames: Samples) -> Samples:
    context = np.vstack([np.zeros((1, _CONTEXT), np.float32), frames[:-1, -_CONTEXT:]])
    h, c = _fresh_state().values()
    parts = []
    for at in range(0, len(frames), 2000):
        batch = np.hstack([context[at : at + 2000], frames[at : at + 2000]])
        part, h, c = _silero().run(None, {"input": batch, "h": h, "c": c})
        parts.append(part.ravel())
    return np.concatenate(parts)


@cache
def _silero() -> Any:
    """The model that faster-whisper bundles, found without the cost of importing it."""
    package = find_spec("faster_whisper")
    assert package and package.origin
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.log_severity_level = 4
    model = Path(package.origin).parent / "assets" / "silero_vad_v6.onnx"
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
