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
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Protocol, Self, TypeVar

from indexer.errors import InputError, TrunglapError

Batch = TypeVar("Batch")
Result = TypeVar("Result")
Sent = TypeVar("Sent", contravariant=True)

_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_FEW_CORES = 4  # with more, handing out batches is work enough, and a long one would leave the others idle
_QUEUED = 2  # batches for each worker, beyond which the caller takes the next one
_HELPED = 8  # batches that the caller may do ahead, as while the workers start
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


def collect_rarely() -> None:
    """At Python's default, collecting garbage takes a twentieth of a start or a run."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


class Workers(Protocol[Sent]):
    """Other processes, here or on other machines, that run one job."""

    @property
    def need_starting(self) -> bool:
        """Whether the first batch would wait for them to start."""

    @property
    def need_help(self) -> bool:
        """Whether a core was left to the caller, for the batches that they have no time for."""

    def count(self) -> int:
        """How many there are. With none, the caller does the work."""

    def submit(self, batch: Sent) -> Future[Any]: ...


class Processes(Generic[Batch]):
    """Workers that start with the first batch, and end with the block or with their parent.

    `job` is pickled once for each. 1 means that the caller does the work, and None that every core does: the
    caller's own, or else the `spare` ones that it needs for other work. Threads would be slower: each short
    call that lets go of the GIL, as to hash or to pack a text, then waits to get it back.
    """

    def __init__(self, job: Callable[[Batch], Any], workers: int | None, spare: int = 0) -> None:
        check_workers(workers)
        self._job, self._workers, self._spare = job, workers, spare
        self._pool: Any = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
            if isinstance(error, BrokenExecutor):
                raise TrunglapError(
                    "A worker was killed, perhaps for want of memory. Try fewer --workers."
                ) from None

    @property
    def need_starting(self) -> bool:
        return self._workers != 1 and not self._pool

    @property
    def need_help(self) -> bool:
        return not self._workers and not self._spare and self._cores <= _FEW_CORES

    def count(self) -> int:
        left = 0 if self._workers else self._spare or self.need_help
        return max(self._cores - left, 1) if self._cores > 1 else 0

    @cached_property
    def _cores(self) -> int:
        return worker_count(self._workers)

    def submit(self, batch: Batch) -> Future[Any]:
        self._pool = self._pool or self._start()
        future: Future[Any] = self._pool.submit(_run, batch)
        return future

    def _start(self) -> Any:
        import loky  # unlike multiprocessing, it does not run the caller's script again in each worker

        if sys.platform != "win32" and not (shutil.which("pgrep") or importlib.util.find_spec("psutil")):
            # With neither, as in a slim container, loky cannot end a worker, and waits for it for ever.
            loky.process_executor.kill_process_tree = _kill
        return loky.ProcessPoolExecutor(
            self.count(), initializer=_start_worker, initargs=(self._job, os.getpid()), env=_ONE_THREAD
        )


def in_order(
    job: Callable[[Batch], Result], batches: Iterable[Batch], workers: int | None
) -> Generator[tuple[Batch, Result], None, None]:
    """Each batch with its result. `job` is pickled once for each worker; None means one for each core."""
    with Processes(job, workers) as processes:
        yield from OrderedJobs(job, processes).over(batches)


@dataclass
class OrderedJobs(Generic[Batch, Result]):
    """The loop that hands batches to workers, a few at a time, and gives their results in order."""

    job: Callable[[Batch], Result]
    """What this process does with a batch that the workers are not given."""
    workers: Workers[Batch]
    worth_workers: int = 6
    """Fewer batches than this are done before workers would have started."""
    ahead: int = 2
    """How many batches may be under way for each worker, or done and waiting for an earlier one."""
    is_trivial: Callable[[Batch], bool] | None = None
    """Whether a batch is not worth sending."""

    def __post_init__(self) -> None:
        self._held: deque[Batch] = deque()
        self._running: deque[tuple[Batch, Future[Result] | None]] = deque()
        self._count: int | None = None

    def over(self, batches: Iterable[Batch]) -> Iterator[tuple[Batch, Result]]:
        for batch in batches:
            yield from self.submit(batch)
        yield from self.drain()

    def submit(self, batch: Batch) -> Iterator[tuple[Batch, Result]]:
        """Gives the results that are ready, and waits for one if too many are under way."""
        self._held.append(batch)
        if self._count is None:
            if self.workers.need_starting and len(self._held) < self.worth_workers:
                return
            self._count = self.workers.count()
        room = self.ahead * self._count + _HELPED * self.workers.need_help
        while self._held:
            batch = self._held.popleft()
            self._running.append((batch, self._begun(batch, self._count)))
            while self._running and (len(self._running) > room or self._oldest_is_ready()):
                yield self._oldest()

    def drain(self) -> Iterator[tuple[Batch, Result]]:
        """Gives every result that is still to come."""
        while self._held:
            self._running.append((self._held.popleft(), None))
        while self._running:
            yield self._oldest()

    def _begun(self, batch: Batch, workers: int) -> Future[Result] | None:
        """None for one that this process does when its turn comes."""
        if not workers or (self.is_trivial and self.is_trivial(batch)):
            return None
        unfinished = sum(not future.done() for _, future in self._running if future)
        if not self.workers.need_help or unfinished < _QUEUED * workers:
            return self.workers.submit(batch)
        done: Future[Result] = Future()
        try:
            done.set_result(self.job(batch))
        except Exception as error:  # it is raised in its turn, after the earlier results
            done.set_exception(error)
        return done

    def _oldest_is_ready(self) -> bool:
        _, future = self._running[0]
        return not future or future.done()

    def _oldest(self) -> tuple[Batch, Result]:
        batch, future = self._running.popleft()
        return batch, future.result() if future else self.job(batch)


def _kill(worker: Any) -> None:
    with suppress(ProcessLookupError):
        if worker.is_alive():
            os.kill(worker.pid, signal.SIGKILL)
    worker.join()


def _start_worker(job: Callable[[Any], Any], parent: int) -> None:
    global _job
    _job = job
    gc.freeze()  # what was loaded stays, and a batch's many small objects hold no cycles
    collect_rarely()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    """A parent that was killed outright cannot stop its workers."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _run(batch: Any) -> Any:
    return _job(batch)
