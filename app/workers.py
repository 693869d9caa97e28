"""Spreads work over the machine's cores."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

from .problems import Failure, error

Shared = TypeVar("Shared")
Job = TypeVar("Job")
Result = TypeVar("Result")

# A spawned process imports the main script again, which is safe only where that script is our own command.
may_spawn = False
_work: tuple[Callable[[Any, Any], Any], Any]


def batches(items: Sequence[Job], size: int) -> list[Sequence[Job]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def spread(function: Callable[[Shared, Job], Result], shared: Shared, jobs: Sequence[Job]) -> Iterator[Result]:
    """`function(shared, job)` for each job, in order. A few jobs are not worth starting processes for."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    may_fork = sys.platform == "linux" and threading.active_count() == 1
    cores = min(cores, len(jobs) // (1 if may_fork else 12), 32)
    if cores < 2 or not (may_fork or may_spawn):
        yield from (function(shared, job) for job in jobs)
        return

    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(cores, get_context("fork" if may_fork else "spawn"), _start, (function, shared))
    try:
        yield from pool.map(_run, jobs)
    except BrokenExecutor:
        hint = "the machine may be short of memory; free some and try again"
        raise Failure(error("worker", "twinmap", "a worker process was stopped from outside", hint)) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(function: Callable[[Any, Any], Any], shared: Any) -> None:
    global _work
    _work = function, shared
    gc.freeze()  # collecting inherited objects would only copy the parent's memory
    gc.enable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def end_with_parent() -> None:
    """A worker that outlived a killed build would go on writing under the next one."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _run(job: Any) -> Any:
    function, shared = _work
    return function(shared, job)
