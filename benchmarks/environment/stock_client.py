"""Plays a few steps with OpenEnv's own client. It runs in an environment without Saymail."""

import sys

from openenv.core import GenericEnvClient

with GenericEnvClient(base_url=sys.argv[1]).sync() as env:
    inbox = env.reset(seed=1, task="medium").observation["inbox_summary"]
    boss = next(mail["id"] for mail in inbox if mail["sender"] == "boss@comp.com")
    assert env.step({"command": "read", "email_id": boss}).observation["current_email"]["body"]
    assert env.step({"command": "flag", "email_id": boss}).reward > 0
    assert env.step({"command": "fly"}).observation["feedback"]
    assert env.step({"command": "done"}).done
    assert env.state()["step_count"] == 4
