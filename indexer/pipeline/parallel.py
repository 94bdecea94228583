"""Running one job over a stream of batches on every core, in order."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Future
from itertools import chain, islice
from typing import Any, TypeVar

from indexer.errors import InputError, TrunglapError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_WORTH_WORKERS = 6  # batches: fewer are done before workers would have started
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_job: Callable[[Any], Any]  # in a worker


def in_order(
    job: Callable[[Batch], Result], batches: Iterable[Batch], workers: int | None
) -> Generator[tuple[Batch, Result], None, None]:
    """Each batch with its result. `job` is pickled once for each worker; None means one for each core."""
    if workers is not None and workers < 1:
        raise InputError("Give --workers 1 or more, or leave it out to use every core.")
    remaining = iter(batches)
    head = [] if workers == 1 else list(islice(remaining, _WORTH_WORKERS))
    if len(head) == _WORTH_WORKERS:
        import loky  # unlike multiprocessing, it does not run the caller's script again in each worker

        if (workers := workers or loky.cpu_count()) > 1:
            pool = loky.ProcessPoolExecutor(
                workers, initializer=_start_worker, initargs=(job, os.getpid()), env=_ONE_THREAD
            )
            yield from _pooled(pool, chain(head, remaining), 2 * workers + 1)
            return
    for batch in chain(head, remaining):
        yield batch, job(batch)


def _pooled(pool: Any, batches: Iterable[Batch], in_flight: int) -> Generator[tuple[Batch, Any], None, None]:
    waiting: deque[tuple[Batch, Future[Any]]] = deque()
    try:
        for batch in batches:
            waiting.append((batch, pool.submit(_run, batch)))
            while waiting and (len(waiting) >= in_flight or waiting[0][1].done()):
                yield waiting[0][0], waiting.popleft()[1].result()
        while waiting:
            yield waiting[0][0], waiting.popleft()[1].result()
    except BrokenExecutor:
        raise TrunglapError("A worker was killed, perhaps for want of memory. Try fewer --workers.") from None
    finally:
        pool.shutdown(kill_workers=True)


def _start_worker(job: Callable[[Any], Any], parent: int) -> None:
    global _job
    _job = job
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that was killed outright cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _run(batch: Any) -> Any:
    return _job(batch)
