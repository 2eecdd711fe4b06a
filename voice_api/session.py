"""/v1/voice: one websocket over one conversation.

The socket is always being read, so an interruption overtakes everything else. Whatever touches
the conversation waits in one queue, in the order that it arrived.
"""

import asyncio
import time
from asyncio import to_thread
from dataclasses import dataclass, field
from functools import partial

from fastapi import WebSocket

from saymail.conversation.utterances import Utterance
from saymail.core.state import Ref
from saymail.store.sessions import new_claim
from transcription.audio import AudioError
from transcription.live import Frame, frames_in
from voice_api import events, metrics
from voice_api.access import caller
from voice_api.backend import Backend, utterance_of
from voice_api.background import DELIVERY_INTERVAL_S
from voice_api.errors import ApiError
from voice_api.exchange import Exchange, Take, opened
from voice_api.jobs import Job, Jobs
from voice_api.listening import Listener, OpenMicrophone
from voice_api.wire import Wire

_HELLO_WAIT_S = 10
_NEWS_INTERVAL_S = 2
_STALLED_S = 1.5
# In a session the rest of the words may be in a tunnel. A dead link is closed before this.
_STALLED_IN_SESSION_S = 45
_TURN_SHARE, _FRAME_SHARE = 1 / 8, 1 / frames_in(300)


async def serve_voice(socket: WebSocket, backend: Backend) -> None:
    try:
        backend.access.check_origin(socket.headers)
    except ApiError:
        await socket.close(1008)  # before the handshake, so the client sees HTTP 403
        return
    claim = new_claim()
    await socket.accept()
    wire = Wire(socket)
    try:
        hello = await _hello(socket, backend)
        device = await to_thread(backend.access.device, hello.token, caller(socket))
        exchange = Exchange(
            wire, backend, hello, device, *await to_thread(opened, backend, hello, device, claim)
        )
        await to_thread(exchange.choose_voice)
        wire.send(events.Ready())
        await exchange.replay()
    except Exception as error:
        wire.report(error)
        wire.close()
        await wire.run()
        return
    with backend.access.connected(device, wire.report), metrics.SOCKETS.track_inprogress():
        await _Connection(exchange).run(socket)


async def _hello(socket: WebSocket, backend: Backend) -> events.Hello:
    try:
        frame = await asyncio.wait_for(_next_frame(socket), _HELLO_WAIT_S)
    except TimeoutError:
        frame = None
    event = _parse(frame, backend) if isinstance(frame, str) else None
    if not isinstance(event, events.Hello):
        raise ApiError("unauthorized", "The first event must be a hello with a device token.")
    return event


async def _next_frame(socket: WebSocket) -> str | bytes | None:
    """None once the client has gone."""
    message = await socket.receive()
    text: str | None = message.get("text")
    return message.get("bytes") if text is None else text


def _parse(frame: str, backend: Backend) -> events.ClientEvent:
    backend.check_event_size(len(frame.encode()))
    return events.CLIENT_EVENT.validate_json(frame)


@dataclass
class _File:
    start: events.AudioStart
    data: bytearray = field(default_factory=bytearray)


class _PassedOver:
    """A recording that was refused, or has been answered before. The rest of it is ignored."""


