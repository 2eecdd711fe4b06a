"""From the last sample of speech to the first byte of the answer, with audio in real time."""

import time
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass
from math import inf
from pathlib import Path
from statistics import median
from tempfile import gettempdir

import numpy as np
from rich.console import Console
from rich.progress import track

from benchmarks.demo_server import Server, demo_server
from benchmarks.latency import peer
from benchmarks.latency.chart import chart
from benchmarks.memory import PeakMemory
from benchmarks.phone import Phone, paced, silence
from benchmarks.report import Report
from benchmarks.speech_data import clips, synthetic_voice, trimmed
from transcription.audio import SAMPLE_RATE_HZ, Samples

RELEASE_S = 0.2
"""From the last sample of speech to letting go of the button."""

_LEAD_S, _LONGEST_WAIT_S, _DICTATION_S, _DICTATIONS = 0.25, 5, 60, 2
_FASTEST_EVERY = 3  # these flags carry no target, and each trial takes its real time
# The recorded commands are not about mail, so they all get the same kind of answer.
REQUESTS = (
    "Catch me up.",
    "Who hasn't replied to me?",
    "What needs my attention?",
    "What's on my calendar tomorrow?",
    "Am I free on Tuesday at three?",
    "Read the latest message from Dana.",
    "How many unread messages do I have?",
    "Find the email about the lease.",
)
PUSH, FREE = "Saymail, push-to-talk", "Saymail, hands-free"
PEER, FASTEST = "Home Assistant", "Home Assistant, fastest flags"


@dataclass(frozen=True)
class Timing:
    """Seconds after the last sample of speech; infinite if it got no answer."""

    words: float
    answer: float
    audio: float


def measure(data: Path, report: Report) -> None:
    timings: dict[tuple[str, str], list[Timing]] = defaultdict(list)
    with ExitStack() as stack:
        # A server for each mode, so that neither finds the other's phrases already made.
        push, free = stack.enter_context(demo_server()), stack.enter_context(demo_server())
        parts = push.parts
        voice = stack.enter_context(peer.voice(parts))
        peers = {
            PEER: stack.enter_context(peer.recogniser(parts)),
            FASTEST: stack.enter_context(peer.recogniser(parts, peer.fastest_flags(parts))),
        }
        trials = _trials(data, push)
        for recogniser in peers.values():
            _peer(recogniser, voice, trials[0][1], "Warming up.")
        memory = PeakMemory(push.pid, free.pid)
        for kind, speech in track(trials, "Talking", console=Console(stderr=True)):
            timing, answer = push_to_talk(push, speech)
            timings[kind, PUSH].append(timing)
            if kind != "dictation":
                timings[kind, FREE].append(_hands_free(free, speech))
            timings[kind, PEER].append(_peer(peers[PEER], voice, speech, answer))
            if len(timings[kind, PEER]) % _FASTEST_EVERY == 1:
                timings[kind, FASTEST].append(_peer(peers[FASTEST], voice, speech, answer))
        peak_gb = memory.stop() / 1e9

    for (kind, name), each in sorted(timings.items()):
        answered = [1000 * one.audio for one in each if one.audio < inf]
        middle, late = 1000 * _median(each).audio, np.percentile(answered, 95)
        stages = ", ".join(
            f"{stage} at {1000 * at:.0f}" for stage, at in vars(_median(each)).items()
        )
        report.figure(
            f"{kind:19} {name:30} n={len(each):2} "
            f"median {middle:5.0f} ms, p95 {late:5.0f} ({stages}); "
            f"{len(each) - len(answered)} unanswered"
        )
    middles = {key: _median(each) for key, each in timings.items()}
    for kind, least in (("recorded commands", 4), ("synthetic requests", 4), ("dictation", 8)):
        ours = middles[kind, PUSH].audio
        times, fastest = (middles[kind, name].audio / ours for name in peers)
        figure = f"{kind} {times:.1f} times faster ({fastest:.1f} than the fastest flags)"
        report.check(figure, f"at least {least}", times >= least)
        if (kind, FREE) in middles:
            later = 1000 * (middles[kind, FREE].audio - ours)
            report.check(f"{kind} hands-free {later:+.0f} ms", "at most +300", later <= 300)
    report.check(f"the server peaked at {peak_gb:.2f} GB", "under 1.5", peak_gb < 1.5)
    file = Path(gettempdir()) / "saymail-latency.svg"
    bars = {key: list(vars(one).values()) for key, one in middles.items() if key[0] != "dictation"}
    file.write_text(chart(bars), "utf-8")
    report.figure(f"The chart is in {file}")


