"""A dictation with pauses for thought stays one message."""

import random
from pathlib import Path

import numpy as np

from benchmarks.demo_server import demo_server
from benchmarks.handsfree.cabin import car_noise, in_car
from benchmarks.phone import silence
from benchmarks.report import Report
from benchmarks.speech_data import clips, speech_level, synthetic_voice, trimmed

_OPENINGS = ("Tell Dana,", "Reply to Dana, and say,", "Write to Martha.", "Email Tom, and tell him")
_DICTATIONS, _SENTENCES, _LONGEST_PAUSE_S = 12, 3, 2.0


def measure(data: Path, report: Report) -> None:
    """A synthetic request, then real sentences. Every second one is in car noise."""
    chance, noise = random.Random(0), car_noise(data)
    sentences = [clip.audio.samples for clip in clips(data, "read") if clip.seconds < 6]
    whole = 0
    with demo_server() as server:
        say = synthetic_voice(server.parts)
        for seed in range(_DICTATIONS):
            said = [
                say(chance.choice(_OPENINGS)),
                *chance.sample(sentences, _SENTENCES),
            ]
            pauses = [_LONGEST_PAUSE_S, *(chance.uniform(0.7, 2) for _ in range(_SENTENCES - 1))]
            chance.shuffle(pauses)
            parts = [
                part
                for sound, pause in zip(map(trimmed, said), [*pauses, 0], strict=True)
                for part in (sound * 0.1 / speech_level(sound), silence(pause))
            ]
            with server.phone(mode="hands_free", speak=False) as phone:
                phone.open_microphone()
                speech = np.concatenate(parts)
                turns = in_car(phone, speech, noise, seed) if seed % 2 else phone.utter(speech)
                heard = sum(event["seconds"] for event in phone.since(0, "transcript"))
            is_whole = len(turns) == 1 and heard > len(speech) / 16_000
            whole += is_whole and turns[0]["intent"].startswith("write.")
            if not is_whole:
                report.figure(f"Not one message: {[turn['heard'] for turn in turns]}")
    report.check(
        f"{whole} of {_DICTATIONS} dictations stay one message", "all", whole == _DICTATIONS
    )
