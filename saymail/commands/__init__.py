"""The commands, grouped by subject, and what they share."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from saymail.errors import SetupError

if TYPE_CHECKING:
    from saymail.wiring import Parts

Json = Annotated[bool, typer.Option("--json", help="Print JSON Lines.")]


def load_parts() -> Parts:
    from saymail.settings import load_settings
    from saymail.wiring import Parts

    return Parts(load_settings())


def launcher() -> str:
    """How the user starts Saymail, for the commands that hints spell out."""
    if named := os.environ.get("SAYMAIL_LAUNCHER"):
        return named
    folder = str(Path(sys.argv[0]).parent)
    return "saymail" if folder in os.get_exec_path() else sys.argv[0]


def input_lines() -> Iterator[str]:
    for line in sys.stdin.buffer:
        try:
            yield line.decode("utf-8-sig").strip()
        except UnicodeDecodeError:
            yield line.decode("cp1252", "replace").strip()


def whole_id(typed: str, kind: str, ending_in: Callable[[str], list[str]]) -> str:
    """Tables print only the end of an id."""
    found = ending_in(typed.lower()) if typed.isalnum() and len(typed) >= 6 else []
    if len(found) > 1:
        raise SetupError(f"Several ids end in {typed!r}; --json prints them whole.")
    if not found:
        raise SetupError(f"No {kind} has the id {typed!r}.")
    return found[0]


def agree_to(loss: str, yes: bool) -> None:
    """Asks at a terminal. Anywhere else it takes --yes."""
    if not (yes or (sys.stdin.isatty() and typer.confirm(f"{loss}. Go on?", err=True))):
        raise SetupError(f"{loss}; pass --yes to do so.")
