"""Files shared from a device."""

from saymail.store import shared_files
from saymail.store.devices import add_device
from saymail.store.users import add_user
from voice_api import files


def share(server, name, data=b"\xff\xd8", **headers):
    return server.http.post("/v1/files", params={"name": name}, content=data, headers=headers)


def test_a_file_is_shared_attached_and_only_its_owners(server):
    file = share(server, "../photos/door\r\n.jpg").json()
    assert (file["name"], file["size"]) == ("door .jpg", 2)
    assert share(server, "door .jpg").json()["id"] == file["id"]
    token = add_device(add_user(server.parts.database, "other"), "phone")[1]
    other = {"Authorization": f"Bearer {token}"}
    assert server.http.get("/v1/files", headers=other).json() == {"files": []}
    assert server.http.delete(f"/v1/files/{file['id']}", headers=other).status_code == 404

    voice = server.voice(speak=False)
    [card] = voice.say("Tell Dana I'm late")["cards"]
    voice.send("card", action="attach", id=card["id"], version=1, file=file["id"])
    [card] = voice.next("turn")["cards"]
    assert (card["attachments"], card["version"]) == (["door .jpg"], 2)

    assert server.http.get("/v1/files").json() == {"files": [file]}
    assert server.http.delete(f"/v1/files/{file['id']}").status_code == 204
    assert server.http.get("/v1/files").json() == {"files": []}


def test_each_refusal_has_its_code(server, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_MB", 1)
    monkeypatch.setattr(shared_files, "ROOM_MB", 1)
    assert share(server, "full.bin", bytes(shared_files.MB)).status_code == 201
    refusals = [
        share(server, "a.jpg", Authorization=""),
        share(server, ""),
        share(server, "a.jpg", b""),
        share(server, "a.jpg", **{"Content-Type": "multipart/form-data"}),
        share(server, "a.jpg", bytes(shared_files.MB + 1)),
        share(server, "a.jpg"),
    ]
    assert [(one.status_code, one.json()["code"]) for one in refusals] == [
        (401, "unauthorized"),
        *[(400, "bad_request")] * 3,
        (413, "file_too_large"),
        (409, "no_room"),
    ]
