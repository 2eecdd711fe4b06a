import os
import shutil
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from hypothesis import settings
from piper import SynthesisConfig

from benchmarks.postgres import initdb
from benchmarks.postgres import postgres as started_postgres
from saymail.cli.demo.calendar import connect_calendar
from saymail.cli.demo.mailbox import write_mailbox
from saymail.cli.wiring import Parts
from saymail.settings import Settings
from saymail.store.copying import copy_rows
from saymail.store.database import Database
from tests.support import NOW, Clock, Talk, required_program, sync

QUICK = ("understanding", "arguments", "features", "conversation")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# A developer's own settings must not reach the tests, though their model cache may.
for name in [name for name in os.environ if name.startswith("SAYMAIL_")]:
    if name != "SAYMAIL_MODELS":
        del os.environ[name]
os.environ["SAYMAIL_RESEARCH"] = "off"


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="use PostgreSQL in place of SQLite")
    parser.addoption("--quick", action="store_true", help="only understanding and the features")


def pytest_ignore_collect(collection_path, config):
    """The quick tests need no speech, browser, server or subprocess."""
    tests = Path(__file__).parent
    if not config.getoption("quick") or tests not in collection_path.parents:
        return None
    is_quick = collection_path.relative_to(tests).parts[0] in QUICK
    return None if is_quick and collection_path.name != "test_gate_property.py" else True


class SteadyVoiceParts(Parts):
    """Piper varies each rendition at random, and no test may pass or fail by chance."""

    def _load_voice(self, name):
        speaker = super()._load_voice(name)
        speaker._manner = SynthesisConfig(noise_scale=0, noise_w_scale=0)
        return speaker


@pytest.fixture(scope="session")
def models():
    """Parts whose real models are loaded once, and lent to every test's own Parts."""
    return SteadyVoiceParts(Settings())


@pytest.fixture(scope="session")
def demo_home(tmp_path_factory):
    root = tmp_path_factory.mktemp("demo")
    parts = Parts(Settings(home=root / "home"), Clock())
    name, address = write_mailbox(root / "mailbox", NOW)
    account = parts.office.accounts.add("local", name, [address], {"path": str(root / "mailbox")})
    connect_calendar(parts.office, root, NOW)
    sync(parts, account)
    parts.database.close()
    return root / "home"


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture(scope="session")
def postgres():
    required_program(initdb())
    with started_postgres() as server:
        yield server


@pytest.fixture(scope="session")
def postgres_templates(postgres, demo_home):
    """Databases to copy: an empty one, and the demo's."""
    urls = {demo: postgres.new_database() for demo in (False, True)}
    Database(urls[False]).close()
    with (
        closing(Database(demo_home / "saymail.db")) as source,
        closing(Database(urls[True])) as target,
        source.snapshot() as old,
        target.transaction() as new,
    ):
        copy_rows(old, new)
    return urls


@pytest.fixture
def database_kind(request):
    """The store's tests override this, to run on both."""
    return "postgres" if request.config.getoption("postgres") else "sqlite"


@pytest.fixture
def make_parts(tmp_path, models, clock, demo_home, database_kind, request):
    made = []
    with ExitStack() as stack:

        def make(demo=True, kind=database_kind, **options):
            home = tmp_path / f"home{len(made)}"
            if kind == "postgres":
                server = request.getfixturevalue("postgres")
                url = server.new_database(request.getfixturevalue("postgres_templates")[demo])
                stack.callback(server.drop, url)
                options = {"database_url": url, "secret_key": "k" * 32} | options
            elif demo:
                shutil.copytree(demo_home, home)
            parts = Parts(Settings(home=home, **{"time_zone": "UTC"} | options), clock)
            parts.interpreter, parts.encoder = models.interpreter, models.encoder
            parts.readers, parts.composer = models.readers, models.composer
            made.append(parts)
            stack.callback(lambda: parts.database.close())
            return parts

        yield make


@pytest.fixture
def parts(make_parts):
    return make_parts()


@pytest.fixture
def talk(parts, clock):
    return Talk(parts, clock)
