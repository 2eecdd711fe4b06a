"""Carries out actions, for every surface. Each module here serves one subject."""

from concurrent.futures import Future, ThreadPoolExecutor
from functools import singledispatch
from typing import Any

from dialogue.actions import Action, Errand
from dialogue.desk import Desk
from dialogue.loading import load_modules_of


class Overtaken(Exception):
    """Something moved on between planning and acting, so the turn must be planned again."""


@singledispatch
def carry_out(action: Action, desk: Desk) -> bool:
    """False if what it acts on is no longer as the skill saw it."""
    raise TypeError(f"Nothing carries out {type(action).__name__}.")


@singledispatch
def run_errand(errand: Errand, desk: Desk) -> Any:
    """Runs outside any transaction, and goes on when the turn has stopped waiting for it."""
    raise TypeError(f"Nothing runs {type(errand).__name__}.")


def start_errand(errand: Errand, desk: Desk) -> Future[Any]:
    load_modules_of(__name__)
    runner = ThreadPoolExecutor(1, "errand")  # a command waits for its thread before it exits
    try:
        return runner.submit(run_errand, errand, desk)
    finally:
        runner.shutdown(wait=False)
