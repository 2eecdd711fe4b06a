"""Tells Saymail's own voice, come back through the microphone, from someone else's.

Neither the delay nor the loudspeaker is known, so the microphone is compared with all recent speech
at every offset. What is compared is the fine structure of the spectrum, the pitch's harmonics: a
cabin leaves it in place, and another voice does not share it for long.
"""

from itertools import takewhile

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from transcription.audio import SAMPLE_RATE_HZ, Samples
from transcription.speech import FRAME

_WINDOW, _HOP = 1024, 256
_BAND = slice(16, 244)  # 250 to 3800 Hz, which even a telephone line carries
_SMOOTHED_BINS, _COMPRESSION = 15, 0.3
_KEPT_HOPS = 120 * SAMPLE_RATE_HZ // _HOP
_TAPER = np.hanning(_WINDOW).astype(np.float32)

# How much of a match is left after each hop: about 0.15 s of memory, and about 0.8 s.
_SHORT, _LONG = 0.9, 0.98
_LIKE_SO_FAR, _STILL_LIKE = 0.42, 0.58
_LIKE_A_START, _HALF_LIKE_A_START, _START_HOPS = 0.5, 0.33, 30
# Once the speech is over, an echo that only now begins needs more: a similar voice comes near.
_LATE_LIKE_SO_FAR, _LATE_LIKE = 0.65, 0.78
# Reflections blur a moment of an echo that has long matched well, but they make it no louder.
_WELL_LIKE_SO_FAR, _BLURRED_LIKE = 0.56, 0.42
_LEVEL_KEPT = 0.985
_FAINTER = 0.5  # in power, against the echo so far
_FOLLOWED_FRAMES = 60
_HISS_GAIN, _AUDIBLE = 1.5, 0.003


class OwnVoice:
    def __init__(self) -> None:
        self._said = np.zeros((0, _BAND.stop - _BAND.start), np.float32)
        self._energies = np.zeros(0, np.float32)
        self._near_start = np.zeros(0, bool)
        self._heard = np.zeros(_WINDOW - _HOP, np.float32)
        self._short, self._long = _Match(_SHORT), _Match(_LONG)
        self._power = self._echo_power = 0.0
        self.frames_since_echo = _FOLLOWED_FRAMES
        self.may_be_starting = False
        """The sound is somewhat like a phrase's start, and another frame will tell."""

    def add(self, speech: Samples) -> None:
        """A phrase that has been sent to be played."""
        shapes, _ = _analysed(np.pad(speech, (_WINDOW - _HOP, _HOP)))
        dropped = max(len(self._said) + len(shapes) - _KEPT_HOPS, 0)
        self._said = np.concatenate([self._said, shapes])[dropped:]
        self._energies = (self._said**2).sum(axis=1)
        starts = np.arange(len(shapes)) < _START_HOPS
        self._near_start = np.concatenate([self._near_start, starts])[dropped:]
        for match in (self._short, self._long):
            match.extend(len(shapes), dropped)

    def forget_level(self) -> None:
        """Until the echo is next matched, no sound is put down to it for being fainter."""
        self._echo_power = 0.0

    def explains(self, frame: Samples, playing: bool) -> bool:
        """Whether the sound up to this frame may be echo alone. It must be given every frame."""
        if not len(self._said):
            return False
        self._heard = np.concatenate([self._heard[_HOP - _WINDOW :], frame])
        for shape, power in zip(*_analysed(self._heard), strict=True):
            products = np.einsum("ij,j->i", self._said, shape)  # BLAS would wake its threads
            for match in (self._short, self._long):
                match.step(products, self._energies, float(shape @ shape))
            self._power += (power - self._power) * (1 - _SHORT) * 2
            self._echo_power *= _LEVEL_KEPT
        now, so_far = self._short.likeness(), self._long.likeness()
        at = int(so_far.argmax())
        self.frames_since_echo += 1
        is_expected = playing or self.frames_since_echo < _FOLLOWED_FRAMES
        least = _LIKE_SO_FAR if is_expected else _LATE_LIKE_SO_FAR
        if (so_far[at] > least and now[at] > _STILL_LIKE) or now.max() > _LATE_LIKE:
            self._echo_power, self.frames_since_echo = max(self._echo_power, self._power), 0
            return True
        like_start = float(now[self._near_start].max(initial=0)) if playing else 0
        self.may_be_starting = like_start > _HALF_LIKE_A_START
        is_blurred = is_expected and so_far[at] > _WELL_LIKE_SO_FAR and now[at] > _BLURRED_LIKE
        loudest = self._echo_power * (1 if is_blurred else _FAINTER)
        return like_start > _LIKE_A_START or self._power < loudest or (is_blurred and not playing)


class OpeningHiss:
    """The "s" or "t" that an answer opens with, which has no harmonics to be known by."""

    def __init__(self, speech: Samples, delay_frames: int) -> None:
        size = _START_HOPS * _HOP // FRAME * FRAME
        frames = np.pad(speech, (0, size))[:size].reshape(-1, FRAME)
        powers = np.diff(frames).var(axis=1)
        self._length = len(list(takewhile(_is_hiss, frames[powers > powers.max() * _AUDIBLE])))
        self._awaited, self._heard = delay_frames + 2 * self._length, 0

    def explains(self, frame: Samples, is_first_sound: bool) -> bool:
        """It must be given every frame. Only a sound that has been all hiss so far can be it."""
        self._awaited -= 1
        self._heard = self._heard + 1 if is_first_sound and _is_hiss(frame) else 0
        return self._awaited > 0 and 0 < self._heard <= self._length


def _is_hiss(frame: Samples) -> bool:
    """Taking differences amplifies only what lies above about 3 kHz."""
    return bool(np.diff(frame, 2).var() > np.diff(frame).var() * _HISS_GAIN)


class _Match:
    """For each place in the speech, how the sound up to now matches the speech up to there."""

    def __init__(self, kept: float) -> None:
        self._kept = kept
        self._sums = np.zeros((2, 0), np.float32)  # of the products, and of the speech's energy
        self._energy = 0.0

    def extend(self, added: int, dropped: int) -> None:
        self._sums = np.pad(self._sums, ((0, 0), (0, added)))[:, dropped:]

    def step(self, products: Samples, energies: Samples, energy: float) -> None:
        self._sums[:, 1:] = self._sums[:, :-1] * self._kept
        self._sums[:, 0] = 0
        self._sums += (products, energies)
        self._energy = self._energy * self._kept + energy

    def likeness(self) -> Samples:
        """A correlation, from -1 to 1."""
        products, energies = self._sums
        return np.asarray(products / np.sqrt(energies * self._energy + 1e-9), np.float32)


def _analysed(samples: Samples) -> tuple[Samples, Samples]:
    """For each hop, its spectrum without the envelope, and its power."""
    windows = sliding_window_view(samples, _WINDOW)[::_HOP] * _TAPER
    spectra = np.abs(np.fft.rfft(windows))[:, _BAND].astype(np.float32)
    compressed = spectra**_COMPRESSION
    padded = np.pad(compressed, ((0, 0), (_SMOOTHED_BINS // 2,) * 2), mode="reflect")
    envelopes = sliding_window_view(padded, _SMOOTHED_BINS, axis=1).mean(axis=2)
    return compressed - envelopes, (spectra**2).sum(axis=1)
