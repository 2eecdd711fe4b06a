import random
from contextlib import suppress

import av
import numpy as np
import pytest

from tests.support import MEMOS, encode
from transcription.audio import AudioError, AudioLimits
from transcription.decode import CUT_OFF, decode, decode_file
from transcription.encode import to_mp3, to_wav

LIMITS = AudioLimits()
VOICE = decode_file(MEMOS / "reply-to-dana.ogg", LIMITS)

FORMATS = {
    "ogg opus": {"format": "ogg", "codec": "libopus"},
    "webm": {"format": "webm", "codec": "libopus"},
    "webm without duration": {"format": "webm", "codec": "libopus", "seekable": False, "live": "1"},
    "m4a with index at end": {"format": "ipod", "codec": "aac", "rate_hz": 44_100},
    "m4a stereo": {"format": "ipod", "codec": "aac", "rate_hz": 44_100, "layout": "stereo"},
    "mp4 with index first": {"format": "mp4", "codec": "aac", "movflags": "faststart"},
    "fragmented mp4": {
        "format": "mp4",
        "codec": "aac",
        "seekable": False,
        "movflags": "empty_moov",
        "frag_duration": "500000",
    },
    "mp3": {"format": "mp3", "codec": "libmp3lame"},
    "wav mu-law": {"format": "wav", "codec": "pcm_mulaw", "rate_hz": 8000},
    "wav 24-bit stereo": {"format": "wav", "codec": "pcm_s24le", "layout": "stereo"},
    "wav float": {"format": "wav", "codec": "pcm_f32le"},
    "aac": {"format": "adts", "codec": "aac"},
    "aiff": {"format": "aiff", "codec": "pcm_s16be"},
    "flac": {"format": "flac", "codec": "flac"},
    "3gp": {"format": "3gp", "codec": "aac", "rate_hz": 32_000},
    "caf": {"format": "caf", "codec": "pcm_s16le"},
}


@pytest.fixture(params=FORMATS)
def recording(request, tmp_path):
    return encode(tmp_path / "memo", VOICE.samples, **FORMATS[request.param])


def loudness(samples):
    return np.abs(samples[: 16_000 * 6]).reshape(30, -1).mean(axis=1)


def test_each_format_gives_the_same_sound(recording):
    audio = decode(recording, LIMITS)
    assert audio.seconds == pytest.approx(VOICE.seconds, abs=0.1)
    assert np.corrcoef(loudness(audio.samples), loudness(VOICE.samples))[0, 1] > 0.9
    assert audio.warnings == ()


def test_a_cut_off_file_gives_what_it_holds_and_a_warning(recording):
    audio = decode(recording[: len(recording) * 6 // 10 + 1], LIMITS)
    assert 0.4 < audio.seconds / VOICE.seconds < 0.75
    assert audio.warnings == (CUT_OFF,)


def test_damaged_files_decode_or_are_refused_but_never_crash(recording):
    chance, decoded = random.Random(1), 0
    for _ in range(12):
        damaged = bytearray(recording[: chance.choice([20, 300, len(recording), len(recording)])])
        for _ in range(3):
            damaged[chance.randrange(min(len(damaged), chance.choice([100, 10**9])))] ^= 0x55
        with suppress(AudioError):
            assert np.isfinite(decode(bytes(damaged), LIMITS).samples).all()
            decoded += 1
    assert decoded < 12


def test_a_wav_written_to_a_pipe_is_not_taken_for_cut_off(tmp_path):
    data = encode(tmp_path / "memo", VOICE.samples, "wav", "pcm_s16le", seekable=False)
    assert decode(data, LIMITS).warnings == ()


def test_amr_keeps_its_pauses_alone_and_inside_3gp(tmp_path):
    with av.open(MEMOS / "ask-martha.amr") as source:
        packets = [packet for packet in source.demux() if packet.size]
        with av.open(tmp_path / "memo.3gp", "w") as target:
            stream = target.add_stream_from_template(source.streams.audio[0], opaque=True)
            for packet in packets:
                packet.stream = stream
                target.mux(packet)
    for file in (MEMOS / "ask-martha.amr", tmp_path / "memo.3gp"):
        audio = decode_file(file, LIMITS)
        assert (audio.seconds, audio.warnings) == (pytest.approx(len(packets) * 0.02, abs=0.01), ())


def test_recordings_joined_at_different_rates_are_both_kept(tmp_path):
    halves = [
        encode(tmp_path / "memo", VOICE.samples, "adts", "aac", rate_hz)
        for rate_hz in (48_000, 16_000)
    ]
    assert decode(b"".join(halves), LIMITS).seconds == pytest.approx(2 * VOICE.seconds, abs=0.3)


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"", "empty_audio"),
        (to_wav(type(VOICE)(np.zeros(0, np.float32))), "empty_audio"),
        (b"Dear Dana, this is not audio." * 100, "not_audio"),
        (b"%PDF-1.7" + random.Random(0).randbytes(20_000), "not_audio"),
        (b"\x89PNG\r\n\x1a\n" + bytes(500), "not_audio"),
    ],
    ids=["nothing", "header only", "text", "pdf", "image"],
)
def test_what_is_not_audio_is_refused(data, code):
    with pytest.raises(AudioError) as refusal:
        decode(data, LIMITS)
    assert refusal.value.code == code


def test_a_playlist_cannot_make_the_decoder_open_another_file(monkeypatch):
    monkeypatch.chdir(MEMOS)
    with pytest.raises(AudioError, match="not audio"):
        decode(b"ffconcat version 1.0\nfile tell-sam.wav\n", LIMITS)


def test_limits_are_named():
    with pytest.raises(AudioError, match=r"limit of 0\.01 MB"):
        decode_file(MEMOS / "reply-to-dana.ogg", AudioLimits(megabytes=0.01))
    with pytest.raises(AudioError, match=r"limit of 0\.05 minutes"):
        decode_file(MEMOS / "reply-to-dana.ogg", AudioLimits(minutes=0.05))


@pytest.mark.parametrize("write", [to_wav, to_mp3])
def test_converted_audio_decodes_to_the_same_sound(write):
    again = decode(write(VOICE), LIMITS)
    assert again.seconds == pytest.approx(VOICE.seconds, abs=0.05)
    assert np.corrcoef(loudness(again.samples), loudness(VOICE.samples))[0, 1] > 0.99
