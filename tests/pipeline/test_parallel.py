"""Sharing batches between the caller and its workers, and ending those."""

import os
import subprocess
import sys
from concurrent.futures import Future
from itertools import count, islice

import pytest

from indexer.pipeline.parallel import OrderedJobs, Processes

SLIM = """
import os, sys
sys.modules["psutil"] = None
from indexer.errors import TrunglapError
from indexer.pipeline.parallel import in_order

try:
    print(sum(result for _, result in in_order({job}, range(-9, 1), 2)))
except TrunglapError as error:
    print(error)
"""


@pytest.mark.parametrize(("job", "said"), [("abs", "45"), ("os._exit", "A worker was killed")])
def test_workers_end_with_neither_pgrep_nor_psutil(tmp_path, job, said):
    command = [sys.executable, "-c", SLIM.format(job=job)]
    ran = subprocess.run(
        command, env=os.environ | {"PATH": str(tmp_path)}, capture_output=True, text=True, timeout=120
    )
    assert (ran.stdout[: len(said)], ran.stderr, ran.returncode) == (said, "", 0)


class Busy:
    """One worker, who finishes nothing until the caller has done all that it may."""

    need_starting, need_help = False, True

    def __init__(self):
        self.sent = []

    def count(self):
        return 1

    def submit(self, batch):
        self.sent.append(batch)
        future = Future()
        future.result = lambda: 12 // batch
        return future


def test_the_caller_takes_the_batches_that_would_wait_and_keeps_their_order():
    workers = Busy()
    assert list(OrderedJobs(lambda batch: 12 // batch, workers).over([1, 2, 3, 4])) == [
        (batch, 12 // batch) for batch in (1, 2, 3, 4)
    ]
    assert workers.sent == [1, 2]


def test_an_error_in_the_callers_own_batch_comes_after_the_earlier_results():
    results = OrderedJobs(lambda batch: 12 // batch, Busy()).over([1, 2, 3, 0, 4])
    assert [result for _, result in islice(results, 3)] == [12, 6, 4]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_the_caller_runs_only_so_far_ahead_of_a_slow_worker():
    batches = count(1)
    next(OrderedJobs(abs, Busy()).over(batches))
    assert next(batches) < 20


@pytest.mark.parametrize(
    ("cores", "workers", "spare", "started", "helps"),
    [(2, None, 0, 1, True), (16, None, 0, 16, False), (2, 3, 0, 3, False), (4, None, 2, 2, False)],
)
def test_only_with_few_cores_is_one_left_to_the_caller(monkeypatch, cores, workers, spare, started, helps):
    monkeypatch.setattr("loky.cpu_count", lambda: cores)
    processes = Processes(abs, workers, spare)
    assert (processes.count(), processes.need_help) == (started, helps)
