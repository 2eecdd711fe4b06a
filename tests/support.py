"""Helpers shared by the tests."""

import atexit
import io
import os
import shutil
import tempfile
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.utils import format_datetime
from functools import cache
from pathlib import Path
from unittest.mock import patch

import av
import numpy as np
import pytest

from saymail.cli.samples import SAMPLES
from saymail.cli.wiring import Parts
from saymail.conversation.chores import finish_chores
from saymail.conversation.utterances import Utterance
from saymail.core.plan import Origin
from saymail.features.drafts import jobs
from saymail.settings import Settings
from saymail.understanding.parsed import Parsed

NOW = datetime(2026, 3, 11, 18, 0, tzinfo=UTC)  # a Wednesday
MEMOS = SAMPLES / "memos"
ME = "me@home.example"


def required_program(*names):
    """The first that is installed. Without one the test is skipped, or under CI fails."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    why = f"{names[0]} is not installed."
    return (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(why)


class Clock:
    def __init__(self):
        self.now = NOW

    def __call__(self):
        return self.now

    def advance(self, **span):
        self.now += timedelta(**span)


class Talk:
    """A conversation in which each answer is heard to its end, unless `heard=False`."""

    def __init__(self, parts, clock, **options):
        self.parts, self.clock = parts, clock
        self.conversation = parts.conversation(**options)

    def say(self, text, heard=True, **options):
        self.turn = self.conversation.say(Utterance(text, **options))
        if heard:
            self.conversation.turn_delivered(self.turn.id)
        return self.turn.speech

    def do(self, command, **origin):
        """As `say`, with no English in between."""
        self.turn = self.conversation.do(command, Origin(**origin))
        self.conversation.turn_delivered(self.turn.id)
        return self.turn.speech

    @property
    def card(self):
        return self.turn.cards[0]

    def sent(self):
        """What has been filed once the undo window is over."""
        self.clock.advance(seconds=11)
        self.parts.office.delivery.run_due()
        return filed(self.parts.settings.home)


@cache
def _with_no_mail():
    home = tempfile.TemporaryDirectory()
    atexit.register(home.cleanup)
    return Parts(Settings(home=Path(home.name), time_zone="UTC"), Clock())


def parse(words, situation="idle"):
    """The commands that the words are read as, with an empty mailbox."""
    parts = _with_no_mail()
    found = parts.interpreter.read(words, parts.services().context(), [situation])
    return [one.command for one in found]


def compose(act, words, recipients=()):
    return _with_no_mail().composer.compose(act, words, recipients)


def spoken_body(command):
    return jobs.spoken_body(_with_no_mail().composer, command)


def filed(home):
    files = sorted((home / "sent").glob("*.eml"))
    return [message_from_bytes(file.read_bytes(), policy=policy.default) for file in files]


def eml(sender, to, subject="Hello", body="Text.", days_ago=1.0, **headers):
    fields = {"From": sender, "To": to, "Subject": subject}
    fields["Date"] = format_datetime(NOW - timedelta(days=days_ago))
    fields |= {name.replace("_", "-"): value for name, value in headers.items()}
    return ("".join(f"{k}: {v}\n" for k, v in fields.items()) + f"\n{body}\n").encode()


def connect(parts, root, inbox=(), sent=()):
    """Connects a folder of .eml files; the messages are indexed in the order given."""
    for folder, messages in (("inbox", inbox), ("sent", sent)):
        (root / folder).mkdir(parents=True, exist_ok=True)
        for number, raw in enumerate(messages):
            (root / folder / f"{number:03}.eml").write_bytes(raw)
    return sync(parts, parts.office.accounts.add("local", "Mel Ito", [ME], {"path": str(root)}))


def sync(parts, account=None):
    report = parts.office.sync.run(account or parts.office.accounts.all()[0])
    finish_chores(parts.services())
    return report


def encode(path, samples, format, codec, rate_hz=48_000, layout="mono", seekable=True, **options):
    """Writes 16 kHz samples as another recorder would, and returns the bytes."""

    class Pipe:
        def __init__(self):
            self.buffer = io.BytesIO()
            self.write = self.buffer.write

    target = str(path) if seekable else Pipe()
    with av.open(target, "w", format=format, options=options) as container:
        stream = container.add_stream(codec, rate=rate_hz, layout=layout)
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate = 16_000
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path.read_bytes() if seekable else target.buffer.getvalue()


@pytest.fixture(params=["sqlite", "postgres"], name="database_kind")
def on_both_databases(request):
    """A test module that imports this runs on both."""
    return request.param


def in_one_breath(talk, *commands):
    """As `Talk.do`, for the several requests of one utterance."""
    requests = [Parsed(command, "", sure=True, exact=False) for command in commands]
    with patch("saymail.conversation.conversation.requests_in", return_value=("", requests)):
        return talk.say("")
