"""A live stream as judged frames, and the utterance that is forming in it. There is no clock."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from transcription.audio import SAMPLE_RATE_HZ, Samples
from transcription.echo import OpeningHiss, OwnVoice
from transcription.speech import FRAME, LIKELY, MAYBE, Detector, Live, Piece, live_piece


def frames_in(seconds: float) -> int:
    return round(seconds * SAMPLE_RATE_HZ / FRAME)


_LONGEST_DELAY = frames_in(1.5)  # from the loudspeaker to the microphone, over Bluetooth
_ECHO_REMEMBERED, _ECHO_TAIL = frames_in(10), frames_in(0.5)
_UNEXPLAINED = 3  # frames in a row, before a voice over Saymail counts
_BEFORE_SPEECH, _BETWEEN_PIECES, _NEAR_SPEECH = frames_in(0.56), frames_in(1.25), frames_in(0.13)
_FAINTLY, _STANDS_OUT, _BACKGROUND_RISE, _QUIETEST = 0.08, 30, 1.05, 1e-9
_JUST_BEFORE = frames_in(0.3)


@dataclass(frozen=True, slots=True)
class Frame:
    samples: Samples
    probability: float
    voiced: bool
    """Someone other than Saymail is speaking."""
    echo: bool = False


class Ear:
    def __init__(self) -> None:
        self._detector = Detector()
        self._rest: Samples = np.zeros(0, np.float32)
        self._own: OwnVoice | None = None
        self._opening: OpeningHiss | None = None
        self._was_silent = True
        """Saymail, at some time since its last phrase."""
        self._since_playing = _ECHO_REMEMBERED
        self._unexplained = 0
        self._background = 1.0

    def expect_echo(self, speech: Samples) -> None:
        if self._was_silent:
            self._opening, self._was_silent = OpeningHiss(speech, _LONGEST_DELAY), False
        self._own = self._own or OwnVoice()
        self._own.add(speech)
        self._since_playing = 0

    def frames(self, samples: Samples, playing: bool = False) -> list[Frame]:
        """`playing` is whether Saymail is speaking now."""
        samples = np.concatenate([self._rest, samples])
        whole = len(samples) // FRAME * FRAME
        self._rest = samples[whole:]
        return [self._judged(frame, playing) for frame in samples[:whole].reshape(-1, FRAME)]

    def last_frames(self) -> list[Frame]:
        return self.frames(np.zeros(-len(self._rest) % FRAME, np.float32))

    def _judged(self, samples: Samples, playing: bool) -> Frame:
        probability, speaking = self._detector.judge(samples)
        self._since_playing = 0 if playing else self._since_playing + 1
        self._was_silent |= not playing
        power = float(np.diff(samples).var()) + _QUIETEST  # the difference leaves out rumble
        self._background = min(self._background * _BACKGROUND_RISE, power)
        stands_out = power > self._background * _STANDS_OUT
        if (own := self._own) is None:
            return Frame(samples, probability, speaking)
        explained = own.explains(samples, self._since_playing < _LONGEST_DELAY)
        if min(self._since_playing, own.frames_since_echo) > _ECHO_REMEMBERED:
            self._own = None
        least = MAYBE if self._unexplained >= _UNEXPLAINED else LIKELY
        # The detector is slow to believe some voices, and stopping for nothing costs little.
        least = _FAINTLY if playing and stands_out else least
        counts = probability > least and not explained
        if self._opening and self._opening.explains(samples, counts and not self._unexplained):
            counts = False
        self._unexplained = self._unexplained + 1 if counts else 0
        is_in_echo = own.frames_since_echo < _ECHO_TAIL  # which can fade from view for a moment
        voiced = self._unexplained >= _UNEXPLAINED + (is_in_echo or own.may_be_starting)
        if voiced and not is_in_echo:  # or a soft voice would be cut up long after a loud echo
            own.forget_level()
        is_echo = speaking and explained and is_in_echo
        return Frame(samples, probability, voiced, is_echo)


class Forming:
    """An utterance so far: the words that are settled, and the frames after them."""

    def __init__(self, words: str = "") -> None:
        self.words = words
        self.frames: deque[Frame] = deque()
        self.is_open = bool(words)
        """Speech has begun."""
        self.quiet = 0
        """Frames since the last voiced one."""
        self.has_speech = False
        """Among the frames."""
        self.follows_echo = False
        """It began on the heels of Saymail's voice, which may have covered its first word."""

    def add(self, frame: Frame) -> None:
        if frame.voiced and not self.is_open:
            self.follows_echo = any(one.echo for one in list(self.frames)[-_JUST_BEFORE:])
        self.is_open |= frame.voiced
        self.has_speech |= frame.voiced
        self.quiet = 0 if frame.voiced else self.quiet + 1
        self.frames.append(frame)
        most = _BETWEEN_PIECES if self.is_open else _BEFORE_SPEECH
        while not self.has_speech and len(self.frames) > most:
            self.frames.popleft()

    def piece(self, live: Live, count: int | None = None) -> Piece:
        """The first `count` frames, without the echo around the speech."""
        frames = list(self.frames)[:count]
        voiced = np.pad([frame.voiced for frame in frames], _NEAR_SPEECH)
        near = np.convolve(voiced, np.ones(2 * _NEAR_SPEECH + 1), mode="valid") > 0
        kept = (near | ~np.array([frame.echo for frame in frames])).astype(np.float32)
        probabilities = np.array([frame.probability for frame in frames], np.float32)
        return live_piece(samples_of(frames) * kept[:, None], probabilities * kept, live)

    def quietest_cut(self) -> int:
        """For speech that has no pause: how many frames to settle."""
        activity = [frame.probability + float(frame.samples.std()) for frame in self.frames]
        first, last = len(activity) // 2, len(activity) * 9 // 10
        return first + int(np.convolve(activity, np.hanning(9), "same")[first:last].argmin())

    def with_words(self, words: str) -> str:
        """A piece that was cut in mid-sentence still ends in a full stop."""
        goes_on = words[:1].islower() and not self.words.lower().endswith(".m.")
        return f"{self.words.rstrip('.') if goes_on else self.words} {words}".strip()

    def settle(self, words: str, count: int) -> None:
        """These are the words of the first `count` frames."""
        self.words = self.with_words(words)
        for _ in range(count):
            self.frames.popleft()
        self.has_speech = any(frame.voiced for frame in self.frames)


def samples_of(frames: Sequence[Frame]) -> Samples:
    """A row for each frame."""
    return np.array([frame.samples for frame in frames], np.float32).reshape(-1, FRAME)
