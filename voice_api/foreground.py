"""Lets background work leave the cores to a turn."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

_LONGEST_WAIT_S = 5  # on a server that is never quiet, background work still moves
_EXPECTED_FOR_S = 1.0


class Foreground:
    def __init__(self) -> None:
        self._turns = 0
        self._expected_until = 0.0
        self._changed = threading.Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._count(1)
        try:
            yield
        finally:
            self._count(-1)

    def expect_turn(self) -> None:
        """Someone is talking. It wears off by itself, so a stream that stalls holds up nothing."""
        self._expected_until = time.monotonic() + _EXPECTED_FOR_S

    def give_way(self) -> None:
        until = time.monotonic() + _LONGEST_WAIT_S
        with self._changed:
            while (now := time.monotonic()) < until and (self._turns or now < self._expected_until):
                self._changed.wait(min(until - now, _EXPECTED_FOR_S / 4))

    def _count(self, change: int) -> None:
        with self._changed:
            self._turns += change
            self._changed.notify_all()
