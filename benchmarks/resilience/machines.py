"""Processes that can be killed, and a disk that can be filled."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

# Turns are typed, so a transcriber that is never asked spares each start the loading of Whisper.
TYPED_ONLY = {
    "SAYMAIL_TRANSCRIBER": "openai",
    "SAYMAIL_TRANSCRIBER_URL": "http://127.0.0.1:1",
    "SAYMAIL_MAX_TURNS_PER_MINUTE": "100000",
}


class Process:
    def __init__(self, command: str, settings: dict[str, str]) -> None:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = str(probe.getsockname()[1])
        self.url, self._command = f"http://127.0.0.1:{port}", command
        self._settings = os.environ | TYPED_ONLY | settings | {"SAYMAIL_PORT": port}
        self.start()

    def start(self) -> None:
        self._process = subprocess.Popen(
            [Path(sys.executable).with_name("saymail"), self._command],
            env=self._settings,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    @property
    def is_ready(self) -> bool:
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/v1/ready", timeout=1, trust_env=False).is_success
        return False


@contextmanager
def small_disk(megabytes: int) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m,mode=755", "tmpfs", folder]
        if subprocess.run(mount).returncode:
            sys.exit("This benchmark fills a small tmpfs, so it needs Linux and root.")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(disk: Path) -> Iterator[None]:
    with suppress(OSError), (disk / "filler").open("wb", buffering=0) as filler:
        while filler.write(bytes(4096)):
            pass
    try:
        yield
    finally:
        (disk / "filler").unlink()
