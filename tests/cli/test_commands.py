"""The installed `saymail` command, run as a user would."""

import json
import os
import shutil
import signal
import ssl
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
import trustme

from tests.support import ME, MEMOS, eml, filed

SAYMAIL = Path(sys.executable).with_name("saymail")


@pytest.fixture
def saymail(tmp_path):
    env = os.environ | {"SAYMAIL_HOME": str(tmp_path / "home"), "SAYMAIL_UNDO_SECONDS": "1"}

    def run(*arguments, input="", status=0, **variables):
        done = subprocess.run(
            [SAYMAIL, *map(str, arguments), "--json"],
            input=input, capture_output=True, text=True, cwd=tmp_path, env=env | variables,
        )  # fmt: skip
        assert done.returncode == status, done.stderr
        run.stderr = done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def start(*arguments, **variables):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            [SAYMAIL, *arguments, "--json"],
            text=True,
            env=env | variables,
            # A test run that was started in the background hands down an ignored Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **pipes,
        )

    run.home, run.start = tmp_path / "home", start
    return run


@pytest.fixture
def connected(saymail, tmp_path):
    for name, raw in {
        "inbox/1.eml": eml(
            "Dana Wu <dana@x.example>",
            "alias@home.example",
            "Plan",
            "Agreed?\n\nOn 9 March 2026, Mel wrote:\n> Old",
            Message_ID="<1@x>",
        ),
        "sent/2.eml": eml(ME, "Bo Ek <bo@x.example>", "Keys", "Found them?", Message_ID="<2@x>"),
    }.items():
        (tmp_path / "mail" / name).parent.mkdir(parents=True)
        (tmp_path / "mail" / name).write_bytes(raw)
    assert (
        saymail("account", "add", "local", "mail", "--me", ME, "alias@home.example")[0]["added"]
        == 2
    )
    return saymail


def test_the_demo_files_a_reply_answers_both_questions_and_can_be_run_again(saymail, tmp_path):
    turns = saymail("demo")
    assert [turn["intent"] for turn in turns] == [
        "write.reply",
        "control.send",
        "read.followups",
        "read.attention",
    ]
    out = tmp_path / "saymail-demo"
    assert [message["Subject"] for message in filed(out)] == ["Re: Contract review"]
    assert (out / "audio/1-reply.wav").stat().st_size > 100_000
    assert not saymail.home.exists()
    [own] = saymail("demo", MEMOS / "tell-sam.wav")
    assert (own["cards"][0]["type"], filed(out)) == ("choice", [])


def test_the_demo_leaves_other_peoples_folders_alone(saymail, tmp_path):
    (tmp_path / "mine/sent").mkdir(parents=True)
    saymail("demo", "--out", "mine", status=1)
    assert "not a demo's" in saymail.stderr and (tmp_path / "mine/sent").exists()


def test_listings(connected):
    [message] = connected("inbox", "--unread")
    assert message["sender"] == {"name": "Dana Wu", "address": "dana@x.example"}
    fields = [message[key] for key in ("message_id", "text", "kind", "category", "action_needed")]
    assert fields == ["<1@x>", "Agreed?", "person", "needs_reply", True]
    [thread] = connected("followups")
    assert (thread["message_id"], thread["account"], thread["subject"]) == ("<2@x>", ME, "Keys")
    assert connected("followups", "--days", thread["age_days"] + 1) == []
    assert connected("followups", "--all", "--working-days") == [thread]
    assert connected("sync")[0]["added"] == 0


def test_voice_never_sends_and_ask_goes_on_from_it(connected):
    [turn] = connected("voice", MEMOS / "reply-to-dana.ogg", "--save-speech", "out.wav")
    [again] = connected("voice", MEMOS / "send-it.m4a")
    assert (again["cards"][0]["status"], filed(connected.home)) == ("draft", [])
    connected("ask", "send it", "--resume", turn["id"])
    [message] = filed(connected.home)
    assert (message["From"], message["In-Reply-To"]) == ("alias@home.example", "<1@x>")
    assert "not delivered" in connected.stderr


def test_chat_gives_one_turn_a_line_and_waits_for_held_mail(connected):
    turns = connected("chat", input="\ufeffTell Bo the keys are here\r\n\r\nyes\r\n")
    assert [turn["intent"] for turn in turns] == ["write.new", "other", "control.yes"]
    assert len(filed(connected.home)) == 1


def test_ctrl_c_inside_the_undo_window_stops_the_message(connected):
    with connected.start("chat", SAYMAIL_UNDO_SECONDS="60") as chat:
        chat.stdin.write("Tell Bo hello\nsend it\n")
        chat.stdin.close()
        assert "Waiting" in chat.stderr.readline()
        chat.send_signal(signal.SIGINT)
        assert "is a draft again" in chat.stderr.read()
    assert connected("ask", "did it send")[0]["cards"][0]["status"] == "draft"


def test_understand_does_nothing(connected):
    lines = connected("understand", input="ask Zed if he is in\nwho owes me a reply\n")
    assert [one["name"] for line in lines for one in line.pop("commands")] == [
        "Compose",
        "ListFollowups",
    ]
    assert lines == [
        {"intent": "write.new", "people": ["Zed"], "body": "Are you in?"},
        {"intent": "read.followups", "people": [], "body": None},
    ]
    assert connected("ask", "send it")[0]["speech"] == "There's no draft waiting."


