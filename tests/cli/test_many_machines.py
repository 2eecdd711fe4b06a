import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from benchmarks.phone import Phone
from tests.support import ME, eml, filed

SAYMAIL = Path(sys.executable).with_name("saymail")


def test_two_servers_and_a_worker_share_a_user(postgres, tmp_path):
    env = os.environ | {
        "SAYMAIL_HOME": str(tmp_path / "home"),
        "SAYMAIL_DATABASE_URL": postgres.new_database(),
        "SAYMAIL_SECRET_KEY": "k" * 32,
        "SAYMAIL_SYNC_SECONDS": "1",
        "SAYMAIL_LOG_FORMAT": "json",
        "SAYMAIL_TRANSCRIBER": "openai",  # nothing is spoken, and this loads no Whisper
        "SAYMAIL_TRANSCRIBER_URL": "http://127.0.0.1:1",
    }

    def start(*arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        process = stack.enter_context(
            subprocess.Popen([SAYMAIL, *arguments, "--json"], env=env, **pipes)
        )
        stack.callback(process.kill)
        return process

    def run(*arguments):
        out, error = (process := start(*arguments)).communicate()
        assert process.returncode == 0, error
        return [json.loads(line) for line in out.splitlines()]

    (inbox := tmp_path / "mail/inbox").mkdir(parents=True)
    (inbox / "1.eml").write_bytes(eml("Dana Wu <dana@x.example>", ME))
    with ExitStack() as stack:
        servers, worker = [start("serve", "--port", "0") for _ in range(2)], start("worker")
        run("user", "add", "Bo", "--time-zone", "Asia/Tokyo")
        run("user", "set", "bo", "undo_seconds=1")
        run("--user", "bo", "account", "add", "local", tmp_path / "mail", "--me", ME)
        token = run("--user", "bo", "device", "add", "phone")[0]["token"]
        first, second = (json.loads(s.stdout.readline())["url"][7:] for s in servers)
        phone = stack.enter_context(Phone(first, token, speak=False))
        phone.ask("Let me know when Dana writes")
        phone.ask("Tell Dana the van is booked")

        servers[0].kill()
        phone.address = second
        phone.connect()
        assert phone.ask("send it")["cards"][0]["status"] == "held"
        phone.hear(phone.next("outcome"))
        assert len(filed(tmp_path / "home")) == 1
        (inbox / "2.eml").write_bytes(eml("Dana Wu <dana@x.example>", ME, "Keys", days_ago=-9999))
        assert "Dana Wu wrote" in phone.next("announcement")["speech"]

        for process in (servers[1], worker):
            process.send_signal(signal.SIGTERM)
            logs = [
                json.loads(line)
                for line in process.communicate(timeout=60)[1].splitlines()
                if line[:1] == b"{"
            ]
            assert process.returncode in (0, -signal.SIGTERM)
            assert [line for line in logs if line["level"] == "error"] == []
        assert [(u["name"], u["accounts"]) for u in run("user", "list")] == [
            ("bo", 1),
            ("default", 0),
        ]
