"""No request or event, however odd, is a fault in the server."""

import json
from typing import get_args

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error

from tests.support import MEMOS
from voice_api import events
from voice_api.app import create_app

QUICK = settings(max_examples=40, suppress_health_check=list(HealthCheck))


@pytest.fixture
def server(serve):
    return serve(max_turns_per_minute=100_000)


@pytest.mark.parametrize("mode", list(schemathesis.GenerationMode))
def test_schemathesis_finds_no_crash(server, mode):
    schema = schemathesis.openapi.from_dict(create_app(server.backend).openapi())
    operations = [found.ok() for found in schema.get_all_operations()]
    called = set()

    @settings(QUICK, max_examples=150)
    @given(st.one_of(operation.as_strategy(mode) for operation in operations))
    def call(case):
        headers = {"Authorization": f"Bearer {server.token}"}
        case.call_and_validate(
            f"http://{server.address}", headers=headers, checks=[not_a_server_error]
        )
        called.add(case.path)

    call()
    assert {"/v1/turns", "/v1/pair", "/v1/settings", "/v1/speech"} <= called


def test_odd_events_find_no_crash(server):
    draft = server.voice(speak=False).say("Tell Dana the van is booked")["cards"][0]["id"]
    text = st.text(st.characters(), max_size=30) | st.sampled_from([draft, "\x00", "\ud800", "k"])
    odd = (
        text | st.integers() | st.floats() | st.none() | st.booleans() | st.lists(text, max_size=2)
    )
    likely = {
        "action": st.sampled_from([*get_args(events.Button), "shown"]),
        "id": text,
        "version": st.integers(0, 3),
        "format": st.sampled_from(["file", "pcm", "stream"]),
        "continuous": st.booleans(),
        "key": st.sampled_from(["a", "b", None]),
        "offset": st.sampled_from([0, 2, 2**40]),
        "sample_rate_hz": st.sampled_from([8000, 44_101, 192_000]),
        "index": st.integers(0, 2),
    }

    def event(model, wild):
        fields = {name: odd if wild else likely.get(name, text) for name in model.model_fields}
        fields["type"] = st.just(get_args(model.model_fields["type"].annotation)[0])
        needed = {n: fields.pop(n) for n, f in model.model_fields.items() if f.is_required()}
        return st.fixed_dictionaries(needed, optional=fields).map(json.dumps)

    made = (event(model, wild) for model in get_args(events.ClientEvent) for wild in (0, 0, 1))
    head = (MEMOS / "who-hasnt-replied.webm").read_bytes()[:600]
    frames = st.one_of(*made, st.binary(max_size=999), st.just(head), st.text(max_size=9))

    @settings(QUICK, max_examples=120)
    @given(
        st.sampled_from(["push_to_talk", "hands_free"]), st.lists(frames, min_size=4, max_size=14)
    )
    def talk(mode, sent):
        voice = server.voice(speak=False, mode=mode, session="s", received=2**29)
        for frame in sent:
            voice.socket.send(frame)
        voice.send("text", text="help")
        while voice.next("turn", "error").get("heard") != "help":
            pass
        voice.socket.close()
        assert "internal" not in [event.get("code") for event in voice.events]

    talk()
