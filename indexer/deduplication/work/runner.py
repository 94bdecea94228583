"""Running the tasks of a stage that are not done yet: in this process, on a pool, or on Dask."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from indexer.deduplication.work.dask_cluster import dask_cluster
from indexer.deduplication.work.folder import Place
from indexer.pipeline.parallel import OrderedJobs, Processes, Workers, check_workers

Item = TypeVar("Item")
Result = TypeVar("Result")
Task = Callable[[Place, Item], Result]
"""Its result is saved at the place, which marks it as done. It may write other files beside that."""
_Call = tuple[Task[Any, Any], Place, Any]

_WORTH_WORKERS = 3  # tasks in one stage: fewer are done before workers would have started
_AHEAD = 8  # tasks for each worker, so that one slow task leaves none idle


class Runner:
    """Workers are started for the first stage that has use for them, and serve the rest."""

    def __init__(self, workers: Workers[_Call]) -> None:
        self._workers = workers
        self.is_remote = not isinstance(workers, Processes)
        """Whether the workers may be on other machines, where a path may name another file."""

    def each(self, task: Task[Item, Result], stage: Place, items: Iterable[Item]) -> Iterator[Result]:
        """The result for each item, in order. The items must be the same on every run."""
        return self.placed(task, ((stage / number, item) for number, item in enumerate(items)))

    def placed(self, task: Task[Item, Result], items: Iterable[tuple[Place, Item]]) -> Iterator[Result]:
        jobs = OrderedJobs(_run_here, self._workers, _WORTH_WORKERS, _AHEAD, is_trivial=_is_done)
        for (_, place, _), warnings in jobs.over((task, place, item) for place, item in items):
            repeat_warnings(warnings)
            yield place.load()


@contextmanager
def runner_for(workers: int | None, scheduler: str | None, folder: Place) -> Iterator[Runner]:
    check_workers(workers)
    with (
        dask_cluster(scheduler, folder, _run_in_worker)
        if scheduler
        else Processes(_run_in_worker, workers) as pool
    ):
        yield Runner(pool)


def _is_done(call: _Call) -> bool:
    _, place, _ = call
    return place.exists()


def _run_here(call: _Call) -> list[str]:
    """Returns no warnings, as the user has seen them."""
    task, place, item = call
    if not place.exists():
        place.save(task(place, item))
    return []


def _run_in_worker(call: _Call) -> list[str]:
    """Returns the task's warnings, which nobody would see where it runs."""
    task, place, item = call
    warnings: list[str] = []
    with collected_warnings(warnings):
        place.save(task(place, item))
    return warnings


@contextmanager
def collected_warnings(messages: list[str]) -> Iterator[None]:
    """Adds this thread's warnings to the list: a Dask worker runs several tasks at once."""
    log, handler = logging.getLogger("indexer"), _Collector(messages)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


def repeat_warnings(messages: Iterable[str]) -> None:
    for message in messages:
        logging.getLogger(__name__).warning("%s", message)


class _Collector(logging.Handler):
    def __init__(self, messages: list[str]) -> None:
        super().__init__(logging.WARNING)
        self._messages, self._thread = messages, threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self._thread:
            self._messages.append(record.getMessage())
