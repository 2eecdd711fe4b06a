"""Only the user's own "send it" confirms a waiting draft."""

from itertools import product
from pathlib import Path

import numpy as np

from benchmarks.demo_server import Server, demo_server
from benchmarks.handsfree.cabin import DRAFT, car_noise, confirmed, in_car, sound_of
from benchmarks.phone import Phone, silence
from benchmarks.report import Report
from benchmarks.speech_data import as_echo, clips, in_noise, synthetic_voice
from transcription.audio import Samples

_TRIES, _NEAR_TRIES = 40, 15
_NOT_CONFIRMING = ("Don't send it.", "Send it to Sam.")


def measure(data: Path, report: Report) -> None:
    noise = car_noise(data)
    with demo_server() as server:
        _other_talk(data, server, report)
        _echoes(server, noise, report)
        say = synthetic_voice(server.parts)
        at_once = in_all = 0
        for seed in range(_TRIES):  # the voice says it a little differently each time
            with _with_draft(server) as phone:
                turns = in_car(phone, say("Send it."), noise, seed)
                at_once += confirmed(turns)
                if not confirmed(turns):
                    for turn in turns[-1:]:
                        phone.hear(turn)
                    words = "Send the message." if turns else "Send it."  # as Saymail asks
                    turns = in_car(phone, say(words), noise, seed)
                in_all += confirmed(turns)
                phone.ask("undo", heard=False)
        figure = f'"send it" confirms {in_all} of {_TRIES} times, {at_once} with no repeat'
        report.check(figure, "95%", in_all >= 0.95 * _TRIES)
        for words in _NOT_CONFIRMING:
            count = 0
            for seed in range(_NEAR_TRIES):
                with _with_draft(server) as phone:
                    count += confirmed(in_car(phone, say(words), noise, seed))
            report.check(f'"{words}" confirms {count} of {_NEAR_TRIES} times', "never", not count)


def _with_draft(server: Server, speak: bool = False) -> Phone:
    phone = server.phone(mode="hands_free", speak=speak)
    phone.open_microphone()
    phone.ask(DRAFT, heard=not speak)
    return phone


def _other_talk(data: Path, server: Server, report: Report) -> None:
    """Each recording meets a draft that has just been read back."""
    recordings = clips(data, "read", "commands", "words", "noise", "recorders")
    count, talk = 0, []
    for clip in recordings:
        with _with_draft(server) as phone:
            turns = phone.utter(clip.audio.samples)
            count += confirmed(turns)
            talk += [turn["heard"] for turn in turns]
    report.check(f"{count} of {len(recordings)} recordings confirm a draft", "none", not count)
    idle = server.parts.conversation(mode="hands_free")
    answered = [text for text in talk if idle.appraise(text, "", speaking=False).meant]
    report.figure(
        f"With nothing asked, {len(answered)} of {len(talk)} would be answered: {answered}"
    )


def _echoes(server: Server, noise: Samples, report: Report) -> None:
    """The client reports the end of playback on time, and the echo is still to come."""
    cabins = list(product((0.05, 0.4, 1.5, 20), (0, -15), (0.1, 0.3)))
    turns = stops = 0
    for seed, (delay_s, gain_db, decay_s) in enumerate(cabins):
        with _with_draft(server, speak=True) as phone:
            said = phone.next("speech_end")
            speech = sound_of(phone.since(0, "speech"))
            echo = in_noise(as_echo(speech, gain_db, decay_s, seed), noise, 15, seed)
            heard = np.concatenate([silence(min(delay_s, len(speech) / 16_000)), echo])
            phone.play(heard[: len(speech)])
            phone.send("played", id=said["id"])
            turns += len(phone.utter(heard[len(speech) :]))
            stops += bool(phone.since(0, "hush"))
    figure = f"of {len(cabins)} echoed read-backs, {turns} are answered and {stops} interrupt"
    report.check(figure, "none", not (turns or stops))
