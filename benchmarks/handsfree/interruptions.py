"""How much audio passes between a voice's first sound and the order to stop playing."""

from pathlib import Path

import numpy as np

from benchmarks.demo_server import Server, demo_server
from benchmarks.handsfree.cabin import sound_of
from benchmarks.report import Report
from benchmarks.speech_data import as_echo, clips, speech_level, trimmed
from transcription.audio import SAMPLE_RATE_HZ, Samples

_STEP, _LEAD = SAMPLE_RATE_HZ // 50, SAMPLE_RATE_HZ
_LONGEST_MS, _ECHO_DB = 300, -12


def measure(data: Path, report: Report) -> None:
    voices = [trimmed(clip.audio.samples) for clip in clips(data, "words", "commands")[::3]]
    with demo_server() as server:
        for echoes in (False, True):
            delays = [_delay_ms(server, voice, echoes) for voice in voices]
            in_time = sum(delay <= _LONGEST_MS for delay in delays)
            figure = (
                f"{in_time} of {len(delays)} voices stop it within {_LONGEST_MS} ms "
                f"(median {np.median(delays):.0f}; {np.isinf(delays).sum()} never)"
            )
            if echoes:
                report.figure(f"Over an uncancelled echo at {_ECHO_DB} dB, {figure}")
            else:
                report.check(figure, "95%", in_time >= 0.95 * len(delays))


def _delay_ms(server: Server, voice: Samples, echoes: bool) -> float:
    with server.phone(mode="hands_free") as phone:
        phone.open_microphone()
        phone.ask("Help", heard=False)
        while len(phone.since(0, "speech")) < 2:
            phone.next("speech")
        sound = np.pad(voice[:_LEAD], (_LEAD, _LEAD // 4))
        if echoes:
            speech = sound_of(phone.since(0, "speech"))
            echo = as_echo(speech * speech_level(voice) / speech_level(speech), _ECHO_DB, 0.15, 0)
            sound += np.pad(echo, (_LEAD // 5, len(sound)))[: len(sound)]
        phone.play(sound[:_LEAD])
        for at in range(_LEAD, len(sound), _STEP):
            phone.play(sound[at : at + _STEP])
            phone.send("ping")  # answered in order, so a hush for this audio comes before it
            if phone.next("hush", "pong")["type"] == "hush":
                return 1000 * (at + _STEP - _LEAD) / SAMPLE_RATE_HZ
    return float("inf")