def _trials(data: Path, server: Server) -> list[tuple[str, Samples]]:
    """Each ends `RELEASE_S` after its speech. A dictation is read sentences after a request."""
    say = synthetic_voice(server.parts)
    commands = [clip.audio.samples for clip in clips(data, "commands")]
    trials = [("recorded commands", command) for command in commands]
    trials += [("synthetic requests", say(text)) for text in REQUESTS]
    sentences = iter(sorted(clips(data, "read"), key=lambda clip: clip.name))
    for _ in range(_DICTATIONS):
        parts = [say("Write to Dana, and say this.")]
        while sum(map(len, parts)) < (_DICTATION_S - 3) * SAMPLE_RATE_HZ:
            sentence = trimmed(next(sentences).audio.samples, 0.2, 0.3)
            if sum(map(len, [*parts, sentence])) < (_DICTATION_S + 3) * SAMPLE_RATE_HZ:
                parts.append(sentence)
        trials.append(("dictation", np.concatenate(parts)))
    return [(kind, trimmed(samples, _LEAD_S, RELEASE_S)) for kind, samples in trials]


def push_to_talk(server: Server, speech: Samples) -> tuple[Timing, str]:
    with server.phone() as phone:
        phone.next("ready")
        phone.send("audio_start", format="pcm")
        ends_at = time.perf_counter() + len(speech) / SAMPLE_RATE_HZ - RELEASE_S
        phone.play(speech, in_real_time=True)
        phone.send("audio_end")
        return _answer(phone, ends_at)


def _hands_free(server: Server, speech: Samples) -> Timing:
    """Saymail has just said "Yes?", or it would rightly ignore an order for coffee."""
    with server.phone(mode="hands_free") as phone:
        phone.ask("Saymail")
        phone.open_microphone()
        ends_at = time.perf_counter() + len(speech) / SAMPLE_RATE_HZ - RELEASE_S
        phone.play(speech, in_real_time=True)
        already = phone.unread
        for data in paced(silence(_LONGEST_WAIT_S), time.perf_counter()):
            phone.send_bytes(data)
            later = (e for e in phone.unread[len(already) :] if e["at"] > ends_at)
            if {"transcript", "speech"} <= {event["type"] for event in later}:
                return _answer(phone, ends_at)[0]
    return Timing(inf, inf, inf)


def _answer(phone: Phone, ends_at: float) -> tuple[Timing, str]:
    """A turn that came before the speech was over is not its answer."""
    while (heard := phone.next("transcript"))["at"] < ends_at:
        pass
    turn, audio = phone.next("turn"), phone.next("speech")
    phone.hear(turn)
    return Timing(*(event["at"] - ends_at for event in (heard, turn, audio))), turn["speech"]


def _peer(recogniser: peer.Recogniser, voice: peer.Voice, speech: Samples, answer: str) -> Timing:
    """It is handed the answer for nothing."""
    start = time.perf_counter()
    ends_at = start + len(speech) / SAMPLE_RATE_HZ - RELEASE_S
    recogniser.transcribe(paced(speech, start))
    words = time.perf_counter() - ends_at
    return Timing(words, words, voice.first_audio_at(answer) - ends_at)


def _median(timings: list[Timing]) -> Timing:
    return Timing(*map(median, zip(*(vars(one).values() for one in timings), strict=True)))
