"""Spreads work over the machine's cores."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from . import garbage_collector
from .model.problems import Failure, error

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Shared = TypeVar("Shared")
Job = TypeVar("Job")
Result = TypeVar("Result")

Advance = Callable[[str, int, int], None]
"""Told the stage's name, the steps done and the steps in all."""

MOST_WORKERS = 32
# A spawned process imports the main script again, which is safe only where that script is our own command.
may_spawn = False


def batches(items: Sequence[Job], size: int) -> list[Sequence[Job]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def tapering(items: Sequence[Job], size: int) -> list[Sequence[Job]]:
    """Batches that grow smaller towards the end, so that all the processes finish together."""
    if len(items) <= size:
        return batches(items, size)
    found, start, shares = [], 0, 3 * count_cores()
    while start < len(items):
        found.append(items[start : start + min(size, max((len(items) - start) // shares, size // 8, 1))])
        start += len(found[-1])
    return found


def count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def may_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1


def forks_at_hand() -> int:
    """How many workers can start at once and at little cost."""
    cores = min(count_cores(), MOST_WORKERS)
    return cores if cores > 1 and may_fork() else 0


def workers_for(jobs: int) -> int:
    """Besides this process. Each must get enough to repay its start, which takes far longer if it is spawned."""
    processes = max(jobs // 4, min(jobs, 2)) if may_fork() else jobs // 20 if may_spawn else 1
    return min(processes, count_cores(), MOST_WORKERS) - 1


def spread(
    function: Callable[[Shared, Job], Result],
    shared: Shared,
    jobs: Sequence[Job],
    own: Sequence[Job] = (),
    meanwhile: Callable[[], None] | None = None,
) -> Iterator[Result]:
    """`function(shared, job)` for each job, in order, after the `own` jobs, which only this process may do.

    `meanwhile` is called as soon as the workers have started.
    """
    with started(workers_for(len(jobs) + bool(own)) if jobs else 0, function, shared, jobs) as results:
        if meanwhile:
            meanwhile()
        yield from (function(shared, job) for job in own)
        yield from results


@contextmanager
def in_background(function: Callable[[Shared], Result], shared: Shared) -> Iterator[Callable[[], Result]]:
    """Gives a way to get `function(shared)`, which a forked worker starts on at once where there is a core for it."""
    with started(min(forks_at_hand(), 1), lambda _, job: function(job), None, [shared]) as results:
        yield partial(next, results)


@contextmanager
def started(
    workers: int, function: Callable[[Shared, Job], Result], shared: Shared, jobs: Sequence[Job]
) -> Iterator[Iterator[Result]]:
    """Gives the jobs' results, in order. Without workers, each job is done when its result is asked for."""
    if workers < 1:
        yield (function(shared, job) for job in jobs)
        return
    with closing(Workers(workers, partial(function, shared), jobs)) as running:
        yield map(running.result, range(len(jobs)))


class Turn:
    """The number of the next job, which lies in a pipe that all the processes share."""

    def __init__(self, context: Any) -> None:
        self.lock, (self.receiver, self.sender) = context.Lock(), context.Pipe(duplex=False)
        self.sender.send(0)

    def take(self, check: Callable[[], None] | None = None) -> int:
        """`check` is called while this waits, in case the lock's holder was killed."""
        while not self.lock.acquire(timeout=1):
            if check:
                check()
        number: int = self.receiver.recv()
        self.sender.send(number + 1)
        self.lock.release()
        return number

    def close(self) -> None:
        self.receiver.close()
        self.sender.close()


class Workers(Generic[Job, Result]):
    """Processes that each take the next job when they are free, as this one does rather than wait.

    A ProcessPoolExecutor costs one more process, with its copy of the memory, and its threads forbid forking again.
    """

    def __init__(self, count: int, function: Callable[[Job], Result], jobs: Sequence[Job]) -> None:
        from multiprocessing import get_context

        context: Any = get_context("fork" if may_fork() else "spawn")
        self.function, self.jobs, self.turn = function, jobs, Turn(context)
        self.results: dict[int, Result] = {}
        self.processes: dict[Connection, Any] = {}
        for _ in range(count):
            receiver, sender = context.Pipe(duplex=False)
            with sender:
                process = context.Process(target=work, args=(function, jobs, self.turn, sender), daemon=True)
                process.start()
            self.processes[receiver] = process

    def result(self, number: int) -> Result:
        """Raises what any job has raised."""
        self.receive(timeout=0)
        while number not in self.results:
            if (other := self.turn.take(partial(self.receive, 0))) < len(self.jobs):
                self.results[other] = self.function(self.jobs[other])
            self.receive(timeout=0 if other < len(self.jobs) or number in self.results else None)
        return self.results.pop(number)

    def receive(self, timeout: float | None) -> None:
        from multiprocessing.connection import wait

        while ready := wait(self.processes, timeout):
            try:
                number, result, fault = cast("Connection", ready[0]).recv()
            except (EOFError, OSError):
                hint = "the machine may be short of memory; free some and try again"
                raise Failure(error("worker", "twinmap", "a worker process was stopped from outside", hint)) from None
            if fault:
                raise fault
            self.results[number], timeout = result, 0

    def close(self) -> None:
        for process in self.processes.values():
            process.kill()
        for receiver, process in self.processes.items():
            process.join()
            receiver.close()
        self.turn.close()


def work(function: Callable[[Job], Result], jobs: Sequence[Job], turn: Turn, to: "Connection") -> None:
    """The life of a worker, which its parent ends. A thread sends the results, since the parent may be busy."""
    from pickle import dumps
    from queue import Queue

    garbage_collector.start_in_worker()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    outbox = Queue[bytes]()

    def send() -> None:
        while True:
            to.send_bytes(outbox.get())

    for task in (send, end_with_parent):
        threading.Thread(target=task, daemon=True).start()
    try:
        while (number := turn.take()) < len(jobs):
            outbox.put(dumps((number, function(jobs[number]), None)))
    except Exception as fault:
        from traceback import format_exc

        fault.add_note(format_exc())
        outbox.put(dumps((0, None, fault)))
    threading.Event().wait()


def end_with_parent() -> None:
    """A worker that outlived a killed build would go on writing under the next one."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)
