import numpy as np
import pytest

from benchmarks.speech_data import as_echo, as_pcm, speech_level
from tests.support import MEMOS, encode
from transcription.audio import AudioLimits
from transcription.chunks import PcmChunks, RecorderChunks
from transcription.decode import decode_file
from transcription.live import Ear
from transcription.speech import Abandoned, Live, Piece

REPLY = decode_file(MEMOS / "reply-to-dana.ogg", AudioLimits()).samples


def fed(chunks, data, size):
    parts = [chunks.feed(data[at : at + size]) for at in range(0, len(data), size)]
    return parts, chunks.finish()


@pytest.mark.parametrize("rate_hz", [8000, 16_000, 22_050, 44_100, 48_000])
def test_pcm_may_be_cut_anywhere(rate_hz):
    data = as_pcm(decode_file(MEMOS / "reply-to-dana.ogg", AudioLimits(), rate_hz).samples)
    parts, rest = fed(PcmChunks(rate_hz), data, 777)
    samples = np.concatenate([*parts, rest])
    assert abs(len(samples) - len(REPLY)) < 5
    assert np.corrcoef(samples[:60_000], REPLY[:60_000])[0, 1] > 0.95


@pytest.mark.parametrize(
    ("format", "codec", "options"),
    [
        ("webm", "libopus", {"cluster_time_limit": "250"}),
        ("ogg", "libopus", {"page_duration": "250000"}),
        ("mp4", "aac", {"movflags": "empty_moov", "frag_duration": "250000"}),
    ],
)
def test_a_recorders_chunks_decode_as_they_come(tmp_path, format, codec, options):
    data = encode(tmp_path, REPLY, format, codec, seekable=False, **options)
    parts, rest = fed(RecorderChunks(10**7), data, 1500)
    assert sum(map(len, parts[: len(parts) // 2])) > len(REPLY) / 4
    assert sum(map(len, [*parts, rest])) == pytest.approx(len(REPLY), abs=1600)


def test_its_own_voice_is_no_voice_but_another_over_it_is(models):
    own = PcmChunks(22_050).feed(models.speaker.pcm("Priya asks for the insurance certificate."))
    echo = np.pad(as_echo(own, -20, 0.15, seed=0), (5000, len(REPLY)))

    def voiced(sound, expected):
        ear = Ear()
        if expected:
            ear.expect_echo(own)
        return sum(frame.voiced for frame in ear.frames(sound[: len(own)], playing=True))

    assert voiced(echo, expected=False) > 30
    assert voiced(echo, expected=True) == 0
    assert voiced(echo + np.pad(REPLY, (0, len(echo) - len(REPLY))), expected=True) > 30


@pytest.mark.parametrize("phrase", ["Since yesterday:", "Stopped.", "Sam Okafor, yesterday."])
def test_the_hiss_that_an_answer_opens_with_is_no_voice(models, phrase):
    own = PcmChunks(22_050).feed(models.speaker.pcm(phrase))
    echo = as_echo(own, -10, 0.1, seed=0)
    echo += np.random.default_rng(0).normal(0, speech_level(echo) / 30, len(echo))
    ear = Ear()
    ear.expect_echo(REPLY)  # an earlier answer
    ear.frames(np.zeros(94 * 512, np.float32))
    ear.frames(np.zeros(6 * 512, np.float32), playing=True)  # the phrase is still being made
    ear.expect_echo(own)
    assert not any(frame.voiced for frame in ear.frames(np.pad(echo, (5120, 0)), playing=True))


def test_an_abandoned_reading_stops(models):
    live = Live()
    live.abandon()
    with pytest.raises(Abandoned):
        models.transcriber.whisper().words(Piece(REPLY, np.ones(9, np.float32), live=live))


def test_a_live_reading_that_never_ends_gets_one_short_second_try(models, monkeypatch):
    tries = []

    def like_a_loop(text):
        tries.append(text)
        return 10

    monkeypatch.setattr("transcription.whisper._SPARE_TOKENS", 4)
    monkeypatch.setattr("transcription.whisper._TOKENS_PER_SECOND", 0)
    monkeypatch.setattr("faster_whisper.transcribe.get_compression_ratio", like_a_loop)
    words = models.transcriber.whisper().words(Piece(REPLY, REPLY[:1], live=Live()))
    assert len(tries) == 1 and 2 < len(words.split()) <= 8
