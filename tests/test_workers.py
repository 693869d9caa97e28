"""Work that is spread over processes comes back whole and in order, or with its fault."""

import multiprocessing
import os
import signal
import sys
from contextlib import closing

import pytest

from twinmap import workers
from twinmap.model.problems import Failure, error

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs fork")
TAKE = workers.Turn.take


@pytest.fixture(autouse=True)
def forking(monkeypatch):
    """Three workers, which get every job."""
    parent = os.getpid()
    monkeypatch.setattr(workers, "may_fork", lambda: True)
    monkeypatch.setattr(workers, "count_cores", lambda: 4)
    monkeypatch.setattr(workers.Turn, "take", lambda turn, *_: 10**9 if os.getpid() == parent else TAKE(turn))
    before = multiprocessing.active_children()
    yield
    assert multiprocessing.active_children() == before


def test_results_larger_than_a_pipe_come_in_order():
    results = workers.spread(lambda size, job: (bytes([job]) * size, os.getpid()), 300_000, range(1, 40), own=[0])
    data, makers = zip(*results, strict=True)
    assert list(data) == [bytes([job]) * 300_000 for job in range(40)]
    assert makers[0] == os.getpid() and os.getpid() not in makers[1:]


def test_a_workers_failure_reaches_the_caller():
    def fail_once(_, job):
        if job == 7:
            raise Failure(error("test", "a.md", "it fails"))

    with pytest.raises(Failure) as caught:
        list(workers.spread(fail_once, None, range(20)))
    assert [problem.message for problem in caught.value.problems] == ["it fails"]


def test_a_killed_worker_is_an_error_and_no_hang():
    with pytest.raises(Failure) as caught:
        list(workers.spread(lambda _, job: job == 7 and os.kill(os.getpid(), signal.SIGKILL), None, range(20)))
    assert caught.value.problems[0].kind == "worker"


def test_a_worker_that_is_killed_while_it_takes_a_job_holds_nobody_up():
    turn = workers.Turn(multiprocessing.get_context("fork"))
    turn.lock.acquire()
    with closing(turn), pytest.raises(ZeroDivisionError):
        TAKE(turn, lambda: 1 / 0)


def test_a_caller_that_stops_early_ends_the_workers():
    with closing(workers.spread(lambda _, job: job, None, range(1000))) as results:
        assert next(results) == 0


@pytest.mark.parametrize("count", [0, 1, 200, 201, 1000, 12_345])
def test_tapering_batches_hold_every_item_once(count):
    jobs = workers.tapering(range(count), 200)
    assert [item for job in jobs for item in job] == list(range(count))
    assert [len(job) for job in jobs] == sorted((min(len(job), 200) for job in jobs), reverse=True)
