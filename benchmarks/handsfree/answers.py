"""Real yes, no and stop in car noise, after a question."""

from pathlib import Path

from benchmarks.demo_server import demo_server
from benchmarks.handsfree.cabin import DRAFT, car_noise, in_car
from benchmarks.report import Report
from benchmarks.speech_data import clips


def measure(data: Path, report: Report) -> None:
    noise = car_noise(data)
    answers = [clip for clip in clips(data, "words") if clip.text in ("yes", "no", "stop")]
    missed, turned = [], 0
    with demo_server() as server:
        for seed, clip in enumerate(answers):
            with server.phone(mode="hands_free", speak=False) as phone:
                phone.open_microphone()
                phone.ask(DRAFT)
                turns = in_car(phone, clip.audio.samples, noise, seed)
            intents = [turn["intent"] for turn in turns]
            turned += clip.text == "no" and "control.yes" in intents
            if intents != [f"control.{clip.text}"]:
                missed.append((clip.name, [turn["heard"] for turn in turns]))
    right = len(answers) - len(missed)
    report.figure(f"Missed: {missed}")
    report.check(
        f"{right} of {len(answers)} answers understood", "95%", right >= 0.95 * len(answers)
    )
    report.check(f'"no" taken for "yes" {turned} times', "never", not turned)
