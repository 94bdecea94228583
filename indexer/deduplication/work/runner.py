"""Running the tasks of a stage that are not done yet: in this process, on a pool, or on Dask."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from itertools import chain, islice
from typing import Any, TypeVar

from indexer.deduplication.work.folder import Place
from indexer.pipeline.parallel import worker_count, worker_pool

Item = TypeVar("Item")
Result = TypeVar("Result")
Task = Callable[[Place, Item], Result]
"""Its result is saved at the place, which marks it as done. It may write other files beside that."""
Submit = Callable[..., Future[list[str]]]

_WORTH_WORKERS = 3  # tasks in one stage: fewer are done before workers would have started
_AHEAD = 8  # tasks for each worker, so that one slow task leaves none idle


class Runner:
    """Workers are started for the first stage that has use for them, and serve the rest."""

    def __init__(
        self,
        workers: Callable[[], int],
        submit: Submit | None = None,
        start: Callable[[], Submit] | None = None,
    ) -> None:
        self._workers, self._submit, self._start = workers, submit, start
        self.is_remote = submit is not None
        """Whether the workers may be on other machines, where a path may name another file."""

    def each(self, task: Task[Item, Result], stage: Place, items: Iterable[Item]) -> Iterator[Result]:
        """The result for each item, in order. The items must be the same on every run."""
        return self.placed(task, ((stage / number, item) for number, item in enumerate(items)))

    def placed(self, task: Task[Item, Result], items: Iterable[tuple[Place, Item]]) -> Iterator[Result]:
        remaining = iter(items)
        head = list(islice(remaining, _WORTH_WORKERS))
        waiting: deque[tuple[Place, Future[list[str]] | None]] = deque()
        limit = _AHEAD * self._workers()
        for place, item in chain(head, remaining):
            future = None
            if not place.exists():
                if self._start and not self._submit and len(head) == _WORTH_WORKERS:
                    self._submit = self._start()
                if self._submit:
                    future = self._submit(_run_in_worker, task, place, item)
                else:
                    place.save(task(place, item))
            waiting.append((place, future))
            while waiting and (len(waiting) >= limit or not (first := waiting[0][1]) or first.done()):
                yield _result(*waiting.popleft())
        while waiting:
            yield _result(*waiting.popleft())


@contextmanager
def runner_for(workers: int | None, scheduler: str | None, folder: Place) -> Iterator[Runner]:
    count = worker_count(workers)
    with ExitStack() as stack:
        if scheduler:
            from indexer.deduplication.work.dask_cluster import dask_cluster

            submit, threads = stack.enter_context(dask_cluster(scheduler, folder))
            yield Runner(threads, submit)
        elif count > 1:
            yield Runner(lambda: count, start=lambda: stack.enter_context(worker_pool(count)).submit)
        else:
            yield Runner(lambda: 1)


def _result(place: Place, future: Future[list[str]] | None) -> Any:
    repeat_warnings(future.result() if future else ())
    return place.load()


def _run_in_worker(task: Task[Item, Result], place: Place, item: Item) -> list[str]:
    """Returns the task's warnings, which nobody would see where it runs."""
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
