"""Word error over the websocket, clean and in noise."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.demo_server import Server, demo_server
from benchmarks.latency import peer
from benchmarks.report import Report
from benchmarks.speech_data import as_pcm, clips, compare, in_noise
from transcription.audio import Samples


def measure(data: Path, report: Report) -> None:
    with demo_server() as server, peer.recogniser(server.parts) as recogniser:
        for name, texts, sounds in conditions(data):
            ours = 100 * compare(texts, [heard(server, sound) for sound in sounds]).wer
            theirs = 100 * compare(texts, [recogniser.words(as_pcm(s)) for s in sounds]).wer
            figure = f"word error, {name}, {len(texts)} clips: {ours:.1f}% against {theirs:.1f}%"
            report.check(figure, "at most 1 point more", ours <= theirs + 1)


def heard(server: Server, sound: Samples) -> str:
    with server.phone(session=False, speak=False) as phone:
        phone.push_to_talk(sound)
        return str(phone.since(0, "transcript")[0]["text"])


def conditions(data: Path) -> Iterator[tuple[str, list[str], list[Samples]]]:
    """Each one's name, texts and audio. The clips take the noises in turn."""
    spoken = [clip for clip in clips(data, "read", "commands") if clip.text]
    noises = [clip.audio.samples for clip in clips(data, "noise")]
    texts = [clip.text for clip in spoken]
    yield "clean", texts, [clip.audio.samples for clip in spoken]
    for snr_db in (10, 5):
        mixed = [
            in_noise(clip.audio.samples, noises[number % len(noises)], snr_db, seed=number)
            for number, clip in enumerate(spoken)
        ]
        yield f"noise at {snr_db} dB", texts, mixed
