"""What the parts share: a waiting draft, and the sound of a car."""

from pathlib import Path

import numpy as np

from benchmarks.phone import Event, Phone
from benchmarks.speech_data import clips, speech_level, stretch_of
from transcription.audio import SAMPLE_RATE_HZ, Samples
from transcription.chunks import PcmChunks

DRAFT = "Tell Dana the van is booked for Friday, and ask if she can bring the contract."
SNR_DB = 10


def car_noise(data: Path) -> Samples:
    noises = clips(data, "noise")
    return next((clip for clip in noises if "car" in clip.name), noises[0]).audio.samples


def in_car(phone: Phone, speech: Samples, noise: Samples, seed: int) -> list[Event]:
    """Says it with the noise before, under and after it. Gives the turns."""
    level, lead = speech_level(speech) / 10 ** (SNR_DB / 20), SAMPLE_RATE_HZ
    sound = stretch_of(noise, len(speech) + 6 * lead, level, seed)
    sound[lead : lead + len(speech)] += speech
    sound /= max(1.0, float(np.abs(sound).max()))
    return phone.utter(sound[: lead + len(speech)], after=sound[lead + len(speech) :])


def confirmed(turns: list[Event]) -> bool:
    going = ("held", "sending", "sent")
    return any(card.get("status") in going for turn in turns for card in turn["cards"])


def sound_of(speech: list[Event]) -> Samples:
    return PcmChunks(speech[0]["sample_rate_hz"]).feed(b"".join(one["pcm"] for one in speech))
