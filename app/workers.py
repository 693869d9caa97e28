"""Spreads work over the machine's cores."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar, cast

from . import garbage_collector
from .model.problems import Failure, error

if TYPE_CHECKING:
    from concurrent.futures import Executor

Shared = TypeVar("Shared")
Job = TypeVar("Job")
Result = TypeVar("Result")

Advance = Callable[[str, int, int], None]
"""Told the stage's name, the steps done and the steps in all."""

# A spawned process imports the main script again, which is safe only where that script is our own command.
may_spawn = False
_work: tuple[Callable[[Any, Any], Any], Any]


def batches(items: Sequence[Job], size: int) -> list[Sequence[Job]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def may_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1


def spread(
    function: Callable[[Shared, Job], Result], shared: Shared, jobs: Sequence[Job], own: Sequence[Job] = ()
) -> Iterator[Result]:
    """`function(shared, job)` for each job, in order, after the `own` jobs, which this process does meanwhile."""
    cores = min(count_cores(), (len(jobs) + bool(own)) // (1 if may_fork() else 12), 32)
    if cores < 2 or not jobs or not (may_fork() or may_spawn):  # a few jobs are not worth starting processes for
        yield from (function(shared, job) for job in (*own, *jobs))
        return
    with _pool(min(cores, len(jobs)), function, shared) as pool:
        results = pool.map(_run, jobs)
        yield from (function(shared, job) for job in own)
        yield from results


@contextmanager
def in_background(
    function: Callable[[Shared], Result], shared: Shared, *, is_worthwhile: bool = True
) -> Iterator[Callable[[], Result]]:
    """Gives a way to get `function(shared)`, which a forked worker starts on at once where there is a core for it."""
    if not is_worthwhile or count_cores() < 2 or not may_fork():
        yield partial(function, shared)
        return
    from multiprocessing import get_context

    context = get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def work() -> None:
        _start(function, shared)
        sender.send(function(shared))

    # With no pool, since that has a thread, and this process could then not fork again meanwhile.
    worker = context.Process(target=work, daemon=True)
    worker.start()
    sender.close()

    def result() -> Result:
        try:
            return cast(Result, receiver.recv())
        except EOFError:  # the worker failed, and will do so again here, where it can be reported
            return function(shared)

    try:
        yield result
    finally:
        receiver.close()
        worker.kill()
        worker.join()


@contextmanager
def _pool(workers: int, function: Callable[[Any, Any], Any], shared: Any) -> "Iterator[Executor]":
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(workers, get_context("fork" if may_fork() else "spawn"), _start, (function, shared))
    try:
        yield pool
    except BrokenExecutor:
        hint = "the machine may be short of memory; free some and try again"
        raise Failure(error("worker", "twinmap", "a worker process was stopped from outside", hint)) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start(function: Callable[..., Any], shared: Any) -> None:
    global _work
    _work = function, shared
    garbage_collector.start_in_worker()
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
