"""A connection's work, in the order that it arrived."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress

Job = Callable[[], Awaitable[None]]


class Jobs:
    """Each takes a share of the room. When that is full, the socket is not read until it clears."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Job, float]] = deque()
        self.taken = 0.0
        self._changed = asyncio.Condition()
        self.closed = False

    async def add(self, job: Job, share: float = 0.001) -> None:
        async with self._changed:
            await self._changed.wait_for(lambda: self.taken < 1)
            self._waiting.append((job, share))
            self.taken += share
            self._changed.notify_all()

    async def close(self) -> None:
        async with self._changed:
            self.closed = True
            self._changed.notify_all()

    async def next(self, wait_s: float) -> Job | None:
        """None if there is none in that time, or ever again."""
        async with self._changed:
            with suppress(TimeoutError):
                async with asyncio.timeout(wait_s):
                    await self._changed.wait_for(lambda: self._waiting or self.closed)
            if not self._waiting:
                return None
            job, share = self._waiting.popleft()
            self.taken = self.taken - share if self._waiting else 0.0
            self._changed.notify_all()
            return job