class _Connection:
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._wire, self._backend, self._playback = (
            exchange.wire,
            exchange.backend,
            exchange.playback,
        )
        self._conversation = exchange.conversation
        self._jobs = Jobs()
        self._audio: _File | Listener | _PassedOver | None = None
        self._audio_at = 0.0
        self._pings_without_audio = 0

    async def run(self, socket: WebSocket) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._work())
            ends = [tasks.create_task(self._read(socket)), tasks.create_task(self._wire.run())]
            speaking = tasks.create_task(self._playback.run())
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            self._wire.close()
            for task in (*ends, speaking):
                task.cancel()
            self._leave_audio()
            await self._jobs.close()  # a memo that arrived whole still becomes a draft

    async def _read(self, socket: WebSocket) -> None:
        resent = self._exchange.hello.resent
        while True:
            if not resent:
                await self._queue_between_utterances(self._exchange.recap)
            resent -= 1
            if (frame := await _next_frame(socket)) is None:
                return
            if not self._wire.closed_here:
                await self._reporting_errors(partial(self._receive, frame))

    async def _receive(self, frame: str | bytes) -> None:
        if isinstance(frame, bytes):
            await self._record(frame)
            return
        conversation, exchange = self._conversation, self._exchange
        event = _parse(frame, self._backend)
        if getattr(event, "key", None) and not exchange.session:
            raise ApiError("bad_request", "A key needs a session in the hello.")
        match event:
            case events.Hello():
                raise ApiError("bad_request", "This connection has already said hello.")
            case events.Ping():
                self._pings_without_audio += 1
                self._wire.send(events.Pong())
            case events.Interrupt():
                await self._stop_speaking()
                await self._jobs.add(exchange.heard_up_to)
            case events.AudioStart():
                await self._start_audio(event)
            case events.AudioEnd():
                await self._end_audio()
            case events.Text():
                take: Take = partial(conversation.say, Utterance(event.text, event.to))
                if event.stops_mail:
                    take = partial(exchange.stop_mail_or, take)
                    if isinstance(self._audio, OpenMicrophone):
                        self._audio.overrule()
                await self._queue_turn(event, take)
            case events.Played():
                if self._playback.played(event.id, event.index):
                    await self._queue_between_utterances(partial(exchange.delivered, event.id))
            case events.CardAction():
                card = Ref(event.id, event.version or 0)
                if event.action == "shown":
                    await self._queue_between_utterances(
                        partial(to_thread, conversation.card_shown, card)
                    )
                elif event.action == "focus":
                    await self._queue_between_utterances(
                        partial(to_thread, conversation.message_opened, event.id)
                    )
                else:
                    press = partial(
                        conversation.press,
                        event.action,
                        card,
                        event.subject,
                        event.body,
                        file=event.file or "",
                    )
                    await self._queue_turn(event, press)

    async def _start_audio(self, start: events.AudioStart) -> None:
        self._leave_audio()
        self._audio, self._audio_at = _PassedOver(), time.monotonic()
        exchange = self._exchange
        if start.continuous and start.late:
            exchange.leave_off()
            if self._admits(start):
                self._audio = OpenMicrophone(exchange, start)
        elif start.continuous:
            if exchange.hello.mode != "hands_free":
                raise ApiError("bad_request", "Continuous audio needs the mode hands_free.")
            self._audio = OpenMicrophone(exchange, start)
        elif not await exchange.was_answered(start, start.key):
            await self._stop_speaking()
            if self._admits(start):
                self._audio = _File(start) if start.format == "file" else Listener(exchange, start)

    def _admits(self, start: events.AudioStart) -> bool:
        try:
            self._backend.recognising.admit(self._exchange.owner)
        except ApiError as error:
            self._wire.report(error, start.key)
            return False
        return True

    async def _record(self, data: bytes) -> None:
        audio, backend, playback = self._audio, self._backend, self._playback
        self._audio_at, self._pings_without_audio = time.monotonic(), 0
        if audio is None:
            raise ApiError("bad_request", "Audio must come between audio_start and audio_end.")
        if isinstance(audio, _PassedOver):
            return
        try:
            if isinstance(audio, _File):
                backend.audio_limits.check_size(len(audio.data) + len(data))
                audio.data += data
                return
            own_voice = playback.is_playing, playback.sounds
            frames = await backend.hearing.run(partial(audio.microphone.hear, data, *own_voice))
            await self._queue_frames(audio, frames)
        except AudioError as error:
            self._leave_audio()
            self._audio = _PassedOver()
            self._wire.report(error, audio.start.key)

    async def _end_audio(self) -> None:
        audio, self._audio = self._audio, None
        if audio is None:
            raise ApiError("bad_request", "audio_end came without an audio_start.")
        if isinstance(audio, _PassedOver):
            return
        if isinstance(audio, _File):
            job: Job = partial(self._hear_file, audio)
        else:
            try:
                frames = await self._backend.hearing.run(audio.microphone.finish)
            except AudioError as error:
                self._wire.report(error, audio.start.key)
                return
            await self._queue_frames(audio, frames, is_over=True)
            job = audio.finish
        await self._jobs.add(partial(self._reporting_errors, job, audio.start.key), _TURN_SHARE)

    def _leave_audio(self) -> None:
        """An open microphone's finished utterances are still answered."""
        if isinstance(audio := self._audio, Listener):
            audio.microphone.close()
            audio.is_dropped = not audio.start.continuous

    async def _queue_frames(
        self, audio: Listener, frames: list[Frame], is_over: bool = False
    ) -> None:
        audio.arrive(frames, is_over)
        if frames:
            await self._jobs.add(partial(audio.advance, len(frames)), len(frames) * _FRAME_SHARE)

    async def _hear_file(self, file: _File) -> None:
        with self._backend.foreground.turn():
            heard = await self._backend.transcribe(
                self._exchange.owner, bytes(file.data), self._conversation.hints
            )
        file.data.clear()
        self._wire.send(events.transcript_event(heard))
        say = partial(
            self._conversation.say, utterance_of(heard, file.start.to, late=file.start.late)
        )
        await self._exchange.take_turn(say, file.start, file.start.key)

    async def _stop_speaking(self) -> None:
        if unheard := self._exchange.stop_speaking():
            await self._jobs.add(partial(to_thread, self._conversation.cut_short, unheard))

    async def _queue_turn(self, event: events.Text | events.CardAction, take: Take) -> None:
        if not await self._exchange.was_answered(event, event.key):
            await self._stop_speaking()
            job = partial(self._exchange.take_turn, take, event, event.key)
            await self._jobs.add(partial(self._reporting_errors, job, event.key), _TURN_SHARE)

    async def _queue_between_utterances(self, job: Job) -> None:
        """Words that began before a draft was presented cannot be an answer to it."""
        if isinstance(self._audio, OpenMicrophone):
            await self._jobs.add(partial(self._audio.between_utterances, job))
        elif not isinstance(self._audio, _File | Listener):
            await self._jobs.add(job)

    async def _work(self) -> None:
        news_at = time.monotonic()
        while True:
            job = await self._jobs.next(DELIVERY_INTERVAL_S if self._is_alert else _NEWS_INTERVAL_S)
            if job:
                await self._reporting_errors(job)
            elif self._jobs.closed:
                return
            elif isinstance(self._audio, OpenMicrophone) and self._has_stalled:
                await self._reporting_errors(self._audio.end_utterance)
            interval_s = DELIVERY_INTERVAL_S if self._conversation.awaits_news else _NEWS_INTERVAL_S
            if time.monotonic() - news_at >= interval_s and not self._has_turn_coming:
                await self._reporting_errors(partial(self._exchange.report_news, self._is_free))
                news_at = time.monotonic()

    @property
    def _is_alert(self) -> bool:
        return self._conversation.awaits_news or isinstance(self._audio, OpenMicrophone)

    @property
    def _has_stalled(self) -> bool:
        """Pings that get through show that it is the microphone, and not the link."""
        is_link_in_doubt = self._exchange.session and self._pings_without_audio < 2
        longest_s = _STALLED_IN_SESSION_S if is_link_in_doubt else _STALLED_S
        return time.monotonic() - self._audio_at > longest_s

    @property
    def _has_turn_coming(self) -> bool:
        is_open = isinstance(self._audio, OpenMicrophone) and self._audio.is_open
        return is_open or self._jobs.taken >= _TURN_SHARE

    def _is_free(self) -> bool:
        is_idle = self._audio is None or isinstance(self._audio, OpenMicrophone | _PassedOver)
        return is_idle and not self._has_turn_coming

    async def _reporting_errors(self, job: Job, key: str | None = None) -> None:
        try:
            await job()
        except Exception as error:
            self._wire.report(error, key)
