"""The one place that steers Python's garbage collector."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache


@contextmanager
def paused() -> Iterator[None]:
    """For work such as a build, where nearly all that is allocated lives until the end."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


def keep_existing() -> None:
    """Never look at the objects that exist now, such as the libraries, which stay for good."""
    gc.freeze()


def start_in_worker() -> None:
    """Looking at inherited objects would make the system copy the parent's memory."""
    keep_existing()
    gc.set_threshold(50_000)
    gc.enable()


def free_old_site() -> None:
    """One small cycle can hold a whole Site, and its pages are untracked, so they never prompt a collection."""
    gc.collect()


def leave_for_exit(result: object) -> None:
    """Never free a command's result: the system takes the memory back sooner, by 0.15 s at 100,000 pages."""
    cycle = [result]
    cycle.append(cycle)
    gc.freeze()


@cache
def free_all_at_exit() -> None:
    """Overrules `leave_for_exit`, for a library that reports each object of its own that is never freed."""
    atexit.register(gc.unfreeze)
