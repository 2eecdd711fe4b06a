"""A client of /v1/voice that keeps to the protocol's rules for sessions. Tests use it too."""

import json
import queue
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Any

import numpy as np
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

from benchmarks.speech_data import as_pcm
from transcription.audio import SAMPLE_RATE_HZ, Samples

Event = dict[str, Any]

_WAIT_S = 90
_LONGEST_PATIENCE_S, _UNACKED_S = 3.2, 1.7
_CHUNK = 8 * 512


def silence(seconds: float) -> Samples:
    return np.zeros(int(seconds * SAMPLE_RATE_HZ), np.float32)


def paced(samples: Samples, start: float, chunk: int = 320) -> Iterator[bytes]:
    """Each 20 ms when a microphone that opened at `start` would have it."""
    for at in range(0, len(samples), chunk):
        part = samples[at : at + chunk]
        time.sleep(max(start + (at + len(part)) / SAMPLE_RATE_HZ - time.perf_counter(), 0))
        yield as_pcm(part)


class Phone:
    def __init__(self, address: str, token: str, session: bool = True, **hello: Any) -> None:
        self.address = address
        self.events: list[Event] = []
        self.on_frame: Callable[[], bool] = lambda: True
        """Called for each frame either way. If it reconnects and gives False, the frame is lost."""
        self._hello = {"type": "hello", "token": token, **hello}
        self._hello |= {"session": secrets.token_hex(8)} if session else {}
        self._outbox: list[Event | bytes] = []
        self._stream: Event = {}
        self._received = self._sent_bytes = 0
        self._sockets = ExitStack()
        self.connect()

    def __enter__(self) -> "Phone":
        return self

    def __exit__(self, *error: object) -> None:
        self._sockets.close()

    def connect(self) -> None:
        """Leaves any earlier connection hanging, as a tunnel does, and sends again what is due."""
        url = f"ws://{self.address}/v1/voice"
        socket = connect(url, proxy=None, max_size=None, close_timeout=1)
        socket = self._socket = self._sockets.enter_context(socket)
        self._inbox: queue.Queue[Event] = queue.Queue()
        threading.Thread(target=_read, args=(socket, self._inbox), daemon=True).start()
        again = [self._stream] * bool(self._stream) + self._outbox
        resuming = {"received": self._received, "resent": len(again)} if self.events else {}
        for frame in [self._hello | resuming, *again]:
            self._write(frame)

    def drop(self) -> None:
        """Without a closing handshake."""
        self._socket.close_socket()

    def send(self, type: str, **fields: Any) -> None:
        is_input = type in ("text", "audio_start") or fields.get("action", "shown") != "shown"
        key = {"key": secrets.token_hex(4)} if is_input and "session" in self._hello else {}
        self._queue({"type": type, **key, **fields})

    def open_microphone(self) -> None:
        self._stream = {"type": "audio_start", "format": "pcm", "continuous": True}
        self._stream |= {"key": "microphone", "offset": 0} if "session" in self._hello else {}
        self._write(self._stream)

    def play(self, samples: Samples, in_real_time: bool = False) -> None:
        parts = (as_pcm(samples[at : at + _CHUNK]) for at in range(0, len(samples), _CHUNK))
        for data in paced(samples, time.perf_counter()) if in_real_time else parts:
            self.send_bytes(data)

    def send_bytes(self, data: bytes) -> None:
        self._sent_bytes += len(data)
        self._queue(data)

    def push_to_talk(self, samples: Samples) -> Event:
        self.send("audio_start", format="pcm")
        self.play(samples)
        self.send("audio_end")
        return self.next("turn")

    def utter(self, samples: Samples, after: Samples | None = None) -> list[Event]:
        """Speaks into the open microphone, then stays quiet. Gives the turns that it led to."""
        first = len(self.events)
        quiet = silence(_LONGEST_PATIENCE_S + _UNACKED_S)
        sound = np.concatenate([samples, quiet if after is None else np.resize(after, len(quiet))])
        self.play(np.pad(sound, (0, -len(sound) % _CHUNK)))
        self.catch_up()
        return [event for event in self.events[first:] if event["type"] == "turn"]

    def catch_up(self) -> None:
        """Waits until the server has dealt with all the audio, which must end in silence."""
        while self._stream["offset"] < self._sent_bytes - 2 * _UNACKED_S * SAMPLE_RATE_HZ:
            self.next("ack")

    def ask(self, text: str, heard: bool = True) -> Event:
        self.send("text", text=text)
        turn = self.next("turn")
        if heard:
            self.hear(turn)
        return turn

    def hear(self, said: Event) -> list[Event]:
        """Waits for all its speech, reports it as played, and gives its `speech` events."""
        own = [e for e in self.events if e.get("id") == said["id"]]
        while not (own and own[-1]["type"] == "speech_end" and not own[-1]["interrupted"]):
            own += [e for e in [self.next("speech_end")] if e["id"] == said["id"]]
        self.send("played", id=said["id"])
        return [e for e in self.events if e["type"] == "speech" and e["id"] == said["id"]]

    def next(self, *types: str) -> Event:
        while True:
            event = self._inbox.get(timeout=_WAIT_S)
            if not self.on_frame():
                continue
            self.events.append(event)
            self._received = max(self._received, event.get("number") or 0)
            if event["type"] == "ack":
                self._acknowledge(event)
            if event["type"] in types:
                return event
            if event["type"] in ("error", "closed"):
                raise ConnectionError(event)

    @property
    def unread(self) -> list[Event]:
        with self._inbox.mutex:
            return list(self._inbox.queue)

    def since(self, first: int, *types: str) -> list[Event]:
        return [event for event in self.events[first:] if event["type"] in types]

    def _acknowledge(self, ack: Event) -> None:
        """Drops what it covers, and everything that was sent before that."""
        if ack["key"] != self._stream.get("key"):
            keys = [isinstance(frame, dict) and frame.get("key") for frame in self._outbox]
            if ack["key"] in keys and ack["offset"] is None:
                self._outbox.pop(keys.index(ack["key"]))
            return
        while (left := (ack["offset"] or 0) - self._stream["offset"]) > 0:
            frame = self._outbox.pop(0)
            if isinstance(frame, bytes):
                self._outbox[:0] = [frame[left:]] if len(frame) > left else []
                self._stream["offset"] += min(left, len(frame))

    def _queue(self, frame: Event | bytes) -> None:
        self._outbox.append(frame)
        if self.on_frame():
            self._write(frame)

    def _write(self, frame: Event | bytes) -> None:
        self._socket.send(frame if isinstance(frame, bytes) else json.dumps(frame))


def _read(socket: ClientConnection, inbox: queue.Queue[Event]) -> None:
    """Each event gets `at`, when it came; a `speech` event is held back for its `pcm`."""
    with suppress(ConnectionClosed, OSError):
        for frame in socket:
            event = json.loads(frame)
            if event["type"] == "speech":
                event["pcm"] = socket.recv()
            inbox.put(event | {"at": time.perf_counter()})
    inbox.put({"type": "closed"})
