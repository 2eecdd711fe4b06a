"""One user can get nothing of another's, by any route or event."""

import json
from datetime import timedelta
from typing import get_args

import pytest
from websockets.exceptions import ConnectionClosed

from saymail.cli.own_settings import change
from saymail.errors import SetupError
from saymail.store.copying import tables_of
from saymail.store.devices import add_device, list_devices
from saymail.store.users import add_user
from tests.support import MEMOS, on_both_databases  # noqa: F401
from voice_api import events
from voice_api.app import create_app

SECRETS = ("Dana", "Whitfield", "Martha", "quokka", "fernhill", "secret phone")
OPEN = {"/v1/health", "/v1/ready", "/metrics"}


@pytest.fixture
def victim(server):
    """A draft that is waiting, a session, a follow-up and a device, with all their rows."""
    store = server.parts.office.store
    add_device(store, "secret phone")
    server.http.patch("/v1/settings", json={"signature": "quokka"})
    voice = server.voice(speak=False, session="s")
    followup = voice.say("Who hasn't replied?")["cards"][0]
    voice.send("text", text="Tell Dana the quokka is here", key="k")
    voice.hear(turn := voice.next("turn"))
    voice.send("card", action="shown", id=turn["cards"][0]["id"], version=1)
    server.http.post("/v1/turns", json={"text": "Who is Dana?"}, headers={"Idempotency-Key": "k"})
    voice.say("read it back")

    def rows():
        with server.parts.database.snapshot() as connection:
            tables = tables_of(connection)
            names = ("outbox", "devices", "turns", "sessions", "messages", "shared_files")
            queries = (tables[n].select().where(tables[n].c.owner == store.owner) for n in names)
            return [sorted(map(repr, connection.execute(query))) for query in queries]

    file = server.http.post("/v1/files", params={"name": "quokka.txt"}, content=b"x").json()
    before = rows()
    ids = [turn["id"], turn["cards"][0]["id"], followup["id"], list_devices(store)[0].id]
    yield [*ids, file["id"]]
    assert rows() == before


@pytest.fixture
def other(server):
    return add_device(add_user(server.parts.database, "bo"), "phone")[1]


def test_every_route_gives_another_user_and_a_stranger_nothing(server, victim, other):
    bodies = {
        ("post", "/v1/turns"): lambda id: {"text": "send it", "resume": id},
        ("post", "/v1/pair"): lambda id: {"code": id},
        ("delete", "/v1/devices/{id}"): lambda id: None,
        ("get", "/v1/settings"): lambda id: None,
        ("patch", "/v1/settings"): lambda id: {"private_mode": False},
        ("get", "/v1/drafts"): lambda id: None,
        ("get", "/v1/files"): lambda id: None,
        ("post", "/v1/files"): lambda id: {"any": "content"},
        ("delete", "/v1/files/{id}"): lambda id: None,
        ("post", "/v1/speech"): lambda id: {"text": ""},
        **dict.fromkeys((("get", path) for path in OPEN), lambda id: None),
    }
    paths = create_app(server.backend).openapi()["paths"]
    assert {(method, path) for path in paths for method in paths[path]} == set(bodies)
    for (method, path), body in bodies.items():
        for id in victim:
            for token in (other, ""):
                headers = {"Authorization": f"Bearer {token}".strip(), "Idempotency-Key": "k"}
                answer = server.http.request(
                    method, path.format(id=id), json=body(id), headers=headers, params={"name": "a"}
                )
                assert not any(word in answer.text for word in SECRETS)
                is_theirs = token and id not in f"{body(id)} {path.format(id=id)}"
                assert answer.is_success == bool(is_theirs or path in OPEN), (path, answer.text)


def test_every_event_gives_another_user_and_a_stranger_nothing(server, victim, other):
    actions = (*get_args(events.Button), "shown")
    tried = [
        {"type": "text", "text": "send it", "key": "k"},
        {"type": "text", "text": "What drafts do I have?"},
        *(
            {"type": "card", "action": action, "id": id, "version": 1}
            | ({"body": "x"} if action == "edit" else {})
            for action in actions
            for id in victim
        ),
        *({"type": "played", "id": id} for id in victim),
        *({"type": name} for name in ("interrupt", "ping", "audio_start", "audio_end")),
    ]
    declared = {
        get_args(e.model_fields["type"].annotation)[0] for e in get_args(events.ClientEvent)
    }
    assert {event["type"] for event in tried} | {"hello"} == declared

    voice = server.voice(token=other, speak=False, session="s")
    for event in tried:
        voice.send(**event)
    voice.audio((MEMOS / "send-it.m4a").read_bytes())
    while not any(event["type"] == "transcript" for event in voice.events):
        voice.next("transcript", "error")
    assert voice.next("turn")["speech"] == "There's no draft waiting."
    assert not any(word in json.dumps(voice.events) for word in SECRETS)

    resuming = server.voice(greet=False)
    resuming.send("hello", token=other, resume=victim[0])
    assert resuming.next("error")["code"] == "unknown_turn"
    for event in {event["type"]: event for event in tried}.values():
        stranger = server.voice(greet=False)
        stranger.send(**event)
        assert stranger.next("error")["code"] == "unauthorized"
        with pytest.raises(ConnectionClosed):
            stranger.next("turn")


def test_each_user_has_their_own_settings_and_nobody_elses_push_topic(make_parts, tmp_path):
    parts = make_parts(ntfy_url="https://ntfy.example/mine", memo_folder=tmp_path, undo_seconds=5)
    store = add_user(parts.database, "bo")
    change(store, ["time_zone=Asia/Tokyo", "work-starts=07:30", "research=off"], None)
    mine, theirs = parts.services(), parts.services(store.owner)
    assert mine.push and mine.preferences.memo_folder and str(mine.preferences.zone) == "UTC"
    assert not (theirs.push or theirs.preferences.memo_folder)
    assert theirs.context().now.utcoffset() == timedelta(hours=9)
    assert (theirs.preferences.working_hours[0].minute, theirs.preferences.undo_window.seconds) == (
        30,
        5,
    )
    for wrong in ("undo_seconds=-1", "time_zone=Mars/Olympus", "port=1"):
        with pytest.raises(SetupError, match=wrong.partition("=")[0]):
            change(store, [wrong], None)
