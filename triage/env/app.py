"""The server as `openenv.yaml` names it, for tools that start it themselves."""

from triage.env.inboxes import Worded
from triage.env.server import create_app

app = create_app(Worded())
