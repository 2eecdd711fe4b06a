"""The sending half of a websocket. Nothing waits for a client that has stopped reading."""

import asyncio
import json
from collections import deque
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect

from voice_api import metrics
from voice_api.errors import as_api_error
from voice_api.events import ErrorEvent, ServerEvent

_LONGEST_STALL_S = 30
_MOST_QUEUED = 2000
_FATAL = ("unauthorized", "superseded")


class Wire:
    """Numbers the events. Once the client has gone, sending does nothing."""

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._queue: deque[tuple[ServerEvent, bytes | None]] = deque()
        self._has_more, self._is_empty = asyncio.Event(), asyncio.Event()
        self._is_empty.set()
        self._seq = 0
        self.open, self.closed_here = True, False

    def send(self, event: ServerEvent, audio: bytes | None = None) -> None:
        if self.open:
            self._queue.append((event, audio))
            self._is_empty.clear()
            self._has_more.set()
        if len(self._queue) > _MOST_QUEUED:
            self.close()

    def report(self, error: Exception, key: str | None = None) -> None:
        """Sends the error. Only a bad token, or a newer connection, also ends this one."""
        known = as_api_error(error)
        metrics.ERRORS.labels(known.code).inc()
        self.send(ErrorEvent(code=known.code, message=str(known), key=key))
        if known.code in _FATAL:
            self.close()

    def close(self) -> None:
        """What is queued still goes."""
        self.open, self.closed_here = False, True
        self._has_more.set()

    async def drained(self) -> None:
        await self._is_empty.wait()

    async def run(self) -> None:
        """Returns once this side has ended the connection. A client that left is not its news."""
        with suppress(TimeoutError):
            while self._queue or not self.closed_here:
                if self._queue:
                    await self._write(*self._queue.popleft())
                else:
                    self._is_empty.set()
                    self._has_more.clear()
                    await self._has_more.wait()
            with suppress(WebSocketDisconnect, RuntimeError):
                await asyncio.wait_for(self._socket.close(1008), _LONGEST_STALL_S)

    async def _write(self, event: ServerEvent, audio: bytes | None) -> None:
        self._seq += 1
        fields = {"type": event.type, "seq": self._seq} | event.model_dump(mode="json")
        try:
            async with asyncio.timeout(_LONGEST_STALL_S):
                await self._socket.send_text(json.dumps(fields))
                if audio is not None:
                    await self._socket.send_bytes(audio)
        except (WebSocketDisconnect, RuntimeError):
            self.open = False
            self._queue.clear()
