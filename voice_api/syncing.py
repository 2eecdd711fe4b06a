"""Keeps every account in sync, each on its own thread so that none holds up another."""

import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from mail.office import Office
from mail.providers import ProviderError, Watchable
from voice_api.background import for_each, repeating
from voice_api.errors import log_failure
from voice_api.foreground import Foreground

_NEW_ACCOUNTS_EVERY_S = 1
_LEAST_PAUSE_S = 0.5
SIGNED_OUT_RETRY_S = 3600  # trying a refused password more often could lock the account


class _Stopping(BaseException):
    """Ends a long sync between two pages. It resumes from its cursor."""


@contextmanager
def keeping_in_sync(
    offices: Callable[[], list[Office]], interval_s: float, foreground: Foreground
) -> Iterator[None]:
    stop = threading.Event()
    threads: dict[str, threading.Thread] = {}

    def start_threads(office: Office) -> None:
        for account in office.accounts.all():
            if account.id not in threads:
                arguments = (office, account.id, interval_s, stop, foreground)
                threads[account.id] = threading.Thread(target=_follow, args=arguments, daemon=True)
                threads[account.id].start()

    try:
        with repeating(for_each(offices, start_threads), _NEW_ACCOUNTS_EVERY_S):
            yield
    finally:
        stop.set()
        for thread in threads.values():
            thread.join(2)


def _follow(
    office: Office,
    account_id: str,
    interval_s: float,
    stop: threading.Event,
    foreground: Foreground,
) -> None:
    def progress(added: int, remaining: int | None) -> None:
        foreground.give_way()
        if stop.is_set():
            raise _Stopping

    last_try = -math.inf
    while not stop.is_set() and (account := office.accounts.get(account_id)):
        pause_s = interval_s
        try:
            if not account.signed_out or time.monotonic() - last_try > SIGNED_OUT_RETRY_S:
                last_try = time.monotonic()
                if office.sync.run(account, progress).error is None:
                    with suppress(ProviderError), office.post.provider(account_id) as provider:
                        if isinstance(provider, Watchable):
                            provider.wait_for_mail(interval_s, stop.is_set)
                            pause_s = _LEAST_PAUSE_S
        except _Stopping:
            return
        except Exception as error:
            log_failure("A sync failed", error)
        stop.wait(pause_s)
