"""Running one job over a stream of batches on every core, in order."""

import gc
import importlib.util
import os
import shutil
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Generic, Self, TypeVar

from indexer.errors import InputError, TrunglapError

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_WORTH_WORKERS = 6  # batches: fewer are done before workers would have started
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_job: Any  # in a worker


def check_workers(workers: int | None) -> None:
    if workers is not None and not (hasattr(workers, "__index__") and workers >= 1):
        raise InputError("Give --workers a whole number, 1 or more, or leave it out to use every core.")


def worker_count(workers: int | None) -> int:
    """None means one for each core."""
    check_workers(workers)
    if workers:
        return int(workers)
    import loky

    return int(loky.cpu_count())


@contextmanager
def worker_pool(workers: int, job: Callable[[Any], Any] | None = None) -> Iterator[Executor]:
    """Processes that end with the block, or with their parent. `job` is pickled once for each."""
    import loky  # unlike multiprocessing, it does not run the caller's script again in each worker

    if sys.platform != "win32" and not (shutil.which("pgrep") or importlib.util.find_spec("psutil")):
        # With neither, as in a slim container, loky cannot end a worker, and waits for it for ever.
        loky.process_executor.kill_process_tree = _kill
    pool = loky.ProcessPoolExecutor(
        workers, initializer=_start_worker, initargs=(job, os.getpid()), env=_ONE_THREAD
    )
    try:
        yield pool
    except BrokenExecutor:
        raise TrunglapError("A worker was killed, perhaps for want of memory. Try fewer --workers.") from None
    finally:
        pool.shutdown(kill_workers=True)


def in_order(
    job: Callable[[Batch], Result], batches: Iterable[Batch], workers: int | None
) -> Generator[tuple[Batch, Result], None, None]:
    """Each batch with its result. `job` is pickled once for each worker; None means one for each core."""
    with OrderedJobs(job, workers) as jobs:
        for batch in batches:
            yield from jobs.submit(batch)
        yield from jobs.drain()


class OrderedJobs(Generic[Batch, Result]):
    """`in_order` for a caller who hands over the batches. Workers start once enough of them are waiting."""

    def __init__(self, job: Callable[[Batch], Result], workers: int | None) -> None:
        check_workers(workers)
        self._job, self._workers = job, workers
        self._held: deque[Batch] = deque()
        self._running: deque[tuple[Batch, Future[Result]]] = deque()
        self._pool: Executor | None = None
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: Any) -> None:
        self._stack.__exit__(*failure)

    def submit(self, batch: Batch) -> Iterator[tuple[Batch, Result]]:
        """Gives the results that are ready, and waits for one if too many are under way."""
        self._held.append(batch)
        if not self._pool and len(self._held) == _WORTH_WORKERS:
            self._workers = worker_count(self._workers)
            if self._workers > 1:
                self._pool = self._stack.enter_context(worker_pool(self._workers, self._job))
        if self._workers == 1:
            yield from self.drain()
        while self._pool and self._workers and self._held:
            self._running.append((self._held[0], self._pool.submit(_run, self._held.popleft())))
            while self._running and (len(self._running) > 2 * self._workers or self._running[0][1].done()):
                yield self._oldest()

    def drain(self) -> Iterator[tuple[Batch, Result]]:
        """Gives every result that is still to come."""
        while self._running:
            yield self._oldest()
        while self._held:
            yield self._held[0], self._job(self._held.popleft())

    def _oldest(self) -> tuple[Batch, Result]:
        batch, future = self._running.popleft()
        return batch, future.result()


def _kill(worker: Any) -> None:
    with suppress(ProcessLookupError):
        if worker.is_alive():
            os.kill(worker.pid, signal.SIGKILL)
    worker.join()


def _start_worker(job: Callable[[Any], Any] | None, parent: int) -> None:
    global _job
    _job = job
    gc.freeze()  # what was loaded stays, and a batch's many small objects hold no cycles
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that was killed outright cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _run(batch: Any) -> Any:
    return _job(batch)
