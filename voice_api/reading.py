"""Works out the words of a live stream while it is still being spoken."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from rapidfuzz import fuzz

from transcription.audio import Audio
from transcription.live import Forming, Frame, frames_in, samples_of
from transcription.speech import MAYBE, Abandoned, Live
from transcription.transcriber import Hints, Transcript, terms_only
from voice_api.backend import Backend

PAUSE = frames_in(0.1)
_GLANCE_EVERY, _LONG_PAUSE = frames_in(2), frames_in(0.6)
# A piece is settled at a pause once it is long enough. The longer it is, the less of one will do.
_SETTLED_AT = (
    (frames_in(7), frames_in(0.3)),
    (frames_in(12), PAUSE),
    (frames_in(3), frames_in(1)),
    (0, frames_in(3.2)),
)
_LONGEST_PIECE = frames_in(19)
_SAME_OPENING, _LONG_WORD = 55, 7
_LONGEST_UM, _MOST_FRAMES_A_LETTER = frames_in(0.7), frames_in(0.3)
_KEPT_IN_DOUBT = frames_in(30)


@dataclass(frozen=True)
class _Attempt:
    live: Live
    is_moot: Callable[[], bool]


class Reader:
    """Frames wait in `ahead` while a reading runs. What they hold can show it to be needless."""

    def __init__(
        self, backend: Backend, owner: str, hints: Hints, words: str, least_wait: int | None
    ) -> None:
        """`least_wait` is the shortest pause, in frames, that can end a turn; None if none can."""
        self._backend, self._hints, self._least_wait = backend, hints, least_wait
        self._owner, self.engine = owner, "whisper"
        self.ahead: deque[Frame] = deque()
        self.is_over = False
        """No more frames will arrive."""
        self._attempt: _Attempt | None = None
        self._begin(words)

    def _begin(self, words: str = "") -> None:
        self.forming = Forming(words)
        self.text: str | None = None
        """All the words, if they have been read since the last speech."""
        self.shown = words
        """The latest words, rough or not."""
        self._resumed_words = words
        self._piece: tuple[str, int] | None = None
        self._earlier: tuple[str, int] | None = None
        """The reading of the same piece at its last long pause."""
        self._unread = 0
        self._whole: list[Frame] = []

    @property
    def is_hosted(self) -> bool:
        transcriber = self._backend.transcriber
        return transcriber.hosted is not None and not transcriber.is_near

    def next_utterance(self) -> None:
        """Its closing silence is kept, since the next one's first sound may be in it."""
        silence = list(self.forming.frames)[len(self.forming.frames) - min(self.forming.quiet, 4) :]
        self._begin()
        for frame in silence:
            self.forming.add(frame)

    def arrive(self, frames: list[Frame], is_over: bool = False) -> None:
        self.ahead.extend(frames)
        self.is_over = is_over
        if self._attempt and self._attempt.is_moot():
            self._attempt.live.abandon()

    async def step(self) -> bool:
        """Takes one frame from `ahead`. True if that settled some words."""
        frame, forming = self.ahead.popleft(), self.forming
        was_open = forming.is_open
        if frame.voiced and forming.quiet >= _LONG_PAUSE and self._piece:
            self._earlier = self._piece
        forming.add(frame)
        self._keep(frame, was_open)
        if frame.voiced:
            self.text, self._piece, self._unread = None, None, self._unread + 1
        if not forming.is_open or (self.is_hosted and self._least_wait is None):
            return False
        if len(forming.frames) >= _LONGEST_PIECE:
            count = forming.quietest_cut()
            self._settle(await self._read(count, lambda: False) or "", count)
            self.text = None
            return True
        if frame.voiced:
            if self._unread >= _GLANCE_EVERY and not (self.ahead or self._is_crowded):
                await self._read(len(forming.frames), self._is_pausing, rough=True)
            return False
        if forming.quiet == PAUSE:
            await self._read_to_here(self._is_moot)
        length = len(forming.frames) - forming.quiet
        if forming.has_speech and any(length >= n and forming.quiet == q for n, q in _SETTLED_AT):
            await self._read_to_here(lambda: False)
            assert self._piece
            self._settle(*self._piece)
            return True
        return False

    async def all_words(self) -> str:
        """For when the utterance is over, though there may have been no pause."""
        after = list(self.forming.frames)[self._piece[1] :] if self._piece else []
        if sum(frame.probability > MAYBE for frame in after) > 1:  # perhaps a soft last word
            self.text = None
        await self._read_to_here(lambda: False)
        return self.text or ""

    async def read_apart(self, is_moot: Callable[[], bool] = lambda: False) -> None:
        """Keeps the words as they were at the last long pause, and reads the rest on its own."""
        if self._earlier:
            self._settle(*self._earlier)
            self.text = None
            await self._read_to_here(is_moot)

    async def transcript(self, seconds: float) -> Transcript:
        """A hosted engine is asked once, for the whole. So is Whisper, if no speech was found."""
        backend, owner = self._backend, self._owner
        if not (self._whole and (self.is_hosted or not self.forming.is_open)):
            return Transcript(await self.all_words(), seconds, self.engine, (), whole=True)
        audio = Audio(samples_of(self._whole).ravel())
        heard = await backend.recognising.run(
            owner, lambda: backend.words_in(owner, audio, self._hints)
        )
        text = f"{self._resumed_words} {heard.text}".strip()
        return Transcript(text, seconds, heard.engine, heard.warnings, whole=True)

    def _keep(self, frame: Frame, was_open: bool) -> None:
        if self._least_wait is not None:
            if self.is_hosted and self.forming.is_open:
                self._whole += [frame] if was_open else self.forming.frames
        elif self.is_hosted or len(self._whole) < _KEPT_IN_DOUBT:
            self._whole.append(frame)

    @property
    def _is_crowded(self) -> bool:
        """Someone else is waiting for words, so none are worked out on the off chance."""
        return self._backend.recognising.busy > (self._attempt is not None)

    def _is_pausing(self) -> bool:
        return self.is_over or any(not frame.voiced for frame in self.ahead)

    def _is_moot(self) -> bool:
        """Whether the pause is too short to end the turn or to settle the piece."""
        quiet = self.forming.quiet
        pause = next((quiet + at for at, frame in enumerate(self.ahead) if frame.voiced), None)
        if pause is None:
            return self._least_wait is None and self._is_crowded and not self.is_over
        length = len(self.forming.frames) - quiet
        needed = [least for longest, least in _SETTLED_AT if length >= longest]
        return pause < min([*needed, self._least_wait or needed[-1]])

    async def _read_to_here(self, is_moot: Callable[[], bool]) -> None:
        if self.text is not None:
            return
        count = len(self.forming.frames)
        words = await self._read(count, is_moot) if self.forming.has_speech else ""
        if words is not None and self._has_skipped(words):
            await self.read_apart(is_moot)
        elif words is not None:
            self._piece, self.text = (words, count), self.forming.with_words(words)

    def _has_skipped(self, words: str) -> bool:
        """Whisper may pass over what came before a long pause, or what came after it."""
        if self._earlier is None:
            return False
        earlier, count = self._earlier
        said_since = sum(frame.voiced for frame in list(self.forming.frames)[count:])
        added = len(words) - len(earlier)
        adds_nothing = said_since > _LONGEST_UM and added < said_since / _MOST_FRAMES_A_LETTER
        return adds_nothing or _has_lost(earlier, words)

    def _settle(self, words: str, count: int) -> None:
        self.forming.settle(words, count)
        self._piece = self._earlier = None

    async def _read(
        self, count: int, is_moot: Callable[[], bool], rough: bool = False
    ) -> str | None:
        """The words of that many frames, or None if they turned out not to be needed."""
        if is_moot():
            return None
        backend, forming = self._backend, self.forming
        live = Live(forming.words, rough)
        hints = terms_only(self._hints) if forming.words else self._hints

        def work() -> tuple[str, str]:
            with backend.recognising.place(self._owner):
                live.check()
                return backend.transcriber.live_words(forming.piece(live, count), hints)

        self._attempt = _Attempt(live, is_moot)
        try:
            with backend.foreground.turn():
                words, self.engine = await backend.recognising.run(self._owner, work)
        except Abandoned:
            return None
        finally:
            self._attempt = None
        self._unread, self.shown = 0, forming.with_words(words)
        return words


def _has_lost(earlier: str, words: str) -> bool:
    opening = words[: len(earlier)]
    is_more_than_a_word = " " in earlier or len(earlier) > _LONG_WORD
    return is_more_than_a_word and fuzz.ratio(earlier.lower(), opening.lower()) < _SAME_OPENING
