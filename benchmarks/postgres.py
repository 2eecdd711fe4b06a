"""A real PostgreSQL on loopback, in a folder of its own. Tests use it too."""

import os
import secrets
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg


def initdb() -> str:
    """Debian keeps it off the path."""
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    return shutil.which("initdb") or str(found[-1] if found else "initdb")


class Postgres:
    def __init__(self, folder: Path, durable: bool) -> None:
        self._folder, self._durable = folder, durable
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]
        if self._user:
            shutil.chown(folder, self._user)
        options = "-U saymail -A trust -E UTF8 --locale C.UTF-8 --no-sync --wal-segsize 1"
        self._run("initdb", *options.split())

    def start(self) -> None:
        options = f"-p {self._port} -h 127.0.0.1 -k '' -N 300{'' if self._durable else ' -F'}"
        self._run("pg_ctl", "start", "-o", options, "-l", os.devnull)

    def crash(self) -> None:
        """With no checkpoint, so the next start recovers from its log."""
        self._run("pg_ctl", "stop", "-m", "immediate", check=False)

    def new_database(self, like: str = "") -> str:
        """Its URL. `like` is that of one to copy."""
        name, template = f"db{secrets.token_hex(6)}", like.rpartition("/")[2] or "template1"
        self.execute(self._url("postgres"), f"CREATE DATABASE {name} TEMPLATE {template}")
        return self._url(name)

    def drop(self, url: str) -> None:
        self.execute(self._url("postgres"), f"DROP DATABASE {url.rpartition('/')[2]} (FORCE)")

    def execute(self, url: str, *statements: str) -> list[tuple[object, ...]]:
        """Gives the last one's rows."""
        with psycopg.connect(url, autocommit=True) as connection:
            for statement in statements:
                cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def _url(self, name: str) -> str:
        return f"postgresql://saymail@127.0.0.1:{self._port}/{name}"

    def _run(self, program: str, *arguments: str, check: bool = True) -> None:
        command = [Path(initdb()).resolve().with_name(program), "-D", self._folder / "data"]
        subprocess.run(
            [*command, *arguments], user=self._user, cwd="/", check=check, capture_output=True
        )


@contextmanager
def postgres(durable: bool = False, folder: Path | None = None) -> Iterator[Postgres]:
    with TemporaryDirectory(prefix="postgres", dir=folder) as own:
        server = Postgres(Path(own), durable)
        server.start()
        try:
            yield server
        finally:
            server.crash()
