"""Gives freed memory back to the system."""

import ctypes
import sys

_TRIM = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def release_memory() -> None:
    """A model's large working arrays leave hundreds of megabytes free, which glibc would keep."""
    if _TRIM:
        _TRIM(0)
