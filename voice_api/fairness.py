"""Shares the transcriber between users, and says at once when too many are waiting."""

import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from voice_api import metrics
from voice_api.errors import ApiError
from voice_api.workers import Workers

Result = TypeVar("Result")


class FairGate:
    """A free place goes to the next user in turn, however much any one of them has waiting."""

    def __init__(self, places: int, most_waiting: int) -> None:
        self._free, self._room = places, places + most_waiting
        self._workers = Workers(3 * self._room, "recognising")
        self._taken: Counter[str] = Counter()
        self._waiting: dict[str, deque[threading.Event]] = {}
        self._lock = threading.Lock()

    @property
    def busy(self) -> int:
        """How much is running or waiting."""
        return self._workers.busy

    def admit(self, owner: str) -> None:
        """Half of the room is kept for those who have nothing in it yet."""
        if self.busy >= self._room or (self._taken[owner] and self.busy >= max(self._room / 2, 2)):
            raise ApiError("busy", "Saymail is busy. Please try again in a moment.")

    async def run(self, owner: str, work: Callable[[], Result]) -> Result:
        """The work takes a `place` for each stretch of it."""
        self._taken[owner] += 1
        try:
            with metrics.TRANSCRIPTIONS.track_inprogress():
                return await self._workers.run(work)
        finally:
            self._taken -= Counter([owner])

    @contextmanager
    def place(self, owner: str) -> Iterator[None]:
        mine = threading.Event()
        with self._lock:
            self._waiting.setdefault(owner, deque()).append(mine)
            self._hand_out(0)
        with metrics.stage("queue"):
            mine.wait()
        try:
            with metrics.stage("transcribe"):
                yield
        finally:
            with self._lock:
                self._hand_out(1)

    def _hand_out(self, freed: int) -> None:
        self._free += freed
        while self._free and self._waiting:
            owner = next(iter(self._waiting))
            theirs = self._waiting.pop(owner)
            theirs.popleft().set()
            self._free -= 1
            if theirs:
                self._waiting[owner] = theirs  # behind the others