def test_convert_and_transcribe_go_by_content_and_past_a_bad_file(saymail, tmp_path):
    shutil.copy(MEMOS / "who-hasnt-replied.webm", tmp_path / "memo.wav")
    (tmp_path / "notes.mp3").write_text("not audio")
    saymail("convert", "memo.wav", "out.MP3")
    bad, missing, good = saymail("transcribe", "notes.mp3", "gone.ogg", "out.MP3", status=1)
    assert "not audio" in bad["error"] and "No such file" in missing["error"]
    assert (good["file"], good["text"].lower()) == ("out.MP3", "who hasn't replied to me?")
    saymail("convert", "out.MP3", "memo.wav", status=1)
    assert "--force" in saymail.stderr


def test_serve_takes_a_device_token(connected):
    [device] = connected("device", "add", "phone")
    with connected.start("serve", "--port", "0") as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            headers = {"Authorization": f"Bearer {device['token']}"}
            with httpx.Client(base_url=url, headers=headers, timeout=60, trust_env=False) as http:
                assert "Dana Wu" in http.post("/v1/turns", json={"text": "what needs me"}).text
                connected("device", "revoke", "phone")
                assert http.post("/v1/turns", json={"text": "help"}).status_code == 401
        finally:
            server.terminate()
    assert connected("device", "list") == []


def test_a_phone_pairs_over_the_servers_own_certificate(connected, tmp_path):
    authority, trust = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trust)
    issued = authority.issue_cert("localhost")
    issued.cert_chain_pems[0].write_to_path(cert := tmp_path / "cert.pem")
    issued.private_key_pem.write_to_path(key := tmp_path / "key.pem")
    connected("serve", "--cert", cert, status=1)
    assert "add --key" in connected.stderr
    with connected.start("serve", "--port", "0", "--cert", cert, "--key", key) as server:
        try:
            assert json.loads(server.stdout.readline())["url"].startswith("https://")
            [pairing] = connected("pair")
            address, code = pairing["url"].split("/#pair=")
            answer = httpx.post(
                f"{address}/v1/pair", json={"code": code}, verify=trust, trust_env=False
            )
            assert address.startswith("https://localhost:") and answer.json()["name"] == "Phone"
        finally:
            server.terminate()


@pytest.mark.parametrize(
    ("arguments", "variables", "status", "cause"),
    [
        (["inbox"], {}, 1, "No mailbox is connected"),
        (["voice", "gone.ogg"], {}, 1, "gone.ogg: No such file"),
        (["account", "add", "local", "gone", "--me", ME], {}, 1, "does not exist"),
        (["account", "add", "local", ".", "--me", ME], {}, 1, "holds no mail"),
        (["account", "add", "local", ".", "--me", "mel"], {}, 1, "'mel' is not one"),
        (["followups", "--days", "-1"], {}, 2, "--days"),
        (["pair", "--url", "https://x.example/mail"], {}, 1, "no path"),
        (["serve"], {"SAYMAIL_MEMO_FOLDER": "gone"}, 1, "not a folder"),
        (["ask", "hi", "--resume", "gone"], {}, 1, "no such turn"),
        (["sync"], {"SAYMAIL_THREADS": "many"}, 1, "SAYMAIL_THREADS is not valid"),
        (["voice", MEMOS / "send-it.m4a"], {"SAYMAIL_WHISPER_MODEL": "huge"}, 1, "'huge'"),
    ],
)
def test_a_failure_is_one_sentence(saymail, arguments, variables, status, cause):
    assert saymail(*arguments, status=status, **variables) == []
    [sentence] = saymail.stderr.splitlines()
    assert cause in sentence


def test_removing_an_account_erases_its_data_but_asks_about_drafts(connected):
    [account] = connected("account", "list")
    assert (account["label"], account["messages"], account["error"]) == ("home", 2, None)
    connected("ask", "Reply to Dana, the password is swordfish")
    connected("account", "remove", "home", status=1)
    assert "1 unsent draft" in connected.stderr
    connected("account", "remove", ME, "--yes")
    assert connected("account", "list") == []
    stored = b"".join(file.read_bytes() for file in connected.home.glob("saymail.db*"))
    assert [word for word in (b"swordfish", b"Agreed", b"dana@", b"<1@x>") if word in stored] == []


def test_one_failing_account_stops_no_other_and_the_doctor_says_how_to_mend_it(
    connected, tmp_path, models
):
    assert models.speaker and models.transcriber.whisper() and models.interpreter.parser
    (tmp_path / "other").mkdir()
    (tmp_path / "other/1.eml").write_bytes(eml("cy@x.example", "mel@acme.example"))
    connected("account", "add", "local", "other", "--me", "mel@acme.example", "--label", "work")
    assert all(finding["ok"] for finding in connected("doctor"))
    shutil.rmtree(tmp_path / "mail")
    (tmp_path / "other/2.eml").write_bytes(eml("cy@x.example", "mel@acme.example", "New"))
    home, work = connected("sync", status=1)
    assert ("does not exist" in home["error"], work["added"]) == (True, 1)
    findings = connected(
        "doctor", status=1, SAYMAIL_MODELS=str(tmp_path / "none"), SAYMAIL_UNDO_SECOND="1"
    )
    wrong = {finding["check"]: finding["mend"] for finding in findings if not finding["ok"]}
    models = {"recognition", "voice", "understanding", "composing", "answers"}
    assert set(wrong) == {"settings", *models, ME}
    assert "SAYMAIL_UNDO_SECONDS" in wrong["settings"] and "account remove" in wrong[ME]


def test_a_command_says_that_scheduled_mail_waits_for_the_server(connected):
    turns = connected("chat", input="Tell Bo hello\nsend it tomorrow at eight\n")
    assert (turns[1]["cards"][0]["status"], filed(connected.home)) == ("held", [])
    assert "serve" in connected.stderr
